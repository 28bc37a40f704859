"""Tries a paid run on a few chunks, one ordinary call at a time, before the rest are sent.

Its replies are stored as those chunks' first samples, so a trial that passes costs nothing more.
"""

from dataclasses import replace

from django.utils import timezone

from extraction.extractors.base import Excerpt
from extraction.extractors.chunking import halves
from extraction.extractors.claude.requests import Prompts
from extraction.jobs import queue
from extraction.llm import errors
from extraction.llm.validation import answer
from extraction.models import Chunk, Run
from extraction.models.replies import Call
from extraction.runs import tasks
from extraction.runs.asking import model_of, state_after
from extraction.runs.planning import info_of
from extraction.runs.states import end, halt, locked, settle

CHUNKS = 3
"""The run stops if so many get no usable answer."""


@queue.task("try_run", queue.Priority.FILE + 1, give_up=halt)
def try_run(run_id: int) -> None:
    run = Run.objects.get(pk=run_id)
    if not (run.is_running and run.is_on_trial):
        return
    try:
        failed = _failures(run)
    except errors.Interrupted:
        return
    except errors.OverBudget as error:
        with locked(run_id) as run:
            if run.is_running:
                end(run, Run.State.PAUSED, str(error))
        return
    except errors.ModelError as error:
        halt(run_id, str(error))
        return
    with locked(run_id) as run:
        if failed:
            causes = " ".join(dict.fromkeys(str(error) for _, error in failed))
            halt(run_id, f"Its trial on a few pages got no usable answer. {causes}")
            for chunk, cause in failed:
                tasks.mark(
                    chunk, state_after(cause, run, run.started_at) or Chunk.State.FAILED, cause
                )
        else:
            run.tried = True
            run.save(update_fields=["tried"])
            tasks.queue_waiting(run)
            settle(run)


def _failures(run: Run) -> list[tuple[Chunk, errors.Unusable]]:
    """Returns the chunks that were tried, with their errors, or nothing if the run may go on."""
    failed: list[tuple[Chunk, errors.Unusable]] = []
    answered, is_paid_for = Call.objects.filter(budget__run=run, state=Call.State.STORED), False
    for chunk in filter(None, map(tasks.wanted, _in_turn(run))):
        before = answered.count()
        try:
            _ask(run, chunk)
        except errors.Pending:
            continue
        except (errors.Unusable, errors.Unavailable) as error:
            if isinstance(error, errors.Unavailable) or not state_after(error, run, run.started_at):
                # The fault may be this chunk's own, so the next trial begins with another.
                Chunk.objects.filter(pk=chunk.pk).update(asked_at=timezone.now())
                raise
            failed.append((chunk, error))
            if len(failed) == CHUNKS:
                return failed
        else:
            # A reply that was stored earlier says nothing of the service today.
            if answered.count() > before:
                return []
            is_paid_for = True
    return [] if is_paid_for else failed


def _in_turn(run: Run) -> list[int]:
    """Returns the waiting chunks' ids: first a few from all over the run, and last any retried."""
    waiting = run.chunks.filter(state=Chunk.State.WAITING).order_by("asked_at", "pk")
    ids = list(waiting.values_list("pk", flat=True))
    return list(dict.fromkeys([*ids[:: max(len(ids) // CHUNKS, 1)], *ids]))


def _ask(run: Run, chunk: Chunk) -> None:
    """Takes a chunk's first sample, or that of the first part that it would be split into."""
    document, prompts = chunk.run_document.document, Prompts(**run.prompts)
    model = replace(model_of(run, chunk.asked_at, document), batch=False)
    pages, splits = [each.page_text() for each in tasks.readings_of(chunk)], chunk.splits
    while True:
        model.can_split = tasks.may_split(len(pages), splits)
        try:
            answer(model, prompts.extraction(Excerpt(info_of(document), tuple(pages))))
        except errors.CutOff as error:
            if not tasks.may_split(len(pages), splits, error):
                raise
            pages = [pages[index] for index in halves(range(len(pages)))[0]]
            splits += not isinstance(error, errors.TooLarge)
        else:
            return
