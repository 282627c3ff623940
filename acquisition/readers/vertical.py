"""One word a line: CWB, Sketch Engine, pWaC and TreeTagger."""

from collections import Counter
from collections.abc import Iterator

import polars as pl

from acquisition.corpus.tokens import MAX_SENTENCE_WORDS, Block
from acquisition.readers.annotated import ESCAPES, without_empty_layers, without_stray_heads
from acquisition.readers.formats import STRUCTURE_LINE
from acquisition.readers.lines import numbered_lines
from acquisition.readers.options import ReadOptions, ReadReport, VerticalPreview
from acquisition.readers.sources import Source
from acquisition.readers.tagmaps import with_universal_tags
from acquisition.readers.vertical_columns import LEMPOS_SUFFIX, guess_roles, header_roles
from workspace.errors import InputError
from workspace.wording import gettext as _

PREVIEW_ROWS = 12

_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"', "&apos;": "'"}
_NO_LEMMA = ["<unknown>", "@card@", "@ord@", "[number]", "[url]", "_", ""]
_BOUNDARY = r"^</?(s|p|doc|text|file|head|sentence|seg)[\s>/]"
_SENTENCE_TAG = r"\tSENT(\t|$)"
_DOCUMENT = r"^<(doc|text|file)[\s>]"
_DOCUMENT_NAMES = ("title", "filename", "id", "url", "name")
_TEXT = pl.col("text")
_IS_WORD = ~_TEXT.str.contains(STRUCTURE_LINE + r"|^$|^#( [^\t]*|#+)$|^```\w*$")


def read_vertical(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Block]:
    return with_universal_tags(_blocks(source, options, report), options, report)


def _blocks(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Block]:
    layout, document, held = None, source.name, None
    for chunk in numbered_lines(source, options.code_page):
        chunk = chunk.with_columns(is_word=_IS_WORD)
        lines = chunk if held is None else pl.concat([held, chunk])
        if not lines["is_word"].any():
            continue
        layout = layout or _Layout(lines, source.name, options, report)
        words = layout.words(lines, document)
        if words.is_empty():
            continue
        # The last sentence may go on in the next chunk.
        last = words.filter(pl.col("sentence") == pl.col("sentence").last())
        document, held = last["document"][0], lines.filter(pl.col("line") >= last["line"][0])
        if last.height > MAX_SENTENCE_WORDS:
            break
        if last.height < words.height:
            yield without_empty_layers(words.head(-last.height))
    if layout and held is not None:
        yield without_empty_layers(layout.words(held, document))


class _Layout:
    """How one file is laid out, judged from its start."""

    def __init__(
        self, lines: pl.DataFrame, name: str, options: ReadOptions, report: ReadReport
    ) -> None:
        self.name = name
        rows = lines.filter("is_word")["text"].head(3000).str.split("\t").to_list()
        self.width = Counter(map(len, rows)).most_common(1)[0][0]
        rows = [[cell.strip() for cell in row] for row in rows if len(row) == self.width]
        self.quoted = all(len(row[0]) > 2 and row[0][0] == row[0][-1] == '"' for row in rows)
        if self.quoted:
            rows = [[cell.removeprefix('"').removesuffix('"') for cell in row] for row in rows]
        named = header_roles(rows[0])
        self.header_line = lines.filter("is_word")["line"][0] if named else 0
        self.roles = list(options.vertical_columns) or named or guess_roles(rows)
        if len(self.roles) > self.width:
            cause = _(
                "{count} columns were assigned, but the file has {width}",
                count=len(self.roles),
                width=self.width,
            )
            raise InputError(cause, name)
        self.roles += ["ignore"] * (self.width - len(self.roles))
        if "word" not in self.roles:
            raise InputError(_("no column holds words"), name)
        report.vertical = report.vertical or VerticalPreview(self.roles, rows[:PREVIEW_ROWS])
        self.marks_sentences = lines["text"].str.contains(r"^</?s(entence)?[\s>]").any()
        self.has_sentence_tags = lines["text"].str.contains(_SENTENCE_TAG).any()
        self.has_glue = lines["text"].str.contains(r"^<g ?/>").any()

    def words(self, lines: pl.DataFrame, document: str) -> Block:
        ends_sentence = _TEXT.str.contains(_BOUNDARY)
        if not self.marks_sentences and not self.has_sentence_tags:
            ends_sentence |= _TEXT == ""
        words = (
            lines.with_columns(
                boundaries=(ends_sentence & ~pl.col("is_word")).cum_sum(),
                space_after=~_TEXT.shift(-1, fill_value="").str.starts_with("<g"),
            )
            .join(self._documents(lines), on="line", how="left", maintain_order="left")
            .with_columns(pl.col("document").forward_fill().fill_null(document))
            .filter("is_word", pl.col("line") != self.header_line)
        )
        if self.quoted:
            unquoted = _TEXT.str.replace_all(r'^"|"$|"?(\t)"?', "${1}")
            words = words.with_columns(unquoted.str.replace_all('""', '"'))
        words = words.with_columns(cells=_TEXT.str.split("\t"))
        self._check(words)
        words = words.with_columns(
            self._column(index, role) for index, role in enumerate(self.roles) if role != "ignore"
        )
        starts = pl.col("boundaries").diff() > 0
        if not self.marks_sentences and "id" in self.roles:
            starts |= pl.col("id") == 1
        elif not self.marks_sentences:
            final = _TEXT.str.contains(rf"^[.!?。！？](\t|$)|{_SENTENCE_TAG}")
            starts |= final.shift(1) & ~final
        words = words.with_columns(sentence=starts.fill_null(False).cum_sum())
        if "id" in self.roles and "head" in self.roles:
            words = _renumber_heads(words)
        spare = ["text", "is_word", "boundaries", "cells", "id"]
        return without_stray_heads(
            words.drop(*spare, *([] if self.has_glue else ["space_after"]), strict=False)
        )

    def _documents(self, lines: pl.DataFrame) -> pl.DataFrame:
        names = (
            _TEXT.str.extract(rf"""\s{key}=["']([^"]+?)["'][\s>]""") for key in _DOCUMENT_NAMES
        )
        unnamed = pl.format("{}, line {}", pl.lit(self.name), "line")
        return lines.filter(~pl.col("is_word") & _TEXT.str.contains(_DOCUMENT)).select(
            "line", document=pl.coalesce(*names, unnamed).str.replace_many(_ENTITIES)
        )

    def _check(self, words: pl.DataFrame) -> None:
        """Empty cells may be missing at the end, but a line of one cell has lost its tabs."""
        cells = pl.col("cells")
        count = cells.list.len()
        word = cells.list.get(self.roles.index("word"), null_on_oob=True).fill_null("")
        bad = words.filter((count > self.width) | (count < min(self.width, 2)) | (word == ""))
        if bad.height:
            found = len(bad["cells"][0])
            cause = _(
                "expected {width} columns separated by tabs, found {found}",
                width=self.width,
                found=found,
            )
            raise InputError(
                _("the word is empty") if found == self.width else cause, self.name, bad["line"][0]
            )

    def _column(self, index: int, role: str) -> pl.Expr:
        cell = pl.col("cells").list.get(index, null_on_oob=True).str.strip_chars(" ")
        if role in ("id", "head"):
            return cell.cast(pl.Int32, strict=False).alias(role)
        if role == "lempos":
            cell, role = cell.str.replace(LEMPOS_SUFFIX, "${1}"), "lemma"
        if role == "lemma":
            # TreeTagger joins the lemmas that it cannot choose between with a bar.
            cell = pl.when(~cell.is_in(_NO_LEMMA)).then(cell.str.replace(r"(.)\|.+", "${1}"))
        elif role != "word":
            cell = pl.when(~cell.is_in(["_", ""])).then(cell)
        if role in ("word", "lemma"):
            cell = cell.str.replace_many(ESCAPES | _ENTITIES)
        return cell.alias(role)


def _renumber_heads(words: pl.DataFrame) -> pl.DataFrame:
    """Heads name the file's own numbers, which need not be the words' places."""
    places = words.select(
        "sentence", head="id", place=pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over("sentence")
    ).unique(["sentence", "head"], keep="first")
    joined = words.join(places, on=["sentence", "head"], how="left", maintain_order="left")
    head = pl.when(pl.col("head") == 0).then("head").otherwise("place")
    return joined.with_columns(head=head).drop("place")
