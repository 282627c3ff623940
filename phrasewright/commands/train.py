"""Train a tagger, and optionally a parser, on a tagged corpus.

A tenth of the corpus is held out, and the model's accuracy on it is printed.

Example:
  phrasewright train pt_bosque-ud-train.conllu --language pt -o portuguese.zip
  phrasewright extract documents/ --language pt --analyser portuguese.zip --preset noun-terms
"""

import argparse
from pathlib import Path

from acquisition.languages import get_language
from acquisition.readers import ReadReport, read_corpus
from phrasewright.reading import add_read_options, print_notes, read_options
from phrasewright.terminal import progress_bar
from workspace.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="+", type=Path, metavar="CORPUS", help="files or folders")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")
    parser.add_argument(
        "--parser", action="store_true", help="learn dependencies too (needs the udpipe extra)"
    )
    add_read_options(parser)


def run(args: argparse.Namespace) -> None:
    from acquisition.analysis.training import train  # --help should not wait for this

    if not args.language:
        raise InputError("name the corpus's language, as in --language pt")
    if not args.output.parent.is_dir() or (args.output.exists() and not args.output.is_file()):
        raise InputError("a model cannot be written here", str(args.output))
    report = ReadReport()
    with progress_bar("Training") as progress:
        blocks = read_corpus(args.corpus, read_options(args), report=report)
        language = get_language(args.language)
        scores = train(blocks, language, args.output, parses=args.parser, progress=progress)
    print_notes(report)
    print(f"held-out words\t{scores.pop('words')}")
    for name, share in scores.items():
        print(f"{name}\t{share:.4f}")
