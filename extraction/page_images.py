"""Page images, drawn once and kept in the cache folder, which may be emptied at any time."""

import math
import os
import shutil
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from extraction.atomic_write import draft_in
from extraction.jobs import queue
from extraction.models import Document
from extraction.parsing.pages import ReadError
from extraction.parsing.pdf.render import render_page

DPI = {"small": 45, "normal": 110, "large": 170, "huge": 240}
PAGES_PER_TURN = 20
# Shares of the cache's cap.
TRIM_TO = 0.9
TRIM_EVERY = 0.02
"""A process measures the cache each time that it has written this much."""
DRAW_AHEAD_TO = 0.7
"""Well below `TRIM_TO`, or drawing ahead would push out its own images and never end."""

_unmeasured_bytes = math.inf


def _folder(document: Document) -> Path:
    return Path(settings.CACHE) / "pages" / document.sha256


def _path(document: Document, number: int, size: str) -> Path:
    return _folder(document) / f"{number}-{DPI[size]}.png"


def forget_images(document: Document) -> None:
    shutil.rmtree(_folder(document), ignore_errors=True)


def page_image(document: Document, number: int, size: str = "normal") -> bytes:
    """Returns a page as a PNG, from the cache if it is there. It may raise `ReadError`."""
    path = _path(document, number, size)
    with suppress(OSError):
        image = path.read_bytes()
        os.utime(path)  # the images seen longest ago are the first to go
        return image
    image = render_page(document.path, number, DPI[size])
    # A full disk should slow the reviewer down, not hide the page.
    with suppress(OSError), draft_in(path.parent) as draft:
        draft.write_bytes(image)
        draft.replace(path)
    _keep_within_cap(len(image))
    return image


def _keep_within_cap(written: int) -> None:
    global _unmeasured_bytes
    _unmeasured_bytes += written
    if _unmeasured_bytes < settings.CACHE_BYTES * TRIM_EVERY:
        return
    _unmeasured_bytes = 0
    files = _cached()
    excess = sum(stat.st_size for stat in files.values()) - settings.CACHE_BYTES * TRIM_TO
    for path in sorted(files, key=lambda path: files[path].st_mtime):
        if excess <= 0:
            break
        with suppress(OSError):
            path.unlink()
        excess -= files[path].st_size


def _cached() -> dict[Path, os.stat_result]:
    files = {}
    for folder, _, names in os.walk(Path(settings.CACHE) / "pages"):
        for name in names:
            path = Path(folder, name)
            with suppress(OSError):  # another process may be trimming too
                files[path] = path.stat()
    return files


@queue.task("render_ahead", queue.Priority.IDLE)
def render_ahead(document_id: int) -> None:
    """Draw the pages that a reviewer is about to open, a few at a time, while there is room."""
    document = Document.objects.filter(pk=document_id, format=Document.Format.PDF).first()
    if document is None or not document.path.is_file():
        return
    if sum(stat.st_size for stat in _cached().values()) > settings.CACHE_BYTES * DRAW_AHEAD_TO:
        return
    spans = document.passages.values_list("page", "last_page").distinct()
    drawn = 0
    for number in sorted({number for span in spans for number in span}):
        path = _path(document, number, "normal")
        if not path.exists():
            with suppress(ReadError):
                page_image(document, number)
            drawn += path.exists()
        if drawn == PAGES_PER_TURN:
            raise queue.Later(0)
