"""Train a classifier of the relation within noun compounds, such as "made of" in "olive oil".

Examples are a table of modifier, head and relation, or of `expression` and `label`.

Example: phrasewright relations train.tsv --encoder Xenova/all-MiniLM-L6-v2 --apply compounds.txt
"""

import argparse
from pathlib import Path

from phrasewright import studying


def add_arguments(parser: argparse.ArgumentParser) -> None:
    studying.add_classifier_options(parser)
    parser.add_argument(
        "--apply", dest="candidates", type=Path, metavar="FILE", help="compounds to suggest for"
    )


def run(args: argparse.Namespace) -> None:
    from annotation.learning.meaning.relations import likeliest

    table = None
    with studying.materials_of(args, "examples", "test") as (materials, folder):
        report, _ = studying.study("relations", materials, folder)
        if materials.candidates is not None:
            compounds = materials.candidates["expression"].to_list()
            found = zip(compounds, likeliest(folder, compounds), strict=True)
            table = studying.suggestion_table(
                [(text, each) for text, best in found for each in best]
            )
    studying.write_results(args, table, report)
    studying.note_scores(report)
