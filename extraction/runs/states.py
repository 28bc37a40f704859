"""Moves a run from step to step: plan, trial, chunks, consolidation, end.

Every change of state is made under the run's lock, and followed by `settle`.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from extraction.jobs.queue import task_named
from extraction.mentions import queue_filing
from extraction.models import Chunk, Document, Run, RunDocument
from extraction.models.replies import Call
from extraction.page_images import render_ahead

ChunkState = Chunk.State


@contextmanager
def locked(run_id: int) -> Iterator[Run]:
    with transaction.atomic():
        yield Run.objects.select_for_update(no_key=True).get(pk=run_id)


def settle(run: Run, part: RunDocument | None = None) -> None:
    """Brings a document and the run in line with their chunks, and queues the run's next step."""
    if part and part.planned:
        _settle_document(run, part)
    if not run.is_running:
        return
    running = run.documents.filter(state=RunDocument.State.RUNNING)
    chunks, spans = Chunk.objects.filter(run_document__in=running), run.present_spans
    if running.filter(planned=False).exists():
        return
    if chunks.filter(state=ChunkState.WAITING).exists():
        if run.is_on_trial:
            task_named("try_run").enqueue(run.corpus, [run.pk])
    elif spans.filter(state=ChunkState.WAITING).exists():
        return
    elif any(work.filter(state=ChunkState.BATCHED).exists() for work in (chunks, spans)):
        task_named("tend_batches").enqueue(run.corpus, [run.pk])
    elif held := (
        chunks.filter(state=ChunkState.HELD).order_by("asked_at").last()
        or spans.filter(state=ChunkState.HELD).last()
    ):
        end(run, Run.State.PAUSED, held.error)
    elif run.budget_id and not run.spanned_at:
        task_named("plan_spans").enqueue(run.corpus, [run.pk])
    elif failed := run.documents.newest().filter(state=RunDocument.State.FAILED).first():
        cause = failed.error or failed.chunks.filter(state__in=Chunk.TROUBLED)[0].error
        end(run, Run.State.FAILED, f"{failed.document.name}: {cause}")
    else:
        end(run, Run.State.DONE)


def _settle_document(run: Run, part: RunDocument) -> None:
    states = set(part.chunks.values_list("state", flat=True)) - {ChunkState.SPLIT}
    if not states.isdisjoint(Chunk.OPEN):
        return
    ending = RunDocument.State.DONE
    if ChunkState.CANCELLED in states:
        ending = RunDocument.State.CANCELLED
    elif ChunkState.FAILED in states or states == {ChunkState.DECLINED}:
        ending = RunDocument.State.FAILED
    run.documents.filter(pk=part.pk).update(state=ending)
    queue_filing(run.corpus)
    if part.document.format == Document.Format.PDF:
        render_ahead.enqueue(run.corpus, [part.document_id])


def end(run: Run, state: Run.State, message: str = "") -> None:
    run.state, run.message, run.ended_at = state, message, timezone.now()
    run.save(update_fields=["state", "message", "ended_at"])


def halt(run_id: int, cause: str) -> None:
    with locked(run_id) as run:
        if run.is_running:
            end(run, Run.State.STOPPED, cause)
        # Calls that were to go in a batch hold the budget, and would keep others from asking.
        Call.objects.filter(budget__run=run, state=Call.State.BATCHED, batch=None).delete()
