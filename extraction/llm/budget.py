"""Admits calls under the budget and the rate limit, and records how they end.

Both limits are rows, so they hold across processes and hosts.
"""

import os
import socket
from collections.abc import Iterable
from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import Case, F, Q, QuerySet, Sum, When
from django.utils import timezone

from extraction.jobs import queue
from extraction.llm.errors import OverBudget, Pending
from extraction.llm.prices import Price, dollars, dollars_up_to
from extraction.llm.request import Received, Usage
from extraction.models.replies import Budget, Call, Gate

CallState = Call.State


def in_flight() -> QuerySet[Call]:
    return Call.objects.filter(state=CallState.SENDING)


def admit(call: Call, *, most: int) -> bool:
    """Saves a new call, which reserves the most that it can cost. Returns False if it must wait.

    `most` is the limit on calls in flight at once.
    """
    # Check before locking, since on SQLite the lock stops all other writers.
    if not _may_go(call, most):
        free_abandoned()
        return False
    with transaction.atomic():
        _lock_gate()
        if not _may_go(call, most):
            return False
        call.claim, call.touched_at = f"{socket.gethostname()} {os.getpid()} call", timezone.now()
        call.save()
    return True


def _may_go(call: Call, most: int) -> bool:
    twins = Call.objects.filter(key=call.key, sample=call.sample, attempt=call.attempt)
    if twins.exclude(state=CallState.LOST).exists() or not _affordable(call):
        return False
    return call.state == CallState.BATCHED or not (is_slowed() or in_flight().count() >= most)


def _affordable(call: Call) -> bool:
    budget = Budget.objects.get(pk=call.budget_id)
    if (limit := budget.limit) is None:
        return True
    sums = budget.calls.aggregate(
        spent=Sum("cost", default=0), lost=Sum("unseen", default=0), holds=Sum("held", default=0)
    )
    used = sums["spent"] + sums["lost"]
    if used + call.held > limit:
        spent = dollars_up_to(budget.carried + sums["spent"], sums["lost"])
        raise OverBudget(
            f"The budget of {dollars(budget.cap or 0)} is reached: {spent} is spent, "
            f"and the next call could cost up to {dollars(call.held)}."
        )
    if used + sums["holds"] + call.held <= limit:
        return True
    # A run collects its batches only once no chunk is at work, so waiting here would never end.
    if (
        call.state == CallState.SENDING
        and call.budget.calls.filter(state=CallState.BATCHED).exists()
    ):
        raise Pending("The rest of the budget is held for a batch.")
    return False


def _lock_gate() -> Gate:
    return Gate.objects.select_for_update().get_or_create(pk=1)[0]


def is_slowed() -> bool:
    return Gate.objects.filter(closed_until__gt=timezone.now()).exists()


@transaction.atomic
def slow_down(seconds: float) -> None:
    gate = _lock_gate()
    gate.closed_until = max(gate.closed_until, timezone.now() + timedelta(seconds=seconds))
    gate.save()


def keep_alive(calls: Iterable[Call]) -> None:
    in_flight().filter(pk__in=[call.pk for call in calls]).update(touched_at=timezone.now())


def begin(call: Call, usage: Usage, price: Price | None, room: int) -> None:
    """Records the prompt's cost as the reply begins, so that it counts if the process dies."""
    in_flight().filter(pk=call.pk).update(held=_rest(usage, price, room), **_bill(usage, price))


def _rest(usage: Usage, price: Price | None, room: int) -> Decimal:
    """Returns the most that the rest of a reply of `room` tokens can cost."""
    return price.of(Usage(output=max(room - usage.output, 0))) if price else Decimal(0)


@transaction.atomic
def store(call: Call, received: Received, price: Price | None) -> None:
    _lock_gate()
    bill = _bill(received.usage, price, batch=call.state == CallState.BATCHED)
    for name, value in bill.items():
        setattr(call, name, value)
    # If we were taken for dead meanwhile, another process may have asked again in our place.
    twins = Call.objects.filter(key=call.key, sample=call.sample, attempt=call.attempt)
    replaced = twins.exclude(state=CallState.LOST).exclude(pk=call.pk).exists()
    call.state = CallState.LOST if replaced else CallState.STORED
    call.text, call.stop_reason = received.text, received.stop_reason
    call.stop_detail, call.thinking_tokens = received.detail, received.usage.thinking
    call.held, call.unseen, call.claim, call.body = Decimal(0), Decimal(0), "", None
    call.save()


def lose(call: Call, usage: Usage, price: Price | None, room: int) -> None:
    """Ends a call that got no whole reply. Its row is kept only if something was billed.

    Nothing shows how long the model had thought, so all its room counts against the budget.
    """
    row = in_flight().filter(pk=call.pk)
    if usage == Usage():
        row.delete()
    else:
        unseen = _rest(usage, price, room)
        row.update(state=CallState.LOST, held=0, unseen=unseen, claim="", **_bill(usage, price))


def free_abandoned() -> None:
    """Marks the calls of dead processes as lost, which frees their share of both limits."""
    claims = in_flight().values_list("claim", flat=True).distinct()
    dead = [claim for claim in claims if queue.claimant_is_dead(claim)]
    abandoned = in_flight().filter(
        Q(claim__in=dead) | Q(touched_at__lt=timezone.now() - queue.STALE)
    )
    if abandoned.exists():
        # A call has a cost once its reply has begun.
        unseen = Case(When(cost__isnull=False, then=F("held")), default=F("unseen"))
        abandoned.update(state=CallState.LOST, unseen=unseen, held=0, claim="")


def _bill(usage: Usage, price: Price | None, *, batch: bool = False) -> dict[str, Any]:
    return {
        "cost": price.of(usage, batch=batch) if price else None,
        "input_tokens": usage.input,
        "output_tokens": usage.output,
        "cache_write_tokens": usage.cache_write,
        "cache_read_tokens": usage.cache_read,
        "touched_at": timezone.now(),
    }
