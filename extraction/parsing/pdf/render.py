"""Draws a page of a PDF as an image."""

import threading
from pathlib import Path

from extraction.parsing.pages import LIMITS, Limits
from extraction.parsing.sandbox import stream

# One at a time, or a burst of requests would start a child process each.
_lock = threading.Lock()


def render_page(path: Path, number: int, dpi: int = 110, limits: Limits = LIMITS) -> bytes:
    """Returns a PNG of the page as displayed, which word boxes refer to. Raises `ReadError`."""
    with _lock:
        (image,) = stream(
            "extraction.parsing.pdf.text_layer:render",
            *(path.resolve(), number, dpi, limits),
            seconds=limits.seconds,
            memory_mb=limits.memory_mb,
        )
    return bytes(image)
