"""Sends and collects Message Batches.

Each step starts from the database, so any process can take over after a restart.
"""

from collections import Counter
from datetime import timedelta
from typing import Any

import anthropic
from anthropic.types.messages import MessageBatchResult
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from extraction.llm import anthropic_api
from extraction.llm.budget import store
from extraction.llm.errors import Declined, Rejected, Stopped, TooLarge, Transient, Unusable
from extraction.llm.request import Received, Usage
from extraction.llm.settings import ModelSettings
from extraction.llm.validation import REJECTED
from extraction.models.replies import Batch, Budget, Call

LARGEST = 500
"""Requests in a batch. It bounds our memory, far below the API's limits of 100,000 and 256 MB."""
DOUBT = timedelta(minutes=2)
"""How long a batch that was sent and never acknowledged may take to appear in the list."""
CLOCK_SKEW = timedelta(minutes=10)
NO_BATCHES = (404, 405)
"""The statuses with which a local server answers for batches."""


def unsent(budget: Budget) -> QuerySet[Call]:
    return budget.calls.filter(state=Call.State.BATCHED, batch=None)


def advance(budget: Budget, setup: ModelSettings, *, cancel: bool = False) -> bool:
    """Sends waiting calls and collects ended batches. Returns True once nothing is outstanding."""
    try:
        _send(budget, setup)
        _collect(budget, setup, cancel)
    except Transient as fault:
        doubtful = budget.batches.filter(remote_id="", sent_at__lt=timezone.now() - 2 * DOUBT)
        if doubtful.exists():
            raise Stopped(f"Could not send a batch to {setup.server}: {fault}.") from None
    except Unusable as error:
        raise Stopped(str(error)) from None
    return not (unsent(budget).exists() or budget.batches.filter(ended_at=None).exists())


def are_offered(setup: ModelSettings) -> bool:
    """Whether the server takes batches. Asking costs nothing."""
    with anthropic_api.translated(setup):
        try:
            anthropic_api.client_for(setup).messages.batches.list(limit=1)
        except anthropic.APIStatusError as error:
            if error.status_code in NO_BATCHES:
                return False
            raise
    return True


def _send(budget: Budget, setup: ModelSettings) -> None:
    while batch := _gather(budget):
        calls = list(batch.calls.order_by("pk"))
        with anthropic_api.translated(setup):
            try:
                created = anthropic_api.client_for(setup).messages.batches.create(
                    requests=_lines(calls)
                )
            except anthropic.APIStatusError as error:
                # After any other failure the batch may exist, and `_adopt` will look for it.
                if error.status_code < 500 or error.status_code == 529:
                    batch.delete()
                if error.status_code in NO_BATCHES:
                    message = f"{setup.server} does not take batches: do without --batch."
                    raise Stopped(message) from None
                raise
        _acknowledge(batch, created.id)


@transaction.atomic
def _gather(budget: Budget) -> Batch | None:
    Budget.objects.select_for_update(no_key=True).get(pk=budget.pk)
    ids = list(unsent(budget).order_by("key", "sample").values_list("pk", flat=True)[:LARGEST])
    if not ids:
        return None
    batch = Batch.objects.create(budget=budget)
    Call.objects.filter(pk__in=ids).update(batch=batch)
    return batch


def _lines(calls: list[Call]) -> list[Any]:
    """Returns the batch's requests, with caching off for any document that occurs only once.

    A cache entry lapses between batches, so writing one pays only if this batch can read it.
    """
    bodies: list[Any] = [call.body for call in calls]
    openings = [body["messages"][0]["content"][0] for body in bodies]
    repeats = Counter(block["text"] for block in openings)
    for block in openings:
        if repeats[block["text"]] == 1:
            block.pop("cache_control", None)
    return [
        {"custom_id": call.custom_id, "params": body}
        for call, body in zip(calls, bodies, strict=True)
    ]


def _acknowledge(batch: Batch, remote_id: str) -> None:
    batch.remote_id = remote_id
    batch.save()


def _collect(budget: Budget, setup: ModelSettings, cancel: bool) -> None:
    api = anthropic_api.client_for(setup).messages.batches
    for batch in budget.batches.filter(ended_at=None):
        with anthropic_api.translated(setup):
            if not batch.remote_id and not _adopt(batch, setup):
                continue
            try:
                status = api.retrieve(batch.remote_id).processing_status
                if cancel and status == "in_progress":
                    status = api.cancel(batch.remote_id).processing_status
                if status == "ended":
                    _read_results(batch, setup)
            except anthropic.NotFoundError:
                _close(batch)
                message = f"Batch {batch.remote_id} is gone: results are kept for a limited time."
                raise Stopped(f"{message} Resuming asks for them again.") from None


def _adopt(batch: Batch, setup: ModelSettings) -> bool:
    """Find a batch whose acknowledgement was lost, since sending it again would pay twice."""
    known, size = set(Batch.objects.values_list("remote_id", flat=True)), batch.calls.count()
    ours = {call.custom_id for call in batch.calls.defer("body")}
    api, undecided = anthropic_api.client_for(setup).messages.batches, False
    for remote in api.list(limit=100):
        if remote.created_at < batch.sent_at - CLOCK_SKEW:
            break
        if remote.id in known or sum(remote.request_counts.model_dump().values()) != size:
            continue
        # The batch may be another program's. Only the ids in its results show whether it is ours.
        if api.retrieve(remote.id).processing_status != "ended":
            undecided = True
        elif {line.custom_id for line in api.results(remote.id)} == ours:
            _acknowledge(batch, remote.id)
            return True
    if not undecided and timezone.now() - batch.sent_at > DOUBT:
        batch.delete()
    return False


def _read_results(batch: Batch, setup: ModelSettings) -> None:
    waiting = batch.calls.filter(state=Call.State.BATCHED).defer("body")
    calls = {call.custom_id: call for call in waiting}
    fatal = None
    for line in anthropic_api.client_for(setup).messages.batches.results(batch.remote_id):
        if call := calls.get(line.custom_id):
            try:
                store(call, _received(line.result, setup), setup.price)
            except Stopped as error:
                fatal = error
            except Transient:
                continue
    _close(batch)
    if fatal:
        raise fatal


def _received(result: MessageBatchResult, setup: ModelSettings) -> Received:
    """Returns a batch result as a reply.

    A failure of this request alone is returned as a reply too, so that it counts as a try.
    """
    if result.type == "succeeded":
        message = result.message
        text = "".join(block.text for block in message.content if block.type == "text")
        usage = anthropic_api.usage_in(message.usage, Usage())
        detail = anthropic_api.detail_in(message, setup)
        return Received(
            anthropic_api.without_key(text, setup), str(message.stop_reason), usage, detail
        )
    if result.type != "errored":
        raise Transient(f"the request was {result.type}")
    error = result.error.error
    fault = anthropic_api.meaning(
        setup, anthropic_api.STATUSES.get(error.type, 529), error.message, "", None
    )
    if isinstance(fault, Stopped):
        raise fault
    reasons: dict[type, str] = {
        TooLarge: "model_context_window_exceeded",
        Declined: "refusal",
        Rejected: REJECTED,
    }
    return Received(str(fault), reasons.get(type(fault), error.type), Usage(), str(fault))


@transaction.atomic
def _close(batch: Batch) -> None:
    """Ends a batch, and deletes its unanswered calls, which cost nothing and can be asked again."""
    batch.calls.filter(state=Call.State.BATCHED).delete()
    batch.ended_at = timezone.now()
    batch.save()
