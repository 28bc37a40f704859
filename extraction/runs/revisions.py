"""Keeps a document's extraction up to date when a change to it is taken back.

A document's `revision` only rises. Each run's work on it records a digest of what the extractor was
given, and moves up to the present revision whenever an extractor would be given the same again.
"""

import hashlib
import json

from django.db import transaction
from django.db.models import QuerySet

from extraction.jobs import queue
from extraction.mentions import queue_filing
from extraction.models import Document, RunDocument
from extraction.parsing.cleaned_text import CleanedText, PageText, flatten
from extraction.passages import with_pages


def as_given(page: PageText) -> list[str]:
    """Returns the lines that an extractor reads on a page, whichever cuts leave them."""
    # A page after it shows where the body ends, and whether its last word runs on.
    cleaned = CleanedText([page, PageText(page.number + 1, "\0")])
    return [flatten(line) for line in cleaned.text.split("\n")]


def record_digest(document_id: int) -> None:
    """Stores the digest on the runs' work on the present revision. Call it before any change."""
    document = _fetch(document_id)
    unmarked = _while_unchanged(document).filter(revision=document.revision, digest="")
    if unmarked.exists():
        unmarked.update(digest=_digest(document))


def carry_forward(document_id: int) -> None:
    """Moves earlier work with the same digest up to this revision. Call it after a change."""
    document = _fetch(document_id)
    earlier = _while_unchanged(document).filter(revision__lt=document.revision).exclude(digest="")
    if not earlier.exists():
        return
    alike = earlier.filter(digest=_digest(document))
    with transaction.atomic():
        for part in alike.order_by("-revision"):
            # The run may have begun the document again meanwhile.
            if not document.runs.filter(run=part.run_id, revision=document.revision).exists():
                alike.filter(pk=part.pk).update(revision=document.revision)
                queue_filing(document.corpus)


@queue.task("carry_forward_later", queue.Priority.READ)
def carry_forward_later(document_id: int) -> None:
    """Runs `carry_forward` as a job, since a whole corpus has too many pages for one request."""
    if Document.objects.filter(pk=document_id).exists():
        carry_forward(document_id)


def _fetch(document_id: int) -> Document:
    return Document.objects.select_related("corpus").get(pk=document_id)


def _while_unchanged(document: Document) -> QuerySet[RunDocument]:
    """Returns the runs' work on a document, as a query that is empty once its revision changes."""
    return document.runs.filter(document__revision=document.revision)


def _digest(document: Document) -> str:
    digest = hashlib.sha256(
        json.dumps([*document.extraction_details, document.corpus.window]).encode()
    )
    for reading in with_pages().current_of(document).order_by("page__number").iterator():
        # Passages point into a reading, so a new one counts even if it has the same words.
        page = [reading.page.number, reading.number, as_given(reading.page_text())]
        digest.update(json.dumps(page).encode())
    return digest.hexdigest()
