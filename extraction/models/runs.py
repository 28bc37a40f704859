"""Runs of an extractor, down to the chunk."""

from django.conf import settings
from django.db import models

from extraction.models.corpora import Corpus
from extraction.models.documents import Document


class Run(models.Model):
    class State(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        STOPPED = "stopped"
        CANCELLED = "cancelled"
        DONE = "done"

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="runs")
    extractor = models.CharField(max_length=20)
    model = models.CharField(max_length=100, blank=True)
    prompt_hash = models.CharField(max_length=64, blank=True)
    options = models.JSONField(default=dict)
    state = models.CharField(max_length=20, choices=State, default=State.RUNNING)
    message = models.TextField(blank=True)
    started_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    started_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True, blank=True)


class RunDocument(models.Model):
    """One run's work on one revision of one document."""

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    run = models.ForeignKey(Run, models.CASCADE, related_name="documents")
    document = models.ForeignKey(Document, models.PROTECT, related_name="runs")
    revision = models.PositiveIntegerField()
    state = models.CharField(max_length=20, choices=State, default=State.RUNNING)
    # Page number to the reason that it was left out.
    screened = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "document"], name="once_per_run")]


class Chunk(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    run_document = models.ForeignKey(RunDocument, models.CASCADE, related_name="chunks")
    first_page = models.PositiveIntegerField()
    last_page = models.PositiveIntegerField()
    # The ids of the readings that it covers, so that later OCR cannot change it midway.
    readings = models.JSONField(default=list)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    error = models.TextField(blank=True)
    notes = models.JSONField(default=dict)
