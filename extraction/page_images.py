"""Page images, drawn once and kept in the cache folder, which may be emptied at any time."""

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
        return path.read_bytes()
    image = render_page(document.path, number, DPI[size])
    # A full disk should slow the reviewer down, not hide the page.
    with suppress(OSError), draft_in(path.parent) as draft:
        draft.write_bytes(image)
        draft.replace(path)
    return image


@queue.task("render_ahead", queue.Priority.IDLE)
def render_ahead(document_id: int) -> None:
    """Draw the pages that a reviewer is about to open, a few at a time."""
    document = Document.objects.filter(pk=document_id, format=Document.Format.PDF).first()
    if document is None or not document.path.is_file():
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
