"""Evaluating a run against a gold list or against a campaign's decisions."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from acquisition.evaluation.metrics import Evaluation
from acquisition.models import Run
from acquisition.services.candidates import run_stamp
from acquisition.services.evaluation import run_against_decisions, run_against_list
from acquisition.services.word_lists import word_list_named
from annotation.models import Campaign, Item
from annotation.services import blindness
from annotation.services.access import annotator_of
from annotation.services.agreement import campaign_version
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
    decided = campaign.items.filter(state=Item.State.DECIDED, expression__isnull=False)
    hidden = blindness.hidden(by, campaign)
    admitting = {label.name for label in campaign.scheme.labels if label.admits}
    # Where an expression was judged in several rounds, the latest decision stands.
    rows = decided.exclude(hidden).order_by("decision_id").values_list("expression__key", "label")
    decisions = {key: label in admitting for key, label in rows}
    return RunEvaluation(run_against_decisions(run, decisions), decided.filter(hidden).count())
