"""Catches real processes in the middle of their work, however slow or busy the machine is."""

import sqlite3
import time
from contextlib import contextmanager, suppress

import psutil

from tests.installation import PATIENCE

SLICE = 0.03
# One that waits for the disk runs none of its own code before it stops.
STILL = {psutil.STATUS_STOPPED, psutil.STATUS_DISK_SLEEP, psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD}


@contextmanager
def caught(process, rng, condition):
    """Hold a process and its descendants still at a moment when `condition` gives something.

    They run only for short random slices between looks, so their work cannot slip past a slow look.
    """
    first, deadline = psutil.Process(process.pid), time.monotonic() + PATIENCE
    family = [first]
    while True:
        assert process.poll() is None, f"it ended before it was caught: {process.log.read_text()}"
        assert time.monotonic() < deadline, f"not caught in {PATIENCE} s: {process.log.read_text()}"
        try:
            _stop(family)
            while born := [child for child in first.children(True) if child not in family]:
                family += born
                _stop(born)
            found = None
            with suppress(sqlite3.OperationalError):  # one of them stopped with a lock on it
                found = condition()
            if found:
                yield found
                return
        finally:
            resume(family)
        time.sleep(rng.uniform(0, SLICE))


def resume(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.resume()


def _stop(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.suspend()
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            while process.status() not in STILL:
                time.sleep(0.001)
