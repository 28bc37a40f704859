"""Finds the rows of tables, and which of the tables give the sizes of acts."""

import re
from collections.abc import Iterator

from extraction.lexicon.languages import Language
from extraction.lexicon.patterns import fold
from extraction.parsing.cleaned_text import CleanedText
from extraction.parsing.cleaning.footnotes_and_figures import is_caption

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_CELL = r"[-–−+(]?[$£€]?(?:\d(?:[\d,]*\d)?(?:\.\d+)?|\.\d+)\)?"
_FIGURES = re.compile(rf"(?:(?:[ |]+(?:{_CELL}|[-–—*]{{1,3}})){{2}}|(?:\.\.\.|\|) *{_CELL})[ |]*$")
_SIGNED_CELLS = re.compile(r"(?: [-–−+]\d[\d,.]*(?:m|bn)?(?!\S)){3}")
_YEAR = re.compile(r"\b(?:19|20)\d\d(?:[-–/]\d{2,4})?\b")
_WORD = re.compile(r"[^\W\d_]{4}")
_LABEL_LINES = 5
"""The most lines between one row's figures and the next row's."""
_END_CHARACTERS = 40


def table_rows(
    cleaned: CleanedText, title: str, language: Language
) -> Iterator[tuple[int, int, str]]:
    """Yields the range of each row, with any heading or title that shows it to give a size.

    A heading holds until the next caption, or a page with no row.
    """
    gives_sizes = language.pattern("size_table").search
    lines = list(_LINE.finditer(cleaned.text))
    ends = [index for index, line in enumerate(lines) if ends_row(line[0])]
    sized_title = title if gives_sizes(fold(title)) else ""
    heading, heading_page, last = "", 0, -1
    for index, following in zip(ends, [*ends[1:], len(lines) + _LABEL_LINES], strict=False):
        for line in lines[last + 1 : index]:
            if _is_heading(line[0]) and gives_sizes(fold(line[0])):
                heading, heading_page = line[0], cleaned.page_at(line.start())
            elif is_caption(line[0]):
                heading = ""
        page, first = cleaned.page_at(lines[index].start()), index
        if page > heading_page + 1:
            heading = ""
        # One line of prose may happen to end in two figures.
        if following - index <= _LABEL_LINES or (last >= 0 and index - last <= _LABEL_LINES):
            while first > max(last + 1, index - _LABEL_LINES) and not _begins_row(lines[first][0]):
                first -= 1
            heading_page = page
            yield lines[first].start(), lines[index].end(), heading or sized_title
        last = index


def ends_row(line: str) -> bool:
    """Whether a line has a label and then figures, which are not just the years of a header."""
    figures = _FIGURES.search(line[-_END_CHARACTERS:])
    return bool(figures and _WORD.search(line) and re.search(r"\d", _YEAR.sub("", figures[0])))


def has_signed_cells(text: str) -> bool:
    """Whether a row's figures stand amid its label, as they do beside a label of several lines."""
    return _SIGNED_CELLS.search(text) is not None


def _begins_row(line: str) -> bool:
    return not (line[0].islower() or line[0] == "(") or line[1:2] in (".", ")")


def _is_heading(line: str) -> bool:
    words = [word for word in line.split() if _WORD.match(word)]
    is_title = 2 * sum(word[0].isupper() for word in words) > len(words)
    return "...." not in line and (is_title or is_caption(line))
