"""Fills a benchmark site with a campaign, and prints its id and its members' tokens as JSON.

Run by the review benchmarks, in the site's environment.
"""

import argparse
import json
from itertools import combinations, cycle, islice, product
from typing import Any

from phrasewright.startup import start_django

LABELS = ["mwe", "maybe", "part", "not"]
PATTERN_COPIES_FROM = 10_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--annotators", type=int, default=1)
    parser.add_argument("--overlap", type=int, default=1)
    parser.add_argument("--items", type=int, default=10_000)
    parser.add_argument("--judged", type=int, default=0, help="judgements already stored")
    args = parser.parse_args()
    start_django(None)

    from django.test import Client

    from annotation.services import selections
    from tests.campaigns import choice_of, make_campaign, phrase
    from workspace.models import Member, User
    from workspace.services.projects import project_create
    from workspace.services.tokens import token_create

    selections.WITHIN_REQUEST = 10**6
    number = User.objects.count()
    by = project_create(user=User.objects.create(username=f"lead{number}"), name="B", language="en")
    team = [
        Member.objects.create(
            project=by.project,
            user=User.objects.create(username=f"a{number}-{n}"),
            role="annotator",
        )
        for n in range(args.annotators)
    ]
    campaign = make_campaign(by, team, args.items, LABELS, overlap=args.overlap)
    if args.judged:
        # Every pair of annotators with every pair of labels: the most cells that tallies can have.
        ids = campaign.annotators.values_list("pk", flat=True)
        patterns = list(product(combinations(ids, 2), product(LABELS, repeat=2)))
        items = len(patterns) if args.judged > PATTERN_COPIES_FROM else args.judged // 2
        choice = choice_of([phrase(args.items + n) for n in range(items)])
        for draft, (pair, labels) in zip(
            choice.drafts, islice(cycle(patterns), items), strict=True
        ):
            draft.votes = list(zip(pair, labels, strict=True))
        selection = selections.choice_store(by=by, campaign=campaign, choice=choice)
        multiply(selection, -(-args.judged // (2 * items)))

    def session(member: Member) -> str:
        client = Client()
        client.force_login(member.user)
        return client.cookies["sessionid"].value

    tokens = [token_create(user=member.user, name="benchmark")[1] for member in [by, *team]]
    found = {"project": by.project_id, "campaign": campaign.pk, "lead": tokens[0]}
    print(json.dumps(found | {"tokens": tokens[1:], "sessions": [session(by), session(team[0])]}))


def multiply(selection: Any, times: int) -> None:
    """Copy judged items in SQL, since a million judgements through the API would take an hour."""
    from django.db import connection, transaction

    from annotation.models import Assignment, Item, Judgement
    from annotation.services.ledger import Ledger
    from annotation.services.tallies import tallies_add

    items = list(Item.objects.filter(selection=selection).order_by("pk"))
    first, last = items[0].pk, items[-1].pk
    with transaction.atomic(), connection.cursor() as cursor:
        for copy, (model, link) in product(
            range(1, times), [(Item, "id"), (Assignment, "item_id"), (Judgement, "item_id")]
        ):
            names = [f.column for f in model._meta.concrete_fields if f.column not in ("id", link)]
            columns, table = ", ".join(f'"{name}"' for name in names), model._meta.db_table
            cursor.execute(
                f"INSERT INTO {table} ({link}, {columns}) SELECT {link} + %s, {columns} "
                f"FROM {table} WHERE {link} BETWEEN %s AND %s",
                [copy * len(items), first, last],
            )
        cells: Any = {}
        for sheet in Ledger(selection.campaign, items):
            for cell, count in sheet.cells_before.items():
                cells[cell] = cells.get(cell, 0) + count * (times - 1)
        tallies_add(cells)


if __name__ == "__main__":
    main()
