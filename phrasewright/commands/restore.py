"""Bring back everything in a backup, into either database.

Stop the server first. To make a laptop's work a team's, restore with DATABASE_URL set.

Example:
  phrasewright restore lexicon-2027-01.zip --data ~/lexicon-work
"""

import argparse
from pathlib import Path

from phrasewright.startup import add_data_option, migrate, require_not_served, start_django
from phrasewright.terminal import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    add_data_option(parser)
    parser.add_argument(
        "--replace", action="store_true", help="overwrite existing data, after backing it up"
    )


def run(args: argparse.Namespace) -> None:
    start_django(args.data)
    require_not_served()
    migrate()

    from workspace.backup.installation import backup_restore

    with progress_bar("Restoring") as progress:
        replaced = backup_restore(args.file, replace=args.replace, progress=progress)
    print(f"Restored {args.file}")
    if replaced:
        print(f"What was here before is in {replaced}")
