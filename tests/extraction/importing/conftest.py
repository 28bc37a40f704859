"""OCR with and without Tesseract's language data."""

import pytest

from extraction.reading.pages import ReadError
from extraction.reading.tessdata import find_language_data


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
