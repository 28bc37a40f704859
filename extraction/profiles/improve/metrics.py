"""Finds page furniture, independently of any profile, and scores a document's extraction.

Furniture is what is not body text: page marks, running heads, line numbers and cover lines.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from extraction.parsing.cleaned_text import ASIDE, PageText, Place, blanked
from extraction.profiles.engine import FRONT_PAGES, Extraction
from extraction.profiles.fields import confidence
from extraction.profiles.line_numbers import LEADING, TRAILING, counted

SpanList = list[tuple[int, int]]

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
# "Page 2", then perhaps "of 9" or a printer's code such as "- 12AB34(05)-1".
_PAGE_MARK = (
    r"(?:^[ \t]*(?:\S*\d\S* +- *[A-Z][\w ]{0,30}- *)?|(?<=\S))Page +\d{1,4}"
    r"(?: +of +\d+(?=[ \t]*$)| *[-–|] *[\dA-Z][\dA-Z ]{3,20}\([\d ]+\)(?: ?- ?\d)?|(?=[ \t]*$))"
)
_MARKS = regex.compile(_PAGE_MARK, regex.MULTILINE)
_NUMBERS = [
    regex.compile(pattern, regex.MULTILINE)
    for pattern in (rf"(?:(?>{_PAGE_MARK})(?P<number>[1-9]\d?)|{LEADING})", TRAILING)
]
_STRAY = regex.compile(
    rf"(?<=[a-z][.:;]\"?)[1-9]\d?$|^[1-9]\d?(?=[ \t]*$)|(?>{_PAGE_MARK})\K[1-9]\d?(?!\d)",
    regex.MULTILINE,
)
_AMOUNT = re.compile(r"[$£€] ?\d|\d,\d{3}(?!\d)|\d%")
_NUMBERED_SHARE = 0.1
"""A document has numbered lines if more than this share of its lines have a number."""
_EDGE = 3
"""Lines at the top and at the foot of a page that may be running heads."""
_COVER_LINES = 15


@dataclass(frozen=True)
class Specimen:
    """A document as the loop sees it: its pages with all cuts but a profile's."""

    name: str
    pages: Sequence[PageText]
    passages: Sequence[Place] = ()

    @property
    def raw(self) -> str:
        return "\f".join(page.text for page in self.pages)


class Scores(NamedTuple):
    fields: float
    cleanliness: float
    confidence: float


def squeezed(line: str) -> str:
    return "".join(line.split())


def opening_lines(specimen: Specimen) -> list[str]:
    text = "\n".join(page.text for page in specimen.pages[:FRONT_PAGES])
    return _LINE.findall(text)[:_COVER_LINES]


def shared_cover(specimens: Sequence[Specimen]) -> set[str]:
    """Returns the opening lines, without spaces, that three or more documents share.

    A document's cover ends at its first line that is not shared.
    """
    openings = [[_before_number(line) for line in opening_lines(s)] for s in specimens]
    seen = Counter(line for opening in openings for line in {line for line, _ in opening})
    cover = set()
    for opening in openings:
        for line, numbered in opening:
            if seen[line] < 3 or len(line) < 12 or line.endswith((".", ":", ",")):
                break
            cover.add(line)
            if numbered:
                break
    return cover


def _before_number(line: str) -> tuple[str, bool]:
    """Returns a line without spaces, up to any number glued to it, and whether there was one.

    A text layer may glue the next line to a stamp: "Printed on paper12th Session". Any other line
    with a digit gives an empty string.
    """
    glued = re.fullmatch(r"(\D*[a-z])\d.*", line)
    return (squeezed(glued[1]), True) if glued else (squeezed(line) * (not _has_digit(line)), False)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def running_lines(specimen: Specimen) -> set[str]:
    """Returns the shapes of the lines that stand at the edge of many of a document's pages."""
    seen = Counter(
        shape for page in specimen.pages for shape in {shape_of(m[0]) for m in edge_lines(page)}
    )
    least = max(3, len(specimen.pages) / 3)
    return {s for s, n in seen.items() if n >= least and re.search(r"[^\W\d_]{4}.*[^.,;:]$", s)}


def shape_of(line: str) -> str:
    return re.sub(r"\d+", "0", squeezed(line))


def edge_lines(page: PageText) -> list[re.Match[str]]:
    lines = list(_LINE.finditer(page.text))
    edges = lines[:_EDGE] + lines[max(_EDGE, len(lines) - _EDGE) :]
    # A table's rows share a shape too, and their figures are the body.
    edges = [line for line in edges if not _AMOUNT.search(line[0])]
    return [line for line in edges if len(line[0]) <= 100 and not line[0][0].islower()]


class PageFurniture:
    """One document's furniture, found in its stored text before any rule is applied."""

    def __init__(self, specimen: Specimen, cover: set[str]) -> None:
        pages = specimen.pages
        self.lines = sum(len(_LINE.findall(page.text)) for page in pages)
        self.furniture: dict[int, SpanList] = {page.number: [] for page in pages}
        numbers = {page.number: _line_numbers(page.text) for page in pages}
        numbered = sum(map(len, numbers.values())) > _NUMBERED_SHARE * self.lines
        running = running_lines(specimen)
        for index, page in enumerate(pages):
            spans = [match.span() for match in _MARKS.finditer(page.text)]
            spans += [line.span() for line in edge_lines(page) if shape_of(line[0]) in running]
            if numbered:
                spans += numbers[page.number] + [m.span() for m in _STRAY.finditer(page.text)]
            if index < FRONT_PAGES:
                spans += _cover_spans(page.text, cover)
            self.furniture[page.number] = sorted(set(spans))

    def leftovers(self, pages: Sequence[PageText]) -> Iterator[str]:
        for page in pages:
            shown = visible(page)
            spans = self.furniture[page.number]
            yield from filter(None, (shown[start:end].strip() for start, end in spans))

    def score(self, extraction: Extraction) -> Scores:
        left = sum(1 for _ in self.leftovers(extraction.pages))
        cleanliness = max(0.0, 100 - 100 * left / max(self.lines, 1))
        values = extraction.values
        return Scores(len(values), round(cleanliness, 2), confidence(values))


def visible(page: PageText) -> str:
    return blanked(page.text, (cut for cut in page.cuts if cut.kind != ASIDE))


def _line_numbers(text: str) -> SpanList:
    found = (counted(text, [m.span("number") for m in side.finditer(text)]) for side in _NUMBERS)
    return [span for spans in found for span in spans]


def _cover_spans(text: str, cover: set[str]) -> Iterator[tuple[int, int]]:
    for line in _LINE.finditer(text):
        words, glued = _before_number(line[0])
        if words in cover:
            length = len(re.split(r"\d", line[0])[0]) if glued else len(line[0])
            yield line.start(), line.start() + length
