"""Score how far candidates mean what their words mean.

Adds `compositionality`, in which low suggests an idiom, and a column for each word. With --about,
it gives paraphrases, substitutes and similar expressions instead.

Example: phrasewright meaning candidates.tsv --corpus corpus.conllu
"""

import argparse
from pathlib import Path

from annotation.learning.catalogue import COMPOSITIONS
from phrasewright import studying
from phrasewright.terminal import note


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("candidates", type=Path, metavar="CANDIDATES", help="a table or a list")
    studying.add_corpus_option(parser, "the text to train vectors on and to find paraphrases in")
    parser.add_argument("--encoder", metavar="NAME", help=studying.ENCODER_HELP)
    parser.add_argument(
        "--composition",
        choices=COMPOSITIONS,
        help="default: add; with an encoder paraphrase for English, else fulladd",
    )
    parser.add_argument(
        "--about", action="append", metavar="EXPRESSION", help="a candidate to make suggestions for"
    )
    studying.add_study_options(parser)


def run(args: argparse.Namespace) -> None:
    from annotation.learning.interface import Subject
    from annotation.learning.meaning.compositionality import suggest

    with studying.materials_of(args) as (materials, folder):
        report, columns = studying.study("meaning", materials, folder)
        assert materials.candidates is not None and columns is not None
        table, language = materials.candidates.with_columns(columns), materials.language
        if args.about:
            subjects = [
                Subject(language.key(t.split()), language, materials.corpus) for t in args.about
            ]
            found = [
                (subject.key, each) for subject in subjects for each in suggest(folder, subject)
            ]
            table = studying.suggestion_table(found)
    studying.write_results(args, table, report)
    note(f"Scored {report['scored']:,} of {report['candidates']:,} candidates.")
