"""OCR of one page."""

from pathlib import Path

import pymupdf

from extraction.reading.files import read_page
from extraction.reading.pages import LIMITS, Limits, ReadPage


def ocr_page(path: Path, number: int, language: str, limits: Limits = LIMITS) -> ReadPage:
    """`language` is a two-letter code; empty means English. Raises `ReadError`."""
    page = pymupdf.open(path)[number - 1]
    return read_page(page, page.get_textpage_ocr(dpi=200, full=True))
