"""The jobs that read a document: its text first, then OCR page by page."""

from collections.abc import Sequence
from itertools import islice

from django.db import transaction
from django.db.models import F, QuerySet

from extraction.errors import Refused
from extraction.ingest.postprocess import has_every_page, locked, settle
from extraction.jobs import queue
from extraction.models import Corpus, Document, Job, Page, Reading
from extraction.parsing.files import read_file
from extraction.parsing.language import detect_language, tesseract_name
from extraction.parsing.ocr.page import ocr_page
from extraction.parsing.pages import ReadError, ReadPage
from extraction.search.index import forget_document

PAGES_PER_WRITE = 100
WORDS_TO_DETECT_LANGUAGE = 150


@transaction.atomic
def _fail_document(document_id: int, cause: str) -> None:
    document = locked(document_id)
    if document.status == Document.Status.READING:
        document.status, document.error = Document.Status.FAILED, cause
        if not has_every_page(document) and not document.passages.exists():
            # Part of a document would pass for the whole in searches and exports.
            forget_document(document)
            document.pages.all().delete()
            document.page_count = 0
        document.save()


@queue.task("read_document", queue.Priority.READ, give_up=_fail_document)
def read_document(document_id: int) -> None:
    """Does whatever remains of reading a document. The last page of OCR queues this again."""
    document = Document.objects.filter(pk=document_id, status=Document.Status.READING).first()
    if document is None:
        return
    if not has_every_page(document):
        try:
            _read_pages(document)
        except ReadError as error:
            raise Refused(str(error)) from error
    settle(document)
    with transaction.atomic():
        waiting = document.pages.filter(state=Page.State.AWAITING_OCR).order_by("number")
        read_by_ocr.enqueue(document.corpus, waiting.values_list("pk", flat=True))


def _read_pages(document: Document) -> None:
    if not document.path.is_file():
        raise Refused("The stored file is missing. Import it again.")
    contents = read_file(document.path, f"document.{document.format}")
    Document.objects.filter(pk=document.pk).update(
        page_count=contents.count,
        declared_title=contents.title.replace("\0", "")[:500],
        notes=[contents.note] if contents.note else [],
    )
    while batch := list(islice(contents.pages, PAGES_PER_WRITE)):
        _store_pages(document, batch)


@transaction.atomic
def _store_pages(document: Document, batch: Sequence[ReadPage]) -> None:
    """Stores a batch of pages, skipping those that an interrupted attempt already stored."""
    locked(document.pk)
    span = document.pages.filter(number__range=(batch[0].number, batch[-1].number))
    stored = set(span.values_list("number", flat=True))
    batch = [read for read in batch if read.number not in stored]
    pages = Page.objects.bulk_create(
        Page(
            document=document,
            number=read.number,
            declared_label=read.label[:40],
            width=read.width,
            height=read.height,
            state=Page.State.AWAITING_OCR if read.needs_ocr else _state_of(read.text),
        )
        for read in batch
    )
    Reading.objects.bulk_create(
        _reading(page, read, Reading.Source.TEXT) for page, read in zip(pages, batch, strict=True)
    )


def _state_of(text: str) -> Page.State:
    return Page.State.READ if text.strip() else Page.State.BLANK


def _reading(page: Page, read: ReadPage, source: Reading.Source, number: int = 1) -> Reading:
    return Reading(
        page=page,
        number=number,
        source=source if read.text.strip() else Reading.Source.NONE,
        text=read.text,
        words=read.words,
        layout_cuts=read.cuts,
        cuts=read.cuts,
    )


def _repeats(read: ReadPage, reading: Reading) -> bool:
    return (read.text, read.words) == (reading.text, bytes(reading.words))


@transaction.atomic
def _end_ocr(page_id: int, error: str, read: ReadPage | None = None) -> None:
    document = locked(Page.objects.get(pk=page_id).document_id)
    page = Page.objects.get(pk=page_id)
    if page.state != Page.State.AWAITING_OCR:
        return
    current = page.readings.get(current=True)
    if read and read.text.strip() and not _repeats(read, current):
        page.readings.update(current=False)
        current = _reading(page, read, Reading.Source.OCR, page.readings.count() + 1)
        current.save()
        Document.objects.filter(pk=document.pk).update(revision=F("revision") + 1)
    unread = error and not current.text.strip()
    page.state, page.error = Page.State.UNREAD if unread else _state_of(current.text), error
    if read and read.text == current.text:
        page.illegible = list(read.illegible)
    page.save(update_fields=["state", "error", "illegible"])
    if not document.pages.filter(state=Page.State.AWAITING_OCR).exists():
        read_document.enqueue(document.corpus, [document.pk])


@queue.task("read_by_ocr", queue.Priority.OCR, give_up=_end_ocr)
def read_by_ocr(page_id: int) -> None:
    waiting = Page.objects.filter(
        state=Page.State.AWAITING_OCR, document__status=Document.Status.READING
    )
    if page := waiting.select_related("document").filter(pk=page_id).first():
        try:
            read = ocr_page(page.document.path, page.number, page.document.language)
        except ReadError as error:
            raise Refused(str(error)) from error
        with transaction.atomic():
            document = locked(page.document_id)
            if document.status != Document.Status.READING:
                return
            _learn_language(document, read.text)
            if same_ocr(document.language, page.document.language):
                _end_ocr(page_id, "", read)
            else:
                read_by_ocr.enqueue(document.corpus, [page_id])


def same_ocr(language: str, other: str) -> bool:
    return tesseract_name(language) == tesseract_name(other)


def _learn_language(document: Document, text: str) -> None:
    """Detects an unknown language from a page's OCR text, and repeats OCR if it is not English.

    A scan has no text to detect a language from until a page has been read as English.
    """
    if not document.language and len(text.split()) >= WORDS_TO_DETECT_LANGUAGE:
        document.language = detect_language([text])
        document.save(update_fields=["language"])
        if not same_ocr(document.language, ""):
            queue_ocr(document, scanned_pages(document))


def scanned_pages(document: Document) -> QuerySet[Page]:
    """Returns the pages whose text came from OCR, and those that OCR left unread."""
    by_ocr = Reading.objects.current_of(document).filter(source=Reading.Source.OCR)
    unread = document.pages.filter(state=Page.State.UNREAD)
    return document.pages.filter(pk__in=by_ocr.values("page")) | unread


def queue_ocr(document: Document, pages: QuerySet[Page]) -> int:
    """Queues OCR of the pages and returns their number. The document must be locked.

    Each page keeps its present text until OCR replaces it.
    """
    ids = list(pages.order_by("number").values_list("pk", flat=True))
    if ids:
        pages.update(state=Page.State.AWAITING_OCR, error="")
        document.status, document.error = Document.Status.READING, ""
        document.save(update_fields=["status", "error"])
        read_by_ocr.enqueue(document.corpus, ids)
    return len(ids)


def reading_jobs(corpus: Corpus) -> QuerySet[Job]:
    return corpus.jobs.filter(task__in=[read_document.name, read_by_ocr.name])


@queue.task("clean_again", queue.Priority.READ)
def clean_again(document_id: int) -> None:
    document = Document.objects.filter(pk=document_id).first()
    if document and has_every_page(document):
        settle(document)
