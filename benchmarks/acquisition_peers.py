"""The workloads of `acquisition_speed.py`, as NLTK, gensim, spaCy and DuckDB do them.

    acquisition_peers.py PEER WORKLOAD SOURCE OUTPUT

Each writes the expressions seen at least three times with pmi, t and dice, best first. SOURCE is a
CoNLL-U file or, for DuckDB, the database that the workload `index` writes to OUTPUT.
"""

import math
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

MIN_FREQ = 3


class Workload(NamedTuple):
    cql: str = ""
    # Each way to match, as the tags allowed at each word; None is a gap.
    rows: tuple[tuple[str | None, ...], ...] = ()
    link: tuple[str, str, str] | None = None  # the head's tag, the relation, the dependent's tag


WORKLOADS = {
    "ngrams": Workload(),
    "nouns": Workload(
        '[upos="ADJ|NOUN"]{1,3} [upos="NOUN"]',
        tuple((*["ADJ|NOUN"] * n, "NOUN") for n in (1, 2, 3)),
    ),
    "gapped": Workload(
        '[upos="VERB"] []{0,3} [upos="ADP"]', tuple(("VERB", *[None] * n, "ADP") for n in range(4))
    ),
    "dependency": Workload('[upos="VERB"] >"obj" [upos="NOUN"]', link=("VERB", "obj", "NOUN")),
    "prepositional": Workload(
        '[upos="NOUN"] [upos="ADP"] [upos="DET"]? [upos="NOUN"]',
        (("NOUN", "ADP", "NOUN"), ("NOUN", "ADP", "DET", "NOUN")),
    ),
    "window": Workload(
        '[upos="NOUN"] []{1,4} [upos="ADJ"]',
        tuple(("NOUN", *[None] * n, "ADJ") for n in range(1, 5)),
    ),
    "modifier": Workload('[upos="NOUN"] >"amod" [upos="ADJ"]', link=("NOUN", "amod", "ADJ")),
}


def sentences(path: str) -> Iterator[list[list[str]]]:
    rows: list[list[str]] = []
    with open(path, encoding="utf-8") as file:  # noqa: PTH123
        for line in file:
            row = line.split("\t")
            if row[0].isdigit():
                rows.append(row)
            elif line == "\n" and rows:
                yield rows
                rows = []


def key(row: list[str]) -> str:
    return (row[1] if row[2] == "_" else row[2]).lower()


def write(counts: Any, words: Any, output: str) -> None:
    size, scored = sum(words.values()), []
    for expression, c in counts:
        if c >= MIN_FREQ:
            each = [words[word] for word in expression]
            expected = size * math.prod(count / size for count in each)
            t, dice = (c - expected) / math.sqrt(c), len(each) * c / sum(each)
            scored.append((math.log2(c / expected), t, dice, c, " ".join(expression)))
    with open(output, "w", encoding="utf-8") as file:  # noqa: PTH123
        file.write("expression\tfreq\tpmi\tt\tdice\n")
        for pmi, t, dice, c, text in sorted(scored, reverse=True):
            quoted = text.replace('"', '""')
            file.write(f'"{quoted}"\t{c}\t{pmi}\t{t}\t{dice}\n')


def nltk(name: str, source: str, output: str) -> None:
    from nltk.collocations import TrigramCollocationFinder

    # One pass: the trigram finder counts bigrams and words too.
    finder = TrigramCollocationFinder.from_documents([*map(key, s)] for s in sentences(source))
    counts = [*finder.bigram_fd.items(), *finder.ngram_fd.items()]
    write((each for each in counts if None not in each[0]), finder.word_fd, output)


def gensim(name: str, source: str, output: str) -> None:
    """Two passes of Phrases. It joins pairs as it goes, so its list is a different one."""
    from gensim.models.phrases import Phrases

    text = [[*map(key, rows)] for rows in sentences(source)]
    pairs = Phrases(text, min_count=MIN_FREQ)
    longer = Phrases(pairs.freeze()[text], min_count=MIN_FREQ)
    scores = pairs.export_phrases() | longer.export_phrases()
    with open(output, "w", encoding="utf-8") as file:  # noqa: PTH123
        file.writelines(
            f"{each}\t{scores[each]}\n" for each in sorted(scores, key=scores.get)[::-1]
        )


def spacy(name: str, source: str, output: str) -> None:
    from spacy.matcher import DependencyMatcher, Matcher
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    vocab, workload, words, counts = Vocab(), WORKLOADS[name], Counter(), Counter()
    if workload.link:
        head, relation, dependent = workload.link
        matcher = DependencyMatcher(vocab)
        below = {"RIGHT_ID": "d", "RIGHT_ATTRS": {"POS": dependent, "DEP": relation}}
        above = {"RIGHT_ID": "h", "RIGHT_ATTRS": {"POS": head}}
        matcher.add(name, [[above, {"LEFT_ID": "h", "REL_OP": ">", **below}]])
    else:
        matcher = Matcher(vocab)
        tests = {
            tags: {"POS": {"IN": tags.split("|")} if "|" in tags else tags}
            for row in workload.rows
            for tags in row
            if tags
        }
        matcher.add(name, [[tests.get(tags, {}) for tags in row] for row in workload.rows])
    kept = {len(row): [i for i, tags in enumerate(row) if tags] for row in workload.rows}
    for rows in sentences(source):
        keys, parse = [*map(key, rows)], {}
        if workload.link:
            heads = [int(row[6]) - 1 if row[6] != "0" else i for i, row in enumerate(rows)]
            parse = {"heads": heads, "deps": [row[7] for row in rows]}
        words.update(keys)
        for match in matcher(Doc(vocab, words=keys, pos=[row[3] for row in rows], **parse)):
            places = (
                match[1] if workload.link else [match[1] + i for i in kept[match[2] - match[1]]]
            )
            counts[tuple(keys[place] for place in places)] += 1
    write(counts.items(), words, output)


def _load(database: Any, source: str, columns: str) -> None:
    """One row a word, in order, with integer keys; lines that are not words fail to parse."""
    names = ["form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
    types = {"id": "SMALLINT", **dict.fromkeys(names, "VARCHAR"), "head": "SMALLINT"}
    database.execute(
        f"""CREATE TEMP TABLE raw AS
        SELECT id, lower(if(lemma = '_', form, lemma)) AS text {columns}
        FROM read_csv(?, delim='\t', quote='', escape='', header=false, auto_detect=false,
            columns={types}, ignore_errors=true)""",
        [source],
    )
    database.execute(
        f"""CREATE TABLE words AS SELECT (row_number() OVER ())::INT AS key, * FROM
            (SELECT text, count(*) AS n FROM raw GROUP BY text);
        CREATE TABLE tokens AS SELECT raw.rowid::INT AS at_, id, key {columns}
            FROM raw JOIN words USING (text) ORDER BY at_"""
    )


def _matches(workload: Workload) -> dict[int, list[str]]:
    """By length, queries that give the keys k0, k1... of each match."""
    if workload.link:
        head, relation, dependent = workload.link
        query = f"""SELECT h.key k0, d.key k1
            FROM tokens d JOIN tokens h ON h.at_ = d.at_ - d.id + d.head
            WHERE d.head > 0 AND d.deprel = '{relation}'
            AND d.upos = '{dependent}' AND h.upos = '{head}'"""
        return {2: [query]}
    if not workload.rows:
        return {
            n: [
                f"""SELECT * FROM (
                SELECT {", ".join(f"lead(key, {i}) OVER () k{i}" for i in range(n))},
                lead(id, {n - 1}) OVER () - id AS span FROM tokens) WHERE span = {n - 1}"""
            ]
            for n in (2, 3)
        }
    queries: dict[int, list[str]] = {}
    for row in workload.rows:
        kept = [i for i, tags in enumerate(row) if tags]
        keys = ", ".join(f"t{i}.key k{n}" for n, i in enumerate(kept))
        joins = " ".join(f"JOIN tokens t{i} ON t{i}.at_ = t0.at_ + {i}" for i in kept[1:])
        tests = " AND ".join(f"t{i}.upos IN {(*str(row[i]).split('|'),)}" for i in kept)
        last = f"t{kept[-1]}.id = t0.id + {kept[-1]}"
        queries.setdefault(len(kept), []).append(
            f"SELECT {keys} FROM tokens t0 {joins} WHERE {tests} AND {last}"
        )
    return queries


def duckdb(name: str, source: str, output: str) -> None:
    import duckdb

    if name == "index":
        _load(duckdb.connect(output), source, ", upos, head, deprel")
        return
    workload = WORKLOADS[name]
    if source.endswith(".duckdb"):
        database = duckdb.connect(source, read_only=True)
    else:
        database = duckdb.connect()
        _load(
            database,
            source,
            ", upos, head, deprel" if workload.link else ", upos" * bool(workload.rows),
        )
    [(size,)] = database.execute("SELECT sum(n) FROM words").fetchall()
    scored = []
    for n, queries in _matches(workload).items():
        keys, words = ", ".join(f"k{i}" for i in range(n)), [f"w{i}" for i in range(n)]
        expected = " * ".join([str(size), *(f"({word}.n / {size})" for word in words)])
        scored.append(
            f"""SELECT concat_ws(' ', {", ".join(f"{word}.text" for word in words)}) AS expression,
                freq, log2(freq / ({expected})) pmi, (freq - {expected}) / sqrt(freq) t,
                {n} * freq / ({" + ".join(f"{word}.n" for word in words)}) dice
            FROM (SELECT {keys}, count(*) freq FROM ({" UNION ALL ".join(queries)})
                GROUP BY ALL HAVING freq >= {MIN_FREQ})
            {" ".join(f"JOIN words w{i} ON w{i}.key = k{i}" for i in range(n))}"""
        )
    database.sql(f"{' UNION ALL '.join(scored)} ORDER BY pmi DESC").write_csv(output, sep="\t")


if __name__ == "__main__":
    {"nltk": nltk, "gensim": gensim, "spacy": spacy, "duckdb": duckdb}[sys.argv[1]](*sys.argv[2:])
