"""Measure the typing pauses inside candidates, from keystroke logs.

Adds `cohesion`, above 0 where an expression is typed faster than its words' predictability
explains, and `pause_contrast`. Both stay empty under 5 occurrences or 3 typists.

Example: phrasewright pauses candidates.tsv --logs logs/*.idfx --corpus corpus.conllu
"""

import argparse
from dataclasses import replace
from pathlib import Path

from phrasewright import studying
from phrasewright.terminal import note


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("candidates", type=Path, metavar="CANDIDATES", help="a table or a list")
    parser.add_argument(
        "--logs", type=Path, nargs="+", required=True, metavar="FILE", help="IDFX or CSV"
    )
    studying.add_corpus_option(parser, "the text that says how predictable a word is", True)
    parser.add_argument(
        "--entries", type=Path, metavar="FILE", help="confirmed expressions: pauses by position"
    )
    studying.add_study_options(parser)


def run(args: argparse.Namespace) -> None:
    import secrets

    from acquisition.candidate_files.reading import read_candidates
    from acquisition.evaluation.gold import listed_gold
    from annotation.learning.interface import File
    from annotation.learning.keystrokes.logs import MAX_LOG_BYTES, read_log
    from annotation.learning.keystrokes.pauses import REASONS, stretches

    with studying.materials_of(args) as (materials, folder):
        language, recordings, entries = materials.language, [], []
        for path in args.logs:
            with path.open("rb") as stream:
                recordings += read_log(stream.read(MAX_LOG_BYTES + 1), path.name, language)
        if args.entries:
            listed = read_candidates(args.entries, code_page=language.code_page)["expression"]
            entries = listed_gold(listed, language).keys["key"].unique().to_list()
        pauses, discarded = stretches(recordings, language, secrets.token_bytes())
        pauses.write_ipc(stored := folder / "pauses.arrow")
        given = replace(materials, files={"pauses": File(stored, "")}, options={"entries": entries})
        report, columns = studying.study("pauses", given, folder)
    assert materials.candidates is not None and columns is not None
    table = materials.candidates.with_columns(columns)
    studying.write_results(args, table, {**report, "discarded": discarded})
    note(f"Pauses: {report['pauses']:,}, from {report['typists']:,} typists.")
    for reason, count in discarded.most_common():
        note(f"Left out {count:,} that {REASONS[reason]}.")
    for row in report["by_position"] if entries else []:
        middle = f", median {row['median']:.0f} ms" if row["pauses"] else ""
        note(f"{row['position'].capitalize()}: {row['pauses']:,} pauses{middle}.")
    note(f"Scored {report['scored']:,}; typed, but too little data: {report['too_little']:,}.")
