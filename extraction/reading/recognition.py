"""The calls into PyMuPDF's Tesseract. They run in a child process (`isolation`)."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import pymupdf

from extraction.reading.language import COMMON_WORDS
from extraction.reading.layout import lay_out
from extraction.reading.lines import RawWord
from extraction.reading.pages import Cause, Limits, ReadError, ReadPage
from extraction.reading.pdf import load_page, open_document, storable_words, text_layer, zoom

_DPI = 200
"""300 recovers no more words from the Treasury Bulletin scans, and is slower."""
_LEGIBLE = 0.3
_SOUND = re.compile(
    r"[(“\"$-]?(?:\d{1,3}(?:[,.]\d{3})+|\d+\.\d\d?|(?:19|20)\d\d"
    r"|(?=[a-z]{5}|[A-Z][a-z]{4}|[A-Z]{5})(?i:[b-df-hj-np-tv-z]{0,3}[aeio][aeiouy]?[b-df-hj-np-tv-z]"
    r"[a-z]*(?:[aeiou][nrlts]|[nrcs]t|e|ng|ed|ry|ty|ly|ic)s?))[.,;:)”\"]*"
)


def recognise(
    path: Path, number: int, language: str, data: Path, limits: Limits
) -> Iterator[ReadPage]:
    with open_document(path) as document:
        page = load_page(document, number, limits)
        words = _words(page, 0, language, data)
        if _sound_words(words) < _LEGIBLE * len(words):
            turns = _best_turn(page, language, data)
            if turns:
                words = max(words, _words(page, turns, language, data), key=_sound_words)
        yield lay_out(number, words, *page.rect.br)


def _best_turn(page: pymupdf.Page, language: str, data: Path) -> int:
    """Which way up a sample from the middle of the page reads best."""
    width, height = page.rect.br
    sample = pymupdf.Rect(0.25 * width, 0.3 * height, 0.75 * width, 0.7 * height)
    scores = [_sound_words(_words(page, turns, language, data, sample)) for turns in range(4)]
    return scores.index(max(scores))


def _sound_words(words: Sequence[RawWord]) -> int:
    """Tesseract reads something into type at any angle, but seldom words or well-formed figures."""
    return sum(
        1
        for word in words
        if (len(word[4]) > 2 and word[4].lower() in COMMON_WORDS) or _SOUND.fullmatch(word[4])
    )


def _words(
    page: pymupdf.Page, turns: int, language: str, data: Path, clip: pymupdf.Rect | None = None
) -> list[RawWord]:
    """OCR of a page turned clockwise, with the words placed back on the page as it is displayed."""
    matrix = zoom(page, _DPI) * pymupdf.Matrix(90 * turns)
    grey = page.get_pixmap(matrix=matrix, colorspace=pymupdf.csGRAY, clip=clip)
    if grey.is_unicolor:
        return []
    image = pymupdf.Pixmap(pymupdf.csRGB, grey)
    image.set_dpi(_DPI, _DPI)
    try:
        recognised = image.pdfocr_tobytes(compress=False, language=language, tessdata=str(data))
    except pymupdf.mupdf.FzErrorBase as error:
        if "language" not in str(error):
            raise
        raise ReadError(
            Cause.NO_LANGUAGE_DATA,
            f"OCR cannot load {language}.traineddata. Install it again, then retry the document.",
        ) from error
    with pymupdf.open(stream=recognised) as document:
        words = storable_words(text_layer(document[0]).extractWORDS())
    back = pymupdf.Matrix(_DPI / 72, 0, 0, _DPI / 72, grey.x, grey.y) * ~matrix
    boxes = (pymupdf.Rect(word[:4]) * back for word in words)
    return [(b.x0, b.y0, b.x1, b.y1, *word[4:]) for b, word in zip(boxes, words, strict=True)]
