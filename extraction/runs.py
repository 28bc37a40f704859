"""Starts runs, and works on their chunks."""

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from extraction import jobs
from extraction.access import User
from extraction.finding.builtin.extractor import BuiltinExtractor
from extraction.finding.chunking import chunks
from extraction.finding.interface import Excerpt, Source
from extraction.mentions import store_mentions
from extraction.models import Chunk, Corpus, Document, Reading, Run, RunDocument
from extraction.passages import with_pages


@transaction.atomic
def start_run(
    *, corpus: Corpus, extractor: str = "builtin", again: bool = False, by: User | None = None
) -> Run | None:
    """Queue the documents that the extractor has not done. None if there are none."""
    documents = corpus.documents.filter(status=Document.Status.READY)
    if not again:
        done = RunDocument.objects.filter(
            run__extractor=extractor,
            revision=F("document__revision"),
            state__in=["running", "done"],
        )
        documents = documents.exclude(pk__in=done.values("document"))
    if not documents:
        return None
    run = Run.objects.create(corpus=corpus, extractor=extractor, started_by=by)
    for document in documents:
        part = run.documents.create(document=document, revision=document.revision)
        pages = list(
            Reading.objects.current_of(document)
            .order_by("page__number")
            .values_list("page__number", "pk")
        )
        rows = Chunk.objects.bulk_create(
            Chunk(
                run_document=part,
                first_page=some[0][0],
                last_page=some[-1][0],
                readings=[pk for _, pk in some],
            )
            for some in chunks(pages, size=settings.CHUNK_PAGES, overlap=settings.CHUNK_OVERLAP)
        )
        extract_chunk.enqueue(corpus, [row.pk for row in rows])
    return run


def source_of(document: Document) -> Source:
    return Source(
        title=document.title,
        year=document.year or 0,
        month=document.month,
        language=document.language or "en",
        kind=document.kind,
        country=document.corpus.country,
        window=document.corpus.window,
    )


def _give_up(chunk_id: int, cause: str) -> None:
    Chunk.objects.filter(pk=chunk_id).update(state=Chunk.State.FAILED, error=cause)


@jobs.task(jobs.Priority.EXTRACT, give_up=_give_up)
def extract_chunk(chunk_id: int) -> None:
    chunk = Chunk.objects.select_related("run_document__document__corpus").get(pk=chunk_id)
    part = chunk.run_document
    readings = list(with_pages().filter(pk__in=chunk.readings).order_by("page__number"))
    excerpt = Excerpt(source_of(part.document), tuple(reading.page_text() for reading in readings))
    result = BuiltinExtractor().extract(excerpt)
    with transaction.atomic():
        if Chunk.objects.filter(pk=chunk_id, state="waiting").update(
            state="done", notes=result.notes
        ):
            store_mentions(chunk, readings, result.mentions)
        if not part.chunks.exclude(state="done").exists():
            RunDocument.objects.filter(pk=part.pk).update(state="done")
            if not part.run.documents.exclude(state="done").exists():
                Run.objects.filter(pk=part.run_id).update(state="done", ended_at=timezone.now())
