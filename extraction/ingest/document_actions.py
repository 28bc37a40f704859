"""What an administrator can do to a document: correct, retry, OCR, remove and restore it."""

from collections.abc import Collection, Mapping

from django.db import transaction
from django.utils import timezone

from extraction.access import User
from extraction.errors import Refused
from extraction.ingest import tasks
from extraction.ingest.postprocess import finish_reading, has_every_page, inferred_month, locked
from extraction.mentions import queue_filing
from extraction.models import Document, Page, Reading
from extraction.runs.revisions import carry_forward, record_digest
from extraction.search.index import index_document

Status = Document.Status
STOPPED = "OCR was stopped before it reached this page."


@transaction.atomic
def set_details(*, document: Document, details: Mapping[str, object]) -> Document:
    """Stores details that a person gave, which inference then never overwrites.

    A change of language queues the scanned pages for OCR again.
    """
    document = locked(document.pk)
    record_digest(document.pk)
    before, language = document.extraction_details, document.language
    year_changed = "year" in details and details["year"] != document.year
    if year_changed and "month" not in document.given:
        document.month = inferred_month(document, details["year"])
    for name, value in details.items():
        setattr(document, name, value)
    document.given = sorted({*document.given, *details})
    document.revision += document.extraction_details != before
    document.match_status_to_year()
    document.save()
    carry_forward(document.pk)
    if year_changed:
        index_document(document)
    if document.status != Status.WITHDRAWN and not tasks.same_ocr(document.language, language):
        tasks.queue_ocr(document, tasks.scanned_pages(document))
    return document


@transaction.atomic
def retry_reading(*, document: Document) -> bool:
    """Queues the file's reading, or its pages' OCR, again. Returns False if nothing needed it."""
    document = locked(document.pk)
    if document.status == Status.WITHDRAWN:
        return False
    unfinished = document.status in (Status.FAILED, Status.READING)
    if unfinished:
        _queue_reading(document)
    return bool(tasks.queue_ocr(document, document.pages.exclude(error=""))) or unfinished


def _queue_reading(document: Document) -> None:
    document.status, document.error = Status.READING, ""
    document.save()
    tasks.read_document.enqueue(document.corpus, [document.pk])


@transaction.atomic
def force_ocr(*, document: Document, numbers: Collection[int] | None = None) -> int:
    """Queues OCR of the given pages, or of all, and returns how many were queued.

    OCR adds a reading to each page. Passages stay in the readings that they were found in.
    """
    document = locked(document.pk)
    if document.format != Document.Format.PDF:
        raise Refused("Only a PDF has page images for OCR to read.")
    if document.status == Status.WITHDRAWN or not has_every_page(document):
        raise Refused("Only a document whose pages have been read can be read again by OCR.")
    pages = document.pages.all() if numbers is None else document.pages.filter(number__in=numbers)
    return tasks.queue_ocr(document, pages)


@transaction.atomic
def stop_ocr(*, document: Document) -> None:
    """Cancels OCR of the pages that still await it. Those with no text are marked as unread."""
    document = locked(document.pk)
    waiting = document.pages.filter(state=Page.State.AWAITING_OCR)
    if document.status != Status.READING or not has_every_page(document):
        return
    tasks.read_by_ocr.jobs().filter(subject__in=waiting.values("pk"), claim="").delete()
    empty = Reading.objects.current_of(document).filter(source=Reading.Source.NONE)
    waiting.filter(pk__in=empty.values("page")).update(state=Page.State.UNREAD, error=STOPPED)
    waiting.update(state=Page.State.READ)
    _queue_reading(document)


@transaction.atomic
def withdraw(*, document: Document, by: User | None = None) -> None:
    """Withdraws a document. Its evidence is hidden, but no row or decision is deleted."""
    document.corpus.lock()
    document = locked(document.pk)
    if document.status != Status.WITHDRAWN:
        document.status = Status.WITHDRAWN
        document.withdrawn_at, document.withdrawn_by = timezone.now(), by
        document.save()
        queue_filing(document.corpus)


@transaction.atomic
def restore(*, document: Document) -> None:
    document.corpus.lock()
    document = locked(document.pk)
    if document.status != Status.WITHDRAWN:
        return
    document.withdrawn_at = document.withdrawn_by = None
    _queue_reading(document)
    # A document extracted at this revision was already cleaned, so it need not wait for a worker.
    if document.runs.filter(revision=document.revision).exists():
        finish_reading(document)
    queue_filing(document.corpus)
