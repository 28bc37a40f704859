"""Derives a document's cuts, page labels, details and status from its stored pages."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import cast

from django.db import connection, transaction
from django.db.models import F

from extraction.models import Document, Page, Reading
from extraction.parsing.cleaned_text import Cut, PageText
from extraction.parsing.cleaning.document import Cleaned, clean
from extraction.parsing.language import detect_language
from extraction.parsing.metadata.infer import FIRST_PAGES, infer_details
from extraction.profiles.documents import Profiling
from extraction.runs.revisions import as_given, carry_forward, record_digest
from extraction.search.index import forget_document, index_document

BATCH = 200
"""The pages that are loaded or written at a time."""
LANGUAGE_PAGES = 30
"""About how many pages, evenly spaced, are sampled to detect the language."""


def locked(document_id: int) -> Document:
    """Returns the document's current row, locked until the transaction ends."""
    return Document.objects.select_for_update(no_key=True).get(pk=document_id)


def settle(document: Document) -> None:
    """Recomputes a document's cuts, labels, details and status, in short transactions.

    `revision` increases on any change that an extractor would see. Details that a person gave are
    kept.
    """
    document.refresh_from_db()
    record_digest(document.pk)
    readings = _count_readings(document)
    declared = dict(
        document.pages.exclude(declared_label="").values_list("number", "declared_label")
    )
    profiling = Profiling(document)
    cleaned = profiling.recut(clean(lambda: _laid_out(document), declared), _laid_out(document))
    while batch := list(islice(cleaned, BATCH)):
        _store_cleaned(document, batch)
    _store_details(document, _inferred(document) | profiling.details())
    carry_forward(document.pk)
    if document.status == Document.Status.READING:
        for first in range(1, document.page_count + 1, BATCH):
            index_document(document, range(first, min(first + BATCH, document.page_count + 1)))
        _store_status(document, readings)
    document.refresh_from_db()


def _laid_out(document: Document) -> Iterator[PageText]:
    readings = Reading.objects.current_of(document).order_by("page__number")
    for first in range(1, document.page_count + 1, BATCH):
        rows = readings.filter(page__number__range=(first, first + BATCH - 1))
        for number, text, cuts in rows.values_list("page__number", "text", "layout_cuts"):
            yield PageText(number, text, tuple(Cut(*cut) for cut in cuts))


def _store_cleaned(document: Document, batch: Sequence[Cleaned]) -> None:
    pages = {page.number: page for page in batch}
    rows = (
        Reading.objects.current_of(document)
        .filter(page__number__range=(batch[0].number, batch[-1].number))
        .values_list("pk", "page", "page__number", "text", "cuts", "page__label")
    )
    recut, relabelled = {}, []
    # Comparing the text would only slow an import, and no run works on a document being read.
    changed = document.status == Document.Status.READING
    for reading_id, page_id, number, text, cuts, label in rows:
        page = pages[number]
        if [list(cut) for cut in page.cuts] != cuts:
            recut[number] = json.dumps(page.cuts), reading_id
            before = PageText(number, text, tuple(Cut(*cut) for cut in cuts))
            changed = changed or as_given(before) != as_given(PageText(number, text, page.cuts))
        if page.label[:40] != label:
            relabelled.append((page.label[:40], page_id))
    with transaction.atomic(), connection.cursor() as cursor:
        if recut and changed:
            Document.objects.filter(pk=document.pk).update(revision=F("revision") + 1)
        # `bulk_update` would spend longer building its SQL, under the lock, than running it.
        cursor.executemany(
            "UPDATE extraction_reading SET cuts = %s WHERE id = %s", [*recut.values()]
        )
        cursor.executemany("UPDATE extraction_page SET label = %s WHERE id = %s", relabelled)
        if recut and document.status != Document.Status.READING:
            index_document(document, recut)


def _inferred(document: Document) -> dict[str, object]:
    readings = Reading.objects.current_of(document).order_by("page__number")
    opening = readings.filter(page__number__lte=FIRST_PAGES).values_list("text", flat=True)
    details = infer_details(document.name, list(opening), document.declared_title)
    spread = range(1, document.page_count + 1, max(document.page_count // LANGUAGE_PAGES, 1))
    texts = readings.filter(page__number__in=spread).values_list("text", flat=True)
    return {
        "title": details.title[:500],
        "year": details.year,
        "month": details.month,
        "language": detect_language(texts) or document.language,
    }


def inferred_month(document: Document, year: object) -> int | None:
    """Returns the inferred month, or None if the inferred year is not `year`."""
    inferred = _inferred(document) | Profiling(document).details()
    return cast("int | None", inferred["month"]) if inferred["year"] == year else None


@transaction.atomic
def _store_details(document: Document, inferred: dict[str, object]) -> None:
    document = locked(document.pk)
    before, year = document.extraction_details, document.year
    if "year" in document.given and document.year != inferred["year"]:
        inferred["month"] = None
    for name, value in inferred.items():
        if name not in document.given:
            setattr(document, name, value)
    document.revision += document.extraction_details != before
    document.match_status_to_year()
    document.save()
    if document.year != year:
        # The search index keys pages by year. A document that is being read is indexed next.
        (forget_document if document.status == Document.Status.READING else index_document)(
            document
        )


@transaction.atomic
def _store_status(document: Document, readings: int) -> None:
    """Finishes reading, unless OCR has added a reading since the count `readings` was taken.

    Such a reading has not been cleaned, and OCR queues `read_document` again when it ends.
    """
    document = locked(document.pk)
    if document.status == Document.Status.READING and _count_readings(document) == readings:
        finish_reading(document)


def _count_readings(document: Document) -> int:
    return Reading.objects.filter(page__document=document).count()


def has_every_page(document: Document) -> bool:
    return 0 < document.page_count == document.pages.count()


def finish_reading(document: Document) -> None:
    """Sets the document's status from its pages, unless some are missing or await OCR."""
    states = set(document.pages.values_list("state", flat=True).distinct())
    if Page.State.AWAITING_OCR in states or not has_every_page(document):
        return
    if Page.State.READ in states:
        document.status, document.error = Document.Status.READY, ""
    else:
        unread = document.pages.filter(state=Page.State.UNREAD).first()
        document.status = Document.Status.FAILED
        document.error = unread.error if unread else "The file has no text on any page."
    document.match_status_to_year()
    document.save()
