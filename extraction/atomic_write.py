"""Files are written as drafts and then renamed, so that nobody sees half of one."""

import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from extraction.processes import own_mark, owner_has_ended

DRAFT = re.compile(r"\..+\.[0-9a-f]{16}\.part")
ABANDONED_SECONDS = 24 * 3600
"""A draft left unchanged for this long is cleared, even if its writer is not known to have died."""


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """Yields a hidden path to write to, and deletes it at the end unless it has been renamed.

    It first clears the folder of the drafts of processes that were killed.
    """
    folder.mkdir(parents=True, exist_ok=True)
    _clear_abandoned(folder)
    draft = folder / f".shockbook.{own_mark()}.{secrets.token_hex(8)}.part"
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.chmod(0o600)  # Windows does not delete a read-only file
        draft.unlink(missing_ok=True)


def _clear_abandoned(folder: Path) -> None:
    for path in folder.glob(".*.part"):
        with suppress(OSError):
            stale = path.stat().st_mtime < time.time() - ABANDONED_SECONDS
            if DRAFT.fullmatch(path.name) and (stale or owner_has_ended(path.name)):
                path.unlink()


@contextmanager
def synced(path: Path) -> Iterator[BinaryIO]:
    """Opens a file for writing, and flushes it to the disk at the end."""
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
