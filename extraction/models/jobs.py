"""Work that is waiting or under way."""

from django.db import models
from django.utils import timezone

from extraction.models.corpora import Corpus


class Job(models.Model):
    """One task to run on one row. The job is deleted when it ends, and the row has the outcome."""

    task = models.CharField(max_length=200)
    subject = models.BigIntegerField()
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="jobs")
    priority = models.SmallIntegerField()
    due_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    # Set if it was queued again while running. It then runs once more, to see the newer change.
    again = models.BooleanField(default=False)
    # "host pid nonce" of the attempt under way; empty while it waits.
    claim = models.CharField(max_length=300, blank=True)
    beat_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "subject"], name="queued_once")]
        indexes = [models.Index(fields=["claim", "priority", "id"], name="next_job")]
