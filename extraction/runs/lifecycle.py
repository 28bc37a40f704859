"""Starts, resumes and cancels runs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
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
from extraction.runs.consolidation import ask_about_span, plan_spans
from extraction.runs.options import (
    BUDGET_STEP,
    RunOptions,
    account_of,
    awaits_consolidation,
    documents_for,
    run_for,
    setup_of,
    unfinished_run,
)
from extraction.runs.states import end, locked, settle
from extraction.runs.trial import try_run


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
    if run.pk is None and not due and not awaits_consolidation(corpus, options.extractor):
        return None
    cap = options.budget
    # Neither a change of settings nor a cancel lifts the cap, or forgets what was spent under it.
    account = account_of(corpus, options.extractor)
    if cap is None and account:
        cap = account.cap
    if run.pk is None:
        if options.extractor == Run.Extractor.CLAUDE:
            run.budget = new_budget("extract")
            run.budget.carried = (
                account.used.quantize(BUDGET_STEP, "ROUND_UP") if account else Decimal(0)
            )
            run.budget.save()
        if earlier:
            cancel_run(run=earlier, why="A run with other settings took its place.")
        run.started_by = by
        run.save()
    to_store = run.options
    with locked(run.pk) as run:
        run.options = to_store
        run.save(update_fields=["options"])
        for document in due:
            _take_on(run, document)
        _reopen(run, cap)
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
    with locked(run.pk) as run:
        if not run.can_resume:
            why = "has ended" if run.state == Run.State.DONE else "has given way to a later run"
            raise Refused(f"{run} {why}. Start a new one: no stored reply is paid for twice.")
        if run.state == Run.State.CANCELLED:
            if other := unfinished_run(run.corpus, run.extractor):
                raise Refused(f"Finish or cancel {other} first.")
            # It goes on as any paused run does, with its own prompt, replies and budget.
            end(run, Run.State.PAUSED)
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


def _reopen(run: Run, cap: Decimal | None) -> None:
    if run.budget:
        check_limit(cap, setup_of(run))
        run.budget.limit = None if cap is None else cap - run.budget.carried
        run.budget.save()
    failed = run.documents.filter(state=RunDocument.State.FAILED)
    # Declined pages wait for a person, unless the model has answered nothing else of theirs.
    declined = Q(state=Chunk.State.DECLINED) & (
        Q() if run.is_on_trial else Q(run_document__in=failed)
    )
    _retry(run, run.chunks.filter(Q(state=Chunk.State.FAILED) | declined))
    run.chunks.filter(state=Chunk.State.HELD).update(state=Chunk.State.WAITING, error="")
    failed.update(state=RunDocument.State.RUNNING, error="")
    _queue_work(run)


def _retry(run: Run, chunks: QuerySet[Chunk]) -> bool:
    """Makes chunks wait again, and returns whether there were any."""
    ids = list(chunks.values_list("pk", flat=True))
    run.documents.filter(chunks__in=ids).update(state=RunDocument.State.RUNNING)
    fresh = {"error": "", "asked_at": timezone.now(), "splits": 0, "retried": True}
    return bool(Chunk.objects.filter(pk__in=ids).update(state=Chunk.State.WAITING, **fresh))


def _queue_work(run: Run) -> None:
    run.state, run.message, run.ended_at = Run.State.RUNNING, "", None
    run.failures_in_a_row, run.spanned_at = 0, None
    run.save()
    run.spans.filter(state__in=Chunk.OPEN).update(state=Chunk.State.CANCELLED, error="")
    unplanned = run.documents.filter(state=RunDocument.State.RUNNING, planned=False)
    tasks.plan_document.enqueue(run.corpus, unplanned.order_by("pk").values_list("pk", flat=True))
    tasks.queue_waiting(run)
    settle(run)


@contextmanager
def _retrying(run: Run) -> Iterator[Run]:
    run.corpus.lock()
    with locked(run.pk) as run:
        if run.state == Run.State.CANCELLED:
            raise Refused(f"{run} was cancelled. Resume it first.")
        if (other := unfinished_run(run.corpus, run.extractor)) and other != run:
            raise Refused(f"Finish or cancel {other} first.")
        yield run


@transaction.atomic
def retry_spans(*, run: Run, by: User | None = None) -> Run:
    """Asks again which acts are one, for the years that got no usable answer."""
    with _retrying(run) as run:
        if run.is_running or not run.troubled_spans.exists():
            return run
        # It goes on as any paused run does, so under new settings if those have been mended.
        end(run, Run.State.PAUSED)
    return resume_run(run=run, by=by)


@transaction.atomic
def retry_chunk(*, chunk: Chunk) -> None:
    """Ask again about pages that failed, or that the model declined to read."""
    with _retrying(chunk.run_document.run) as run:
        if _retry(run, run.chunks.filter(pk=chunk.pk, state__in=Chunk.TROUBLED)):
            _queue_work(run)


def mark_as_read(*, chunk: Chunk, by: User) -> None:
    """Records that a person has read the pages that the model declined to."""
    with locked(chunk.run_document.run_id) as run:
        Chunk.objects.filter(pk=chunk.pk, state=Chunk.State.DECLINED).update(
            state=Chunk.State.CHECKED,
            error=f"Read by {by.get_username()} on {timezone.now():%Y-%m-%d}.",
        )
        settle(run, chunk.run_document)
        is_mended = not run.documents.newest().filter(state=RunDocument.State.FAILED).exists()
        if run.state == Run.State.FAILED and is_mended:
            end(run, Run.State.DONE)


def cancel_run(*, run: Run, why: str = "") -> None:
    """Cancels a run and keeps its mentions. The rest waits for `resume_run` or the next run."""
    with locked(run.pk) as run:
        if not run.is_unfinished:
            return
        if run.budget and (run.options["batch"] or run.budget.batches.exists()):
            tasks.tend_batches.enqueue(run.corpus, [run.pk])
        for work in (run.chunks, run.spans):
            work.filter(state__in=Chunk.OPEN).update(state=Chunk.State.CANCELLED, error="")
        running = run.documents.filter(state=RunDocument.State.RUNNING)
        running.update(state=RunDocument.State.CANCELLED)
        end(run, Run.State.CANCELLED, why)


def work_of(run: Run) -> QuerySet[Job]:
    """Returns the jobs of each of the run's steps."""
    return run.corpus.jobs.filter(
        Q(task=tasks.plan_document.name, subject__in=run.documents.values("pk"))
        | Q(task=tasks.chunk_task(run).name, subject__in=run.chunks.values("pk"))
        | Q(task=ask_about_span.name, subject__in=run.spans.values("pk"))
        | Q(task__in=[try_run.name, plan_spans.name], subject=run.pk)
    )


def batches_of(run: Run) -> QuerySet[Job]:
    """Returns the jobs that wait for the run's batches, or for those of a run that it replaced."""
    alike = run.corpus.runs.filter(extractor=run.extractor)
    return tasks.tend_batches.jobs().filter(subject__in=alike.values("pk"))


def threads_for(run: Run) -> int:
    return current_setup().calls if run.budget and not run.options["batch"] else 1
