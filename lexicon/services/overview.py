"""What a project's home page says of its lexicon."""

from lexicon.services.finding import entries_find
from workspace.models import Ability, Member


def entry_count(member: Member) -> int:
    return entries_find(by=member).count() if member.can[Ability.READ] else 0
