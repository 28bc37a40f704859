"""Calls PyMuPDF's Tesseract. This runs in a child process (`sandbox`)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pymupdf
from pymupdf import mupdf

from extraction.parsing.layout.lines import RawWord
from extraction.parsing.layout.reading_order import lay_out
from extraction.parsing.layout.word_boxes import Box
from extraction.parsing.ocr.legibility import (
    INK_DPI,
    count_sound,
    legible_lines,
    recovered,
    unread_ink,
)
from extraction.parsing.pages import Cause, Limits, ReadError, ReadPage
from extraction.parsing.pdf.text_layer import (
    load_page,
    open_document,
    storable_words,
    text_layer,
    zoom,
)

_DPI = 200
"""The resolution for OCR. 300 is slower, and finds no more words in Treasury Bulletin scans."""
_LEGIBLE = 0.3
"""The share of sound words at or below which the page is tried in other rotations."""
_UNPLACED = 0.9
"""The share of the image's height above which a word's box means that it was not placed."""

# Tesseract's settings. PyMuPDF's own way, the page as one block, garbles columns whose lines are
# out of step. Finding the columns first mends that, but passes over whatever looks like a picture.
_BY_COLUMNS = "tessedit_pageseg_mode=3"
_AS_ONE_BLOCK = "tessedit_pageseg_mode=6"
_FAINT_OR_STAINED = "thresholding_method=2"
"""This also reads the page as one block, the default: MuPDF fails on more than one setting."""


def recognise(
    path: Path, number: int, language: str, data: Path, limits: Limits
) -> Iterator[ReadPage]:
    with open_document(path) as document:
        page = load_page(document, number, limits)
        scan = _Scan(page, language, data)
        words = scan.words(_BY_COLUMNS)
        if count_sound(words) <= _LEGIBLE * len(words) and (turns := _best_turn(scan)):
            turned = replace(scan, turns=turns)
            other = turned.words(_BY_COLUMNS)
            if count_sound(other) > count_sound(words):
                scan, words = turned, other
        missed = recovered(scan.words(_FAINT_OR_STAINED, besides=words), words)
        legible = [word for line in legible_lines(words) for word in line]
        read = lay_out(number, words + missed, *page.rect.br)
        yield replace(read, illegible=scan.unread_besides(legible + missed))


@dataclass(frozen=True)
class _Scan:
    page: pymupdf.Page
    language: str
    data: Path
    turns: int = 0
    """The clockwise quarter turns that are applied before OCR."""
    clip: pymupdf.Rect | None = None

    def words(self, mode: str, besides: Sequence[RawWord] = ()) -> list[RawWord]:
        """Returns the words as placed on the displayed page. Those of `besides` are hidden."""
        matrix = zoom(self.page, _DPI) * pymupdf.Matrix(90 * self.turns)
        grey = self.page.get_pixmap(matrix=matrix, colorspace=pymupdf.csGRAY, clip=self.clip)
        _, paper = grey.color_topusage() if besides else (0, b"")
        for left, top, right, bottom, *_ in besides:
            box = pymupdf.Rect(left - 1, top - 1, right + 1, bottom + 1) * matrix
            grey.set_rect(box.irect, tuple(paper))
        if grey.is_unicolor:
            return []
        with pymupdf.open(stream=self._recognised(grey, mode)) as document:
            words = storable_words(text_layer(document[0]).extractWORDS())
        for index in range(1, len(words)):
            # Tesseract gives the whole image as the box of a word that it cannot place.
            if words[index][3] - words[index][1] > _UNPLACED * grey.height * 72 / _DPI:
                words[index] = (*words[index - 1][:4], *words[index][4:])
        back = pymupdf.Matrix(_DPI / 72, 0, 0, _DPI / 72, grey.x, grey.y) * ~matrix
        boxes = (pymupdf.Rect(word[:4]) * back for word in words)
        return [(b.x0, b.y0, b.x1, b.y1, *word[4:]) for b, word in zip(boxes, words, strict=True)]

    def unread_besides(self, words: Sequence[RawWord]) -> tuple[Box, ...]:
        matrix = zoom(self.page, INK_DPI) * pymupdf.Matrix(90 * self.turns)
        grey = self.page.get_pixmap(matrix=matrix, colorspace=pymupdf.csGRAY)
        width, height = self.page.rect.br
        to_shares = ~matrix * pymupdf.Matrix(1 / width, 1 / height)
        stretches = unread_ink(grey, (pymupdf.Rect(word[:4]) * matrix for word in words))
        return tuple(Box(*(round(edge, 4) for edge in box * to_shares)) for box in stretches)

    def _recognised(self, grey: pymupdf.Pixmap, mode: str) -> bytes:
        """Does what `Pixmap.pdfocr_tobytes` does, which cannot pass Tesseract a setting."""
        image = pymupdf.Pixmap(pymupdf.csRGB, grey)
        image.set_dpi(_DPI, _DPI)
        settings = mupdf.FzOptions(mode)
        options = mupdf.FzPdfocrOptions()
        options.language_set2(self.language)
        options.datadir_set2(str(self.data))
        options.options = settings.m_internal
        buffer = mupdf.FzBuffer(0)
        output = mupdf.FzOutput(buffer)
        try:
            mupdf.fz_write_pixmap_as_pdfocr(output, image.this, options)
        except mupdf.FzErrorBase as error:
            if "language" not in str(error):
                raise
            raise ReadError(
                Cause.NO_LANGUAGE_DATA,
                f"OCR cannot load {self.language}.traineddata. "
                "Install it again, then retry the document.",
            ) from error
        finally:
            output.fz_close_output()
        return bytes(buffer.fz_buffer_extract())


def _best_turn(scan: _Scan) -> int:
    """Returns the quarter turns at which a sample from the middle of the page reads best."""
    width, height = scan.page.rect.br
    sample = replace(
        scan, clip=pymupdf.Rect(0.25 * width, 0.3 * height, 0.75 * width, 0.7 * height)
    )
    scores = [count_sound(replace(sample, turns=n).words(_AS_ONE_BLOCK)) for n in range(4)]
    return scores.index(max(scores))
