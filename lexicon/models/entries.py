"""Entries. What an entry says is in its revisions; the other rows exist to find it by."""

from functools import cached_property

import msgspec
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from acquisition.models.expressions import MAX_KEY_LENGTH, Expression
from lexicon.entries import shape
from lexicon.entries.differences import Difference
from lexicon.entries.typology import DEFAULT_FIELDS, DEFAULT_TYPOLOGY
from workspace.models import Ability, Project, ProjectOwned, User

ID_LENGTH = 13


def default_header() -> str:
    return shape.encode(shape.Header(typology=DEFAULT_TYPOLOGY, fields=DEFAULT_FIELDS)).decode()


class Lexicon(models.Model):
    """A project's settings for its entries. Every change to them first locks this row."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    # JSON as text, since Postgres would reorder the typology.
    header_json = models.TextField(default=default_header)
    needs_approval = models.BooleanField(default=False)
    changes = models.BigIntegerField(default=0)

    @cached_property
    def header(self) -> shape.Header:
        return msgspec.json.decode(self.header_json, type=shape.Header)

    @property
    def first_status(self) -> shape.Status:
        return "in_review" if self.needs_approval else "approved"


class Revision(ProjectOwned):
    """One version of an entry. Never changed or removed."""

    class Action(models.TextChoices):
        ADMITTED = "admitted", _("Admitted")
        WITHDRAWN = "withdrawn", _("Admission withdrawn")
        CREATED = "created", _("Added")
        IMPORTED = "imported", _("Imported")
        EDITED = "edited", _("Edited")
        ASSIGNED = "assigned", _("Assigned")
        MERGED = "merged", _("Merged")
        SPLIT = "split", _("Split")
        REVERTED = "reverted", _("Reverted")
        DELETED = "deleted", _("Deleted")
        RESTORED = "restored", _("Restored")

    uid = models.CharField(max_length=ID_LENGTH)
    version = models.PositiveIntegerField()
    json = models.TextField()
    action = models.CharField(max_length=16, choices=Action)
    detail = models.TextField(blank=True)
    # What the imported file said of the entry.
    record = models.TextField(blank=True)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)

    differences: list[Difference]  # set by `with_differences`

    class Meta:
        default_related_name = "revisions"
        constraints = [
            models.UniqueConstraint(fields=["project", "uid", "version"], name="one_revision")
        ]

    @property
    def document(self) -> shape.Entry:
        """A copy of its own for each caller."""
        return shape.decode(self.json)


class Listed(models.Model):
    """What lists and searches need of an entry, in the lexicon or in a release."""

    uid = models.CharField(max_length=ID_LENGTH)
    revision = models.ForeignKey(Revision, models.RESTRICT, related_name="+")
    headword = models.CharField(max_length=shape.MAX_HEADWORD)
    sort_key = models.BinaryField()
    words = models.TextField()
    type = models.CharField(max_length=shape.MAX_NAME)
    subtype = models.CharField(max_length=shape.MAX_NAME)
    status = models.CharField(max_length=16, choices=shape.STATUSES)

    class Meta:
        abstract = True

    @property
    def document(self) -> shape.Entry:
        return self.revision.document


class Entry(ProjectOwned, Listed):
    """`uid` is the id that users see, which stays the same in releases and other projects."""

    visible_with = Ability.READ

    version = models.PositiveIntegerField()
    key = models.CharField(max_length=MAX_KEY_LENGTH)
    # Those whose admission made this entry, or added to it.
    expressions = models.ManyToManyField(Expression)
    defined = models.BooleanField()
    exemplified = models.BooleanField()
    deleted = models.BooleanField(default=False)
    assignee = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    updated_at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "entries"
        default_related_name = "entries"
        constraints = [models.UniqueConstraint(fields=["project", "uid"], name="one_entry")]
        indexes = [
            # A search reads this index alone, already in alphabetical order.
            models.Index(
                fields=["project", "sort_key", "deleted", "status", "words"], name="entry_search"
            ),
            models.Index(fields=["project", "updated_at"], name="entry_changes"),
        ]

    def __str__(self) -> str:
        return self.headword


class Mention(models.Model):
    """A key or an id that stands in an entry's document, so that the entry can be found by it."""

    class Kind(models.TextChoices):
        KEY = "key"
        NEAR_KEY = "near"
        # A key or id that a lexicographer has said is not this entry. Not from the document.
        OTHER = "other"
        SENSE = "sense"
        RELATION = "relation"
        MERGED = "merged"

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="mentions")
    kind = models.CharField(max_length=8, choices=Kind)
    value = models.CharField(max_length=MAX_KEY_LENGTH)

    class Meta:
        indexes = [models.Index(fields=["project", "kind", "value"], name="mention_value")]


class Comment(models.Model):
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="comments")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
