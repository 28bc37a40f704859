"""Runs OCR on one page, in a child process."""

from pathlib import Path

from extraction.parsing.language import tesseract_name
from extraction.parsing.ocr.tessdata import find_language_data
from extraction.parsing.pages import LIMITS, Limits, ReadPage
from extraction.parsing.sandbox import stream


def ocr_page(path: Path, number: int, language: str, limits: Limits = LIMITS) -> ReadPage:
    """Returns a page as OCR reads it, or raises `ReadError`.

    `language` is a two-letter code; empty means English. Calls from several threads run in
    parallel, on a core each.
    """
    data = find_language_data(language)
    (page,) = stream(
        "extraction.parsing.ocr.tesseract:recognise",
        *(path.resolve(), number, tesseract_name(language), data, limits),
        seconds=limits.ocr_seconds,
        memory_mb=limits.memory_mb,
    )
    assert isinstance(page, ReadPage)
    return page
