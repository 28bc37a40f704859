"""What extractors found. A run writes these rows once, and nothing changes them."""

from django.db import models

from extraction.models.documents import Document, Passage
from extraction.models.runs import Chunk, Span
from extraction.set_aside import SetAside

SET_ASIDE_CHOICES = [(reason.value, reason.label) for reason in SetAside]


class ExtractedAct(models.Model):
    """A stored `Mention`: an act as one chunk speaks of it."""

    chunk = models.ForeignKey(Chunk, models.PROTECT, related_name="mentions")
    document = models.ForeignKey(Document, models.PROTECT, related_name="mentions")
    name = models.TextField()
    year = models.PositiveSmallIntegerField(null=True)
    year_stated = models.BooleanField(default=False)
    named = models.BooleanField(default=True)
    loose_title = models.BooleanField(default=False)
    aliases = models.JSONField(default=list)
    topics = models.JSONField(default=list)
    package = models.TextField(blank=True)
    announced = models.BooleanField(default=False)
    instrument = models.CharField(max_length=20, blank=True, default="")
    direction = models.SmallIntegerField(null=True)
    # As `Costing.as_json` writes it.
    costing = models.JSONField(null=True)
    breadth = models.FloatField(null=True)
    reasoning = models.TextField(blank=True)
    confidence = models.FloatField()
    votes = models.PositiveSmallIntegerField(null=True)
    samples = models.PositiveSmallIntegerField(null=True)
    set_aside = models.CharField(max_length=20, blank=True, choices=SET_ASIDE_CHOICES)
    unlocated = models.JSONField(default=list)
    passages: "models.ManyToManyField[Passage, ExtractedPassage]" = models.ManyToManyField(
        Passage, through="ExtractedPassage", related_name="mentions"
    )


class ExtractedPassage(models.Model):
    mention = models.ForeignKey(ExtractedAct, models.CASCADE, db_index=False)
    passage = models.ForeignKey(Passage, models.PROTECT)
    confidence = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["mention", "passage"], name="cited_once")]


class Likeness(models.Model):
    """A model took two mentions for one act, surely or not. Each pair is stored both ways round."""

    span = models.ForeignKey(Span, models.CASCADE, related_name="likenesses")
    mention = models.ForeignKey(ExtractedAct, models.CASCADE, related_name="likenesses")
    other = models.ForeignKey(ExtractedAct, models.CASCADE, related_name="+")

    class Meta:
        verbose_name_plural = "likenesses"
