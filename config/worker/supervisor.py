"""Keeps one cluster running, tells it when jobs are due, and restarts it when it stalls."""

import logging
import os
import secrets
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

import psutil
from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import F
from django.utils import timezone
from django_q.models import OrmQ
from django_q.tasks import async_task

from config.models import Worker
from config.worker.cluster import kill_tree
from config.worker.spawn import start_module
from extraction.jobs import queue
from extraction.models import Job
from extraction.processes import own_mark

log = logging.getLogger(__name__)

TICK = 0.25
"""Seconds between looks for due jobs."""
ROUND = 5
"""Seconds between health checks of the cluster."""


class Supervisor:
    """A context manager that starts a cluster, and on exit kills it and deletes its rows."""

    def __init__(self) -> None:
        # The cluster has its own queue, so that an answer to a wake-up proves that it works.
        self._name = f"shockbook.{own_mark()}.{secrets.token_hex(6)}"
        self._stop = threading.Event()
        self._restarting = threading.Lock()
        self._last_round = 0.0

    def __enter__(self) -> "Supervisor":
        # In a container, the supervisor that was killed may have had this very process id.
        others = [
            one.pk for one in Worker.objects.supervised() if f".{own_mark()}." not in one.name
        ]
        gone = Worker.objects.exclude(pk__in=others)
        OrmQ.objects.filter(key__in=gone.values("name")).delete()
        gone.delete()
        Worker.objects.create(name=self._name)
        self._start()
        # Two threads, since a stalled worker may hold SQLite's lock and so block the first.
        for step, pause in ((self._wake_workers, TICK), (self._restart_if_stalled, ROUND)):
            threading.Thread(target=self._repeat, args=[step, pause], daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop.set()
        with self._restarting:
            self._kill()
        with suppress(DatabaseError):
            OrmQ.objects.filter(key=self._name).delete()
            Worker.objects.filter(name=self._name).delete()

    def _start(self) -> None:
        self._silence = 0
        self._answered_at: datetime | None = None
        self._process = start_module(
            "config.worker.cluster", os.getpid(), Q_CLUSTER_NAME=self._name
        )

    def _kill(self) -> None:
        kill_tree(self._process.pid)
        self._process.communicate()

    def _repeat(self, step: Callable[[], None], pause: float) -> None:
        while not self._stop.wait(pause):
            try:
                step()
            except Exception as error:
                log.error("The worker's supervisor failed, and will try again: %r", error)
                connection.close()
                self._stop.wait(ROUND)

    def _wake_workers(self) -> None:
        """Queues a wake-up for each due job, up to the number of worker processes.

        It queues at least one each round, so that an idle cluster shows that it still answers.
        """
        if is_round := time.monotonic() - self._last_round > ROUND:
            self._last_round, now = time.monotonic(), timezone.now()
            queue.sweep()
            news = {"watched_at": now} | ({"answered_at": now} if self._busy() else {})
            Worker.objects.update_or_create(name=self._name, defaults=news)
        if wanted := max(queue.due()[: settings.WORKERS].count(), int(is_round)):
            waiting = OrmQ.objects.filter(key=self._name, lock__lte=timezone.now()).count()
            for _ in range(wanted - waiting):
                async_task("config.worker.cluster.work", cluster=self._name)

    def _restart_if_stalled(self) -> None:
        worker = Worker.objects.filter(name=self._name)
        answered_at = worker.values_list("answered_at", flat=True).first()
        # Counted in rounds, so that a laptop's sleep is not taken for a stall.
        self._silence = 0 if answered_at != self._answered_at else self._silence + ROUND
        self._answered_at = answered_at
        if self._process.poll() is None and self._silence < Worker.SILENCE.total_seconds():
            return
        with self._restarting:
            if self._stop.is_set():
                return
            log.warning("The worker has stalled, and is being restarted")
            self._kill()
            self._start()
        OrmQ.objects.filter(key=self._name).delete()
        worker.update(restarts=F("restarts") + 1, started_at=timezone.now(), answered_at=None)

    def _busy(self) -> bool:
        """Whether a job of this cluster has a heartbeat. A long job leaves wake-ups unanswered."""
        ours: set[int] = set()
        with suppress(psutil.Error):
            ours = {child.pid for child in psutil.Process(self._process.pid).children(True)}
        claims = Job.objects.filter(
            claim__startswith=f"{socket.gethostname()} ",
            beat_at__gte=timezone.now() - 2 * queue.BEAT,
        ).values_list("claim", flat=True)
        return any(int(claim.split()[-2]) in ours for claim in claims)


@contextmanager
def until_stopped() -> Iterator[None]:
    """Ctrl-C, a service manager's SIGTERM and a closed terminal all end the block quietly."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield
