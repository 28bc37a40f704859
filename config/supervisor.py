"""Keeps one cluster running, tells it when jobs are due, and restarts it when it stalls."""

import logging
import os
import secrets
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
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
        Worker.objects.create(name=self._name, host=socket.gethostname())
        self._start()
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop.set()
        self._thread.join(timeout=5)
        self._kill()
        Worker.objects.filter(name=self._name).delete()

    def _start(self) -> None:
        self._started = time.monotonic()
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
        worker = Worker.objects.filter(name=self._name)
        if self._busy():
            worker.update(beat_at=timezone.now())
        young = time.monotonic() - self._started < Worker.SILENCE.total_seconds()
        answers = young or Worker.alive().filter(name=self._name).exists()
        if self._process.poll() is not None or not answers:
            log.warning("The worker has stalled, and is being restarted")
            self._kill()
            self._start()
            worker.update(restarts=F("restarts") + 1, restarted_at=timezone.now())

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


def _import_path() -> str:
    """Where the child finds this very copy of Shockbook, installed or not."""
    root = str(Path(__file__).resolve().parent.parent)
    return os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
