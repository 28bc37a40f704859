"""Files are written as drafts and then renamed, so that nobody sees half of one."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def draft_in(folder: Path, name: str = "draft") -> Iterator[Path]:
    """A hidden path to write to. What has not been renamed by the end is deleted."""
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f".{name}.{secrets.token_hex(8)}.part"
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def synced(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which is on the disk by the end."""
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
