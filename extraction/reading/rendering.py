"""A page of a PDF as an image."""

import threading
from pathlib import Path

import pymupdf

from extraction.reading.pages import LIMITS, Limits

_lock = threading.Lock()


def render_page(path: Path, number: int, dpi: int = 110, limits: Limits = LIMITS) -> bytes:
    """A PNG of the page as displayed, which word boxes are fractions of. Raises `ReadError`."""
    with _lock, pymupdf.open(path) as document:
        return bytes(document[number - 1].get_pixmap(dpi=dpi).tobytes("png"))
