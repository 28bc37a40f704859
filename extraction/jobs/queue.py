"""The job queue. `Job` rows hold its state, and django-q2 only wakes the workers."""

import errno
import logging
import os
import secrets
import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from enum import IntEnum
from importlib import import_module

from django.conf import settings
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from extraction.db_locks import BUSY_CODES, error_code
from extraction.errors import Refused
from extraction.models import Corpus, Job
from extraction.processes import has_ended

log = logging.getLogger(__name__)

ATTEMPTS = 3
BEAT = timedelta(seconds=5)
"""The time between a running job's heartbeats."""
STALE = timedelta(seconds=60)
"""A job with no heartbeat for this long is taken back."""
# A busy database, SQLite's other codes, then PostgreSQL's classes: connection, rollback,
# resources, shutdown, system.
PASSING_FAULTS = (
    *BUSY_CODES,
    *("SQLITE_CANTOPEN", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY"),
    *("08", "40", "53", "57P", "58"),
)
"""Prefixes of the database errors that are temporary, and do not count as a job's attempt."""


class Priority(IntEnum):
    """Lower runs first."""

    READ = 10
    EXTRACT = 20
    FILE = 30
    OCR = 40
    IDLE = 50


class Later(Exception):
    """Raised by a task that cannot go on yet. It runs again, and the attempt is not counted."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


@dataclass(frozen=True)
class Task:
    """Work on one row, given its id. It may run twice, even at once, so it must be idempotent."""

    name: str
    """It is stored in `Job.task`, so only a migration can change it."""
    work: Callable[[int], None]
    priority: int
    give_up: Callable[[int, str], None] | None
    """Records the cause on the job's subject, after a `Refused` or the last failed attempt."""

    def enqueue(self, corpus: Corpus, subjects: Iterable[int], *, delay: float = 0) -> None:
        """Queue the task, as part of the caller's transaction."""
        due_at = timezone.now() + timedelta(seconds=delay)
        Job.objects.bulk_create(
            [
                Job(
                    task=self.name,
                    subject=subject,
                    corpus=corpus,
                    priority=self.priority,
                    due_at=due_at,
                    again=True,
                )
                for subject in subjects
            ],
            update_conflicts=True,
            unique_fields=["task", "subject"],
            update_fields=["again", "due_at"],
        )

    def jobs(self) -> QuerySet[Job]:
        return Job.objects.filter(task=self.name)


_TASKS: dict[str, Task] = {}


def task(
    name: str, priority: int, give_up: Callable[[int, str], None] | None = None
) -> Callable[[Callable[[int], None]], Task]:
    def register(work: Callable[[int], None]) -> Task:
        if name in _TASKS:
            raise ValueError(f"Two tasks are named {name}.")
        _TASKS[name] = Task(name, work, priority, give_up)
        return _TASKS[name]

    return register


def task_named(name: str) -> Task:
    if name not in _TASKS:
        for module in settings.TASK_MODULES:
            import_module(module)
    return _TASKS[name]


def due(among: QuerySet[Job] | None = None) -> QuerySet[Job]:
    jobs = Job.objects.all() if among is None else among
    return jobs.filter(claim="", due_at__lte=timezone.now())


def work_next(among: QuerySet[Job] | None = None) -> bool:
    """Claims the most urgent job and runs it. Returns False if none is due."""
    claim = f"{socket.gethostname()} {os.getpid()} {secrets.token_hex(4)}"
    while job := due(among).order_by("priority", "id").first():
        if (
            due()
            .filter(pk=job.pk)
            .update(claim=claim, beat_at=timezone.now(), attempts=F("attempts") + 1, again=False)
        ):
            job.claim, job.attempts = claim, job.attempts + 1
            _attempt(job)
            return True
    return False


def sweep() -> None:
    """Take back the jobs of processes that have died."""
    for job in Job.objects.exclude(claim=""):
        silent = job.beat_at is None or job.beat_at < timezone.now() - STALE
        if silent or claimant_is_dead(job.claim):
            _fail(job, "The process that was working on this stopped.", wait=0)


def claimant_is_dead(claim: str) -> bool:
    """Whether a claim's process has ended. On another host it is False: use the heartbeat there."""
    host, pid, _ = claim.rsplit(" ", 2)
    return host == socket.gethostname() and has_ended(int(pid))


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, claim=job.claim)


def _attempt(job: Job) -> None:
    try:
        with _heartbeat(job):
            task_named(job.task).work(job.subject)
    except Later as later:
        _release(job, attempts=job.attempts - 1, wait=later.seconds)
    except Refused as refusal:
        _fail(job, str(refusal), wait=0, final=True)
    except BaseException as error:
        if isinstance(error, Exception) and not _storage_failed(error):
            log.exception("%s failed on %s", job.task, job.subject)
            _fail(job, f"{type(error).__name__}: {error}", wait=job.attempts)
            return
        # An interrupt or a storage failure is not the job's fault, so the attempt is not counted.
        with suppress(DatabaseError):
            _release(job, attempts=job.attempts - 1, wait=BEAT.seconds * _storage_failed(error))
        raise
    else:
        _end(job)


def _storage_failed(error: BaseException) -> bool:
    if isinstance(error, OperationalError):
        code = error_code(error)
        return code is None or code.startswith(PASSING_FAULTS)
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _release(job: Job, *, attempts: int, wait: float) -> None:
    due_at = timezone.now() + timedelta(seconds=wait)
    _held(job).update(claim="", attempts=attempts, due_at=due_at)


@transaction.atomic
def _end(job: Job) -> None:
    if _held(job).select_for_update().filter(again=False).first():
        _held(job).delete()
    else:
        _held(job).update(claim="", attempts=0)


@transaction.atomic
def _fail(job: Job, cause: str, *, wait: float, final: bool = False) -> None:
    if not final and job.attempts < ATTEMPTS:
        _release(job, attempts=job.attempts, wait=wait)
    elif _held(job).select_for_update().first():
        if give_up := task_named(job.task).give_up:
            give_up(job.subject, cause)
        _end(job)


@contextmanager
def _heartbeat(job: Job) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(BEAT.total_seconds()):
            with suppress(DatabaseError):  # the next beat may get through
                _held(job).update(beat_at=timezone.now())
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
