"""Starts, resumes and cancels runs."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from extraction.access import User
from extraction.errors import Refused
from extraction.llm.client import check_limit, new_budget
from extraction.llm.settings import current_setup
from extraction.models import Chunk, Corpus, Document, Job, Run, RunDocument
from extraction.runs import tasks
from extraction.runs.options import RunOptions, documents_for, run_for, setup_of, unfinished_run


@transaction.atomic
def start_run(
    *,
    corpus: Corpus,
    documents: Iterable[Document] | None = None,
    by: User | None = None,
    **asked: Any,
) -> Run | None:
    """Queues these documents, or all, that the extractor has still to do, and returns the run.

    It returns None if there is nothing to do. `asked` are the fields of `RunOptions`. An unfinished
    run goes on, with the new documents.
    """
    options = RunOptions(**asked)
    corpus.lock()
    run, earlier = run_for(corpus, options), unfinished_run(corpus, options.extractor)
    due = documents_for(run, options)
    if documents is not None:
        due = due.filter(pk__in=[document.pk for document in documents])
    if run.pk is None and not due:
        return None
    limit = options.budget
    if limit is None and earlier and earlier.budget and earlier.budget.limit is not None:
        # A change of settings must not lift the cap.
        used = 0 if run.pk else earlier.budget.spent + earlier.budget.held
        limit = max(earlier.budget.limit - used, Decimal(0))
    if run.pk is None:
        if earlier:
            cancel_run(run=earlier, why="A run with other settings took its place.")
        if options.extractor == Run.Extractor.CLAUDE:
            run.budget = new_budget("extract")
        run.started_by = by
        run.save()
    to_store = run.options
    with tasks.locked(run.pk) as run:
        run.options = to_store
        run.save(update_fields=["options"])
        for document in due:
            _take_on(run, document)
        _reopen(run, limit)
    return run


def _take_on(run: Run, document: Document) -> None:
    part, _ = run.documents.get_or_create(document=document, revision=document.revision)
    # The run was cancelled, or the document was removed or changed and has been put back.
    if part.state == RunDocument.State.CANCELLED:
        run.documents.filter(pk=part.pk).update(state=RunDocument.State.RUNNING)
    part.chunks.filter(state=Chunk.State.CANCELLED).update(state=Chunk.State.WAITING, error="")


@transaction.atomic
def resume_run(*, run: Run, budget: Decimal | None = None, by: User | None = None) -> Run:
    """Resumes a run's own documents, in a new run if the model or prompt has changed."""
    run.corpus.lock()
    with tasks.locked(run.pk) as run:
        if not run.can_resume:
            why = "has ended" if run.state == Run.State.DONE else "has given way to a later run"
            raise Refused(f"{run} {why}. Start a new one: no stored reply is paid for twice.")
        if run.state == Run.State.CANCELLED:
            if other := unfinished_run(run.corpus, run.extractor):
                raise Refused(f"Finish or cancel {other} first.")
            # It goes on as any paused run does, with its own prompt, replies and budget.
            tasks.end(run, Run.State.PAUSED)
    parts = run.documents.newest().exclude(state=RunDocument.State.DONE)
    resumed = start_run(
        corpus=run.corpus,
        documents=Document.objects.filter(runs__in=parts),
        by=by,
        extractor=run.extractor,
        again=run.options["again"],
        budget=budget,
    )
    return resumed or run


def _reopen(run: Run, limit: Decimal | None) -> None:
    if run.budget:
        check_limit(limit, setup_of(run))
        run.budget.limit = limit
        run.budget.save()
    run.chunks.filter(state=Chunk.State.FAILED).update(asked_at=timezone.now())
    again = [Chunk.State.HELD, Chunk.State.FAILED]
    run.chunks.filter(state__in=again).update(state=Chunk.State.WAITING, error="")
    failed = run.documents.filter(state=RunDocument.State.FAILED)
    failed.update(state=RunDocument.State.RUNNING, error="")
    _queue_work(run)


def _queue_work(run: Run) -> None:
    run.state, run.message, run.ended_at = Run.State.RUNNING, "", None
    run.save(update_fields=["state", "message", "ended_at"])
    unplanned = run.documents.filter(state=RunDocument.State.RUNNING, planned=False)
    tasks.plan_document.enqueue(run.corpus, unplanned.order_by("pk").values_list("pk", flat=True))
    waiting = run.chunks.filter(state=Chunk.State.WAITING).order_by("pk")
    tasks.queue_chunks(run, list(waiting.values_list("pk", flat=True)))
    tasks.settle(run)


@transaction.atomic
def retry_chunk(*, chunk: Chunk) -> None:
    """Ask again about pages that failed, or that the model declined to read."""
    chunk.run_document.run.corpus.lock()
    with tasks.locked(chunk.run_document.run_id) as run:
        if run.state == Run.State.CANCELLED:
            raise Refused(f"{run} was cancelled. Resume it first.")
        if (other := unfinished_run(run.corpus, run.extractor)) and other != run:
            raise Refused(f"Finish or cancel {other} first.")
        failed = run.chunks.filter(pk=chunk.pk, state__in=Chunk.TROUBLED)
        if failed.update(state=Chunk.State.WAITING, error="", asked_at=timezone.now()):
            run.documents.filter(pk=chunk.run_document_id).update(state=RunDocument.State.RUNNING)
            _queue_work(run)


def mark_as_read(*, chunk: Chunk, by: User) -> None:
    """Records that a person has read the pages that the model declined to."""
    Chunk.objects.filter(pk=chunk.pk, state=Chunk.State.DECLINED).update(
        state=Chunk.State.CHECKED,
        error=f"Read by {by.get_username()} on {timezone.now():%Y-%m-%d}.",
    )


def cancel_run(*, run: Run, why: str = "") -> None:
    """Cancels a run and keeps its mentions. The rest waits for `resume_run` or the next run."""
    with tasks.locked(run.pk) as run:
        if not run.is_unfinished:
            return
        if run.budget and (run.options["batch"] or run.budget.batches.exists()):
            tasks.tend_batches.enqueue(run.corpus, [run.pk])
        run.chunks.filter(state__in=Chunk.OPEN).update(state=Chunk.State.CANCELLED, error="")
        running = run.documents.filter(state=RunDocument.State.RUNNING)
        running.update(state=RunDocument.State.CANCELLED)
        tasks.end(run, Run.State.CANCELLED, why)


def work_of(run: Run) -> QuerySet[Job]:
    """Returns the jobs that plan and extract the run's documents."""
    return run.corpus.jobs.filter(
        Q(task=tasks.plan_document.name, subject__in=run.documents.values("pk"))
        | Q(task=tasks.chunk_task(run).name, subject__in=run.chunks.values("pk"))
    )


def batches_of(run: Run) -> QuerySet[Job]:
    """Returns the jobs that wait for the run's batches, or for those of a run that it replaced."""
    alike = run.corpus.runs.filter(extractor=run.extractor)
    return tasks.tend_batches.jobs().filter(subject__in=alike.values("pk"))


def threads_for(run: Run) -> int:
    return current_setup().calls if run.budget and not run.options["batch"] else 1
