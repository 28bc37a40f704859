"""A run's tasks: plan a document, extract a chunk, tend the batches.

A task that must wait, for a batch or for money, ends. It later starts again from the beginning,
which costs nothing because the replies so far are stored.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from django.db.models import F, Q
from django.utils import timezone

from extraction.extractors.base import Excerpt, Extractor, Layout
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.extractors.chunking import halves
from extraction.extractors.claude.extractor import ClaudeExtractor
from extraction.extractors.claude.requests import Prompts
from extraction.jobs import queue
from extraction.llm import errors
from extraction.mentions import store_mentions
from extraction.models import Chunk, Reading, Run, RunDocument
from extraction.models.replies import Budget, Call
from extraction.passages import with_pages
from extraction.runs.asking import model_of, state_after
from extraction.runs.consolidation import ask_about_span
from extraction.runs.options import setup_of
from extraction.runs.planning import info_of, plan
from extraction.runs.revisions import record_digest
from extraction.runs.states import halt, locked, settle

ChunkState = Chunk.State
OUTDATED = "The document was changed or removed while it was being extracted."
SHORTEST_POLL, LONGEST_POLL = 1, 60
"""Bounds, in seconds, on the wait between checks of a batch."""
MOST_SPLITS = 2
"""How often a chunk's pages are halved for replies that were cut off, each of which is paid for."""
MOST_FAILURES = 8
"""So many chunks in a row with no usable answer stop a paid run."""


def queue_chunks(run: Run, ids: Sequence[int]) -> None:
    """Queues chunks, unless they wait for the run's trial."""
    if not run.is_on_trial:
        chunk_task(run).enqueue(run.corpus, ids)


def queue_waiting(run: Run) -> None:
    """Queues the waiting chunks. Those that are being retried go last, as they may fail again."""
    waiting = run.chunks.filter(state=ChunkState.WAITING).order_by("asked_at", "pk")
    queue_chunks(run, list(waiting.values_list("pk", flat=True)))


def chunk_task(run: Run) -> queue.Task:
    return read_chunk if run.extractor == Run.Extractor.BUILTIN else ask_about_chunk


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
    screened, sampled, chunks = plan(part.run, part.document, pages)
    with locked(part.run_id) as run:
        if unplanned.update(planned=True, screened=screened, sampled=sampled):
            part.planned = True
            _add_chunks(run, part, [[readings[number] for number in each] for each in chunks])
            settle(run, part)


def _add_chunks(
    run: Run, part: RunDocument, chunks: Sequence[Sequence[Reading]], **inherited: object
) -> list[int]:
    rows = Chunk.objects.bulk_create(
        Chunk(
            run_document=part,
            first_page=readings[0].page.number,
            last_page=readings[-1].page.number,
            readings=[reading.pk for reading in readings],
            **inherited,
        )
        for readings in chunks
    )
    queue_chunks(run, ids := [row.pk for row in rows])
    return ids


@contextmanager
def _marking(chunk: Chunk, state: Chunk.State, error: str = "") -> Iterator[Run | None]:
    """Sets a waiting chunk's state under the run's lock, and settles the run afterwards.

    It yields the run, or None if a cancel or another attempt has ended the chunk meanwhile.
    """
    with locked(chunk.run_document.run_id) as run:
        waiting = Chunk.objects.filter(pk=chunk.pk, state=ChunkState.WAITING)
        if is_ours := waiting.update(state=state, error=error, notes=chunk.notes):
            _count_failures(run, chunk, state, error)
        yield run if is_ours else None
        settle(run, chunk.run_document)


def _count_failures(run: Run, chunk: Chunk, state: Chunk.State, error: str) -> None:
    """Stops a paid run that has begun to fail on everything, before it pays for all the rest.

    A batch is paid for already, and a chunk that fails again says nothing of the others.
    """
    has_failed = state in Chunk.TROUBLED and not chunk.retried
    if not run.budget_id or run.options["batch"] or not (has_failed or state == ChunkState.DONE):
        return
    run.failures_in_a_row = run.failures_in_a_row + 1 if has_failed else 0
    run.save(update_fields=["failures_in_a_row"])
    untried = run.chunks.filter(state=ChunkState.WAITING, retried=False)
    if run.failures_in_a_row >= MOST_FAILURES and untried.exists():
        halt(run.pk, f"{MOST_FAILURES} stretches of pages in a row got no usable answer. {error}")
        run.refresh_from_db()


def mark(chunk: Chunk, state: Chunk.State, error: object = "") -> None:
    with _marking(chunk, state, str(error)):
        pass


def _give_up_chunk(chunk_id: int, cause: str) -> None:
    mark(Chunk.objects.get(pk=chunk_id), ChunkState.FAILED, cause)


def wanted(chunk_id: int) -> Chunk | None:
    chunks = Chunk.objects.select_related("run_document__run", "run_document__document__corpus")
    chunk = chunks.defer("run_document__screened").get(pk=chunk_id)
    if chunk.state != ChunkState.WAITING or not chunk.run_document.run.is_running:
        return None
    if chunk.run_document.is_outdated:
        mark(chunk, ChunkState.CANCELLED, OUTDATED)
        return None
    return chunk


def readings_of(chunk: Chunk) -> list[Reading]:
    return list(with_pages().filter(pk__in=chunk.readings).order_by("page__number"))


def _layout(readings: list[Reading], number: int) -> Layout | None:
    """Loads one page's word boxes, which few pages need."""
    reading = next(each for each in readings if each.page.number == number)
    page = reading.page
    return Layout(bytes(reading.words), page.width, page.height) if page.width else None


def _extract(chunk: Chunk, extractor: Extractor) -> None:
    readings, info = readings_of(chunk), info_of(chunk.run_document.document)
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
    if chunk := wanted(chunk_id):
        _extract(chunk, BuiltinExtractor())


# Its priority is below filing's, so that acts reach the reviewers while a long run goes on.
@queue.task("ask_about_chunk", queue.Priority.FILE + 1, give_up=_give_up_chunk)
def ask_about_chunk(chunk_id: int) -> None:
    if not (chunk := wanted(chunk_id)):
        return
    run, began = chunk.run_document.run, timezone.now()
    try:
        can_split = may_split(len(chunk.readings), chunk.splits)
        model = model_of(run, chunk.asked_at, chunk.run_document.document, can_split=can_split)
        _extract(chunk, ClaudeExtractor(model, Prompts(**run.prompts), run.options["samples"]))
    except errors.Interrupted:
        return
    except errors.ModelError as error:
        if isinstance(error, errors.CutOff) and may_split(len(chunk.readings), chunk.splits, error):
            _split(chunk, error)
        elif state := state_after(error, run, began):
            mark(chunk, state, "" if state == ChunkState.BATCHED else error)
        else:
            halt(run.pk, str(error))


def may_split(pages: int, splits: int, error: errors.CutOff | None = None) -> bool:
    return pages > 1 and (splits < MOST_SPLITS or isinstance(error, errors.TooLarge))


def _split(chunk: Chunk, error: errors.CutOff) -> None:
    readings = {reading.page.number: reading for reading in readings_of(chunk)}
    splits = chunk.splits + (not isinstance(error, errors.TooLarge))
    with _marking(chunk, ChunkState.SPLIT, str(error)) as run:
        if run:
            parts = [[readings[number] for number in half] for half in halves(list(readings))]
            ids = _add_chunks(
                run,
                chunk.run_document,
                parts,
                splits=splits,
                asked_at=chunk.asked_at,
                retried=chunk.retried,
            )
            # The halves go next, so that a run that splitting does not help is soon stopped.
            ask_about_chunk.jobs().filter(subject__in=ids).update(priority=F("priority") - 1)


@queue.task("tend_batches", queue.Priority.EXTRACT, give_up=halt)
def tend_batches(run_id: int) -> None:
    """Sends the run's batched calls, and queues their chunks again once the replies are in."""
    run = Run.objects.get(pk=run_id)
    batched = run.chunks.filter(state=ChunkState.BATCHED)
    # Another run may have asked the same of the same file. Its replies will serve this one.
    alike = Q(budget__calls__document__sha256__in=batched.values("run_document__document__sha256"))
    if run.present_spans.filter(state=ChunkState.BATCHED).exists():
        alike |= Q(budget__calls__document=None)
    others = Run.objects.exclude(pk=run_id).filter(
        alike,
        model=run.model,
        options__server=run.options["server"],
        budget__calls__state=Call.State.BATCHED,
    )
    ended = [_advance(each) for each in (run, *Run.objects.filter(pk__in=others.values("pk")))]
    if not all(ended):
        age = (timezone.now() - run.started_at).total_seconds()
        raise queue.Later(min(max(age / 10, SHORTEST_POLL), LONGEST_POLL))
    with locked(run_id) as run:
        ids = list(batched.values_list("pk", flat=True))
        batched.update(state=ChunkState.WAITING)
        queue_chunks(run, ids)
        spans = run.present_spans.filter(state=ChunkState.BATCHED)
        ask_about_span.enqueue(run.corpus, spans.values_list("pk", flat=True))
        spans.update(state=ChunkState.WAITING)
        settle(run)


def _advance(run: Run) -> bool:
    """Sends and collects a run's batches, and returns whether all have ended.

    Replies that are paid for are collected even if the run has been stopped or cancelled.
    """
    from extraction.llm import batches

    budget = Budget.objects.get(run=run)
    if not run.is_running:
        batches.unsent(budget).delete()
    return batches.advance(budget, setup_of(run), cancel=run.state == Run.State.CANCELLED)
