"""Show a pattern's matches in their sentences.

On a terminal the matches are lined up in the middle. Anywhere else they are written as TSV:
left, match, right, document, sentence.

Example:
  phrasewright concordance corpus.conllu --pattern '[lemma="take"] []{0,3} [lemma="off"]'
"""

import argparse
import shutil
import sys

import polars as pl

from acquisition.corpus.combined import combine
from acquisition.evidence.concordance import SORTS, Line, View, search
from acquisition.patterns.checks import layers_used, prepare, unmatched_values
from acquisition.patterns.matcher import MODES
from acquisition.patterns.notations import parse_patterns
from phrasewright.corpora import add_corpus_arguments, opened, pointing_at_faults
from phrasewright.terminal import add_output_option, note, output
from workspace.tables.formulas import guard_column

LINES_A_BATCH = 20_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--pattern", dest="patterns", action="append", metavar="CQL", required=True)
    add("--mode", choices=MODES, default="all", help="which of the matches that start at a word")
    add("--no-overlap", dest="overlap", action="store_false", help="with longest or shortest")
    add("--sort", choices=SORTS, default="corpus")
    add("--limit", type=int, default=sys.maxsize, metavar="N", help="show only the first lines")
    add("--sample", type=int, metavar="N", help="show this many matches, drawn at random")
    add("--seed", type=int, default=0, metavar="N", help="another seed draws another sample")
    add_output_option(parser)
    add_corpus_arguments(parser)


def run(args: argparse.Namespace) -> None:
    view = View(0, args.limit, args.sort, args.sample, args.seed)
    with pointing_at_faults():
        patterns = [pattern for text in args.patterns for pattern in parse_patterns(text)]
        columns = frozenset({"word", "space_after", "surface", *layers_used(patterns)})
        with output(args.output) as stream, opened(args.corpus, args, columns) as corpora:
            corpus = combine(corpora, args.language, args.drop_duplicates)
            found, _ = search(corpus, args.patterns, view, args.mode, args.overlap)
            shown, write = min(found.total, view.limit), _aligned if stream.isatty() else _tsv
            if write is _tsv:
                stream.write(b"left\tmatch\tright\tdocument\tsentence\n")
            for offset in range(0, shown, LINES_A_BATCH):
                stream.write(
                    write(found.lines(offset, min(LINES_A_BATCH, shown - offset))).encode()
                )
            if not found.total:
                note(
                    " ".join(
                        ["No matches.", *unmatched_values(corpus, prepare(corpus, patterns))[:3]]
                    )
                )


def _tsv(lines: list[Line]) -> str:
    names = ["left", "match", "right", "document"]
    frame = pl.DataFrame(lines, {**dict.fromkeys(names, pl.String), "sentence": pl.Int64})
    plain = frame.with_columns(pl.col(names).str.strip_chars().str.replace_all(r"[\t\r\n]", " "))
    guarded = plain.with_columns(
        guard_column(pl.col(name).replace("", None)).alias(name) for name in names
    )
    numbered = guarded.with_columns(pl.col("sentence") + 1)
    return numbered.write_csv(separator="\t", include_header=False)


def _aligned(lines: list[Line]) -> str:
    side = max(shutil.get_terminal_size().columns // 2 - 12, 20)
    rows = []
    for line in lines:
        # A corpus's control characters must not reach the terminal.
        left, match, right = (
            "".join(c if c.isprintable() else " " for c in text)
            for text in (line["left"][-side:], line["match"], line["right"])
        )
        rows.append(
            f"{left:>{side}}\x1b[1m{match}\x1b[0m{right[: max(side + 23 - len(match), 0)]}\n"
        )
    return "".join(rows)
