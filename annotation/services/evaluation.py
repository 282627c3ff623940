"""Evaluating a run against a gold list or against a campaign's decisions."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from acquisition.evaluation.metrics import Evaluation
from acquisition.models import Run
from acquisition.services.evaluation import run_against_decisions, run_against_list
from acquisition.services.word_lists import word_list_named
from annotation.models import Campaign, Item
from annotation.services import blindness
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
    decided = chosen.items.filter(state=Item.State.DECIDED, expression__isnull=False)
    shown = decided.exclude(blindness.hidden(by, chosen)).order_by("decision_id")
    rows = list(shown.values_list("expression__key", "decision__admits"))
    blindness.votes_seen(by, chosen)
    # Where an expression was judged in several rounds, the latest decision stands.
    return RunEvaluation(run_against_decisions(run, dict(rows)), decided.count() - len(rows))
