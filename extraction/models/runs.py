"""Runs of an extractor, their documents and their chunks."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from extraction.models.corpora import Corpus
from extraction.models.documents import Document
from extraction.models.replies import Budget


class Run(models.Model):
    class Extractor(models.TextChoices):
        BUILTIN = "builtin", "Built-in"
        CLAUDE = "claude", "Claude"

    class State(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        STOPPED = "stopped"
        FAILED = "failed", "Partly failed"
        CANCELLED = "cancelled"
        DONE = "done"

    UNFINISHED = (State.RUNNING, State.PAUSED, State.STOPPED, State.FAILED)

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="runs")
    extractor = models.CharField(max_length=20, choices=Extractor)
    # Which edition of the built-in extractor made it. See `runs/editions.py`.
    edition = models.PositiveSmallIntegerField(default=1)
    model = models.CharField(max_length=100, blank=True)
    prompt_hash = models.CharField(max_length=64, blank=True)
    prompts = models.JSONField(default=dict)
    # The reviewed passages that the prompt shows, and the seed that chose them.
    examples = models.JSONField(default=list)
    seed = models.PositiveIntegerField(null=True, blank=True)
    options = models.JSONField(default=dict)
    budget = models.OneToOneField(Budget, models.PROTECT, null=True, blank=True, related_name="run")
    state = models.CharField(max_length=20, choices=State, default=State.RUNNING)
    message = models.TextField(blank=True)
    # Whether the model has given it a usable answer. See `runs/trial.py`.
    tried = models.BooleanField(default=False)
    failures_in_a_row = models.PositiveSmallIntegerField(default=0)
    # What its sample of screened-out pages gave, as `screen_loss.ScreenLoss` has it.
    screen_loss = models.JSONField(null=True, blank=True)
    # When its present spans were planned. Null while its chunks may still add mentions.
    spanned_at = models.DateTimeField(null=True, blank=True)
    started_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    started_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.corpus.slug, self.pk])

    @property
    def chunks(self) -> models.QuerySet["Chunk"]:
        return Chunk.objects.filter(run_document__run=self)

    @property
    def present_spans(self) -> models.QuerySet["Span"]:
        spans = self.spans.order_by("first_year", "pk")
        return spans.filter(planned_at=self.spanned_at) if self.spanned_at else spans.none()

    @property
    def is_on_trial(self) -> bool:
        return bool(self.budget_id) and not self.tried

    @property
    def is_running(self) -> bool:
        return self.state == Run.State.RUNNING

    @property
    def is_unfinished(self) -> bool:
        return self.state in Run.UNFINISHED

    @property
    def can_resume(self) -> bool:
        """Whether the run is unfinished, or is cancelled and its extractor has had no run since.

        A later run takes over a cancelled one's documents, and perhaps its budget.
        """
        if self.state != Run.State.CANCELLED:
            return self.is_unfinished
        return not self.corpus.runs.filter(extractor=self.extractor, pk__gt=self.pk).exists()

    @property
    def troubled_spans(self) -> models.QuerySet["Span"]:
        return self.present_spans.filter(state__in=Chunk.TROUBLED)

    @property
    def troubled_chunks(self) -> models.QuerySet["Chunk"]:
        """The chunks that failed, or that the model declined to read."""
        parts = self.documents.newest()
        chunks = Chunk.objects.filter(run_document__in=parts, state__in=Chunk.TROUBLED)
        return chunks.select_related("run_document__document").order_by(
            "run_document", "first_page"
        )


class RunDocumentQuerySet(models.QuerySet["RunDocument"]):
    def newest(self) -> "RunDocumentQuerySet":
        """Keeps each run's latest row for a document. A run begins an edited document again."""
        newer = RunDocument.objects.filter(
            run=models.OuterRef("run"),
            document=models.OuterRef("document"),
            revision__gt=models.OuterRef("revision"),
        )
        return self.filter(~models.Exists(newer))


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
    # A hash of the text and details that the extractor is given. See `runs/revisions.py`.
    digest = models.CharField(max_length=64, blank=True, default="")
    state = models.CharField(max_length=20, choices=State, default=State.RUNNING)
    error = models.TextField(blank=True)
    # Whether it has been screened and cut into chunks.
    planned = models.BooleanField(default=False)
    # Page number to the reason that it was left out.
    screened = models.JSONField(default=dict)
    # The pages that the screen would have left out, and that were sent to see what it loses.
    sampled = models.JSONField(default=list)

    objects = RunDocumentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "document", "revision"], name="once_per_run")
        ]

    def get_absolute_url(self) -> str:
        return reverse("run_document", args=[self.document.corpus.slug, self.run_id, self.pk])

    @property
    def is_outdated(self) -> bool:
        document = self.document
        return document.revision != self.revision or document.status != Document.Status.READY


class Chunk(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        BATCHED = "batched", "In a batch"
        HELD = "held", "Over budget"
        DONE = "done"
        SPLIT = "split", "Split in two"
        DECLINED = "declined", "Needs a person"
        CHECKED = "checked", "Read by a person"
        FAILED = "failed"
        CANCELLED = "cancelled"

    OPEN = (State.WAITING, State.BATCHED, State.HELD)
    TROUBLED = (State.DECLINED, State.FAILED)

    run_document = models.ForeignKey(RunDocument, models.CASCADE, related_name="chunks")
    first_page = models.PositiveIntegerField()
    last_page = models.PositiveIntegerField()
    # The ids of the readings that it covers, so that later OCR cannot change it midway.
    readings = models.JSONField(default=list)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    # How many times its pages have been halved because a reply was cut off.
    splits = models.PositiveSmallIntegerField(default=0)
    retried = models.BooleanField(default=False)
    # Renewed by a retry, so that the model's earlier failures do not count against it.
    asked_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)
    notes = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index(fields=["run_document", "state"], name="chunks_by_state")]

    @property
    def pages(self) -> str:
        if self.first_page == self.last_page:
            return f"page {self.first_page}"
        return f"pages {self.first_page}–{self.last_page}"


class Span(models.Model):
    """The acts of a few years, of which a model is asked which are one. It has a chunk's states."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="spans")
    planned_at = models.DateTimeField()
    first_year = models.PositiveSmallIntegerField()
    last_year = models.PositiveSmallIntegerField()
    # The acts as the rules group them, as `grouping.consolidation.Entry` has them.
    entries = models.JSONField(default=list)
    state = models.CharField(max_length=20, choices=Chunk.State, default=Chunk.State.WAITING)
    error = models.TextField(blank=True)
    # The entries that won the vote as one act, as `grouping.consolidation.Join` has them.
    joins = models.JSONField(default=list)

    @property
    def years(self) -> str:
        return f"{self.first_year}–{self.last_year}"

    @property
    def is_troubled(self) -> bool:
        return self.state in Chunk.TROUBLED

    @property
    def joins_in_words(self) -> list[tuple[list[str], str]]:
        """The names of each join's entries, with the model's explanation."""
        names = {mentions[0]: name for name, *_, mentions in self.entries}
        return [([names[ids[0]] for ids in entries], why) for _, _, entries, why in self.joins]
