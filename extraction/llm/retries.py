"""Sends the samples of one request in parallel, and retries those that fail for a time.

Other threads only talk to the server; the caller's thread does all the bookkeeping.
"""

import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from queue import Empty, Queue
from typing import Any

from django.db import DatabaseError
from django.utils import timezone

from extraction.jobs.queue import BEAT
from extraction.llm import budget
from extraction.llm.anthropic_api import Stream
from extraction.llm.errors import ModelError, Pending, Transient, Unavailable
from extraction.llm.request import Received, Slot
from extraction.llm.settings import ModelSettings
from extraction.models.replies import Call

FIRST_WAIT = 1.0
"""Seconds before the first retry. It doubles each time, so eight tries span about two minutes."""
LONGEST_WAIT = 300.0
POLL = 0.2
"""Seconds to wait for an event before looking again for calls to start."""


class ParallelCalls:
    def __init__(
        self,
        setup: ModelSettings,
        key: str,
        body: dict[str, Any],
        draft: Callable[[Slot], Call],
        *,
        check: Callable[[], None],
        deadline: datetime | None,
        tries: int,
    ) -> None:
        self._setup, self._key, self._body, self._draft = setup, key, body, draft
        self._check, self._deadline, self._tries = check, deadline, tries
        self._room: int = body["max_tokens"]
        self._due: dict[Slot, float] = {}
        self._in_flight: dict[Call, Stream] = {}
        self._failures: Counter[Slot] = Counter()
        self._events: Queue[tuple[Call, Received | Exception | None]] = Queue()
        self._failed_at = timezone.now()
        self._cached = False
        self._error: Exception | None = None

    def send(self, slots: list[Slot]) -> None:
        """Returns once each slot has a stored reply.

        If a call fails, those in flight are paid for, so they are stored before it raises.
        """
        self._due = dict.fromkeys(slots, 0.0)
        beat = time.monotonic()
        try:
            while self._in_flight or (self._due and not self._error):
                if self._deadline and timezone.now() > self._deadline:
                    raise Unavailable("The model did not answer within the time limit.")
                try:
                    self._start_due_calls()
                except ModelError as error:
                    self._error = error
                with suppress(Empty):
                    busy = self._in_flight or (self._due and not self._error)
                    self._record(*self._events.get(timeout=POLL if busy else 0))
                if time.monotonic() - beat > BEAT.total_seconds():
                    budget.keep_alive(self._in_flight)
                    beat = time.monotonic()
        finally:
            for call, stream in self._in_flight.items():
                stream.abandoned = True
                with suppress(DatabaseError):  # the hold then lapses by itself
                    budget.lose(call, stream.usage, self._setup.price, self._room)
        if self._error:
            raise self._error

    def _start_due_calls(self) -> None:
        if self._error or not self._due:
            return
        self._check()
        states = Call.objects.filter(key=self._key).values_list("sample", "attempt", "state")
        for sample, attempt, state in states:
            if (sample, attempt) in self._due and state == Call.State.BATCHED:
                raise Pending("The same request waits in a batch.")
            if state == Call.State.STORED:
                self._due.pop(Slot(sample, attempt), None)
        for slot, due in list(self._due.items()):
            # The cache can be read only once the first reply has begun.
            if due > time.monotonic() or (self._in_flight and not self._cached):
                continue
            call = self._draft(slot)
            if budget.admit(call, most=self._setup.calls):
                del self._due[slot]
                stream = self._in_flight[call] = Stream(self._setup, self._body)
                threading.Thread(target=self._receive, args=(call, stream), daemon=True).start()

    def _receive(self, call: Call, stream: Stream) -> None:
        try:
            self._events.put((call, stream.receive(lambda: self._events.put((call, None)))))
        except Exception as error:
            self._events.put((call, error))

    def _record(self, call: Call, outcome: Received | Exception | None) -> None:
        """Records a call's reply or error. None means that its reply has just begun."""
        usage, price = self._in_flight[call].usage, self._setup.price
        if outcome is None:
            self._cached = True
            budget.begin(call, usage, price, self._room)
            return
        if isinstance(outcome, Received):
            budget.store(call, outcome, price)
        else:
            budget.lose(call, usage, price, self._room)
        del self._in_flight[call]
        if isinstance(outcome, Transient):
            self._back_off(Slot(*call.slot), outcome)
        elif isinstance(outcome, Exception):
            self._error = self._error or outcome

    def _back_off(self, slot: Slot, fault: Transient) -> None:
        # Under a tight rate limit one call can fail often while others succeed. That is progress,
        # so the count of failures starts again.
        answered = Call.objects.filter(state=Call.State.STORED, touched_at__gt=self._failed_at)
        if fault.wait is not None and answered.exists():
            self._failures.clear()
        self._failed_at = timezone.now()
        self._failures[slot] += 1
        if self._failures[slot] >= self._tries:
            message = f"Gave up on {self._setup.server} after {self._tries} tries: {fault}."
            self._error = self._error or Unavailable(message)
            return
        doubled = FIRST_WAIT * 2 ** (self._failures[slot] - 1) * random.uniform(0.75, 1.25)
        wait = min(max(fault.wait or 0, doubled), LONGEST_WAIT)
        self._due[slot] = time.monotonic() + wait
        if fault.busy:
            budget.slow_down(wait)
