"""Turning a table of existing judgements into a campaign."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from acquisition.languages import get_language
from annotation.agreement.summary import summarise_table
from annotation.agreement.tables import Judgements, read_judgements
from annotation.models import Annotator, Campaign
from annotation.rules.schemes import Label, numbers
from annotation.services.annotators import MAX_ANNOTATORS, judges_named, possible_judges
from annotation.services.campaigns import Setup, campaign_open, campaign_planned
from annotation.services.selections import choice_store, prepare
from annotation.services.sources import Choice, check_size, listed_drafts
from workspace.errors import InputError
from workspace.models import Ability, Member
from workspace.tables.rows import MAX_TABLE_BYTES

PREVIEW_ROWS = 8
# Only these are taken to admit without being told; 1 could mean anything.
PLAINLY_ADMITTING = {"yes", "y", "true", "mwe", "term", "accept", "accepted", "valid"}


def table_read(
    *, by: Member, file: UploadedFile, header: bool | None = None, columns: Sequence[str] = ()
) -> Judgements:
    by.require(Ability.CURATE)
    table = read_judgements(
        file.read(MAX_TABLE_BYTES + 1),
        file.name,
        header=header,
        columns=columns,
        code_page=get_language(by.project.language).code_page,
    )
    check_size(len(table.items))
    if len(table.annotators) > MAX_ANNOTATORS:
        cause = _("A campaign can have at most %(limit)d annotators.") % {"limit": MAX_ANNOTATORS}
        raise InputError(cause, file.name)
    if "" in table.items:
        line = table.lines[table.items.index("")]
        raise InputError(_("this row names no expression"), file.name, line)
    return table


def import_preview(*, by: Member, table: Judgements) -> dict[str, Any]:
    """What an import would store. Stores nothing."""
    ratings, accounts = table.ratings, _matching_accounts(by, table)
    rows = [[""] * len(table.annotators) for _ in table.items[:PREVIEW_ROWS]]
    for place in np.flatnonzero(ratings.items < PREVIEW_ROWS):
        rows[ratings.items[place]][ratings.annotators[place]] = table.labels[ratings.labels[place]]
    by_annotator = np.bincount(ratings.annotators, minlength=len(table.annotators)).tolist()
    by_label = np.bincount(ratings.labels, minlength=len(table.labels)).tolist()
    return {
        "layout": table.layout,
        "items": len(table.items),
        "judgements": len(ratings.items),
        "overlap": _usual_overlap(table),
        "annotators": [
            {"name": name, "judgements": count, "member": accounts.get(name)}
            for name, count in zip(table.annotators, by_annotator, strict=True)
        ],
        "labels": [
            {"name": name, "judgements": count, "admits": name.casefold() in PLAINLY_ADMITTING}
            for name, count in zip(table.labels, by_label, strict=True)
        ],
        "rows": [
            {"item": item, "labels": row} for item, row in zip(table.items, rows, strict=False)
        ],
        "notes": table.notes,
        "agreement": summarise_table(table, numbers(table.labels)),
    }


def judgements_import(
    *,
    by: Member,
    table: Judgements,
    setup: Setup,
    admitting: Sequence[str] | None = None,
    members: Mapping[str, str] | None = None,
) -> Campaign:
    """`members` gives the username behind an annotator's name; by default, the same name.

    Those members, and any in `setup.annotators`, go on to fill the table's gaps.
    """
    by.require(Ability.CURATE)
    if setup.labels:
        table = table.with_labels([label.name for label in setup.labels])
    else:
        setup = replace(setup, labels=_labels(table, admitting))
    members = _matching_accounts(by, table) if members is None else members
    if unknown := set(members) - set(table.annotators):
        cause = _("The table has no annotator “%(name)s”.") % {"name": min(unknown)}
        raise InputError(cause, field="members")
    people = _people(by, table, members, setup.annotators)
    setup = replace(setup, overlap=setup.overlap or _usual_overlap(table), calibration=None)
    campaign = campaign_planned(by, setup, len(people))
    drafts = listed_drafts(by.project, table.items)
    choice = Choice("import", _("Imported with their judgements"), drafts)
    prepare(by.project, choice)
    with transaction.atomic():
        campaign_open(by, campaign, setup, everyone=len(people))
        for annotator in people:
            annotator.campaign = campaign
        Annotator.objects.bulk_create(people)
        columns = (table.ratings.items, table.ratings.annotators, table.ratings.labels)
        for item, who, label in np.column_stack(columns).tolist():
            drafts[item].votes.append((people[who].pk, campaign.scheme.names[label]))
        choice_store(by=by, campaign=campaign, choice=choice)
    return campaign


def _labels(table: Judgements, admitting: Sequence[str] | None) -> list[Label]:
    chosen = PLAINLY_ADMITTING if admitting is None else set(map(str.casefold, admitting))
    if admitting and (unknown := chosen - set(map(str.casefold, table.labels))):
        cause = _("The table has no label “%(name)s”.") % {"name": min(unknown)}
        raise InputError(cause, field="admitting")
    return [Label(name, admits=name.casefold() in chosen) for name in table.labels]


def _matching_accounts(by: Member, table: Judgements) -> dict[str, str]:
    usernames = {m.user.username.casefold(): m.user.username for m in possible_judges(by.project)}
    return {
        name: usernames[name.casefold()]
        for name in table.annotators
        if name.casefold() in usernames
    }


def _people(
    by: Member, table: Judgements, members: Mapping[str, str], others: Sequence[str]
) -> list[Annotator]:
    """The table's annotators, in its order, and then any further members."""
    linked = judges_named(by.project, list(members.values()))
    if len(linked) < len(members):
        raise InputError(_("One member cannot stand for two annotators."), field="members")
    users = {name: judge.user for name, judge in zip(members, linked, strict=True)}
    people = [
        Annotator(name=name[:200], user=users.get(name), active=name in users)
        for name in table.annotators
    ]
    further = [judge.user for judge in judges_named(by.project, others) if judge not in linked]
    return people + [Annotator(name=user.username, user=user) for user in further]


def _usual_overlap(table: Judgements) -> int:
    votes = Counter(np.bincount(table.ratings.items).tolist())
    return max((size for size in votes if size), key=lambda size: (votes[size], size))
