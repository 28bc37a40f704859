"""Finds the documents whose extraction failed, wholly or on some pages, and is not yet mended."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet

from extraction.models import Chunk, Document, Reading, RunDocument


@dataclass(frozen=True)
class Failure:
    run: int
    causes: tuple[str, ...]
    """The error messages. Each names the pages that it affected, unless it affected them all."""

    def __str__(self) -> str:
        return " ".join(self.causes)


def failures_of(documents: QuerySet[Document]) -> dict[int, Failure]:
    """Returns the latest failure of each ready document that has one, in two queries.

    Pages that a model declined count until a person has read them. Cancelling the run, or editing
    the document, mends nothing.
    """
    among = documents.filter(status=Document.Status.READY).order_by().values("pk")
    parts = RunDocument.objects.filter(document__in=among)
    causes = _causes_by_part(parts)
    history = defaultdict(list)
    columns = "pk", "document", "revision", "state", "error", "run", "run__extractor"
    for part in parts.order_by("revision", "pk").values_list(*columns, named=True):
        history[part.document].append(part)
        if part.error:
            causes[part.pk].append(part.error)
    failures = {}
    for document, work in history.items():
        whole = [p for p in work if p.state == RunDocument.State.DONE and not causes[p.pk]]
        # An extractor that fails on text that it has done before has lost nothing.
        done = {(part.run__extractor, part.revision) for part in whole}
        for part in work[work.index(whole[-1]) + 1 if whole else 0 :]:
            if causes[part.pk] and (part.run__extractor, part.revision) not in done:
                failures[document] = Failure(part.run, tuple(causes[part.pk]))
    return failures


def pages_unread(document: Document, part: RunDocument | None = None) -> set[int]:
    """Returns the pages that failed or were declined, and that no other chunk read.

    With `part`, only the chunks of that run's work count.
    """
    chunks = part.chunks.all() if part else Chunk.objects.filter(run_document__document=document)

    def pages(states: Iterable[str]) -> set[int]:
        lists = chunks.filter(state__in=states).values_list("readings", flat=True)
        return {numbers[pk] for readings in lists for pk in readings}

    readings = Reading.objects.filter(page__document=document)
    numbers = dict(readings.values_list("pk", "page__number"))
    return pages(Chunk.TROUBLED) - pages([Chunk.State.DONE, Chunk.State.CHECKED])


def _causes_by_part(parts: QuerySet[RunDocument]) -> defaultdict[int, list[str]]:
    chunks = Chunk.objects.filter(run_document__in=parts, state__in=Chunk.TROUBLED)
    pages: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
    for chunk in chunks.defer("readings", "notes").order_by("first_page"):
        pages[chunk.run_document_id, chunk.error].append(chunk.pages)
    causes = defaultdict(list)
    for (part, error), stretches in pages.items():
        causes[part].append(f"{', '.join(stretches).capitalize()}: {error.rstrip('.')}.")
    return causes
