"""Documents, their pages, the readings of each page, and places in those readings."""

import calendar
from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse

from extraction.models.corpora import Corpus
from extraction.parsing.cleaned_text import Cut, PageText, Place

KEY_LENGTH = 16


class Document(models.Model):
    class Format(models.TextChoices):
        PDF = "pdf", "PDF"
        TEXT = "txt"
        HTML = "html", "Web page"
        WORD = "docx", "Word"
        MARKDOWN = "md"

    class Status(models.TextChoices):
        READING = "reading"
        NEEDS_YEAR = "needs_year", "Needs a year"
        READY = "ready"
        FAILED = "failed"
        WITHDRAWN = "withdrawn", "Removed"

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="documents")
    sha256 = models.CharField(max_length=64)
    name = models.CharField(max_length=255, help_text="The imported file's name.")
    format = models.CharField(max_length=10, choices=Format)
    folder = models.TextField(blank=True, help_text="The folders and zips that it came in.")
    size = models.BigIntegerField(default=0)
    imported_at = models.DateTimeField(auto_now_add=True)

    status = models.CharField(max_length=20, choices=Status, default=Status.READING)
    error = models.TextField(blank=True)
    withdrawn_at = models.DateTimeField(null=True, blank=True)
    withdrawn_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    notes = models.JSONField(default=list, blank=True)
    page_count = models.PositiveIntegerField(default=0)
    # Rises when a reading or a detail that extractors use changes, which outdates earlier runs.
    revision = models.PositiveIntegerField(default=1)

    title = models.CharField(max_length=500, blank=True)
    # The title that the file gives itself, which inference weighs against the first pages.
    declared_title = models.CharField(max_length=500, blank=True)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    month = models.PositiveSmallIntegerField(null=True, blank=True)
    language = models.CharField(max_length=10, blank=True)
    kind = models.CharField(max_length=60, blank=True)
    source_url = models.URLField(max_length=2000, blank=True)
    # The fields above that a person or a manifest set: inference leaves them alone.
    given = models.JSONField(default=list, blank=True)
    # What a manifest last said, so that importing it again undoes no correction made since.
    listed = models.JSONField(default=dict, blank=True)
    metadata = models.JSONField(default=dict, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "sha256"], name="same_bytes_one_document")
        ]

    def __str__(self) -> str:
        return self.title or self.name

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.corpus.slug, self.key])

    @property
    def key(self) -> str:
        """The document's id in URLs, the same in every installation that holds the file."""
        return self.sha256[:KEY_LENGTH]

    @property
    def path(self) -> Path:
        return Path(settings.FILES) / self.sha256[:2] / self.sha256

    @property
    def place(self) -> str:
        """The file's name with the folders that it came in, to distinguish files of one name."""
        return f"{self.folder}/{self.name}" if self.folder else self.name

    @property
    def published(self) -> str:
        return f"{calendar.month_name[self.month or 0]} {self.year}".strip() if self.year else ""

    @property
    def metadata_in_words(self) -> list[tuple[str, object]]:
        return [
            (name.replace("_", " "), "; ".join(map(str, value)) if type(value) is list else value)
            for name, value in self.metadata.items()
            if value not in (None, [])
        ]

    @property
    def extraction_details(self) -> tuple[object, ...]:
        """The details that decide what an extractor finds."""
        return self.year, self.month, self.language, self.kind

    def match_status_to_year(self) -> None:
        if self.status in (self.Status.READY, self.Status.NEEDS_YEAR):
            self.status = self.Status.READY if self.year else self.Status.NEEDS_YEAR


class Page(models.Model):
    class State(models.TextChoices):
        READ = "read"
        BLANK = "blank"
        AWAITING_OCR = "awaiting_ocr", "Awaiting OCR"
        UNREAD = "unread"

    document = models.ForeignKey(Document, models.CASCADE, related_name="pages", db_index=False)
    number = models.PositiveIntegerField()
    label = models.CharField(max_length=40, blank=True)
    # The label that the PDF itself declares; `label` may be inferred instead.
    declared_label = models.CharField(max_length=40, blank=True)
    width = models.FloatField(default=0)
    height = models.FloatField(default=0)
    state = models.CharField(max_length=20, choices=State, default=State.READ)
    error = models.TextField(blank=True)
    # The edges of each stretch of print that OCR could not read, in fractions of the page.
    illegible = models.JSONField(default=list, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="one_page")]


class ReadingQuerySet(models.QuerySet["Reading"]):
    def texts(self) -> list[PageText]:
        """Returns these readings, all of one document, in page order for a `CleanedText`."""
        rows = self.order_by("page__number").values_list("page__number", "text", "cuts")
        return [PageText(number, text, _cuts(cuts)) for number, text, cuts in rows]

    def current_of(self, document: Document) -> "ReadingQuerySet":
        return self.filter(page__document=document, current=True)


class Reading(models.Model):
    """One version of a page's text. `text` and `words` never change, but `cuts` may be redone."""

    class Source(models.TextChoices):
        TEXT = "text"
        OCR = "ocr", "OCR"
        NONE = "none"

    page = models.ForeignKey(Page, models.CASCADE, related_name="readings", db_index=False)
    number = models.PositiveSmallIntegerField(default=1)
    current = models.BooleanField(default=True)
    source = models.CharField(max_length=10, choices=Source)
    # What the page's geometry showed not to be body text; `cuts` builds on it.
    layout_cuts = models.JSONField(default=list)
    cuts = models.JSONField(default=list)
    text = models.TextField()
    words = models.BinaryField(default=b"")

    objects = ReadingQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["page", "number"], name="one_reading"),
            models.UniqueConstraint(
                fields=["page"], condition=models.Q(current=True), name="one_current_reading"
            ),
        ]

    def page_text(self) -> PageText:
        return PageText(self.page.number, self.text, _cuts(self.cuts))


def _cuts(stored: list[tuple[int, int, str]]) -> tuple[Cut, ...]:
    return tuple(Cut(*cut) for cut in stored)


class Passage(models.Model):
    """An immutable span of stored text, on one page or running on to the next."""

    document = models.ForeignKey(Document, models.PROTECT, related_name="passages")
    page = models.PositiveIntegerField()
    reading = models.ForeignKey(Reading, models.PROTECT, related_name="+", db_index=False)
    start = models.PositiveIntegerField()
    last_page = models.PositiveIntegerField()
    last_reading = models.ForeignKey(Reading, models.PROTECT, related_name="+")
    end = models.PositiveIntegerField()
    in_footnote = models.BooleanField(default=False)
    # The hash of the stored text that it spans, so that a damaged page or offset can be detected.
    sha256 = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["reading", "start", "last_reading", "end"], name="one_passage_per_place"
            ),
            models.CheckConstraint(
                condition=models.Q(last_page=models.F("page"), end__gt=models.F("start"))
                | models.Q(last_page=models.F("page") + 1),
                name="passage_runs_forward",
            ),
        ]

    @property
    def place(self) -> Place:
        return Place(self.page, self.start, self.last_page, self.end)
