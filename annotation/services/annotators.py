"""Who judges in a campaign, and what becomes of the items of someone who leaves."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Annotator, Assignment, Campaign, Item
from annotation.services.ledger import RELEASED, WAITING, editing
from annotation.services.tallies import tallies_touch
from workspace.errors import InputError
from workspace.models import Ability, Member, Project, User
from workspace.models.projects import ROLES_WITH

MAX_ANNOTATORS = 200


def possible_judges(project: Project) -> QuerySet[Member]:
    members = project.members.filter(role__in=ROLES_WITH[Ability.JUDGE])
    return members.select_related("user").order_by("user__username")


def judges_named(project: Project, usernames: Sequence[str]) -> list[Member]:
    members = {member.user.username.casefold(): member for member in possible_judges(project)}
    for name in usernames:
        if name.casefold() not in members:
            cause = _("“%(name)s” is not a member of this project with a role that can judge.")
            raise InputError(cause % {"name": name}, field="annotators")
    judges = [members[name] for name in dict.fromkeys(map(str.casefold, usernames))]
    if len(judges) > MAX_ANNOTATORS:
        cause = _("A campaign can have at most %(limit)d annotators.") % {"limit": MAX_ANNOTATORS}
        raise InputError(cause, field="annotators")
    return judges


@transaction.atomic
def annotators_set(*, by: Member, campaign: Campaign, usernames: Sequence[str]) -> None:
    """Make these the annotators. Anyone left out keeps their judgements and loses their queue."""
    by.require(Ability.CURATE)
    judges = judges_named(campaign.project, usernames)
    present = {annotator.user_id: annotator for annotator in campaign.annotators.all()}
    names = {annotator.name for annotator in present.values()}
    for judge in judges:
        name = judge.user.username
        annotator = present.get(judge.user_id) or Annotator(
            campaign=campaign,
            user=judge.user,
            name=f"{name} (account)" if name in names else name,
            active=False,
        )
        if not annotator.active:
            annotator.active = True
            annotator.saw_votes_until = timezone.now() if judge.can[Ability.CURATE] else None
            annotator.save()
    campaign.annotators.exclude(user__in=[judge.user for judge in judges]).update(active=False)
    _reseat(campaign)


def annotator_withdraw(*, project: Project, user: User) -> None:
    places = Annotator.objects.filter(campaign__project=project, user=user, active=True)
    for annotator in places.select_related("campaign"):
        annotator.active = False
        annotator.save(update_fields=["active"])
        _reseat(annotator.campaign)


def _reseat(campaign: Campaign) -> None:
    """Free the seats of those who have gone, and fill every empty seat that can be filled."""
    if campaign.round.closed_at:
        return
    gone = campaign.annotators.filter(active=False)
    left = Assignment.objects.filter(annotator__in=gone, state=WAITING).values("item")
    short = Q(overlap__gt=F("votes") + F("pending"), dealt_at__isnull=False)
    with editing(
        campaign, Item.objects.filter(short | Q(pk__in=left), round=campaign.round)
    ) as ledger:
        for sheet in ledger:
            for seat in sheet.having(WAITING):
                if seat.annotator_id not in ledger.team:
                    seat.state = RELEASED
            ledger.fill(sheet)
    tallies_touch(campaign.round.pk)
