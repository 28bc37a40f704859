"""Works through queued jobs in this process, for commands that return when the work is done."""

import threading
import time
from collections.abc import Callable
from queue import Empty, Queue

from django.db import connection
from django.db.models import QuerySet

from extraction.jobs import queue
from extraction.models import Job

PAUSE = 0.1
"""Seconds to wait when jobs are left but none can be claimed."""


def drain(
    among: QuerySet[Job], *, threads: int = 1, tick: Callable[[], None] = lambda: None
) -> None:
    """Run jobs until none of `among` is left, sharing them with any worker that is running.

    Threads help only tasks that wait, for a model or a child process. `tick` shows progress.
    """
    queue.sweep()
    if threads == 1:
        while step(among):
            tick()
    else:
        _drain_in_threads(among, threads, tick)
    tick()


def step(among: QuerySet[Job]) -> bool:
    """Runs one job, or waits a moment if none can be claimed. Returns False once none is left."""
    if queue.work_next(among):
        return True
    if not among.all().exists():
        return False
    time.sleep(PAUSE)
    queue.sweep()
    return True


def _drain_in_threads(among: QuerySet[Job], count: int, tick: Callable[[], None]) -> None:
    stop = threading.Event()
    outcomes: Queue[BaseException | None] = Queue()

    def work() -> None:
        outcome = None
        try:
            while not stop.is_set() and step(among):
                pass
        except BaseException as error:
            outcome = error
        connection.close()
        outcomes.put(outcome)

    for _ in range(count):
        threading.Thread(target=work, daemon=True).start()
    try:
        while count:
            try:
                outcome = outcomes.get(timeout=0.5)
            except Empty:
                tick()
                continue
            if outcome:
                raise outcome
            count -= 1
    finally:
        stop.set()
