"""The table of formats in which candidates are written."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias
from urllib.parse import quote

import polars as pl

from acquisition.candidate_files import score_columns
from workspace.errors import InputError
from workspace.wording import gettext as _

if TYPE_CHECKING:
    from acquisition.corpus.keys import Keys

# Takes the candidates, the name of their corpus and the layer of which their keys are made.
Writer: TypeAlias = Callable[[pl.DataFrame, str, str], Iterable[bytes]]

_ROWS_A_CHUNK = 50_000
_ONTOLOGY = "urn:phrasewright:candidates"


@dataclass(frozen=True)
class CandidateFormat:
    name: str
    title: str
    suffix: str
    media_type: str
    write: Writer
    counts_words: bool = False  # whether it holds each word's frequency and the corpus's size


def _delimited(separator: str) -> Writer:
    def write(candidates: pl.DataFrame, corpus: str, layer: str) -> Iterator[bytes]:
        from workspace.tables.formulas import guard, guard_column

        guarded = candidates.with_columns(guard_column(pl.col(pl.String))).rename(guard)
        # Excel needs CSV's byte-order mark to read it as UTF-8.
        return _chunks(guarded, separator=separator, bom=separator == ",")

    return write


def write_keys(candidates: pl.DataFrame) -> Iterator[bytes]:
    """TSV for scripts, which join on its keys: only those that could run are altered."""
    from workspace.tables.formulas import guard_runnable

    texts = [guard_runnable(column) for column in candidates.select(pl.col(pl.String))]
    return _chunks(candidates.with_columns(texts), "\t")


def _chunks(
    frame: pl.DataFrame, separator: str, header: bool = True, bom: bool = False, quoted: bool = True
) -> Iterator[bytes]:
    from io import BytesIO

    for start in range(0, frame.height or 1, _ROWS_A_CHUNK):
        frame.slice(start, _ROWS_A_CHUNK).write_csv(
            buffer := BytesIO(),
            separator=separator,
            include_header=header and not start,
            include_bom=bom and not start,
            quote_style="necessary" if quoted else "never",
        )
        yield buffer.getvalue()


def _xlsx(candidates: pl.DataFrame, corpus: str, layer: str) -> Iterator[bytes]:
    from workspace.tables.writing import MAX_SHEET_ROWS, write_workbook

    if candidates.height >= MAX_SHEET_ROWS:
        raise InputError(
            _("Excel holds at most {most:,} rows: choose TSV or CSV", most=MAX_SHEET_ROWS)
        )
    return write_workbook([("Candidates", candidates.columns, candidates.iter_rows())])


def _arff_text(column: pl.Expr) -> pl.Expr:
    escapes = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
    return "'" + column.str.replace_many(escapes) + "'"


def _arff(candidates: pl.DataFrame, corpus: str, layer: str) -> Iterator[bytes]:
    """WEKA's format. Most of its classifiers refuse text, so a row's expression is a comment."""
    from acquisition.candidate_files.mwetoolkit import class_columns

    def quoted(*texts: str) -> str:
        return ",".join(
            pl.select(_arff_text(pl.lit(pl.Series(texts, dtype=pl.String)))).to_series()
        )

    scores, classes = score_columns(candidates), class_columns(candidates)
    if not scores:
        raise InputError(_("ARFF needs counts or scores, and this list has none"))
    head = [
        f"@relation {quoted(corpus)}",
        *(f"@attribute {quoted(name)} numeric" for name in scores),
        *(f"@attribute {quoted(name)} {{{quoted(*labels)}}}" for name, labels in classes.items()),
        "@data\n",
    ]
    columns = [
        *(pl.lit(candidates[name]).cast(pl.String) for name in scores),
        *(_arff_text(pl.lit(candidates[name]).replace("", None)) for name in classes),
    ]
    values = pl.concat_str([column.fill_null("?") for column in columns], separator=",")
    rows = candidates.select("% " + _one_line(pl.col("expression")) + "\n" + values)
    return _after("\n".join(head), _chunks(rows, "\t", header=False, quoted=False))


def _one_line(column: pl.Expr) -> pl.Expr:
    return column.str.replace_all(r"[\t\r\n]", " ")


def _after(head: str, rest: Iterable[bytes]) -> Iterator[bytes]:
    yield head.encode()
    yield from rest


def _ucs(candidates: pl.DataFrame, corpus: str, layer: str) -> Iterator[bytes]:
    if not {"freq", "word_freqs", "corpus_size"} <= set(candidates.columns):
        raise InputError(
            _(
                "UCS needs each word's frequency, which this list lacks: extract the candidates "
                "again with --format ucs"
            )
        )
    words, counts = (
        _one_line(pl.col("expression")).str.split(" "),
        pl.col("word_freqs").str.split(" "),
    )
    numbered = candidates if "id" in candidates else candidates.with_row_index("id", 1)
    pairs = numbered.filter(words.list.len() == 2, counts.list.len() == 2).select(
        "id",
        l1=words.list.first(),
        l2=words.list.last(),
        f="freq",
        f1=counts.list.first(),
        f2=counts.list.last(),
        N="corpus_size",
    )
    return _chunks(pairs, "\t", quoted=False)


def _plain(candidates: pl.DataFrame, corpus: str, layer: str) -> Iterator[bytes]:
    escapes = {"$": "${dollar}", "#": "${hash}", "_": "${underscore}", " ": "_"}
    lines = candidates.select(_one_line(pl.col("expression")).str.replace_many(escapes))
    head = '# MWETOOLKIT: filetype="PlainCandidates"\n'
    return _after(head, _chunks(lines, "\t", header=False, quoted=False))


def _owl(candidates: pl.DataFrame, corpus: str, layer: str) -> Iterator[bytes]:
    from acquisition.candidate_files.mwetoolkit import escaped

    def lines() -> Iterator[str]:
        yield (
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"\n'
            '  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#"\n'
            '  xmlns:owl="http://www.w3.org/2002/07/owl#">\n'
            f'<owl:Ontology rdf:about="{_ONTOLOGY}"/>\n'
        )
        distinct = candidates.unique("expression", keep="first", maintain_order=True)
        labels = distinct["form" if "form" in distinct else "expression"]
        for expression, label in zip(distinct["expression"], labels, strict=True):
            name = quote(expression, safe=" ").replace("_", "%5F").replace(" ", "_")
            yield (
                f'<owl:Class rdf:about="{_ONTOLOGY}#{name}">'
                f"<rdfs:label>{escaped(label or expression)}</rdfs:label></owl:Class>\n"
            )
        yield "</rdf:RDF>\n"

    return _encoded(lines())


def _candidates_xml(candidates: pl.DataFrame, corpus: str, layer: str) -> Iterator[bytes]:
    from acquisition.candidate_files.mwetoolkit import write_candidates_xml

    return _encoded(write_candidates_xml(candidates, corpus, layer))


def _dict_xml(candidates: pl.DataFrame, corpus: str, layer: str) -> Iterator[bytes]:
    from acquisition.candidate_files.mwetoolkit import write_dict

    return _encoded(write_dict(candidates, corpus, layer))


def _encoded(lines: Iterator[str]) -> Iterator[bytes]:
    while chunk := "".join(islice(lines, 2_000)):
        yield chunk.encode()


_TSV, _TEXT = "text/tab-separated-values; charset=utf-8", "text/plain; charset=utf-8"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_XML = "application/xml"
CANDIDATE_FORMATS = {
    each.name: each
    for each in [
        CandidateFormat("xlsx", "Excel workbook", ".xlsx", _XLSX, _xlsx),
        CandidateFormat("tsv", "TSV", ".tsv", _TSV, _delimited("\t")),
        CandidateFormat("csv", "CSV", ".csv", "text/csv; charset=utf-8", _delimited(",")),
        CandidateFormat("arff", "ARFF, for WEKA", ".arff", _TEXT, _arff),
        CandidateFormat("ucs", "UCS (pairs of words only)", ".ucs", _TSV, _ucs, True),
        CandidateFormat("owl", "OWL", ".owl", "application/rdf+xml", _owl),
        CandidateFormat(
            "mwetoolkit-candidates", "mwetoolkit candidates", ".xml", _XML, _candidates_xml, True
        ),
        CandidateFormat("mwetoolkit-dict", "mwetoolkit dictionary", ".dict.xml", _XML, _dict_xml),
        CandidateFormat("mwetoolkit-plain", "mwetoolkit plain list", ".plain.txt", _TEXT, _plain),
    ]
}


def candidate_format(name: str | None = None, output: Path | None = None) -> CandidateFormat:
    """The format named, else the one that the file's name ends in, else TSV."""
    if name is None:
        ending = output.name.lower() if output else ""
        fitting = [each for each in CANDIDATE_FORMATS.values() if ending.endswith(each.suffix)]
        return max(fitting, key=lambda each: len(each.suffix), default=CANDIDATE_FORMATS["tsv"])
    if name not in CANDIDATE_FORMATS:
        choices = ", ".join(CANDIDATE_FORMATS)
        raise InputError(
            _(
                "candidates have no format “{name}”; choose from {choices}",
                name=name,
                choices=choices,
            ),
            field="format",
        )
    return CANDIDATE_FORMATS[name]


def write_candidates(
    candidates: pl.DataFrame, format: CandidateFormat, keys: "Keys | None" = None
) -> Iterable[bytes]:
    """The file's bytes, in chunks. Any refusal comes before the first of them.

    `keys` are those by which the candidates were told apart; some formats count their words.
    """
    if keys is None:
        return format.write(candidates, "corpus", "lemma")
    if format.counts_words:
        candidates = _with_word_counts(candidates, keys)
    return format.write(candidates, keys.corpus.name, keys.layer)


def _with_word_counts(candidates: pl.DataFrame, keys: "Keys") -> pl.DataFrame:
    split = pl.col("expression", "pos").str.split(" ") if keys.tag_layer else None
    lists = candidates.select(pl.col("expression").str.split(" ") if split is None else split)
    lists = lists.with_row_index()
    if keys.tag_layer:
        lists = lists.filter(pl.col("expression").list.len() == pl.col("pos").list.len())
    words = lists.explode(lists.columns[1:])
    codes = keys.find(words["expression"]).astype("int64")
    if keys.tag_layer:
        tags = {tag: code for code, tag in enumerate(keys.corpus.vocabulary(keys.tag_layer))}
        codes = codes * keys.tags + words["pos"].replace_strict(tags, default=0).to_numpy()
    counts = words.select("index", count=pl.Series(keys.counts[codes]))
    # A word with a space in it cannot be found again, so its candidate gets no counts.
    counts = counts.group_by("index").agg("count").filter(pl.col("count").list.min() > 0)
    joined = counts.select(
        "index", word_freqs=pl.col("count").cast(pl.List(pl.String)).list.join(" ")
    )
    return (
        candidates.with_row_index()
        .join(joined, on="index", how="left", maintain_order="left")
        .drop("index")
        .with_columns(corpus_size=keys.corpus.words)
    )
