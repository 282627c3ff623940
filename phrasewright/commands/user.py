"""Create an account, or let someone back into theirs.

`add` prints a one-time link for choosing a password, then an API token as the last line.
`reset` prints a new link for an existing account.

Example:
  phrasewright user add maria --admin
"""

import argparse

from phrasewright.startup import add_data_option, migrate, start_django


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["add", "reset"])
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("--admin", action="store_true", help="may see the server's status page")
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    start_django(args.data)
    migrate()

    from django.conf import settings

    from workspace.services import accounts, links, tokens

    if args.action == "add":
        user = accounts.user_create(username=args.name, admin=args.admin)
    else:
        user = accounts.user_named(args.name)
    link = links.reset_link_create(user=user, by=None)
    print(f"{user.username} can choose a password at: {settings.PUBLIC_URL or '<server>'}{link}")
    if args.action == "add":
        print("API token:")
        print(tokens.token_create(user=user, name="Command line")[1])
