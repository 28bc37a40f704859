"""Reports each document's progress through reading and extraction."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Count, Max, QuerySet

from extraction.models import Document, Page, Reading, RunDocument
from extraction.runs.failures import Failure, failures_of
from extraction.runs.unsupported_languages import language_label, language_warning, without_rules


@dataclass(frozen=True)
class DocumentState:
    document: Document
    pages: Counter[str]
    """The number of pages in each `Page.State`."""
    extracted: int
    """The latest revision that any run has finished extracting, or 0."""
    extracting: bool
    failure: Failure | None
    partly_read: int
    """The number of pages with an area that OCR could not read."""
    lacks_rules: bool

    @property
    def language_label(self) -> str:
        return language_label(self.document.language)

    @property
    def language_warning(self) -> str:
        return language_warning(self.document.language)

    @property
    def unread(self) -> int:
        return self.pages[Page.State.UNREAD]

    @property
    def awaiting_ocr(self) -> int:
        return self.pages[Page.State.AWAITING_OCR]

    @property
    def pages_done(self) -> int:
        return self.pages.total() - self.awaiting_ocr

    @property
    def key(self) -> str:
        """The document's status or, once it is ready, that of its extraction."""
        if self.document.status != Document.Status.READY:
            return self.document.status
        if self.extracting:
            return "extracting"
        if self.failure:
            return "extraction_failed"
        if self.extracted == self.document.revision:
            return "extracted"
        return "outdated" if self.extracted else "unextracted"

    @property
    def label(self) -> str:
        if self.key == Document.Status.READING and self.awaiting_ocr:
            return "Reading by OCR"
        return LABELS[self.key]

    @property
    def tone(self) -> str:
        return TONES.get(self.key, self.key)


LABELS = {
    "reading": "Reading",
    "needs_year": "Needs a year",
    "failed": "Failed",
    "unextracted": "Ready to extract",
    "extracting": "Extracting",
    "extraction_failed": "Extraction failed",
    "outdated": "Extraction out of date",
    "extracted": "Extracted",
    "withdrawn": "Removed",
}
TONES = {
    "extracting": "running",
    "extraction_failed": "error",
    "outdated": "warning",
    "extracted": "done",
}
PAGE_LABELS = {
    "text": "Read from the file",
    "ocr": "Read by OCR",
    "awaiting_ocr": "Awaiting OCR",
    "unread": "Unread",
    "blank": "Blank",
}


def states_of(documents: QuerySet[Document]) -> list[DocumentState]:
    """Returns each document's state, in eight queries however many documents there are."""
    among = documents.order_by().values("pk")
    pages: dict[int, Counter[str]] = defaultdict(Counter)
    rows = Page.objects.filter(document__in=among).values_list("document", "state")
    for document, state, count in rows.annotate(Count("pk")):
        pages[document][state] = count
    parts = RunDocument.objects.filter(document__in=among).values_list("document")
    done = dict(parts.filter(state=RunDocument.State.DONE).annotate(Max("revision")))
    running = {pk for (pk,) in parts.filter(state=RunDocument.State.RUNNING, run__state="running")}
    failures = failures_of(documents)
    partly_read = dict(partly_read_pages(documents).values_list("document").annotate(Count("pk")))
    lacking = set(without_rules(documents).values_list("pk", flat=True))
    return [
        DocumentState(
            document=document,
            pages=pages[document.pk],
            extracted=done.get(document.pk, 0),
            extracting=document.pk in running,
            failure=failures.get(document.pk),
            partly_read=partly_read.get(document.pk, 0),
            lacks_rules=document.pk in lacking,
        )
        for document in documents
    ]


def partly_read_pages(documents: Iterable[Document]) -> QuerySet[Page]:
    return Page.objects.filter(document__in=documents).exclude(illegible=[])


def page_ranges(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """Returns sorted page numbers as (first, last) ranges of consecutive pages."""
    groups = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    stretches = ([number for _, number in group] for _, group in groups)
    return [(stretch[0], stretch[-1]) for stretch in stretches]


def page_troubles(document: Document) -> dict[str, list[tuple[int, int]]]:
    """Returns the page ranges on which OCR failed, by error message."""
    causes = defaultdict(list)
    failed = document.pages.exclude(error="").order_by("number")
    for number, error in failed.values_list("number", "error"):
        causes[error].append(number)
    return {cause: page_ranges(numbers) for cause, numbers in causes.items()}


def page_states(document: Document) -> dict[str, list[tuple[int, int]]]:
    """Returns the page ranges under each label of `PAGE_LABELS`, such as "Read by OCR"."""
    pages = defaultdict(list)
    rows = Reading.objects.current_of(document).order_by("page__number")
    for number, state, source in rows.values_list("page__number", "page__state", "source"):
        pages[source if state == Page.State.READ else state].append(number)
    return {label: page_ranges(pages[key]) for key, label in PAGE_LABELS.items() if key in pages}
