"""Versions of reading rules, and proposals to change them."""

from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse

from extraction.models.corpora import Corpus
from extraction.models.replies import Budget


class Improvement(models.Model):
    """One run of the loop that proposes reading rules, of one or more cycles."""

    class Reviewer(models.TextChoices):
        BUILTIN = "builtin", "Built-in"
        CLAUDE = "claude"

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        STOPPED = "stopped"

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="improvements")
    # The whole profile that it began with.
    start = models.JSONField()
    reviewer = models.CharField(max_length=20, choices=Reviewer)
    cycles = models.PositiveSmallIntegerField()
    seed = models.BigIntegerField()
    # The folder given to the command, or empty for the default one.
    output = models.TextField(blank=True)
    budget = models.ForeignKey(Budget, models.PROTECT, null=True, related_name="+")
    state = models.CharField(max_length=20, choices=State, default=State.RUNNING)
    error = models.TextField(blank=True)
    at = models.DateTimeField(auto_now_add=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    @property
    def folder(self) -> Path:
        name = f"{self.at:%Y%m%d-%H%M%S}-{self.pk}"
        return Path(self.output) if self.output else Path(settings.HOME) / "improvements" / name


class Proposal(models.Model):
    """What one cycle proposed, and how the test went."""

    improvement = models.ForeignKey(Improvement, models.CASCADE, related_name="proposals")
    number = models.PositiveSmallIntegerField()
    record = models.JSONField()

    class Meta:
        ordering = ["improvement_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["improvement", "number"], name="one_proposal_a_cycle")
        ]

    def get_absolute_url(self) -> str:
        return reverse("proposal", args=[self.improvement.corpus.slug, self.pk])


class ProfileVersion(models.Model):
    """Rules that a corpus adopted. The last that was not rolled back is in force."""

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="profile_versions")
    name = models.CharField(max_length=60)
    number = models.PositiveIntegerField()
    content = models.JSONField()
    proposal = models.ForeignKey(Proposal, models.PROTECT, related_name="versions")
    at = models.DateTimeField(auto_now_add=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    rolled_back_at = models.DateTimeField(null=True)
    rolled_back_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "name", "number"], name="one_profile_version")
        ]
