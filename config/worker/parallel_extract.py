"""Starts extra processes for a long built-in run, so that `shockbook extract` uses every core."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import django
from django.conf import settings
from django.db import DatabaseError

from config.worker.spawn import start_module

PAGES_EACH = 800
"""Pages that justify one process. Starting it takes about as long as extracting half of them."""


def size_for(pages: int) -> int:
    """Returns how many processes to start beside the command's own."""
    return max(min(os.cpu_count() or 1, settings.WORKERS, pages // PAGES_EACH) - 1, 0)


@contextmanager
def sharing(run_id: int, size: int) -> Iterator[None]:
    """Starts `size` processes that work on the run's jobs.

    When the block ends or this process dies, each finishes its current job and exits.
    """
    with ExitStack() as processes:
        for _ in range(size):
            processes.enter_context(start_module(__name__, run_id))
        yield


def main() -> None:
    django.setup()
    from extraction.jobs import foreground
    from extraction.models import Run
    from extraction.runs import lifecycle

    # The command holds the other end of standard input, which closes however the command ends.
    parent_watch = threading.Thread(target=os.read, args=[0, 1], daemon=True)
    parent_watch.start()
    # A failing disk or database stops the command too, and the command reports the cause.
    with suppress(DatabaseError, OSError):
        work = lifecycle.work_of(Run.objects.get(pk=int(sys.argv[1])))
        while parent_watch.is_alive() and foreground.step(work):
            pass


if __name__ == "__main__":
    main()
