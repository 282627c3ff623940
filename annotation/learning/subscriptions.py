from typing import Any

from django.dispatch import receiver

from acquisition.services.candidates import ADDED_COLUMNS
from annotation.learning.catalogue import COLUMNS
from annotation.learning.services.campaigns import learns, steering_schedule, suggestions_shown
from annotation.models import Campaign
from annotation.services.queue import SUGGESTERS
from annotation.signals import campaign_changed

ADDED_COLUMNS.update(COLUMNS)
SUGGESTERS.append(suggestions_shown)


@receiver(campaign_changed)
def keep_learning(campaign: Campaign, **_: Any) -> None:
    if learns(campaign):
        steering_schedule(campaign.pk)
