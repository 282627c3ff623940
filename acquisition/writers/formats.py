"""One function a format. Each takes `completed` blocks and yields text."""

from collections.abc import Iterable, Iterator

import polars as pl

from acquisition.corpus.tokens import Block
from acquisition.writers.lines import FIRST, LAST, WRITTEN, cells, joined, where, xml_text

_NOTHING = pl.lit(None, pl.String)
_NEWLINE = pl.lit("\n")
_TAG = pl.coalesce("xpos", "upos")
_SYNTAX = pl.format("{}:{}", pl.col("deprel").fill_null(""), "head")
_CUPT_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"


def conllu(blocks: Iterable[Block]) -> Iterator[str]:
    return (_conllu(block, []) for block in blocks)


def cupt(blocks: Iterable[Block]) -> Iterator[str]:
    yield f"# global.columns = {_CUPT_COLUMNS}\n"
    yield from (_conllu(block, ["mwe"]) for block in blocks)


def _conllu(block: Block, extra: list[str]) -> str:
    surface = pl.col("surface")
    block = block.with_columns(
        token=surface.ne_missing("").cum_sum(), written=WRITTEN
    ).with_columns(
        end=pl.col("id").max().over("token"),
        text=pl.col("written").str.join("").over("sentence"),
        misc=where(~pl.col("space_after").last().over("token"), "SpaceAfter=No"),
    )
    span = pl.format("{}-{}", "id", "end")
    # In a sentence that has been read, a multiword token's own line is in no expression.
    outside = [where(pl.col(name) != "_", "*") for name in extra]
    layers = ("word", "lemma", "upos", "xpos", "feats", "head", "deprel")
    return joined(
        block,
        where(pl.col("starts_document"), pl.format("# newdoc id = {}\n", "document")),
        where(FIRST, pl.format("# sent_id = {}\n# text = {}\n", "sentence", "text")),
        where(
            surface != "",
            cells(span, surface, *[_NOTHING] * 7, "misc", *outside) + _NEWLINE,
        ),
        cells("id", *layers, _NOTHING, where(surface.is_null(), pl.col("misc")), *extra) + _NEWLINE,
        where(LAST, "\n"),
    )


def conllx(blocks: Iterable[Block]) -> Iterator[str]:
    layers = ("word", "lemma", pl.coalesce("upos", "xpos"), _TAG, "feats", "head", "deprel")
    for block in blocks:
        yield joined(block, cells("id", *layers, _NOTHING, _NOTHING), _NEWLINE, where(LAST, "\n"))


def vertical(blocks: Iterable[Block]) -> Iterator[str]:
    closing = ""
    for block in blocks:
        opening = pl.format('</doc>\n<doc id="{}">\n', xml_text(pl.col("document")))
        glued = ~pl.col("space_after") & pl.col("surface").shift(-1).ne_missing("") & ~LAST
        lines = joined(
            block,
            where(pl.col("starts_document"), opening),
            where(FIRST, "<s>\n"),
            cells(*map(_vertical_text, ("word", "lemma")), "upos", "xpos") + _NEWLINE,
            where(glued, "<g/>\n"),
            where(LAST, "</s>\n"),
        )
        yield lines if closing else lines.removeprefix("</doc>\n")
        closing = "</doc>\n"
    yield closing


def _vertical_text(layer: str) -> pl.Expr:
    return pl.col(layer).str.replace_many({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def treetagger(blocks: Iterable[Block]) -> Iterator[str]:
    line = cells("word", _TAG, pl.col("lemma").fill_null("<unknown>")) + _NEWLINE
    return (joined(block, line, where(LAST, "</s>\n")) for block in blocks)


def moses(blocks: Iterable[Block]) -> Iterator[str]:
    escapes = {"$": "${dollar}", "|": "${pipe}", " ": "${space}", "#": "${hash}", "&": "&amp;"}
    factors = (
        f.str.replace_many(escapes) for f in (pl.col("word"), pl.col("lemma"), _TAG, _SYNTAX)
    )
    word = cells(*factors, empty="", separator="|")
    return (joined(block, word, where(LAST, "\n"), where(~LAST, " ")) for block in blocks)


def mwetoolkit(blocks: Iterable[Block]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<!-- MWETOOLKIT: filetype="XML" -->\n<corpus>\n'
    values = {"surface": pl.col("word"), "lemma": pl.col("lemma"), "pos": _TAG, "syn": _SYNTAX}
    for block in blocks:
        occurrences = pl.col("sentence").replace_strict(
            _occurrences(block), default=None, return_dtype=pl.String
        )
        yield joined(
            block,
            where(FIRST, pl.format('<s s_id="{}">', "sentence")),
            pl.lit("<w"),
            *(pl.format(f' {name}="{{}}"', xml_text(value)) for name, value in values.items()),
            pl.lit("/>"),
            where(LAST, occurrences),
            where(LAST, "</s>\n"),
        )
    yield "</corpus>\n"


def _occurrences(block: Block) -> dict[int, str]:
    """Each sentence's marked expressions as XML. Candidate numbers have no meaning here."""
    marked = block.filter(pl.col("mwe").str.contains(r"^\d")).select(
        "sentence", "id", code=pl.col("mwe").str.extract_all(r"(?:^|;)\d+")
    )
    parts = (
        marked.explode("code")
        .group_by("sentence", pl.col("code").str.strip_prefix(";"), maintain_order=True)
        .agg(parts=pl.format('<mwepart index="{}"/>', "id").str.join(""))
        .group_by("sentence")
        .agg(pl.format('<mweoccur candid="{}">{}</mweoccur>', "code", "parts").str.join(""))
    )
    return {sentence: f"<mweoccurs>{xml}</mweoccurs>" for sentence, xml in parts.rows()}


def text(blocks: Iterable[Block]) -> Iterator[str]:
    return (joined(block, WRITTEN, where(LAST, "\n")) for block in blocks)
