"""The worker's process: a django-q2 cluster that exits when its parent process does."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from contextlib import suppress

import psutil

SHIFT = 60
"""Seconds after which `work` takes no further job, so that django-q2 can recycle the process."""


def work() -> None:
    """Runs the due jobs, and records that the worker answers. It is django-q2's only task."""
    from django.db.models import Q
    from django.utils import timezone

    from config.models import Worker
    from extraction.jobs import queue

    until = time.monotonic() + SHIFT
    while time.monotonic() < until:
        Worker.objects.filter(
            Q(answered_at=None) | Q(answered_at__lt=timezone.now() - queue.BEAT / 2),
            name=os.environ["Q_CLUSTER_NAME"],
        ).update(answered_at=timezone.now())
        if not queue.work_next():
            return


def kill_tree(pid: int) -> None:
    """Kills a cluster and its children. Jobs are idempotent, so none has to finish first."""
    if hasattr(os, "killpg"):
        # Kill the whole group, since django-q2 replaces workers that are killed one by one.
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
        return
    with suppress(psutil.Error):
        first = psutil.Process(pid)
        # Suspended, the sentinel replaces no worker. Parents go after their children, since the
        # cluster exits as soon as its sentinel has, even if it is the one doing the killing.
        for process in first.children(recursive=True):
            with suppress(psutil.Error):
                process.suspend()
        for process in [*reversed(first.children(recursive=True)), first]:
            with suppress(psutil.Error):
                process.kill()


def _die_with_parent() -> None:
    if os.name == "nt":
        # On Windows, a pending read of standard input blocks every child process that starts.
        with suppress(psutil.Error):
            psutil.Process(int(sys.argv[1])).wait()
    else:
        # The parent holds the other end of standard input, which closes however the parent ends.
        os.read(0, 1)
    kill_tree(os.getpid())


def _use_default_start_method() -> None:
    """django-q2 forks wherever it can, but on macOS a forked child may abort on its first call."""
    from django_q import cluster

    cluster.get_mp_context = multiprocessing.get_context


def main() -> None:
    import django
    from django.core.management import call_command

    threading.Thread(target=_die_with_parent, daemon=True).start()
    django.setup()
    _use_default_start_method()
    call_command("qcluster", skip_checks=True)


if __name__ == "__main__":
    main()
elif __name__ == "__mp_main__":
    # A spawned process imports everything afresh, and one of them starts the workers.
    _use_default_start_method()
