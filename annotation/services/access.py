"""Loading a campaign for a user. An annotator knows only of campaigns that they are in."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from annotation.models import Annotator, Campaign, Round
from workspace.access import access
from workspace.models import Ability, Member
from workspace.prepared import prepared


def campaigns_visible(member: Member) -> QuerySet[Campaign]:
    member.require(Ability.JUDGE)
    campaigns = Campaign.objects.filter(project=member.project)
    if member.can[Ability.CURATE]:
        return campaigns
    return campaigns.filter(annotators__user=member.user)


def campaign_access(
    user: Any, campaign_id: int, ability: Ability = Ability.JUDGE
) -> tuple[Member, Campaign]:
    member, campaign = access(user, Campaign, campaign_id)
    member.require(ability)
    if not member.can[Ability.CURATE] and not annotator_of(member, campaign):
        raise _not_an_annotator()
    return member, campaign


def annotator_of(member: Member, campaign: Campaign) -> Annotator | None:
    """The member's place in the campaign, present or past."""
    # Kept on the member, which lives for one request.
    known = vars(member).setdefault("_annotators", {})
    if campaign.pk not in known:
        known[campaign.pk] = next(iter(_annotator(campaign.pk, member.user_id)), None)
    return known[campaign.pk]


def judging_as(member: Member, campaign: Campaign) -> Annotator:
    member.require(Ability.JUDGE)
    annotator = annotator_of(member, campaign)
    if not (annotator and annotator.active):
        raise _not_an_annotator()
    return annotator


def round_numbered(campaign: Campaign, number: int | None) -> Round:
    if number is None:
        return campaign.round
    if not 1 <= number <= campaign.round_number:
        raise Http404(_("This campaign has no round %(number)d.") % {"number": number})
    return campaign.rounds.get(number=number)


@prepared
def _annotator(campaign_id: int, user_id: int) -> QuerySet[Annotator]:
    return Annotator.objects.filter(campaign=campaign_id, user=user_id)


def _not_an_annotator() -> PermissionDenied:
    return PermissionDenied(_("You are not one of this campaign’s annotators."))
