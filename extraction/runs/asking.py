"""Gives a run's tasks its model, and says what each of the model's errors means for them."""

from datetime import datetime

from extraction.llm import errors
from extraction.llm.client import Client
from extraction.models import Chunk, Document, Run
from extraction.models.replies import Budget, Call
from extraction.runs.options import setup_of


def model_of(
    run: Run, since: datetime, document: Document | None = None, *, can_split: bool = False
) -> Client:
    def check() -> None:
        if not Run.objects.filter(pk=run.pk, state=Run.State.RUNNING).exists():
            raise errors.Interrupted("The run is no longer running.")

    budget, batch = Budget.objects.get(run=run), run.options["batch"]
    return Client(
        setup_of(run), budget, document, batch=batch, since=since, check=check, can_split=can_split
    )


def state_after(error: errors.ModelError, run: Run, began: datetime) -> Chunk.State | None:
    """Returns the state of the work that met this error, or None if the whole run must stop."""
    answered = Call.objects.filter(budget__run=run, state=Call.State.STORED)
    match error:
        case errors.Pending():
            return Chunk.State.BATCHED
        case errors.OverBudget():
            return Chunk.State.HELD
        case errors.Declined() | errors.CutOff():
            return Chunk.State.DECLINED
        case errors.Unavailable():
            is_alone = answered.filter(touched_at__gt=began).exists()
        case errors.Rejected():
            is_alone = answered.exists()
        case _:
            is_alone = isinstance(error, errors.Unusable)
    return Chunk.State.FAILED if is_alone else None
