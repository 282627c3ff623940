"""Train a classifier for a question about words in a sentence, such as "literal here?".

Examples are a table or JSON Lines with `sentence`, `target` and `label`, and a `paraphrase` if the
question is whether one fits. It reports itself against always giving the commonest label.

Example: phrasewright probe train.csv --encoder Xenova/all-MiniLM-L6-v2 --apply new.csv
"""

import argparse
from pathlib import Path

from phrasewright import studying


def add_arguments(parser: argparse.ArgumentParser) -> None:
    studying.add_classifier_options(parser)
    parser.add_argument("--apply", type=Path, metavar="FILE", help="examples to suggest labels for")


def run(args: argparse.Namespace) -> None:
    import polars as pl

    from annotation.learning.meaning.examples import read_examples
    from annotation.learning.meaning.probing import answers

    table = None
    with studying.materials_of(args, "examples", "test", "apply") as (materials, folder):
        asked = (
            read_examples(materials.files["apply"], materials.language, False) if args.apply else []
        )
        report, _ = studying.study("probing", materials, folder)
        if asked:
            rows = [
                (" ".join(each.words), each.phrase, *answer)
                for each, answer in zip(asked, answers(folder, asked), strict=True)
            ]
            table = pl.DataFrame(rows, ["sentence", "target", "suggestion", "score"], orient="row")
    studying.write_results(args, table, report)
    studying.note_scores(report)
