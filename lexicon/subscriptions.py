"""How the lexicon hooks into the earlier stages."""

from typing import Any

from django.dispatch import receiver

from acquisition.services.known import KEY_SOURCES, KeySource
from annotation.signals import decisions_changed
from lexicon.models import Release
from lexicon.services.admissions import follow_decisions
from lexicon.services.confirmations import follow_confirmations
from lexicon.services.matches import known_keys, known_version
from workspace.models import Project
from workspace.signals import project_closed

decisions_changed.connect(follow_decisions)
decisions_changed.connect(follow_confirmations)
KEY_SOURCES["in_lexicon"] = KeySource(known_keys, known_version)


@receiver(project_closed)
def close_dictionaries(project: Project, **_: Any) -> None:
    Release.objects.filter(project=project).update(published=False)
