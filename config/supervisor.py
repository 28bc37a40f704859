"""Keeps one cluster running, tells it when jobs are due, and restarts it when it stalls."""

import logging
import os
import secrets
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import psutil
from django.conf import settings
from django.db import connection
from django.db.models import F
from django.utils import timezone
from django_q.models import OrmQ
from django_q.tasks import async_task

from config.cluster import kill_tree
from config.models import Worker
from extraction import jobs
from extraction.models import Job

log = logging.getLogger(__name__)

TICK = 0.25
ROUND = 5


class Supervisor:
    """A context manager: the cluster runs inside it, and nothing of it is left after."""

    def __init__(self) -> None:
        # A queue of its own, so that a reply to our call proves that this cluster works.
        self._name = f"shockbook-{secrets.token_hex(6)}"
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> "Supervisor":
        gone = Worker.objects.exclude(pk__in=Worker.objects.supervised())
        OrmQ.objects.filter(key__in=gone.values("name")).delete()
        gone.delete()
        Worker.objects.create(name=self._name)
        self._start()
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop.set()
        self._thread.join(timeout=5)
        self._kill()
        Worker.objects.filter(name=self._name).delete()

    def _start(self) -> None:
        self._silence = 0
        self._answered_at: datetime | None = None
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "config.cluster"],
            stdin=subprocess.PIPE,
            env={**os.environ, "Q_CLUSTER_NAME": self._name, "PYTHONPATH": _import_path()},
            start_new_session=True,
        )

    def _kill(self) -> None:
        kill_tree(self._process.pid)
        self._process.communicate()
        OrmQ.objects.filter(key=self._name).delete()

    def _watch(self) -> None:
        last_round = 0.0
        while not self._stop.wait(TICK):
            try:
                if is_round := time.monotonic() - last_round > ROUND:
                    last_round = time.monotonic()
                    jobs.sweep()
                    self._restart_if_stalled()
                self._call(at_least=int(is_round))
            except Exception:
                log.exception("The worker's supervisor failed, and will try again")
                connection.close()
                self._stop.wait(ROUND)
        connection.close()

    def _call(self, *, at_least: int) -> None:
        wanted = max(jobs.due()[: settings.WORKERS].count(), at_least)
        if wanted:
            waiting = OrmQ.objects.filter(key=self._name, lock__lte=timezone.now()).count()
            for _ in range(wanted - waiting):
                async_task("config.cluster.work", cluster=self._name)

    def _restart_if_stalled(self) -> None:
        now = timezone.now()
        news = {"watched_at": now, "answered_at": now} if self._busy() else {"watched_at": now}
        worker, _ = Worker.objects.update_or_create(name=self._name, defaults=news)
        # Counted in rounds, so that a laptop's sleep is not taken for a stall.
        self._silence = 0 if worker.answered_at != self._answered_at else self._silence + ROUND
        self._answered_at = worker.answered_at
        if self._process.poll() is not None or self._silence >= Worker.SILENCE.total_seconds():
            log.warning("The worker has stalled, and is being restarted")
            self._kill()
            self._start()
            Worker.objects.filter(name=self._name).update(
                restarts=F("restarts") + 1, started_at=now, answered_at=None
            )

    def _busy(self) -> bool:
        """Whether a job of this cluster has a heartbeat: a long one leaves our calls unanswered."""
        ours: set[int] = set()
        with suppress(psutil.Error):
            ours = {child.pid for child in psutil.Process(self._process.pid).children(True)}
        claims = Job.objects.filter(
            claim__startswith=f"{socket.gethostname()} ",
            beat_at__gte=timezone.now() - 2 * jobs.BEAT,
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


def _import_path() -> str:
    """Where the child finds this very copy of Shockbook, installed or not."""
    root = str(Path(__file__).resolve().parent.parent)
    return os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
