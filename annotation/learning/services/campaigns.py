"""The part of learning that runs beside a judgement, and so does next to nothing."""

import logging
import threading
from pathlib import Path

import numpy as np
from django.db import connection
from django.utils.translation import gettext as _

from annotation.learning.services.rankers import features_folder
from annotation.learning.tasks import queue_steering
from annotation.models import Campaign
from workspace.jobs.services import job_start
from workspace.models import Job, Queue

# The judgements of this long are learnt from together.
GATHERING_SECONDS = 1.5

logger = logging.getLogger(__name__)
_timers: dict[int, threading.Timer] = {}


def learns(campaign: Campaign) -> bool:
    wanted = campaign.order != Campaign.Order.LISTED or campaign.show_suggestions
    return wanted and campaign.kind == "expression"


def campaign_unless_deleted(campaign_id: int) -> Campaign | None:
    kept = Campaign.objects.filter(pk=campaign_id, project__members__isnull=False)
    return kept.select_related("project").first()


def campaign_runs(campaign: Campaign) -> set[int]:
    listed = campaign.selections.values_list("details", flat=True)
    return {details["run"] for details in listed if "run" in details}


def steering_schedule(campaign_id: int) -> None:
    """Start the job shortly, from another thread: the request waits for no write and no broker."""
    if campaign_id not in _timers:
        timer = threading.Timer(GATHERING_SECONDS, _when_due, [campaign_id])
        timer.daemon = True
        if _timers.setdefault(campaign_id, timer) is timer:
            timer.start()


def _when_due(campaign_id: int) -> None:
    del _timers[campaign_id]
    try:
        steering_start(campaign_id)
    except Exception:  # the next judgement asks again
        logger.warning("Campaign %s could not be reordered", campaign_id, exc_info=True)
    finally:
        connection.close()


def steering_start(campaign_id: int) -> None:
    """Queue the job, unless one is waiting that will see the same judgements."""
    campaign = campaign_unless_deleted(campaign_id)
    waiting = Job.objects.filter(state=Job.State.QUEUED, kind=queue_steering.name)
    if campaign is None or waiting.filter(arguments__campaign=campaign_id).exists():
        return
    # Describing a run's candidates can take minutes with an encoder, and is done once.
    runs = campaign.project.runs.filter(pk__in=campaign_runs(campaign))
    described = all(features_folder(run).exists() for run in runs)
    job_start(
        queue_steering,
        project=campaign.project,
        title=_("Learning from judgements"),
        arguments={"campaign": campaign_id},
        queue=Queue.QUICK if described else Queue.LONG,
    )


def suggestions_file(campaign: Campaign) -> Path:
    """Two rows: items' ids in order, and their probabilities."""
    return campaign.project.folder / "suggestions" / f"{campaign.pk}.npy"


def suggestions_shown(campaign: Campaign, item_ids: list[int]) -> dict[int, float]:
    try:
        items, chances = np.load(suggestions_file(campaign), mmap_mode="r")
    except FileNotFoundError:
        return {}
    places = np.searchsorted(items, np.array(item_ids, float))
    return {
        item: round(float(chances[place]), 3)
        for item, place in zip(item_ids, places, strict=True)
        if place < len(items) and items[place] == item
    }
