"""Write a corpus, a list of candidates or a lexicon in another format.

Raw text is analysed on the way, so this also tags documents.

Examples:
  phrasewright convert report.pdf --to conllu -o report.conllu
  phrasewright convert lexicon.json --to tbx -o lexicon.tbx
"""

import argparse
import re
from pathlib import Path

from acquisition.candidate_files.reading import read_candidates
from acquisition.candidate_files.writing import CANDIDATE_FORMATS, write_candidates
from acquisition.readers import ReadReport, read_corpus
from acquisition.writers import WRITERS, write_corpus
from lexicon import formats
from lexicon.formats.convert import convert
from phrasewright.reading import add_read_options, print_notes, read_options
from phrasewright.terminal import add_output_option, note, output, progress_bar
from workspace.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a file, or a folder of a corpus")
    parser.add_argument(
        "--to",
        required=True,
        type=str.lower,
        choices=sorted({*WRITERS, *CANDIDATE_FORMATS, *formats.FORMATS}),
        metavar="FORMAT",
        help=f"for a corpus: {', '.join(WRITERS)}; for candidates: {', '.join(CANDIDATE_FORMATS)}; "
        f"for a lexicon: {', '.join(formats.FORMATS)}",
    )
    add_output_option(parser)
    entries = parser.add_argument_group("lexicons")
    entries.add_argument(
        "--status", default="approved", help="statuses with commas, or all (default: approved)"
    )
    entries.add_argument("--type", default="", help="only entries of these types, with commas")
    add_read_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.to in WRITERS:
        _convert_corpus(args)
    elif args.to in CANDIDATE_FORMATS and (
        args.to not in formats.FORMATS or _is_candidates(args.file)
    ):
        chunks = write_candidates(read_candidates(args.file), CANDIDATE_FORMATS[args.to])
        with output(args.output) as stream:
            stream.writelines(chunks)
    else:
        _convert_lexicon(args)


def _is_candidates(path: Path) -> bool:
    """Whether this is mwetoolkit's list or one from `extract`. Lexicons go to CSV and XLSX too."""
    with path.open("rb") as stream:
        return bool(re.search(rb"<candidates[\s>]|\A\W*expression\W.*\bfreq\b", stream.read(4096)))


def _convert_lexicon(args: argparse.Namespace) -> None:
    statuses, types = (
        [v.strip() for v in text.split(",") if v] for text in (args.status, args.type)
    )
    with output(args.output) as stream:
        notes = convert(
            args.file, args.to, stream, language=args.language, statuses=statuses, types=types
        )
    for line in notes:
        note(line)


def _convert_corpus(args: argparse.Namespace) -> None:
    if args.file.is_dir() and args.output and args.file.resolve() in args.output.resolve().parents:
        raise InputError("write the result outside the folder that is read", str(args.output))
    report = ReadReport()
    with progress_bar("Converting") as progress, output(args.output) as stream:
        blocks = read_corpus([args.file], read_options(args), progress, report)
        stream.writelines(write_corpus(blocks, args.to))
    print_notes(report)
