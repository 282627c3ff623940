"""Reordering a campaign's queue after new judgements, in a worker."""

import math
from functools import lru_cache

import numpy as np
import polars as pl
from scipy.special import expit

from annotation.learning.models import Ranker
from annotation.learning.ranker.committee import disagreement
from annotation.learning.ranker.model import MIN_EACH
from annotation.learning.ranker.ordering import queue_head
from annotation.learning.services import training
from annotation.learning.services.campaigns import (
    campaign_runs,
    campaign_unless_deleted,
    learns,
    suggestions_file,
)
from annotation.learning.services.judged import votes_of
from annotation.learning.services.rankers import training_start
from annotation.models import Campaign, Item
from annotation.services.queue import queue_reorder, undealt_items
from workspace.files import staged
from workspace.progress import Progress

# Only the head of the queue is rewritten; it is renewed long before it runs out.
HEAD = 200
HEAD_FOR_EACH_ANNOTATOR = 20
STEP = 1e-7
RANDOM_SHARE = "random"
# The report, and with it the choice of source, is renewed when the labels have grown by this much.
REPORT_GROWTH = 1.25


def steer(campaign_id: int, progress: Progress) -> None:
    campaign = campaign_unless_deleted(campaign_id)
    if campaign is None or not learns(campaign) or campaign.round.closed_at:
        return
    scores = _scores(campaign, progress)
    in_round = Item.objects.filter(round=campaign.round)
    listed = _items(campaign.round.pk, campaign.round.created_at, in_round.count())
    items = listed.join(scores, "expression", "left", maintain_order="left")
    if campaign.show_suggestions:
        target = suggestions_file(campaign)
        target.parent.mkdir(exist_ok=True)
        known = items.drop_nulls("chance").select("item", "chance")
        with staged(target) as draft, draft.open("wb") as stream:
            np.save(stream, np.ascontiguousarray(known.cast(pl.Float64).to_numpy().T))
    if campaign.order != Campaign.Order.LISTED:
        _reorder(campaign, items)


@lru_cache(maxsize=8)
def _items(round_id: int, *version: object) -> pl.DataFrame:
    """A round's items in the order in which they were added. Reading them is the slowest step."""
    rows = Item.objects.filter(round=round_id).order_by("pk").values_list("pk", "expression__key")
    return pl.DataFrame(list(rows), {"item": pl.Int64, "expression": pl.String}, orient="row")


def _scores(campaign: Campaign, progress: Progress) -> pl.DataFrame:
    """Each `expression`'s `chance`, which may be shown, and its `priority`, which never is."""
    votes = votes_of(campaign.project)
    complete = votes.filter("complete")
    schema = {"expression": pl.String(), "chance": pl.Float64(), "priority": pl.Float64()}
    found = [pl.DataFrame(schema=schema)]
    for run in campaign.project.runs.filter(pk__in=campaign_runs(campaign), ready=True):
        ranker, _ = Ranker.objects.get_or_create(run=run, project=campaign.project)
        lesson = training.lesson_of(ranker, complete, progress)
        chances = priority = training.scores_store(
            run, lesson, training.current_model(ranker, lesson)
        )
        reported = ranker.report["labels"] if ranker.report else -1
        if len(lesson.labels.rows) > REPORT_GROWTH * reported and not (
            ranker.job and not ranker.job.finished
        ):
            training_start(run)
        lesson = training.with_labels(lesson, ranker, votes)
        if campaign.order == Campaign.Order.DISPUTED and lesson.labels.fewest >= MIN_EACH:
            priority = disagreement(lesson.features, lesson.labels)
        elif complete.height < votes.height and (model := training.current_model(ranker, lesson)):
            priority = expit(model.log_odds(lesson.features))
        columns = {"chance": chances, "priority": priority}
        found.append(
            lesson.candidates.select(
                "expression", **{name: pl.lit(each, pl.Float64) for name, each in columns.items()}
            )
        )
    return pl.concat(found).group_by("expression").max()


def _reorder(campaign: Campaign, items: pl.DataFrame) -> None:
    """Put the head just behind what has been dealt, so that nobody's open items are overtaken."""
    begun = Item.objects.filter(round=campaign.round, dealt_at__isnull=False)
    dealt = dict(begun.values_list("pk", "position"))
    start = max(dealt.values(), default=0.0)
    # Items that have no score keep the order in which they were added.
    items = items.filter(~pl.col("item").is_in(pl.Series(list(dealt), dtype=pl.Int64).implode()))
    head = queue_head(
        items["item"].to_numpy(),
        items["priority"].fill_null(-1).to_numpy(),
        size=max(HEAD, HEAD_FOR_EACH_ANNOTATOR * campaign.annotators.count()),
        random_share=campaign.random_share,
        dealt=len(dealt),
        seed=campaign.pk,
    )
    behind = math.floor(start) + 1
    former = undealt_items(campaign).filter(position__lt=behind).values_list("pk", flat=True)
    places = {item: (float(max(item, behind)), "") for item in former}
    for place, (item, drawn) in enumerate(head, 1):
        places[item] = (start + place * STEP, RANDOM_SHARE if drawn else "")
    queue_reorder(places=places)
