"""The model client, which returns a stored reply or else makes a call within the limits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal

from django.utils import timezone
from pydantic import BaseModel

from extraction.llm.budget import admit
from extraction.llm.errors import Pending, Stopped
from extraction.llm.request import Reply, Request, Slot, Usage
from extraction.llm.settings import ModelSettings, current_setup
from extraction.models import Document
from extraction.models.replies import Budget, Call

TRIES = 8
"""How often a call is made while the server is busy or cannot be reached."""


def open_model(
    purpose: str,
    *,
    budget: Budget | None = None,
    document: Document | None = None,
    seconds: float | None = None,
) -> "Client":
    """Returns a `Model` for `answer` and `answers`. Use it outside any transaction.

    Its spending goes to `budget`, or to a new one with no cap. After `seconds` it gives up.
    """
    setup = current_setup()
    if setup.missing:
        raise Stopped(setup.missing)
    deadline = None if seconds is None else timezone.now() + timedelta(seconds=seconds)
    return Client(setup, budget or new_budget(purpose), document, deadline=deadline)


def new_budget(purpose: str, limit: Decimal | None = None) -> Budget:
    check_limit(limit, current_setup())
    return Budget.objects.create(purpose=purpose, limit=limit)


def check_limit(limit: Decimal | None, setup: ModelSettings) -> None:
    if limit is not None and setup.price is None:
        raise Stopped(f"A budget needs a price. {setup.unpriced}")


@dataclass
class Client:
    setup: ModelSettings
    budget: Budget
    document: Document | None = None
    batch: bool = False
    """Whether to leave calls for `batches.advance` to send, and raise `Pending`."""
    deadline: datetime | None = None
    since: datetime = field(default_factory=timezone.now)
    """Failed replies that were stored before this are passed over, and asked for anew."""
    check: Callable[[], None] = lambda: None
    """Called before each call. It raises `Interrupted` if the work is no longer wanted."""
    tries: int = TRIES
    can_split: bool = True

    def replies(self, request: Request[BaseModel], slots: Sequence[Slot]) -> list[Reply]:
        key = self.setup.key_of(request)
        stored = Call.objects.filter(key=key, state=Call.State.STORED)
        calls = {call.slot: call for call in stored.all()}
        if missing := [slot for slot in slots if slot not in calls]:
            self._fetch(request, key, missing)
            calls = {call.slot: call for call in stored.all()}
        return [
            Reply(
                call.text,
                call.stop_reason,
                earlier=call.touched_at < self.since,
                detail=call.stop_detail,
                can_split=self.can_split,
                usage=Usage(output=call.output_tokens, thinking=call.thinking_tokens),
            )
            for call in map(calls.__getitem__, slots)
        ]

    def _fetch(self, request: Request[BaseModel], key: str, slots: list[Slot]) -> None:
        from extraction.llm import anthropic_api, retries

        check_limit(self.budget.limit, self.setup)
        body, price = anthropic_api.body_of(request, self.setup), self.setup.price
        held = price.ceiling(request.size, body["max_tokens"], batch=self.batch) if price else 0

        def draft(slot: Slot) -> Call:
            return Call(
                key=key,
                model=self.setup.model,
                budget=self.budget,
                document=self.document,
                held=held,
                state=Call.State.BATCHED if self.batch else Call.State.SENDING,
                body=body if self.batch else None,
                **slot._asdict(),
            )

        if not self.batch:
            calls = retries.ParallelCalls(
                self.setup,
                key,
                body,
                draft,
                check=self.check,
                deadline=self.deadline,
                tries=self.tries,
            )
            calls.send(slots)
            return
        self.check()
        for slot in slots:
            # A call that the budget cannot cover yet is asked for again after this batch.
            admit(draft(slot), most=self.setup.calls)
        raise Pending("The request waits in a batch.")
