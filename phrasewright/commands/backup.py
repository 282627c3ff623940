"""Write one archive of the database, the uploads and the runs.

People can go on working meanwhile. The archive holds password hashes and unpublished work, so
keep it as you would the data folder.

Example:
  phrasewright backup lexicon-2027-01.zip
"""

import argparse
from pathlib import Path

from phrasewright.startup import add_data_option, migrate, start_django
from phrasewright.terminal import progress_bar
from workspace.backup.target import check_target
from workspace.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    check_target(args.file)
    start_django(args.data)
    migrate()

    from django.conf import settings

    from workspace.backup.installation import backup_write
    from workspace.models import User

    # A mistyped folder must not replace last night's backup with an empty one.
    if not User.objects.exists():
        raise InputError("there is nothing to back up here; check --data", str(settings.DATA_DIR))
    with progress_bar("Backing up") as progress:
        backup_write(args.file.resolve(), progress)
    print(f"Backed up to {args.file}")
