"""Coded shocks, nominal GDP, a model's suggestions and frozen releases.

Figures are stored as text, because SQLite would keep a decimal column as a float.
"""

import secrets
from datetime import date
from decimal import Decimal
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property

from extraction.models import Corpus
from extraction.models.replies import Budget
from extraction.spreadsheets.periods import LooseDate, Quarter
from review.method import entries, sizes
from review.method.terms import NO_SHOCK_REASONS, Basis, Instrument, Motivation, Question, Unit
from review.models.acts import Act


def new_shock_key() -> str:
    return "s" + secrets.token_hex(6)


class Coding(models.Model):
    """One coder's account of an act: its dates, and its shocks or the reason that it has none."""

    class Slot(models.TextChoices):
        FIRST = "first"
        SECOND = "second"
        # Imported, merged or adjudicated. It overrides the two independent codings.
        FINAL = "final"

    INDEPENDENT = (Slot.FIRST, Slot.SECOND)

    act = models.ForeignKey(Act, models.PROTECT, related_name="codings", db_index=False)
    slot = models.CharField(max_length=10, choices=Slot)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    finished = models.BooleanField(default=True)
    adjudicated = models.BooleanField(default=False)
    date_announced = models.CharField(max_length=10, blank=True)
    date_signed = models.CharField(max_length=10, blank=True)
    no_shock = models.CharField(max_length=20, blank=True, choices=NO_SHOCK_REASONS)
    note = models.TextField(blank=True)
    # Quarters in which a merge brought two acts' shocks together, until someone has looked.
    overlaps = models.JSONField(default=list)
    # Digests of the rows imported for it, so that the same rows never undo later edits.
    imports = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["act", "slot"], name="one_coding_a_slot")]

    @property
    def who(self) -> str:
        return self.by.get_username() if self.by else "command line"

    @cached_property
    def loaded(self) -> list["Shock"]:
        """Its shocks, cached. Prefetching into this list avoids a queryset for each coding."""
        return list(self.shocks.all())

    def changes(self) -> list[entries.Change]:
        return [change for shock in self.loaded for change in shock.changes()]


class PackageDefaults(models.Model):
    """The dates and motive that one coder gave a package, for its measures to inherit."""

    FIELDS = ("date_announced", "date_signed", "date_effective", "motivation")

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="+", db_index=False)
    package = models.TextField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    date_announced = models.CharField(max_length=10, blank=True)
    date_signed = models.CharField(max_length=10, blank=True)
    date_effective = models.CharField(max_length=10, blank=True)
    motivation = models.CharField(max_length=20, blank=True, choices=Motivation.choices())

    class Meta:
        verbose_name_plural = "package defaults"
        constraints = [
            models.UniqueConstraint(fields=["corpus", "package", "by"], name="defaults_once_each")
        ]


class Shock(models.Model):
    """A shock as it was entered. `entries.changes` works out its quarters and amounts.

    Under a net amount's act it is a year of the stated total, which `coding.net_amounts` reduces.
    """

    LINEAGE = ("package", "fiscal_year", "inherits")

    act = models.ForeignKey(Act, models.PROTECT, related_name="+")
    coding = models.ForeignKey(Coding, models.PROTECT, related_name="shocks")
    key = models.CharField(max_length=40, default=new_shock_key)
    coded_by = models.CharField(max_length=200, blank=True)
    imported = models.BooleanField(default=False)

    # These two copy its coding's, unless it came from another act: a merge must not redate it.
    date_announced = models.CharField(max_length=10, blank=True)
    date_signed = models.CharField(max_length=10, blank=True)
    date_effective = models.CharField(max_length=10, blank=True)
    quarter = models.CharField(max_length=6, blank=True)

    direction = models.SmallIntegerField()
    # Its direction is 0 because an imported table did not say, not because it is neutral.
    direction_unknown = models.BooleanField(default=False)
    figures = models.CharField(max_length=200, blank=True)
    unit = models.CharField(max_length=10, choices=Unit.choices(), default=Unit.BILLIONS.value)
    basis = models.CharField(
        max_length=20, choices=Basis.choices(), default=Basis.ANNUAL_RATE.value
    )
    months = models.PositiveSmallIntegerField(default=12)
    currency = models.CharField(max_length=3, blank=True)
    retroactive = models.CharField(max_length=40, blank=True)
    temporary = models.BooleanField(default=False)
    date_end = models.CharField(max_length=10, blank=True)
    temporary_figures = models.CharField(max_length=200, blank=True)

    motivation = models.CharField(max_length=20, choices=Motivation.choices())
    second_motivation = models.CharField(max_length=20, blank=True, choices=Motivation.choices())
    second_percent = models.PositiveSmallIntegerField(default=0)
    # A borderline shock has one: the motive that it might as well have been given.
    alternative_motivation = models.CharField(
        max_length=20, blank=True, default="", choices=Motivation.choices()
    )
    rationale = models.TextField(blank=True, default="")

    instrument = models.CharField(
        max_length=20, choices=Instrument.choices(), default=Instrument.UNSPECIFIED_TAX.value
    )
    rate_before = models.CharField(max_length=40, blank=True)
    rate_after = models.CharField(max_length=40, blank=True)
    rate_unit = models.CharField(max_length=100, blank=True)
    note = models.TextField(blank=True)
    # Each is a `CitedSource`.
    sources = models.JSONField(default=list)

    # The package whose total includes it, wherever it has moved since. Empty for its act's.
    package = models.TextField(blank=True, default="")
    # The first day of the fiscal year of which it is the step, if it is one.
    fiscal_year = models.CharField(max_length=10, blank=True, default="")
    # The fields that follow its package's defaults.
    inherits = models.JSONField(default=list)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["coding", "key"], name="one_shock_a_key"),
            models.CheckConstraint(condition=models.Q(direction__range=(-1, 1)), name="a_sign"),
        ]

    def content(self) -> dict[str, Any]:
        """Returns the fields that were entered, without its ids, coder and origin."""
        filing = ("id", "act", "coding", "key", "coded_by", "imported", *self.LINEAGE)
        fields = (field.name for field in self._meta.concrete_fields)
        return {name: getattr(self, name) for name in fields if name not in filing}

    def lacks_source(self, question: Question) -> bool:
        """Returns whether a field needs a source. A size does once it has an amount or a rate."""
        has_size = self.figures or self.rate_before or self.rate_after
        return bool(has_size or question is not Question.SIZE) and not self.sources_for(question)

    def sources_for(self, question: Question | None) -> list[dict[str, Any]]:
        """Returns the sources that answer a question or, for None, the general ones."""
        return [source for source in self.sources if source.get("answers") == question]

    def lineage(self) -> dict[str, Any]:
        """Returns its ties to a package, which a copy keeps."""
        return {name: getattr(self, name) for name in self.LINEAGE}

    def entry(self) -> entries.Entry:
        return entries.Entry(
            direction=self.direction,
            direction_unknown=self.direction_unknown,
            motivation=Motivation(self.motivation),
            instrument=Instrument(self.instrument),
            signed=LooseDate.from_iso(self.date_signed),
            effective=LooseDate.from_iso(self.date_effective),
            quarter=Quarter.from_label(self.quarter) if self.quarter else None,
            size=sizes.total(self.figures),
            unit=Unit(self.unit),
            basis=Basis(self.basis),
            months=self.months,
            retroactive=Decimal(self.retroactive) if self.retroactive else None,
            temporary=self.temporary,
            end=date.fromisoformat(self.date_end) if self.date_end else None,
            temporary_size=sizes.total(self.temporary_figures),
            second_motivation=Motivation(self.second_motivation)
            if self.second_motivation
            else None,
            second_percent=self.second_percent,
        )

    def changes(self) -> list[entries.Change]:
        return entries.changes(self.entry())


class Gdp(models.Model):
    """Nominal GDP in billions at an annual rate, by quarter label."""

    corpus = models.OneToOneField(Corpus, models.PROTECT, related_name="+")
    values = models.JSONField(default=dict)

    @classmethod
    def of(cls, corpus: Corpus) -> dict[Quarter, Decimal]:
        stored = cls.objects.filter(corpus=corpus).values_list("values", flat=True).first() or {}
        return {Quarter.from_label(label): Decimal(value) for label, value in stored.items()}


class Suggestion(models.Model):
    """Claude's suggested coding of an act. It only fills in a form, and is never exported."""

    class State(models.TextChoices):
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"

    act = models.ForeignKey(Act, models.PROTECT, related_name="suggestions")
    budget = models.ForeignKey(Budget, models.PROTECT, related_name="+")
    asked_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    error = models.TextField(blank=True)
    model = models.CharField(max_length=100, blank=True)
    prompt_hash = models.CharField(max_length=64, blank=True)
    advice = models.JSONField(default=dict)


class Release(models.Model):
    """A signed-off zip. It is kept whole in the database, so every backup holds it."""

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="releases", db_index=False)
    number = models.PositiveIntegerField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField()
    note = models.TextField(blank=True)
    warnings = models.JSONField(default=list)
    shock_count = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "number"], name="one_release")]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A release cannot be changed.")
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        raise TypeError("A release cannot be deleted.")

    @property
    def file_name(self) -> str:
        return f"{self.corpus.slug}-release-{self.number}.zip"
