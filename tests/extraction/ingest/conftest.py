"""OCR with and without Tesseract's language data."""

import pytest

from extraction.parsing.ocr.tessdata import find_language_data
from extraction.parsing.pages import ReadError


@pytest.fixture
def tesseract():
    try:
        find_language_data("en")
        find_language_data("ms")
    except ReadError as error:
        pytest.skip(str(error))


@pytest.fixture
def no_tesseract(monkeypatch, tmp_path):
    """Call what it gives to bring the data back."""
    with monkeypatch.context() as patch:
        patch.setenv("TESSDATA_PREFIX", str(tmp_path))
        yield patch.undo
