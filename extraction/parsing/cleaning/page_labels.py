"""Finds printed page numbers: those at a page's edge that are in sequence with nearby pages."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from extraction.parsing.cleaning.running_heads import EdgeLine, Edges

_NEARBY = 8
"""The pages on each side whose numbers can confirm a page's own."""
_LONGEST_GAP = 12
"""The furthest apart, in pages, that two numbered pages can be for those between to be labelled."""
_NUMERAL = r"(?P<prefix>[A-Z]{1,2}-)?(?P<value>[1-9]\d{0,3}|[ivxl]{1,7}|[IVXL]{1,7})"
_NUMBER_FORMS = [
    re.compile(pattern)
    for pattern in (
        rf"^[-–—\[(|\s]*{_NUMERAL}[-–—\])|\s]*$",
        rf"(?:^|\s)(?i:page|halaman|muka surat)\s+{_NUMERAL}(?:\s|$)",
        rf"^{_NUMERAL}\s+(?:of|/)\s+\d+$",
        rf"^{_NUMERAL}\s+[|•–—-]?\s*[^\W\d_]",
        rf"(?:[^\W\d_]|\b\d{{4}})[.)]?\s+[|•–—-]?\s*{_NUMERAL}$",
    )
]
_NUMBERS_SOMETHING_ELSE = re.compile(
    r"(?i)\b(?:table|chart|figure|chapter|section|annex|no\.)\s+\S+$"
)
_STATED = re.compile(r"(?:Page \d+(?: of \d+| - \S+)?|\d+ of \d+)$")
_TENS = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx"]
_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMAN = [tens + units for tens in _TENS for units in _UNITS]


class _Series(NamedTuple):
    """A sequence of printed numbers, at a constant offset from the file's page numbers."""

    prefix: str
    style: str
    offset: int

    def label(self, number: int) -> str:
        value = number + self.offset
        if self.style == "1":
            return f"{self.prefix}{value}"
        return self.prefix + (_ROMAN[value].upper() if self.style == "I" else _ROMAN[value])


class PageNumbering(NamedTuple):
    labels: dict[int, str]
    lines: dict[int, EdgeLine]
    """The line on which each page's number was seen."""


def number_pages(edges: Mapping[int, Edges], given: Mapping[int, str]) -> PageNumbering:
    """Returns each page's label. Printed numbers override `given`, the PDF's own labels.

    Those are often just 1, 2, 3.
    """
    seen = {number: _candidates(number, ends) for number, ends in edges.items()}
    pages: dict[_Series, list[int]] = defaultdict(list)
    for number, candidates in seen.items():
        for series in candidates:
            pages[series].append(number)
    chosen: dict[int, _Series] = {}
    for number, candidates in seen.items():
        ranked = sorted(
            (_support(pages[series], number), len(pages[series]), series) for series in candidates
        )
        if ranked and (len(ranked) == 1 or ranked[-1][:2] > ranked[-2][:2]):
            support, _, series = ranked[-1]
            stated = _STATED.match(candidates[series].text)
            labelled = series.label(number) == given.get(number)
            if stated or labelled or support >= min(3, max(len(edges) - 1, 2)):
                chosen[number] = series
    _drop_intruders(chosen, pages)
    labels = {number: series.label(number) for number, series in chosen.items()}
    for before, after in pairwise(chosen):
        if chosen[before] == chosen[after] and after - before <= _LONGEST_GAP:
            labels |= {n: chosen[before].label(n) for n in range(before + 1, after)}
    agreed = [given[n].lower().endswith(labels[n].lower()) for n in chosen if given.get(n)]
    if 2 * sum(agreed) >= len(agreed):
        labels = {n: label for n, label in given.items() if label} | labels
    return PageNumbering(
        labels, {number: seen[number][series] for number, series in chosen.items()}
    )


def _support(pages: list[int], number: int) -> int:
    return bisect_right(pages, number + _NEARBY) - bisect_left(pages, number - _NEARBY)


def _drop_intruders(chosen: dict[int, _Series], pages: Mapping[_Series, list[int]]) -> None:
    """Drops the numbers of a short series that lies inside a longer one.

    Footnote marks and figures can form a sequence by chance.
    """
    for number, series in list(chosen.items()):
        before = {chosen.get(n) for n in range(number - _NEARBY, number)}
        after = {chosen.get(n) for n in range(number + 1, number + _NEARBY + 1)}
        if any(other and len(pages[other]) > len(pages[series]) for other in before & after):
            del chosen[number]


def _candidates(number: int, edges: Edges) -> dict[_Series, EdgeLine]:
    found: dict[_Series, EdgeLine] = {}
    for end in (edges.head, edges.foot):
        # A number among words counts only on the outermost line, or on the next if that has none
        # (it may be a speck on a scan).
        forms = _NUMBER_FORMS
        for line in end:
            series = list(_series_in(line.text, number, forms))
            for one in series:
                if one not in found or len(line.text) < len(found[one].text):
                    found[one] = line
            if series or line is not end[0]:
                forms = _NUMBER_FORMS[:2]
    return found


def _series_in(line: str, number: int, forms: list[re.Pattern[str]]) -> Iterator[_Series]:
    if _NUMBERS_SOMETHING_ELSE.search(line):
        return
    for match in filter(None, (pattern.search(line) for pattern in forms)):
        prefix, value = match["prefix"] or "", match["value"]
        if value.isdigit():
            is_year = 1800 <= int(value) <= 2100 and int(value) - number > 500
            if not is_year:
                yield _Series(prefix, "1", int(value) - number)
        elif value.lower() in _ROMAN:
            style = "I" if value.isupper() else "i"
            yield _Series(prefix, style, _ROMAN.index(value.lower()) - number)
