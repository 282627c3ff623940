"""What the annotation stage does when earlier ones change, and what it tells them."""

from typing import Any

from django.db.models import Count, Sum
from django.dispatch import receiver

from acquisition.services.known import KEY_SOURCES, KeySource
from annotation.models import Tally
from annotation.services.annotators import annotator_withdraw
from annotation.services.standing import judged_keys
from workspace.models import Member, Project, User
from workspace.signals import judge_withdrawn


@receiver(judge_withdrawn)
def hand_on_items(project: Project, user: User, **_: Any) -> None:
    annotator_withdraw(project=project, user=user)


def _judged_version(member: Member) -> tuple[Any, ...]:
    changes = Tally.objects.filter(round__campaign__project=member.project, topic="changes")
    return tuple(changes.aggregate(Sum("count"), Count("pk"), Sum("round")).values())


KEY_SOURCES["judged"] = KeySource(judged_keys, _judged_version)
