"""The outline, which reads only what is newer, against the database's own rows."""

import random

from django.db import transaction

from lexicon.models import Mention
from lexicon.services import entries, matches, restructuring
from lexicon.services.finding import KNOWN, entries_visible
from lexicon.services.outline import entries_outline, keys_outline
from tests.campaigns import phrase


def assert_in_step(by):
    columns = ("pk", "revision", "uid", "key", "status", "defined")
    rows = entries_visible(by).values_list(*columns)
    assert sorted(entries_outline(by).select(columns).iter_rows()) == sorted(rows)
    known = Mention.objects.filter(project=by.project, kind__in=KNOWN)
    keys = known.exclude(entry__status="rejected").values_list("entry", "kind", "value")
    assert sorted(keys_outline(by).drop("bare").iter_rows()) == sorted(keys)


def add(by, headword):
    return entries.entry_create(by=by, content={"headword": headword})


def test_it_follows_every_kind_of_change(team):
    by, dice = team.manager, random.Random(0)
    assert_in_step(by)
    for number in range(40):
        add(by, f"the {phrase(number)}")
        row, *others = dice.sample(list(entries_visible(by)), min(2, entries_visible(by).count()))
        change = dice.choice([{"status": "rejected"}, {"headword": f"old {phrase(number)}"}])
        match dice.randrange(5):
            case 0:
                entries.entry_update(by=by, entry=row, version=row.version, changes=change)
            case 1:
                entries.entry_delete(by=by, entry=row, version=row.version)
            case 2 if others:
                restructuring.entries_merge(by=by, entry=row, others=others)
            case 3:
                denied = row.key.removeprefix("the ")
                matches.match_settle(by=by, entry=row, expression=denied, same=False)
        if dice.random() < 0.7:
            assert_in_step(by)


def test_it_forgets_a_change_that_was_rolled_back(team):
    add(team.manager, "red tape")
    with transaction.atomic():
        add(team.manager, "cold feet")
        assert_in_step(team.manager)
        transaction.set_rollback(True)
    add(team.manager, "hot potato")
    assert_in_step(team.manager)
