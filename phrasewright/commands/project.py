"""Export one project whole, or import one as a new project.

An export is made as a manager of the project. An import makes that user the new project's only
member. The server can be running meanwhile.

Example:
  phrasewright project export idioms.zip --project Idioms --user maria
  phrasewright project import idioms.zip --user maria --data ~/other-work
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from phrasewright.startup import add_data_option, migrate, start_django
from phrasewright.terminal import progress_bar
from workspace.backup.target import check_target
from workspace.errors import InputError

if TYPE_CHECKING:
    from workspace.models import Member, User


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["export", "import"])
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--user", required=True, metavar="NAME", help="who does it")
    parser.add_argument(
        "--project", default="", metavar="NAME", help="the name or id to export, or the new name"
    )
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    start_django(args.data)
    migrate()

    from frontend.transfer.exporting import project_export
    from frontend.transfer.importing import project_import
    from workspace.services.accounts import user_named

    user = user_named(args.user)
    if args.action == "export":
        check_target(args.file)
        manager = _manager(user, args.project)
        with progress_bar("Exporting") as progress:
            project_export(by=manager, target=args.file.resolve(), progress=progress)
        print(f"Exported {manager.project.name} to {args.file}")
        return
    with progress_bar("Importing") as progress:
        result = project_import(user=user, source=args.file, name=args.project, progress=progress)
    print(f"Imported as project {result['project']}, with {user.username} as its only member")
    if names := result["without_account"]:
        print(f"These people have no account here: {', '.join(names)}")


def _manager(user: "User", wanted: str) -> "Member":
    from workspace.models import Role

    managed = list(user.memberships.filter(role=Role.MANAGER).select_related("project"))
    found = [each for each in managed if wanted == str(each.project_id)] or [
        each for each in managed if wanted.casefold() in ("", each.project.name.casefold())
    ]
    if len(found) != 1:
        listed = ", ".join(f"{each.project_id} ({each.project.name})" for each in managed) or "none"
        raise InputError(f"give --project one of those that {user.username} manages: {listed}")
    return found[0]
