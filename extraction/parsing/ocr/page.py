"""OCR of one page."""

from pathlib import Path

from extraction.parsing.language import tesseract_name
from extraction.parsing.ocr.tessdata import find_language_data
from extraction.parsing.pages import LIMITS, Limits, ReadPage
from extraction.parsing.sandbox import stream


def ocr_page(path: Path, number: int, language: str, limits: Limits = LIMITS) -> ReadPage:
    """`language` is a two-letter code; empty means English. Raises `ReadError`.

    Calls from several threads run side by side, a core each.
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
