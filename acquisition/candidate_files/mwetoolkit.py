"""mwetoolkit's XML lists: candidates and dictionaries."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from acquisition.candidate_files import score_columns
from workspace.errors import InputError
from workspace.text import normalise
from workspace.wording import gettext as _
from workspace.xml import Element, iter_xml, local_name

# Where a row stands in its file, for as long as an error may need to say so.
LINE = "\0line"

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
# XML 1.0 cannot hold control characters: they become spaces.
_SPECIAL = re.compile(r'[&<>"\x00-\x1f\ufffe\uffff]')
_UNKNOWN_WORD = "*"


class Word(NamedTuple):
    surface: str | None = None
    lemma: str | None = None
    pos: str | None = None
    freq: str | None = None


class DictEntry(NamedTuple):
    id: str
    words: Sequence[Word]
    counts: Mapping[str, int]  # by the name of the corpus


def read_xml(data: bytes, name: str) -> pl.DataFrame:
    """A row of text for each <cand> or <entry>."""
    rows: list[dict[str, Any]] = []
    sizes: dict[str, str] = {}
    is_list = False
    for element in iter_xml(data, name, ["corpussize", "cand", "entry", "meta"]):
        is_list = is_list or local_name(element.getroottree().getroot()) in ("candidates", "dict")
        if local_name(element) == "corpussize":
            sizes[element.get("name", "")] = element.get("value", "")
        elif is_list and local_name(element) != "meta":
            rows.append(_row(element, sizes, name))
    if not is_list:
        raise InputError(_("this XML holds no mwetoolkit <cand> or <entry> elements"), name)
    names = dict.fromkeys(["expression", *(column for row in rows for column in row)])
    frame = pl.DataFrame(rows, schema={**dict.fromkeys(names, pl.String), LINE: pl.Int64})
    unused = [name for name in names if name != "expression" and not frame[name].count()]
    return frame.drop(unused)


def _row(element: Element, sizes: dict[str, str], name: str) -> dict[str, Any]:
    ngram = element.find("ngram")
    ngram = element if ngram is None else ngram
    words = ngram.findall("w")
    if not words:
        raise InputError(
            _("this <{element}> has no <w>", element=local_name(element)), name, element.sourceline
        )
    counts = {freq.get("name", ""): freq.get("value") for freq in ngram.iterfind("freq")}
    first = next(iter(sizes or counts), "")
    own = [[f.get("value") for f in word if f.get("name") == first][:1] for word in words]
    spelt = max(element.iterfind("occurs/ngram"), key=_count, default=ngram)
    row: dict[str, Any] = {
        "expression": _joined(w.get("lemma") or w.get("surface") or _UNKNOWN_WORD for w in words),
        "form": _joined(word.get("surface") for word in spelt.iterfind("w")),
        "pos": _joined(word.get("pos") for word in words),
        "freq": counts.pop(first, None),
        **{f"freq_{corpus}": count for corpus, count in counts.items()},
        "word_freqs": _joined(count[0] if count else None for count in own),
        "corpus_size": sizes.get(first),
        LINE: element.sourceline,
    }
    for feature in element.iter("feat", "tpclass"):
        row.setdefault(feature.get("name") or "feature", feature.get("value"))
    return row


def _count(ngram: Element) -> int:
    value = next((freq.get("value", "") for freq in ngram.iterfind("freq")), "")
    return int(value) if value.isdecimal() else 0


def _joined(values: Iterable[str | None]) -> str | None:
    """The values between spaces; nothing if one is missing."""
    given = list(values)
    return normalise(" ".join(filter(None, given))) if given and all(given) else None


def escaped(text: str) -> str:
    """Text for an attribute's value."""
    return _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], " "), text)


def dict_xml(entries: Iterable[DictEntry]) -> Iterator[str]:
    yield _opening("dict") + "<meta/>\n"
    for entry in entries:
        yield f'<entry entryid="{escaped(entry.id)}">{_ngram(entry.words, entry.counts)}</entry>\n'
    yield "</dict>\n"


def write_dict(candidates: pl.DataFrame, corpus: str, layer: str) -> Iterator[str]:
    rows = enumerate(candidates.iter_rows(named=True), 1)
    return dict_xml(
        DictEntry(str(row.get("id", number)), _words(row, layer), _counts(row, corpus))
        for number, row in rows
    )


def write_candidates_xml(candidates: pl.DataFrame, corpus: str, layer: str) -> Iterator[str]:
    features = {name: escaped(name) for name in score_columns(candidates) if name != "freq"}
    classes = class_columns(candidates)
    yield _opening("candidates") + "<meta>\n"
    if "corpus_size" in candidates and candidates.height:
        yield f'<corpussize name="{escaped(corpus)}" value="{candidates["corpus_size"][0]}"/>\n'
    for name, title in features.items():
        kind = "integer" if candidates[name].dtype.is_integer() else "real"
        yield f'<metafeat name="{title}" type="{kind}"/>\n'
    for name, values in classes.items():
        yield f'<metatpclass name="{escaped(name)}" type="{{{escaped(",".join(values))}}}"/>\n'
    yield "</meta>\n"
    for number, row in enumerate(candidates.iter_rows(named=True), 1):
        words = _words(row, layer)
        parts = [_ngram(words, _counts(row, corpus))]
        if len(forms := _split(row.get("form"), len(words))) and forms[0]:
            spelt = [Word(form, w.lemma, w.pos) for form, w in zip(forms, words, strict=True)]
            parts.append(f"<occurs>{_ngram(spelt, {})}</occurs>")
        given = [(title, row[name]) for name, title in features.items() if row[name] is not None]
        if given:
            feats = "".join([f'<feat name="{title}" value="{value}"/>' for title, value in given])
            parts.append(f"<features>{feats}</features>")
        parts += [
            f'<tpclass name="{escaped(name)}" value="{escaped(row[name])}"/>'
            for name in classes
            if row[name]
        ]
        yield f'<cand candid="{escaped(str(row.get("id", number)))}">{"".join(parts)}</cand>\n'
    yield "</candidates>\n"


def class_columns(candidates: pl.DataFrame) -> dict[str, list[str]]:
    """The columns of labels, such as a gold list's verdicts, with the labels of each."""
    described = {
        "expression",
        "form",
        "pos",
        "word_freqs",
        "occurs",
        "sources",
        "id",
        "nested_in",
        "identity",
    }
    return {
        column.name: sorted(filter(None, column.unique()))
        for column in candidates
        if column.dtype == pl.String and column.name not in described and column.n_unique() <= 20
    }


def _opening(root: str) -> str:
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<!DOCTYPE {root} SYSTEM "dtd/mwetoolkit-{root}.dtd">\n'
        f'<!-- MWETOOLKIT: filetype="XML" -->\n<{root}>\n'
    )


def _split(text: str | None, count: int) -> Sequence[str | None]:
    """One value for each word, or nothing for any if they do not line up."""
    values = (text or "").replace(" … ", " ").split(" ")
    return values if len(values) == count else [None] * count


def _words(row: dict[str, Any], layer: str) -> list[Word]:
    texts = row["expression"].split(" ")
    tags, counts = _split(row.get("pos"), len(texts)), _split(row.get("word_freqs"), len(texts))
    return [
        Word(text, None, tag, count) if layer == "word" else Word(None, text, tag, count)
        for text, tag, count in zip(texts, tags, counts, strict=True)
    ]


def _counts(row: dict[str, Any], corpus: str) -> dict[str, int]:
    return {corpus: row["freq"]} if isinstance(row.get("freq"), int | float) else {}


def _ngram(words: Sequence[Word], counts: Mapping[str, int]) -> str:
    """An <ngram>. Its words' own counts belong to the first corpus."""
    names = [escaped(name) for name in counts]
    parts = []
    for surface, lemma, pos, freq in words:
        start = "<w"
        for attribute, value in (("surface", surface), ("lemma", lemma), ("pos", pos)):
            if value:
                start += f' {attribute}="{escaped(value)}"'
        count = f'<freq name="{names[0]}" value="{escaped(freq)}"/>' if freq and names else ""
        parts.append(f"{start}>{count}</w>" if count else f"{start}/>")
    for name, total in zip(names, counts.values(), strict=True):
        parts.append(f'<freq name="{name}" value="{total}"/>')
    return f"<ngram>{''.join(parts)}</ngram>"
