"""Finds the print on a scan that OCR passed over, or turned into gibberish.

PyMuPDF does not pass on Tesseract's confidence, so this goes by the shape of words and by the ink.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import inf
from operator import itemgetter
from statistics import median

import pymupdf

from extraction.parsing.language import COMMON_WORDS
from extraction.parsing.layout.lines import RawWord

_SOUND = re.compile(
    r"[(“\"$-]?(?:\d{1,3}(?:[,.]\d{3})+|\d+\.\d\d?|(?:19|20)\d\d"
    r"|(?=[a-z]{5}|[A-Z][a-z]{4}|[A-Z]{5})(?i:[b-df-hj-np-tv-z]{0,3}[aeio][aeiouy]?[b-df-hj-np-tv-z]"
    r"[a-z]*(?:[aeiou][nrlts]|[nrcs]t|e|ng|ed|ry|ty|ly|ic)s?))[.,;:)”\"]*"
)
_OTHER_SHORT_WORDS = """
    a act aid all am an any as at but can cut did do due end few gas had has he her his i if it its
    law low may mr net new no nor not now off oil on one or our out pay per rs set sir six so sum
    tax ten two up us use was we who yet you ada itu ke
"""
_SHORT_WORDS = COMMON_WORDS | frozenset(_OTHER_SHORT_WORDS.split())
_LETTERS = re.compile(r"[^\W\d_]+")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_MISSHAPEN = re.compile(
    r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[a-z]{2}\d|\d[a-z]{3}|[a-z][(){}!|]+[a-z]{2}|[A-Za-z]{21}"
    r"|(?i:[aeiou]{4}|[aeiou]{3}$|ae|([a-z])\1\1|[b-df-hj-np-tv-xz]{6})"
)
# Tesseract reads the dots that lead to a table's figures as small round letters.
_LEADER = re.compile(r"\.\.|^[.,ce]+$|[ces]{6}")
_FEWEST_JUNK = 3
"""The fewest junk words that make a line illegible."""
_JUNK_SHARE = 0.25
"""The least share of junk words that makes a line illegible."""
_SOUND_SHARE = 0.25
"""The least share of sound words in text that is taken for real print."""
_FEWEST_TELLING = 4
"""The fewest figures and common words that show a whole second pass to be real print."""
_TALLEST = 1.5
"""The height limit for a recovered line, as a multiple of the first pass's median word height."""

INK_DPI = 48
_CELL = 4
"""The side of a cell in pixels, which is half a line of print."""
_CONTRAST = 10
"""The range of grey levels along a cell's row that counts as ink. Paper and rules have less."""
_LETTER_HEIGHT = 3
"""The least height of a letter, in pixels. A table's leader dots are shorter."""
_INKED_RUN = re.compile(rb"\x01(?:\x00{0,3}\x01){15,}")
"""Matches a run of inked cells about four words long."""
_LINE_GAP, _FEWEST_ROWS = 3, 4
"""The widest gap within an unread area, and its fewest rows (two lines of print), in cells."""


def is_sound(word: str) -> bool:
    """Whether a word looks like a real word or figure, which Tesseract seldom makes of a smudge."""
    return (len(word) > 2 and word.lower() in COMMON_WORDS) or bool(_SOUND.fullmatch(word))


def count_sound(words: Sequence[RawWord]) -> int:
    return sum(is_sound(word[4]) for word in words)


def legible_lines(words: Sequence[RawWord]) -> Iterator[list[RawWord]]:
    for _, run in groupby(words, itemgetter(5, 6)):
        line = list(run)
        if sum(_is_junk(word[4]) for word in line) < max(_FEWEST_JUNK, _JUNK_SHARE * len(line)):
            yield line


def recovered(words: Sequence[RawWord], first: Sequence[RawWord]) -> list[RawWord]:
    """Returns what a second pass adds to the `first`, less what it made of specks and smudges."""
    tallest = _TALLEST * median(word[3] - word[1] for word in first) if first else inf
    block = max((word[5] for word in first), default=0) + 1
    is_print = _is_print(words, fewest=_FEWEST_TELLING)
    return [
        (*word[:5], block + word[5], *word[6:])
        for line in legible_lines(words)
        if (is_print or _is_print(line, fewest=1))
        and any(_ALPHANUMERIC.search(word[4]) for word in line)
        and median(word[3] - word[1] for word in line) < tallest
        for word in line
    ]


def _is_print(words: Sequence[RawWord], *, fewest: int) -> bool:
    """Whether words are real print, judged by the figures and common words that gibberish lacks."""
    sound = [word[4] for word in words if is_sound(word[4])]
    telling = sum(word in COMMON_WORDS or not _LETTERS.search(word) for word in sound)
    return telling >= fewest and len(sound) >= _SOUND_SHARE * len(words)


def _is_junk(word: str) -> bool:
    if _LEADER.search(word):
        return False
    if len(word) <= 3 and _LETTERS.fullmatch(word):
        return word.lower() not in _SHORT_WORDS
    return bool(_MISSHAPEN.search(word))


def unread_ink(grey: pymupdf.Pixmap, read: Iterable[pymupdf.Rect]) -> list[pymupdf.Rect]:
    """Returns the stretches of an image at `INK_DPI` that look like print, outside `read`."""
    cells = list(_inked_cells(grey))
    for box in read:
        left, top = (max(int(edge // _CELL), 0) for edge in (box.x0 - grey.x, box.y0 - grey.y))
        right, bottom = (int(edge // _CELL) + 1 for edge in (box.x1 - grey.x, box.y1 - grey.y))
        for row in cells[top:bottom]:
            row[left:right] = bytes(len(row[left:right]))
    stretches: list[tuple[pymupdf.Rect, set[int]]] = []
    for y, row in enumerate(cells):
        for run in _INKED_RUN.finditer(row):
            box, rows = pymupdf.Rect(run.start(), y, run.end(), y + 1), {y}
            for above in [each for each in stretches if _continues(each[0], box)]:
                stretches.remove(above)
                box, rows = box | above[0], rows | above[1]
            stretches.append((box, rows))
    to_pixels = pymupdf.Matrix(_CELL, 0, 0, _CELL, grey.x, grey.y)
    return [box * to_pixels for box, rows in stretches if len(rows) >= _FEWEST_ROWS]


def _inked_cells(grey: pymupdf.Pixmap) -> Iterator[bytearray]:
    samples, width = grey.samples, grey.width
    heights = [0] * (width // _CELL)
    for top in range(0, grey.height, _CELL):
        row = bytearray(len(heights))
        for y in range(top, min(top + _CELL, grey.height)):
            for x in range(len(row)):
                cell = samples[y * width + x * _CELL : y * width + (x + 1) * _CELL]
                heights[x] = heights[x] + 1 if max(cell) - min(cell) > _CONTRAST else 0
                row[x] |= heights[x] >= _LETTER_HEIGHT
        yield row


def _continues(above: pymupdf.Rect, run: pymupdf.Rect) -> bool:
    return bool(run.y0 - above.y1 <= _LINE_GAP and run.x0 < above.x1 and above.x0 < run.x1)
