"""The tables of evaluation: known acts, a sample to review, and the classifier's cross-check."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from extraction.models import Corpus


class KnownList(models.Model):
    """The list of acts last uploaded to the Evaluate page."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="+")
    file_name = models.CharField(max_length=255)
    # Each has the fields of a `Known`. Only name, year and aliases are always there.
    acts = models.JSONField(default=list)
    at = models.DateTimeField(default=timezone.now)


class ReviewSample(models.Model):
    """Offered acts drawn at random. The latest is in force; the earlier ones stay on record."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="review_samples")
    seed = models.PositiveIntegerField()
    # Their ids when drawn. A merge may since have redirected some.
    acts = models.JSONField(default=list)
    population = models.PositiveIntegerField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)


class CrossCheck(models.Model):
    """The classifier's latest answers for a corpus's passages."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="+")
    running = models.BooleanField(default=False)
    error = models.TextField(blank=True)
    # A passage's id to [contains_act, confidence, reasoning].
    answers = models.JSONField(default=dict)
    at = models.DateTimeField(null=True)
