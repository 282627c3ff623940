"""Find expressions and their translations in a parallel corpus.

The corpus is two files with a sentence a line, two CoNLL-U files, or one TMX file. Without --about
or --list, this writes candidates: neighbouring words that are translated as one unit.

Example: phrasewright translate en.txt fr.txt --about "climate change"
"""

import argparse
from pathlib import Path

from phrasewright import studying
from phrasewright.terminal import note


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="SOURCE", help="the source side, or TMX")
    parser.add_argument("target", type=Path, nargs="?", metavar="TARGET", help="its translation")
    parser.add_argument(
        "--to", dest="target_language", metavar="CODE", help="the target's language"
    )
    parser.add_argument(
        "--alignments", type=Path, metavar="FILE", help="links such as 0-0 1-2, a line a pair"
    )
    parser.add_argument(
        "--about", action="append", default=[], metavar="EXPRESSION", help="give its translations"
    )
    parser.add_argument(
        "--list", dest="listed", type=Path, metavar="FILE", help="give each one's translations"
    )
    parser.add_argument(
        "--concordance", action="store_true", help="give their sentence pairs, not translations"
    )
    studying.add_language_option(parser)
    studying.add_study_options(parser)


def run(args: argparse.Namespace) -> None:
    import polars as pl

    from acquisition.candidate_files.reading import read_candidates
    from annotation.learning.bilingual.parallel import Parallel
    from annotation.learning.bilingual.translations import candidates
    from workspace.errors import InputError

    asked = [*args.about, *(read_candidates(args.listed)["expression"] if args.listed else [])]
    if args.concordance and not asked:
        raise InputError("--concordance needs --about or --list")
    with studying.materials_of(args, "source", "target", "alignments") as (materials, folder):
        report, _ = studying.study("translations", materials, folder)
        parallel = Parallel.open(folder)
        if args.concordance:
            rows = [
                (text, line["sentence"] + 1, line["source"]["text"], line["target"]["text"])
                for text in asked
                for line in parallel.concordance(parallel.find(text))
            ]
            table = pl.DataFrame(rows, ["expression", "pair", "source", "target"], orient="row")
        elif asked:
            found = [(t, each) for t in asked for each in parallel.translations(parallel.find(t))]
            table = studying.suggestion_table(found).drop("kind", "note")
        else:
            table = candidates(folder)
    studying.write_results(args, table, report)
    languages = f"{report['source_language']} to {report['language']}"
    note(f"Sentence pairs, {languages}: {report['pairs']:,}; unaligned: {report['unaligned']:,}.")
