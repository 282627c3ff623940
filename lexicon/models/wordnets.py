"""Wordnets that a project has loaded for reference."""

from django.db import models

from acquisition.models.expressions import MAX_KEY_LENGTH
from lexicon.entries.shape import MAX_NAME
from workspace.models import Job, ProjectOwned


class Wordnet(ProjectOwned):
    name = models.CharField(max_length=MAX_NAME)  # id and version, as in "oewn:2025"
    label = models.TextField()
    language = models.CharField(max_length=35)
    licence = models.TextField()
    sense_count = models.PositiveIntegerField(default=0)
    ready = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        default_related_name = "wordnets"

    def __str__(self) -> str:
        return self.label


class WordnetSense(models.Model):
    wordnet = models.ForeignKey(Wordnet, models.CASCADE, related_name="senses", db_index=False)
    key = models.CharField(max_length=MAX_KEY_LENGTH)
    lemma = models.TextField()
    pos = models.CharField(max_length=16)
    synset = models.CharField(max_length=MAX_NAME)
    ili = models.CharField(max_length=MAX_NAME)
    definition = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["wordnet", "key"], name="wordnet_key"),
            models.Index(fields=["wordnet", "ili"], name="wordnet_ili"),
        ]
