"""The log of decisions, reviewers' verdicts, and the rules that a corpus is reviewed by."""

import hashlib
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from extraction.models import Corpus
from review.models.acts import Act


class Ledger(models.Model):
    """A corpus's counter, which every change to its acts must advance, and its filing error."""

    corpus = models.OneToOneField(Corpus, models.PROTECT, related_name="+")
    moment = models.BigIntegerField(default=0)
    filing_error = models.TextField(blank=True)

    @classmethod
    def now(cls, corpus: Corpus) -> int:
        """Returns the current moment. Forms send it back as `seen`, to detect later changes."""
        return cls.objects.filter(corpus=corpus).values_list("moment", flat=True).first() or 0

    @classmethod
    def advance(cls, corpus: Corpus) -> int:
        """Advances the counter and returns the new moment. The corpus must be locked."""
        moment = cls.now(corpus) + 1
        if not cls.objects.filter(corpus=corpus).update(moment=moment):
            cls.objects.create(corpus=corpus, moment=moment)
        return moment

    @classmethod
    def filing_failure(cls, corpus: Corpus) -> str:
        cause = cls.objects.filter(corpus=corpus).values_list("filing_error", flat=True).first()
        return (
            f"The latest acts could not be filed ({cause}). Extract again to retry."
            if cause
            else ""
        )


class DecisionQuerySet(models.QuerySet["Decision"]):
    def in_effect(self) -> "DecisionQuerySet":
        """Excludes undone decisions and the undos themselves."""
        return self.filter(undoes=None, undone_by=None)


class Decision(models.Model):
    """One thing that a person did. The log only grows: an undo is a further decision."""

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="decisions")
    kind = models.CharField(max_length=30)
    summary = models.TextField()
    note = models.TextField(blank=True)
    # Empty when a command made it.
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    moment = models.BigIntegerField()
    acts = models.ManyToManyField(Act, related_name="decisions")
    # The [name, year] that each of those acts was left with, by its id.
    titles = models.JSONField(default=dict)
    # Each is {model, pk, before, after}. No `before` means created, and no `after` deleted.
    changes = models.JSONField(default=list)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")

    objects = DecisionQuerySet.as_manager()

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A decision cannot be changed.")
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        raise TypeError("A decision cannot be deleted.")

    @property
    def who(self) -> str:
        return self.by.get_username() if self.by else "command line"


class Verdict(models.Model):
    """One person's present view of an act. The act's status follows from these."""

    class Value(models.TextChoices):
        ACCEPTED = "accepted"
        REJECTED = "rejected"
        DEFERRED = "deferred"

    class Capacity(models.TextChoices):
        REVIEW = "review"
        ADJUDICATION = "adjudication"
        IMPORT = "import"

    class Reason(models.TextChoices):
        RETROSPECTIVE = "retrospective", "Looks back at an old law"
        PROPOSAL = "proposal", "Only proposed"
        NOT_FISCAL = "not_fiscal", "Not taxes or spending"
        OTHER_GOVERNMENT = "other_government", "Another government"
        NO_CHANGE = "no_change", "No act or change described"
        DUPLICATE = "duplicate", "Duplicate"
        OTHER = "other", "Other"
        OUTSIDE_STUDY = "outside_study", "Real, but outside this study"

    act = models.ForeignKey(Act, models.PROTECT, related_name="verdicts")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    capacity = models.CharField(max_length=20, choices=Capacity, default=Capacity.REVIEW)
    value = models.CharField(max_length=20, choices=Value)
    reason = models.CharField(max_length=20, blank=True, choices=Reason)
    note = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["act", "by", "capacity"], name="one_verdict_each")
        ]

    @property
    def who(self) -> str:
        return self.by.get_username() if self.by else "command line"


class Protocol(models.Model):
    """How a corpus is reviewed and coded. Change it through a decision."""

    corpus = models.OneToOneField(Corpus, models.PROTECT, related_name="+")
    second_review_percent = models.PositiveSmallIntegerField(default=0)
    second_coding = models.BooleanField(default=False)
    # The quarters, as `1964Q2`, in which no shock means that nothing happened.
    coverage_start = models.CharField(max_length=6, blank=True)
    coverage_end = models.CharField(max_length=6, blank=True)
    # The first and last quarter of each stretch between them that is left out.
    coverage_gaps = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(second_review_percent__lte=100), name="a_percentage"
            )
        ]

    @classmethod
    def of(cls, corpus: Corpus) -> "Protocol":
        """Returns the corpus's protocol, or an unsaved default."""
        return cls.objects.filter(corpus=corpus).first() or cls(corpus=corpus)

    def needs_second_review(self, act: Act) -> bool:
        """Returns whether the act is in the sample for second review.

        Act ids are random, so the sample is too. Raising the percentage only adds acts to it.
        """
        draw = int.from_bytes(hashlib.sha256(act.pk.encode()).digest()[:8]) % 100
        return draw < self.second_review_percent
