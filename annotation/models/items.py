"""Items, and what hangs on them. Once an item is dealt, only `services.ledger` changes it."""

from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from acquisition.models import Expression
from annotation.models.campaigns import Annotator, Campaign, Round, Selection
from annotation.rules.schemes import MAX_NAME
from workspace.models import User


class Item(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued", _("Not yet assigned")
        OPEN = "open", _("Waiting for votes")
        UNSETTLED = "unsettled", _("To settle")
        DECIDED = "decided", _("Decided")

    class Attention(models.TextChoices):
        DISAGREEMENT = "disagreement", _("Disagreement")
        SHORT = "short", _("Short of votes")
        FLAGGED = "flagged", _("Flagged")
        CHANGED = "changed", _("A vote changed after the decision")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="items")
    # Empty while the item is held in reserve for a later round.
    round = models.ForeignKey(Round, models.CASCADE, null=True, db_index=False)
    selection = models.ForeignKey(Selection, models.CASCADE, db_index=False)
    # The frequency band of a stratified sample; for a pool, a bit for each measure that chose it.
    band = models.IntegerField(default=0)
    expression = models.ForeignKey(Expression, models.CASCADE, null=True)
    text = models.TextField()
    position = models.FloatField()
    # Agreement is also reported apart for each named share of the queue, such as a random one.
    share = models.CharField(max_length=20, default="")
    overlap = models.PositiveSmallIntegerField()
    dealt_at = models.DateTimeField(null=True)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    votes = models.PositiveSmallIntegerField(default=0)
    pending = models.PositiveSmallIntegerField(default=1)
    attention = models.CharField(max_length=12, choices=Attention, default="")
    # The two commonest labels' places in the scheme, as "0-2", if the votes differ.
    dispute = models.CharField(max_length=5, default="")
    decision = models.ForeignKey(
        "Decision",
        models.DO_NOTHING,
        null=True,
        db_constraint=False,
        db_index=False,
        related_name="+",
    )
    label = models.CharField(max_length=MAX_NAME, default="")
    by_person = models.BooleanField(default=False)
    # Rises with each vote or decision, so that an adjudicator can say what they were looking at.
    version = models.PositiveIntegerField(default=0)

    class Meta:
        default_related_name = "items"
        indexes = [
            models.Index(fields=["round", "dealt_at", "position"], name="item_queue"),
            models.Index(fields=["campaign", "state", "pending"], name="item_state"),
            models.Index(fields=["campaign", "attention", "dispute"], name="item_attention"),
        ]

    def __str__(self) -> str:
        return self.text


class Content(models.Model):
    """What is shown for an item: for an expression, a copy of its Evidence.

    It lies apart so that the item's row, which every vote rewrites, stays small.
    """

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="content")
    data = models.JSONField()


class Answer(models.Model):
    label = models.CharField(max_length=MAX_NAME, default="")
    answers = models.JSONField(default=dict)
    comment = models.TextField(default="")
    flag = models.BooleanField(default=False)
    milliseconds = models.PositiveIntegerField(null=True)
    guideline_version = models.PositiveIntegerField(null=True)

    class Meta:
        abstract = True


class Assignment(Answer):
    """An annotator's seat at an item, with their current answer."""

    class State(models.TextChoices):
        WAITING = "waiting"
        JUDGED = "judged"
        SKIPPED = "skipped"
        RELEASED = "released"

    campaign = models.ForeignKey(Campaign, models.CASCADE)
    item = models.ForeignKey(Item, models.CASCADE, db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, db_index=False)
    state = models.CharField(max_length=8, choices=State, default=State.WAITING)
    position = models.FloatField()
    # The last label given before seeing anyone else's. Agreement counts this one.
    blind_label = models.CharField(max_length=MAX_NAME, default="")
    # The answers that went with it, kept only once `answers` may have moved on.
    kept_answers = models.JSONField(null=True)
    dealt_at = models.DateTimeField()
    answered_at = models.DateTimeField(null=True)
    seen_at = models.DateTimeField(null=True)

    class Meta:
        default_related_name = "assignments"
        constraints = [models.UniqueConstraint(fields=["item", "annotator"], name="one_seat")]
        indexes = [
            models.Index(fields=["annotator", "state", "position"], name="assignment_queue"),
            models.Index(fields=["annotator", "answered_at"], name="assignment_history"),
            models.Index(fields=["annotator", "seen_at"], name="assignment_unseen"),
        ]

    @property
    def blind_answers(self) -> dict[str, Any]:
        return self.answers if self.kept_answers is None else self.kept_answers

    @property
    def revised_after_seeing(self) -> bool:
        return self.label != self.blind_label or self.answers != self.blind_answers


class Judgement(Answer):
    """The log of everything annotators did. Rows are only ever added."""

    class Action(models.TextChoices):
        LABEL = "label"
        SKIP = "skip"
        UNDO = "undo"

    item = models.ForeignKey(Item, models.CASCADE)
    annotator = models.ForeignKey(Annotator, models.CASCADE, db_index=False)
    action = models.CharField(max_length=5, choices=Action, default=Action.LABEL)
    blind = models.BooleanField(default=True)
    key = models.CharField(max_length=100, null=True)  # noqa: DJ001 (nulls never collide)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_related_name = "judgements"
        constraints = [models.UniqueConstraint(fields=["annotator", "key"], name="one_judgement")]


class Decision(models.Model):
    """Rows are only ever added; `Item.decision` is the one in force."""

    class Cause(models.TextChoices):
        INTERPRETATION = "interpretation", _("Interpretation")
        SLIP = "slip", _("Slip")
        GUIDELINE_GAP = "guideline-gap", _("Guideline gap")
        OPEN_QUESTION = "open-question", _("Open question")

    item = models.ForeignKey(Item, models.CASCADE, related_name="decisions")
    label = models.CharField(max_length=MAX_NAME)
    admits = models.BooleanField()
    answers = models.JSONField(default=dict)
    votes = models.PositiveSmallIntegerField()
    # Empty for a person's decision.
    rule = models.CharField(max_length=20, default="")
    decided_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    cause = models.CharField(max_length=14, choices=Cause, default="")
    note = models.TextField(default="")
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def single_vote(self) -> bool:
        return bool(self.rule) and self.votes == 1


class Comment(models.Model):
    item = models.ForeignKey(Item, models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]


class Tally(models.Model):
    """One cell of a round's live counts. `services.tallies` says what the cells mean."""

    round = models.ForeignKey(Round, models.CASCADE, db_index=False)
    topic = models.CharField(max_length=12)
    share = models.CharField(max_length=20)
    a = models.BigIntegerField()
    b = models.BigIntegerField()
    i = models.IntegerField()
    j = models.IntegerField()
    count = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["round", "topic", "share", "a", "b", "i", "j"], name="one_tally"
            )
        ]
