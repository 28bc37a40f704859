"""Runs file parsers in child processes, so that a hang or a crash fails only one file.

A child serves one call at a time and is kept for the next, because starting one costs as much as
reading fifty pages. `subprocess` is used rather than `multiprocessing`, which cannot start a child
from a daemonic worker and would import the whole application again on macOS and Windows.
"""

import atexit
import contextlib
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Generator
from typing import Any

import psutil

from extraction.parsing.pages import Cause, ReadError

logger = logging.getLogger(__name__)

_IDLE_SECONDS = 60
_WATCH_SECONDS = 0.05
_START = (
    "import sys; sys.path[:] = sys.argv[1:]; "
    "from extraction.parsing.sandbox_child import serve; serve()"
)


def stream(
    function: str, *arguments: object, seconds: float, memory_mb: int, subject: str = "PDF"
) -> Generator[Any, None, None]:
    """Runs the generator function "module:name" in a child process, and yields its items.

    The caps on time and memory apply to each item. `subject` is what error messages call the file.
    """
    child = _pool.take()
    child.subject = subject
    kind = "item"
    try:
        child.send((function, arguments, seconds))
        while kind == "item":
            kind, value = child.receive(seconds, memory_mb)
            if kind == "item":
                yield value
    finally:
        if kind in ("end", "refused"):
            _pool.give_back(child)
        elif not sys.is_finalizing():
            # At exit the pool is closed, and its watching thread may have died holding the lock.
            _pool.discard(child)
    if kind == "refused":
        raise value
    if kind == "failed":
        logger.warning("%s failed:\n%s", function, value)
        raise ReadError(
            Cause.CORRUPT, f"The {subject} is damaged ({value.splitlines()[-1][:200]})."
        )


class _Child:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Pages are read in parallel, so Tesseract's own threads would only compete.
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
            # On Windows this gives it a hidden console of its own, which Ctrl-C does not reach.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._caps: tuple[float, float, int] | None = None
        self._breach: ReadError | None = None
        self.idle_since = 0.0
        self.subject = "file"
        try:
            # On Windows a virtual environment's python.exe is only a launcher for the real one.
            self._reader = psutil.Process(pickle.load(self._replies))
        except (EOFError, pickle.UnpicklingError, psutil.Error) as error:
            self._process.kill()
            self._process.communicate()
            raise ChildProcessError("The reader of files could not be started.") from error

    @property
    def alive(self) -> bool:
        return self._breach is None and self._process.poll() is None

    def send(self, request: object) -> None:
        pickle.dump(request, self._requests)
        self._requests.flush()

    def receive(self, seconds: float, memory_mb: int) -> tuple[str, Any]:
        self._caps = time.monotonic(), seconds, memory_mb
        try:
            kind, value = pickle.load(self._replies)
        except (EOFError, pickle.UnpicklingError):
            raise self._cause_of_death() from None
        finally:
            self._caps = None
        return kind, value

    def enforce_caps(self) -> None:
        if not (caps := self._caps):
            return
        since, seconds, memory_mb = caps
        with contextlib.suppress(psutil.Error):
            if time.monotonic() - since > seconds:
                excess = f"took more than {seconds:g} seconds"
            elif self._reader.memory_info().rss > memory_mb * 2**20:
                excess = f"needed more than {memory_mb:,} MB of memory"
            else:
                return
            self._breach = ReadError(
                Cause.OVER_LIMIT,
                f"Reading the {self.subject} {excess} at one step, so it was stopped.",
            )
            self._reader.kill()

    def stop(self) -> None:
        with contextlib.suppress(psutil.Error):
            self._reader.kill()
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._requests.close()
        self._replies.close()

    def _cause_of_death(self) -> Exception:
        if self._breach:
            return self._breach
        if self._process.wait() in (-signal.SIGINT, -signal.SIGTERM):
            # Shockbook is being shut down, which is no fault of the file.
            return InterruptedError("Reading was interrupted.")
        return ReadError(
            Cause.CORRUPT, f"The {self.subject} is damaged in a way that crashed its reader."
        )


class _Pool:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._lock = threading.RLock()
        self._idle: list[_Child] = []
        self._busy: set[_Child] = set()
        self._watching = False

    def take(self) -> _Child:
        with self._lock:
            child = self._idle.pop() if self._idle else None
        if child and not child.alive:
            child.stop()
            child = None
        child = child or _Child()
        with self._lock:
            self._busy.add(child)
            if not self._watching:
                self._watching = True
                threading.Thread(target=self._watch, name="reader-watch", daemon=True).start()
        return child

    def give_back(self, child: _Child) -> None:
        with self._lock:
            self._busy.discard(child)
            child.idle_since = time.monotonic()
            self._idle.append(child)

    def discard(self, child: _Child) -> None:
        with self._lock:
            self._busy.discard(child)
        child.stop()

    def close(self) -> None:
        with self._lock:
            for child in (*self._idle, *self._busy):
                child.stop()
            self._idle.clear()

    def _watch(self) -> None:
        while True:
            time.sleep(_WATCH_SECONDS)
            with self._lock:
                for child in tuple(self._busy):
                    child.enforce_caps()
                if self._idle and time.monotonic() - self._idle[0].idle_since > _IDLE_SECONDS:
                    self._idle.pop(0).stop()
                if not self._idle and not self._busy:
                    self._watching = False
                    return


_pool = _Pool()
atexit.register(_pool.close)
if sys.platform != "win32":
    # A forked worker lacks its parent's watching thread, and must not use its parent's children.
    os.register_at_fork(after_in_child=_pool.forget)
