"""A campaign and its settings: who judges, under which guidelines, in which rounds."""

from functools import cached_property

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.rules.schemes import Scheme
from workspace.models import Ability, Job, ProjectOwned, User
from workspace.prepared import prepared

# Long enough that a weekend away does not count as giving up.
DEFAULT_HAND_ON_HOURS = 72
LONGEST_HAND_ON_HOURS = 100_000
DEFAULT_RANDOM_SHARE = 0.1


class Campaign(ProjectOwned):
    class Order(models.TextChoices):
        LISTED = "listed", _("As listed")
        LIKELY = "likely", _("Most likely first: learns from your judgements")
        DISPUTED = "disputed", _("Where the learners disagree")

    visible_with = Ability.JUDGE

    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=20, default="expression")
    scheme_data = models.JSONField()
    fingerprint = models.CharField(max_length=32)
    overlap = models.PositiveSmallIntegerField()
    # The share of items that get the full overlap; the others get one vote.
    overlap_share = models.FloatField(default=1)
    rule = models.CharField(max_length=20)
    cutoff = models.FloatField(null=True)
    hand_on_hours = models.FloatField(default=DEFAULT_HAND_ON_HOURS)
    order = models.CharField(max_length=10, choices=Order, default=Order.LISTED)
    # Under a learned order, the share of items that is still drawn at random.
    random_share = models.FloatField(default=DEFAULT_RANDOM_SHARE)
    show_suggestions = models.BooleanField(default=False)
    guideline_version = models.PositiveIntegerField(default=1)
    round_number = models.PositiveIntegerField(default=1)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_related_name = "campaigns"

    def __str__(self) -> str:
        return self.name

    @cached_property
    def scheme(self) -> Scheme:
        return Scheme.from_data(self.scheme_data)

    @cached_property
    def round(self) -> "Round":
        """The latest round, which is the only one that can be open."""
        return _round(self.pk, self.round_number)[0]


class Round(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    calibration = models.BooleanField(default=False)
    overlap = models.PositiveSmallIntegerField()
    overlap_share = models.FloatField(default=1)
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="one_round")]


@prepared
def _round(campaign_id: int, number: int) -> models.QuerySet[Round]:
    return Round.objects.filter(campaign=campaign_id, number=number)


class Deck(models.Model):
    """The dealer's memory of a round, and the row that dealers take turns on."""

    round = models.OneToOneField(Round, models.CASCADE, primary_key=True)
    state = models.JSONField(default=dict)


class Annotator(models.Model):
    """Someone who judges in a campaign. One from an imported table may have no account."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="annotators")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=200)
    active = models.BooleanField(default=True)
    # Set for a lexicographer who joins late, and so could read the votes cast until then.
    saw_votes_until = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_annotator")]


class Guideline(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField()
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["version"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "version"], name="one_guideline")
        ]


class Selection(models.Model):
    """One addition of items, and how they were chosen."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="selections")
    method = models.CharField(max_length=20)
    description = models.TextField()
    size = models.PositiveIntegerField()
    # `run`, `run_name`, `seed`, `measures`, `bands` and `left_out`, as the method has them.
    details = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
