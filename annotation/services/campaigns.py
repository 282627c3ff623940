"""Starting, changing and deleting a campaign."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.models import (
    Campaign,
    Deck,
    Guideline,
    Round,
)
from annotation.models.campaigns import DEFAULT_HAND_ON_HOURS, DEFAULT_RANDOM_SHARE
from annotation.rules.admission import RULES
from annotation.rules.schemes import Label, Question, Scheme, checked
from annotation.rules.templates import DEFAULT_TEMPLATE, TEMPLATES
from annotation.services.annotators import annotators_set, judges_named
from annotation.services.guidelines import checked_text, first_draft
from annotation.services.selections import choice_store, prepare
from annotation.services.sources import Choice, Source, choose
from annotation.signals import announce_change
from workspace.deleting import discard
from workspace.errors import InputError
from workspace.jobs.services import job_cancel
from workspace.models import Ability, Job, Member
from workspace.validation import save_valid

DEFAULT_OVERLAP = 2
CHANGEABLE = ("name", "hand_on_hours", "order", "random_share", "show_suggestions")


@dataclass
class Setup:
    """A campaign's settings. `labels` and what goes with them take the place of a template's."""

    name: str
    annotators: Sequence[str] = ()
    template: str | None = None
    labels: Sequence[Label] = ()
    questions: Sequence[Question] = ()
    ordinal: bool = False
    prompt: str = ""
    overlap: int | None = None
    overlap_share: float = 1
    rule: str | None = None
    cutoff: float | None = None
    guidelines: str = ""
    hand_on_hours: float = DEFAULT_HAND_ON_HOURS
    calibration: int | None = None
    order: str = Campaign.Order.LISTED
    random_share: float = DEFAULT_RANDOM_SHARE
    show_suggestions: bool = False
    kind: str = "expression"


def campaign_create(*, by: Member, setup: Setup, source: Source | Choice) -> Campaign:
    """A campaign on expressions from a `Source`, or on items of any kind already chosen."""
    by.require(Ability.CURATE)
    judges = judges_named(by.project, setup.annotators)
    if not judges:
        raise InputError(_("Choose at least one annotator."), field="annotators")
    campaign = campaign_planned(by, setup, len(judges))
    choice = source if isinstance(source, Choice) else choose(by, campaign, source)
    _check_order(campaign, [choice.details])
    prepare(by.project, choice)
    with transaction.atomic():
        campaign_open(by, campaign, setup, everyone=len(judges))
        annotators_set(by=by, campaign=campaign, usernames=setup.annotators)
        choice_store(by=by, campaign=campaign, choice=choice, calibration=setup.calibration)
    return campaign


def campaign_planned(by: Member, setup: Setup, annotators: int) -> Campaign:
    """A checked campaign, not yet saved."""
    template = TEMPLATES[setup.template or DEFAULT_TEMPLATE]
    scheme, rule = template.scheme, template.rule
    if setup.labels:
        scheme, rule = Scheme(list(setup.labels), ordinal=setup.ordinal), "unanimous"
    scheme = checked(
        replace(
            scheme,
            questions=[*scheme.questions, *setup.questions],
            prompt=setup.prompt or scheme.prompt,
        )
    )
    rule = setup.rule or ("weighted" if setup.cutoff is not None else rule)
    if rule not in RULES:
        raise InputError(_("That is not one of the admission rules."), field="rule")
    if setup.cutoff is not None and rule != "weighted":
        raise InputError(_("A cut-off goes only with the weighted rule."), field="cutoff")
    return Campaign(
        project=by.project,
        name=setup.name.strip(),
        kind=setup.kind,
        scheme_data=scheme.to_data(),
        fingerprint=scheme.fingerprint,
        overlap=checked_overlap(setup.overlap or min(DEFAULT_OVERLAP, annotators), annotators),
        overlap_share=setup.overlap_share,
        rule=rule,
        cutoff=setup.cutoff,
        hand_on_hours=setup.hand_on_hours,
        order=setup.order,
        random_share=setup.random_share,
        show_suggestions=setup.show_suggestions,
        created_by=by.user,
    )


def campaign_open(by: Member, campaign: Campaign, setup: Setup, *, everyone: int) -> None:
    """Save a planned campaign with its guidelines and first round."""
    save_valid(campaign, "name")
    text = checked_text(setup.guidelines) or first_draft(campaign.scheme)
    Guideline.objects.create(campaign=campaign, version=1, text=text, created_by=by.user)
    campaign.round = Round.objects.create(
        campaign=campaign,
        number=1,
        calibration=bool(setup.calibration),
        overlap=everyone if setup.calibration else campaign.overlap,
        overlap_share=1 if setup.calibration else campaign.overlap_share,
    )
    Deck.objects.create(round=campaign.round)


def _check_order(campaign: Campaign, selections: Iterable[dict[str, Any]]) -> None:
    if campaign.order != Campaign.Order.LISTED and not any("run" in each for each in selections):
        raise InputError(_("A learned order needs items from a run."), field="order")


def checked_overlap(overlap: int, annotators: int) -> int:
    if overlap > annotators:
        raise InputError(
            _("An overlap of %(overlap)d needs as many annotators; there are %(annotators)d.")
            % {"overlap": overlap, "annotators": annotators},
            field="overlap",
        )
    return overlap


@transaction.atomic
def campaign_update(
    *,
    by: Member,
    campaign: Campaign,
    annotators: Sequence[str] | None = None,
    **settings: Any,
) -> None:
    """`settings` are any of CHANGEABLE. The scheme and the rule stay as they were judged under."""
    by.require(Ability.CURATE)
    # Read again under a lock, or saving would undo a new round or new guidelines.
    campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update(no_key=True))
    for name in CHANGEABLE:
        setattr(campaign, name, settings.get(name, getattr(campaign, name)))
    _check_order(campaign, campaign.selections.values_list("details", flat=True))
    save_valid(campaign, *CHANGEABLE)
    announce_change(campaign)
    if annotators is not None:
        annotators_set(by=by, campaign=campaign, usernames=annotators)


@transaction.atomic
def campaign_delete(*, by: Member, campaign: Campaign) -> None:
    """Entries that the campaign admitted stay in the lexicon."""
    by.require(Ability.MANAGE)
    for job in Job.objects.filter(pk__in=campaign.selections.values("job")):
        if not job.finished:
            job_cancel(job=job)
    discard(campaign)
