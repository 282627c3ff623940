"""Evaluating a run against a gold list or against a campaign's decisions."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from acquisition.evaluation.metrics import AskedAbout, Evaluation
from acquisition.languages import get_language
from acquisition.models import Run
from acquisition.services.candidates import run_candidates, run_stamp
from acquisition.services.evaluation import run_against_list
from acquisition.services.word_lists import word_list_named
from annotation.models import Campaign, Item
from annotation.services import blindness
from annotation.services.access import annotator_of
from annotation.services.agreement import campaign_version
from annotation.services.standing import decisions_on, item_keys, items_version
from workspace.errors import InputError
from workspace.models import Ability, Member


@dataclass(frozen=True)
class RunEvaluation:
    figures: Evaluation
    # Decisions that were left out because the member has yet to judge their items.
    withheld: int = 0


def campaigns_with_decisions(member: Member) -> QuerySet[Campaign]:
    decided = Item.objects.filter(campaign=OuterRef("pk"), state=Item.State.DECIDED)
    return member.project.campaigns.filter(Exists(decided), kind="expression").order_by("-pk")


def run_evaluate(
    *,
    by: Member,
    run: Run,
    word_list: int | None = None,
    campaign: int | None = None,
    lemmatise: bool = False,
    attested: int = 0,
) -> RunEvaluation:
    """`lemmatise` and `attested` apply to a list; see `run_against_list`."""
    by.require(Ability.CURATE)
    if (word_list is None) == (campaign is None):
        raise InputError(_("Choose either a list or a campaign."), field="word_list")
    if word_list is not None:
        gold = word_list_named(project=by.project, word_list_id=word_list, field="word_list")
        return RunEvaluation(run_against_list(run, gold, lemmatise=lemmatise, attested=attested))
    chosen = campaigns_with_decisions(by).filter(pk=campaign or 0).first()
    if chosen is None:
        cause = _("The project has no such campaign with decisions on expressions.")
        raise InputError(cause, field="campaign")
    blindness.votes_seen(by, chosen)
    judge = annotator_of(by, chosen)
    version = (run_stamp(run), chosen.created_at, campaign_version(chosen), judge and judge.active)
    return _against_campaign(by, run, chosen, version)


# Choosing other curves asks for the same figures again.
@lru_cache(maxsize=8)
def _against_campaign(by: Member, run: Run, campaign: Campaign, version: Hashable) -> RunEvaluation:
    items, keys, asked = _asked_about(run, campaign, (run_stamp(run), items_version([campaign.pk])))
    decided, admitted, withheld = decisions_on(by, campaign, items, keys)
    return RunEvaluation(asked.evaluate(decided, admitted), withheld)


@lru_cache(maxsize=2)
def _asked_about(
    run: Run, campaign: Campaign, version: Hashable
) -> tuple[np.ndarray, np.ndarray, AskedAbout]:
    """The ids of the campaign's items, the numbers of their keys, and those keys' candidates."""
    items = item_keys(campaign.project).filter(campaign=campaign.pk)
    language = get_language(campaign.project.language)
    asked = AskedAbout(run_candidates(run), items["key"].unique().sort(), language)
    return items["item"].to_numpy(), items["key"].rank("dense").to_numpy().astype(int) - 1, asked
