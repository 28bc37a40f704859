"""Audits of pages that yielded no act."""

from django.conf import settings
from django.db import models
from django.urls import reverse

from extraction.models import Corpus, Page


class Stratum(models.TextChoices):
    LIKELY = "likely", "Likely"
    POSSIBLE = "possible", "Possible"
    SCREENED = "screened", "Screened out"


class Audit(models.Model):
    """One sample of pages. It is never withdrawn, so nobody can redraw for a better result."""

    class State(models.TextChoices):
        DRAWING = "drawing"
        DRAWN = "drawn"
        FAILED = "failed"

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="audits", db_index=False)
    number = models.PositiveIntegerField()
    seed = models.PositiveIntegerField()
    size = models.PositiveIntegerField(help_text="The number of pages asked for.")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    state = models.CharField(max_length=20, choices=State, default=State.DRAWING)
    error = models.TextField(blank=True)
    # The corpus at the draw: pages by stratum, pages that could not be drawn, and its acts' ids.
    strata = models.JSONField(default=dict)
    unread_pages = models.PositiveIntegerField(default=0)
    unextracted_pages = models.PositiveIntegerField(default=0)
    known_acts = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "number"], name="one_audit")]

    def get_absolute_url(self) -> str:
        return reverse("audit", args=[self.corpus.slug, self.number])


class AuditPage(models.Model):
    """A drawn page. Its mark changes only through a decision."""

    class Mark(models.TextChoices):
        EMPTY = "empty"
        MISSED = "missed", "Missed evidence"

    audit = models.ForeignKey(Audit, models.CASCADE, related_name="pages", db_index=False)
    position = models.PositiveIntegerField()
    page = models.ForeignKey(Page, models.PROTECT, related_name="+")
    stratum = models.CharField(max_length=20, choices=Stratum)
    mark = models.CharField(max_length=20, blank=True, choices=Mark)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["audit", "position"], name="one_page_per_position")
        ]
