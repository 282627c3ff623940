"""Loading a campaign for a user. An annotator knows only of campaigns that they are in."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import F, FilteredRelation, Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from annotation.models import Annotator, Campaign, Round
from workspace.access import missing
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
    found = _campaign_for(campaign_id, user.pk)
    if not found:
        raise missing(Campaign)
    campaign = found[0]
    member = Member(
        pk=campaign.member_id, project=campaign.project, user=user, role=campaign.member_role
    )
    _places(member)[campaign.pk] = getattr(campaign, "place", None)
    member.require(Ability.JUDGE)
    member.require(ability)
    if not member.can[Ability.CURATE] and not annotator_of(member, campaign):
        raise _not_an_annotator()
    return member, campaign


def annotator_of(member: Member, campaign: Campaign) -> Annotator | None:
    """The member's place in the campaign, present or past."""
    known = _places(member)
    if campaign.pk not in known:
        known[campaign.pk] = campaign.annotators.filter(user=member.user_id).first()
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
def _campaign_for(campaign_id: int, user_id: int) -> QuerySet[Campaign]:
    """With the user's membership and place, in one query: every judgement begins here."""
    campaigns = Campaign.objects.filter(pk=campaign_id, project__members__user=user_id).annotate(
        member_id=F("project__members__id"),
        member_role=F("project__members__role"),
        place=FilteredRelation("annotators", condition=Q(annotators__user=user_id)),
    )
    return campaigns.select_related("project", "place")  # type: ignore[misc]


def _places(member: Member) -> dict[int, Annotator | None]:
    """By campaign. They are kept on the member, which lives for one request."""
    return vars(member).setdefault("_places", {})


def _not_an_annotator() -> PermissionDenied:
    return PermissionDenied(_("You are not one of this campaign’s annotators."))
