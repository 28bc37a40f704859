"""Checks a corpus's files against their hashes, and its passages against their pages."""

import hashlib
from collections.abc import Iterator

from extraction.models import Document
from extraction.passages import digest, with_pages


def faults(document: Document) -> Iterator[str]:
    for fault in (*_file(document), *_pages(document), *_passages(document)):
        yield f"{document.name}: {fault}"


def _file(document: Document) -> Iterator[str]:
    try:
        with document.path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != document.sha256:
                yield f"its file, {document.path}, has changed since it was imported"
    except OSError as error:
        yield f"its file, {document.path}, cannot be read: {error.strerror}"


def _pages(document: Document) -> Iterator[str]:
    if document.status in (Document.Status.READY, Document.Status.NEEDS_YEAR):
        read = document.pages.filter(readings__current=True).values_list("number", flat=True)
        for number in sorted(set(range(1, document.page_count + 1)) - set(read)):
            yield f"page {number} has no text stored"


def _passages(document: Document) -> Iterator[str]:
    passages = document.passages.order_by("pk")
    readings = with_pages().filter(page__document=document)
    cited = readings.filter(pk__in=passages.values("reading")) | readings.filter(
        pk__in=passages.values("last_reading")
    )
    texts = {reading.pk: reading.page_text() for reading in cited}
    for passage in passages:
        ids = dict.fromkeys([passage.reading_id, passage.last_reading_id])
        if digest([texts[pk] for pk in ids if pk in texts], passage.place) != passage.sha256:
            yield f"passage {passage.pk} no longer matches the text of page {passage.page}"
