"""OCR with and without Tesseract's language data."""

import pytest


@pytest.fixture
def no_tesseract(monkeypatch, tmp_path):
    """Call what it gives to bring the data back."""
    with monkeypatch.context() as patch:
        patch.setenv("TESSDATA_PREFIX", str(tmp_path))
        yield patch.undo
