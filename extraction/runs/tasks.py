"""A run's tasks: plan a document, extract a chunk, tend the batches.

A task that must wait, for a batch or for money, ends. It later starts again from the beginning,
which costs nothing because the replies so far are stored. Every change of state is made under the
run's lock, and followed by `settle`.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial

from django.db import transaction
from django.utils import timezone

from extraction.extractors.base import Excerpt, Extractor, Layout
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.extractors.chunking import halves
from extraction.extractors.claude.extractor import ClaudeExtractor
from extraction.extractors.claude.requests import Prompts
from extraction.jobs import queue
from extraction.llm import errors
from extraction.llm.client import Client
from extraction.mentions import queue_filing, store_mentions
from extraction.models import Chunk, Document, Reading, Run, RunDocument
from extraction.models.replies import Budget, Call
from extraction.page_images import render_ahead
from extraction.passages import with_pages
from extraction.runs.options import setup_of
from extraction.runs.planning import info_of, plan
from extraction.runs.revisions import record_digest

ChunkState = Chunk.State
OUTDATED = "The document was changed or removed while it was being extracted."
SHORTEST_POLL, LONGEST_POLL = 1, 60
"""Bounds, in seconds, on the wait between checks of a batch."""


@contextmanager
def locked(run_id: int) -> Iterator[Run]:
    with transaction.atomic():
        yield Run.objects.select_for_update(no_key=True).get(pk=run_id)


def queue_chunks(run: Run, ids: Sequence[int]) -> None:
    chunk_task(run).enqueue(run.corpus, ids)


def chunk_task(run: Run) -> queue.Task:
    return read_chunk if run.extractor == Run.Extractor.BUILTIN else ask_about_chunk


def settle(run: Run, part: RunDocument | None = None) -> None:
    """Bring the states of a document and of the run in line with their chunks."""
    if part and part.planned:
        states = set(part.chunks.values_list("state", flat=True))
        if states.isdisjoint(Chunk.OPEN):
            ending = next(
                (s for s in (ChunkState.CANCELLED, ChunkState.FAILED) if s in states),
                ChunkState.DONE,
            )
            run.documents.filter(pk=part.pk).update(state=ending.value)
            queue_filing(run.corpus)
            if part.document.format == Document.Format.PDF:
                render_ahead.enqueue(run.corpus, [part.document_id])
    running = run.documents.filter(state=RunDocument.State.RUNNING)
    chunks = Chunk.objects.filter(run_document__in=running)
    if not run.is_running or chunks.filter(state=ChunkState.WAITING).exists():
        return
    if running.filter(planned=False).exists():
        return
    if chunks.filter(state=ChunkState.BATCHED).exists():
        tend_batches.enqueue(run.corpus, [run.pk])
    elif held := chunks.filter(state=ChunkState.HELD).order_by("asked_at").last():
        end(run, Run.State.PAUSED, held.error)
    elif failed := run.documents.newest().filter(state=RunDocument.State.FAILED).first():
        cause = failed.error or failed.chunks.filter(state=ChunkState.FAILED)[0].error
        end(run, Run.State.FAILED, f"{failed.document.name}: {cause}")
    else:
        end(run, Run.State.DONE)


def end(run: Run, state: Run.State, message: str = "") -> None:
    run.state, run.message, run.ended_at = state, message, timezone.now()
    run.save(update_fields=["state", "message", "ended_at"])


def _halt(run_id: int, cause: str) -> None:
    with locked(run_id) as run:
        if run.is_running:
            end(run, Run.State.STOPPED, cause)
        # Calls that were to go in a batch hold the budget, and would keep others from asking.
        Call.objects.filter(budget__run=run, state=Call.State.BATCHED, batch=None).delete()


def _give_up_planning(part_id: int, cause: str) -> None:
    part = RunDocument.objects.get(pk=part_id)
    with locked(part.run_id) as run:
        run.documents.filter(pk=part_id, state=RunDocument.State.RUNNING, planned=False).update(
            state=RunDocument.State.FAILED, error=cause
        )
        settle(run)


@queue.task("plan_document", queue.Priority.EXTRACT, give_up=_give_up_planning)
def plan_document(part_id: int) -> None:
    unplanned = RunDocument.objects.filter(
        pk=part_id, state=RunDocument.State.RUNNING, planned=False
    )
    if not (part := unplanned.select_related("run", "document").first()):
        return
    record_digest(part.document_id)
    readings = {r.page.number: r for r in with_pages().current_of(part.document)}
    pages = [readings[number].page_text() for number in sorted(readings)]
    screened, chunks = plan(part.run, part.document, pages)
    with locked(part.run_id) as run:
        if unplanned.update(planned=True, screened=screened):
            part.planned = True
            _add_chunks(run, part, [[readings[number] for number in each] for each in chunks])
            settle(run, part)


def _add_chunks(run: Run, part: RunDocument, chunks: Sequence[Sequence[Reading]]) -> None:
    rows = Chunk.objects.bulk_create(
        Chunk(
            run_document=part,
            first_page=readings[0].page.number,
            last_page=readings[-1].page.number,
            readings=[reading.pk for reading in readings],
        )
        for readings in chunks
    )
    queue_chunks(run, [row.pk for row in rows])


@contextmanager
def _marking(chunk: Chunk, state: Chunk.State, error: str = "") -> Iterator[Run | None]:
    """Sets a waiting chunk's state under the run's lock, and settles the run afterwards.

    It yields the run, or None if a cancel or another attempt has ended the chunk meanwhile.
    """
    with locked(chunk.run_document.run_id) as run:
        waiting = Chunk.objects.filter(pk=chunk.pk, state=ChunkState.WAITING)
        yield run if waiting.update(state=state, error=error, notes=chunk.notes) else None
        settle(run, chunk.run_document)


def _mark(chunk: Chunk, state: Chunk.State, error: object = "") -> None:
    with _marking(chunk, state, str(error)):
        pass


def _give_up_chunk(chunk_id: int, cause: str) -> None:
    _mark(Chunk.objects.get(pk=chunk_id), ChunkState.FAILED, cause)


def _wanted(chunk_id: int) -> Chunk | None:
    chunks = Chunk.objects.select_related("run_document__run", "run_document__document__corpus")
    chunk = chunks.defer("run_document__screened").get(pk=chunk_id)
    if chunk.state != ChunkState.WAITING or not chunk.run_document.run.is_running:
        return None
    if chunk.run_document.is_outdated:
        _mark(chunk, ChunkState.CANCELLED, OUTDATED)
        return None
    return chunk


def _readings(chunk: Chunk) -> list[Reading]:
    return list(with_pages().filter(pk__in=chunk.readings).order_by("page__number"))


def _layout(readings: list[Reading], number: int) -> Layout | None:
    """Loads one page's word boxes, which few pages need."""
    reading = next(each for each in readings if each.page.number == number)
    page = reading.page
    return Layout(bytes(reading.words), page.width, page.height) if page.width else None


def _extract(chunk: Chunk, extractor: Extractor) -> None:
    readings, info = _readings(chunk), info_of(chunk.run_document.document)
    # A sentence that runs over either end can be left only to a chunk that has it whole.
    others = chunk.run_document.chunks.exclude(state=ChunkState.SPLIT)
    earlier = others.filter(first_page__lt=chunk.first_page, last_page__gte=chunk.first_page)
    info = replace(info, overlaps_earlier=earlier.exists())
    if others.filter(first_page__lte=chunk.last_page, last_page__gt=chunk.last_page).exists():
        info = replace(info, last_page=chunk.run_document.document.page_count)
    pages = tuple(each.page_text() for each in readings)
    result = extractor.extract(Excerpt(info, pages, partial(_layout, readings)))
    chunk.notes = result.notes
    with _marking(chunk, ChunkState.DONE) as run:
        if run:
            store_mentions(chunk, readings, result.mentions)


@queue.task("read_chunk", queue.Priority.EXTRACT, give_up=_give_up_chunk)
def read_chunk(chunk_id: int) -> None:
    if chunk := _wanted(chunk_id):
        _extract(chunk, BuiltinExtractor())


# Its priority is below filing's, so that acts reach the reviewers while a long run goes on.
@queue.task("ask_about_chunk", queue.Priority.FILE + 1, give_up=_give_up_chunk)
def ask_about_chunk(chunk_id: int) -> None:
    if not (chunk := _wanted(chunk_id)):
        return
    run, began = chunk.run_document.run, timezone.now()
    try:
        _extract(chunk, _claude(run, chunk))
    except errors.Interrupted:
        return
    except errors.Pending:
        _mark(chunk, ChunkState.BATCHED)
    except errors.OverBudget as error:
        _mark(chunk, ChunkState.HELD, error)
    except errors.Declined as error:
        _mark(chunk, ChunkState.DECLINED, error)
    except errors.CutOff as error:
        _split(chunk, error)
    except errors.ModelError as error:
        if _affects_only_this_chunk(error, run, began):
            _mark(chunk, ChunkState.FAILED, error)
        else:
            _halt(run.pk, str(error))


def _claude(run: Run, chunk: Chunk) -> ClaudeExtractor:
    def check() -> None:
        if not Run.objects.filter(pk=run.pk, state=Run.State.RUNNING).exists():
            raise errors.Interrupted("The run is no longer running.")

    model = Client(
        setup_of(run),
        Budget.objects.get(run=run),
        chunk.run_document.document,
        batch=run.options["batch"],
        since=chunk.asked_at,
        check=check,
    )
    return ClaudeExtractor(model, Prompts(**run.prompts), run.options["samples"])


def _affects_only_this_chunk(error: errors.ModelError, run: Run, began: datetime) -> bool:
    """Whether the trouble is with this chunk alone, so that the others should go on."""
    answered = Call.objects.filter(budget__run=run, state=Call.State.STORED)
    if isinstance(error, errors.Unavailable):
        return answered.filter(touched_at__gt=began).exists()
    if isinstance(error, errors.Rejected):
        return answered.exists()
    return isinstance(error, errors.Unusable)


def _split(chunk: Chunk, error: errors.CutOff) -> None:
    readings = {reading.page.number: reading for reading in _readings(chunk)}
    if len(readings) == 1:
        _mark(chunk, ChunkState.DECLINED, f"{error} One page cannot be split further.")
        return
    with _marking(chunk, ChunkState.SPLIT, str(error)) as run:
        if run:
            parts = [[readings[number] for number in half] for half in halves(list(readings))]
            _add_chunks(run, chunk.run_document, parts)


@queue.task("tend_batches", queue.Priority.EXTRACT, give_up=_halt)
def tend_batches(run_id: int) -> None:
    """Sends the run's batched calls, and queues their chunks again once the replies are in."""
    run = Run.objects.get(pk=run_id)
    batched = run.chunks.filter(state=ChunkState.BATCHED)
    # Another run may have asked the same of the same file. Its replies will serve this one.
    others = Run.objects.exclude(pk=run_id).filter(
        model=run.model,
        options__server=run.options["server"],
        budget__calls__state=Call.State.BATCHED,
        budget__calls__document__sha256__in=batched.values("run_document__document__sha256"),
    )
    ended = [_advance(each) for each in (run, *Run.objects.filter(pk__in=others.values("pk")))]
    if not all(ended):
        age = (timezone.now() - run.started_at).total_seconds()
        raise queue.Later(min(max(age / 10, SHORTEST_POLL), LONGEST_POLL))
    with locked(run_id) as run:
        ids = list(batched.values_list("pk", flat=True))
        batched.update(state=ChunkState.WAITING)
        queue_chunks(run, ids)


def _advance(run: Run) -> bool:
    """Sends and collects a run's batches, and returns whether all have ended.

    Replies that are paid for are collected even if the run has been stopped or cancelled.
    """
    from extraction.llm import batches

    budget = Budget.objects.get(run=run)
    if not run.is_running:
        batches.unsent(budget).delete()
    return batches.advance(budget, setup_of(run), cancel=run.state == Run.State.CANCELLED)
