"""Reading count files of any size, a block at a time."""

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import polars as pl

from acquisition.candidate_files.numbers import as_numbers
from acquisition.candidate_files.reading import refuse
from acquisition.count_tables import MAX_COUNT
from acquisition.languages import Language
from acquisition.readers.sources import Source, Unpacker
from workspace.errors import InputError
from workspace.progress import Progress, unreported
from workspace.tables import EXPRESSION_COLUMNS, read_table
from workspace.tables.lists import expression_column
from workspace.text import DAMAGED_TEXT
from workspace.wording import gettext as _
from workspace.wording import gettext_noop

BLOCK_BYTES = 2**24
MAX_LINE_BYTES = 2**20

_COUNT_COLUMNS = ("count", "freq", "frequency", "hits", "match count", "f")
# Web 1T's second copy of its vocabulary and its lists of files, and what describes a download.
_NO_COUNTS = re.compile(r"vocab_cs|.*\.idx|readme.*|licen[cs]e.*|.*\.(md5|html?)")
_TOTALS = re.compile(r"total(\.txt)?|.*total_?counts.*")
# Google Books counts each n-gram again under its tags (run_VERB, _NOUN_) and at a sentence's ends.
_TAGGED = r"_(NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|\.|START|END|ROOT)_?( |$)"


@dataclass(frozen=True)
class Layout:
    title: str
    figures: str  # what follows the n-gram and its tab
    count: pl.Expr
    repeats_tagged: bool = True


_FIGURES = pl.col("figures")
_WEB_1T = Layout(
    gettext_noop("an n-gram, a tab and a count"), r"\d{1,15}", _FIGURES.cast(pl.Int64), False
)
_GOOGLE_BOOKS = (
    Layout(
        gettext_noop("an n-gram, a year and its counts, between tabs"),
        r"\d{4}(\t\d{1,15}){2,3}",
        _FIGURES.str.splitn("\t", 3).struct[1].cast(pl.Int64),
    ),
    Layout(
        gettext_noop("an n-gram and then year,count,books for each year, between tabs"),
        r"\d{1,4},\d{1,15},\d+(\t\d{1,4},\d{1,15},\d+)*",
        _FIGURES.str.split("\t")
        .list.eval(pl.element().str.splitn(",", 3).struct[1].cast(pl.Int64))
        .list.sum(),
    ),
)


class CountFiles:
    """Files and archives, each with its name. What they amount to is known once they are read."""

    def __init__(
        self, files: Sequence[tuple[Path, str]], language: Language, size: int | None = None
    ) -> None:
        self.files, self.language = files, language
        self.stated_size = size
        self.listed_size = self.word_total = 0
        self.lengths: set[int] = set()  # of the n-grams, in words

    @property
    def size(self) -> int:
        """The number of words in the text that was counted."""
        return self.stated_size or self.listed_size or self.word_total

    def blocks(self, progress: Progress = unreported) -> Iterator[pl.DataFrame]:
        """Frames of a folded `ngram` and its `count`. An n-gram may recur: its counts add up."""
        sizes = [path.stat().st_size for path, _ in self.files]
        done = 0
        for (path, name), size in zip(self.files, sizes, strict=True):
            with path.open("rb") as stream:
                for source in Unpacker(size, refuse).sources(stream, name):
                    for block in self._read(source):
                        yield self._tallied(block)
                        read = min(stream.tell(), size) if stream.seekable() else 0
                        progress((done + read) / max(sum(sizes), 1))
            done += size
        self._check()

    def _read(self, source: Source) -> Iterator[pl.DataFrame]:
        name = PurePosixPath(source.name.lower().removesuffix(".gz")).name
        if _TOTALS.fullmatch(name):
            self.listed_size = _listed_size(source)
        elif not _NO_COUNTS.fullmatch(name):
            layout = _layout(source.head)
            yield from _streamed(source, layout) if layout else [_table(source, self.language)]

    def _tallied(self, block: pl.DataFrame) -> pl.DataFrame:
        ngram = pl.col("ngram")
        spaced = ngram.str.replace_all(r"\s{2,}", " ").str.strip_chars()
        block = block.with_columns(self.language.fold_column(spaced))
        lengths = block["ngram"].str.count_matches(" ", literal=True) + 1
        self.lengths |= set(lengths.unique())
        self.word_total += int(block["count"].filter(lengths == 1).cast(pl.Int128).sum())
        return block

    def _check(self) -> None:
        name = ", ".join(name for _, name in self.files[:3])
        if 1 not in self.lengths:
            raise InputError(_("the measures need the counts of single words too: add them"), name)
        if len(self.lengths) == 1:
            raise InputError(_("these are counts of single words only: add the n-grams"), name)
        if not 0 < self.size <= MAX_COUNT:
            raise InputError(
                _("the counts must add up to between 1 and {most:,} words", most=MAX_COUNT), name
            )
        if self.size < self.word_total / 2:
            raise InputError(
                _(
                    "the text is said to have {size:,} words, but the counts of its words add up "
                    "to {word_total:,}",
                    size=self.size,
                    word_total=self.word_total,
                ),
                name,
            )


def _layout(head: bytes) -> Layout | None:
    """The layout of a file that can be streamed; any other is a table as people save them."""
    whole = head.removeprefix(codecs.BOM_UTF8).rpartition(b"\n")[0] or head
    lines = [line for line in whole.decode(errors="replace").split("\n") if line.strip()]

    def fits(layout: Layout, line: str) -> bool:
        return bool(re.fullmatch(rf"[^\t\r\ufffd]+\t{layout.figures}\s*", line, re.ASCII))

    if lines and all(fits(_WEB_1T, line) for line in lines):
        # "Total" is a word too, unless it ends the file with the sum of the rest.
        *counts, last = (int(line.split("\t")[1]) for line in lines)
        return None if lines[-1].lower().startswith("total") and last == sum(counts) else _WEB_1T
    return next((each for each in _GOOGLE_BOOKS if lines and fits(each, lines[0])), None)


def _streamed(source: Source, layout: Layout) -> Iterator[pl.DataFrame]:
    first_line = 1
    while chunk := source.stream.read(BLOCK_BYTES):
        rest = source.stream.readline(MAX_LINE_BYTES)
        if len(rest) == MAX_LINE_BYTES:
            raise InputError(
                _("a line may be {most:,} bytes long", most=MAX_LINE_BYTES), source.name
            )
        chunk = (chunk + rest).removeprefix(codecs.BOM_UTF8)
        try:
            lines = pl.read_lines(chunk, name="text").with_row_index("line")
        except pl.exceptions.ComputeError:
            raise InputError(_(DAMAGED_TEXT), source.name) from None
        text = pl.col("text").str.strip_chars_end()
        rows = lines.filter(text != "").select(
            "line", text.str.splitn("\t", 2).struct.rename_fields(["ngram", "figures"])
        )
        rows = rows.unnest("text")
        faulty = rows.filter(~_FIGURES.str.contains(f"(?-u)^{layout.figures}$").fill_null(False))
        if faulty.height:
            line = first_line + faulty["line"][0]
            raise InputError(
                _("like the others, this line must be {title}", title=_(layout.title)),
                source.name,
                line,
            )
        counts = rows.select("ngram", count=layout.count)
        if layout.repeats_tagged:
            counts = counts.group_by("ngram", maintain_order=True).sum()
            counts = counts.filter(~pl.col("ngram").str.contains(_TAGGED))
        yield counts
        first_line += lines.height


def _table(source: Source, language: Language) -> pl.DataFrame:
    known = [*EXPRESSION_COLUMNS, "n-gram", *_COUNT_COLUMNS]
    table = read_table(source.read(), source.name, known=known, code_page=language.code_page)
    ngrams = expression_column(table)
    counts = table.find(*_COUNT_COLUMNS)
    if counts is None and table.width != 2:
        raise InputError(
            _(
                "this is neither Web 1T's layout nor Google Books', nor a table of n-grams with "
                "a column called “count”"
            ),
            source.name,
        )
    counts = 1 - ngrams if counts is None else counts
    rows = [row for row in table.rows if row.cells[ngrams]]
    lines = pl.Series([row.line for row in rows], dtype=pl.Int64)
    cells = pl.Series(table.columns[counts], [row.cells[counts] for row in rows], pl.String)
    numbers = as_numbers(cells, lines, source.name, is_count=True)
    faulty = (~numbers.is_between(0, MAX_COUNT) | (numbers % 1 != 0)).fill_null(True).arg_true()
    if len(faulty):
        cause = _("“{cells}” is not a count: a whole number, 0 or more", cells=cells[faulty[0]])
        raise InputError(cause, source.name, lines[faulty[0]])
    texts = pl.Series([row.cells[ngrams] for row in rows], dtype=pl.String)
    return pl.DataFrame({"ngram": texts, "count": numbers.cast(pl.Int64)})


def _listed_size(source: Source) -> int:
    """Web 1T's `total` is one number. Google Books gives year, words, pages and books."""
    text = source.read().decode("utf-8-sig", "replace")
    if re.fullmatch(r"\d{1,18}", text.strip()):
        return int(text)
    years = re.findall(r"(?<!\S)\d{1,4}[,\t](\d{1,18})[,\t]\d+[,\t]\d+", text)
    if not years:
        raise InputError(_("this file should give the number of words counted"), source.name)
    return sum(map(int, years))
