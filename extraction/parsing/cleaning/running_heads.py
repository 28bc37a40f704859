"""Finds running heads and footers: the lines that nearby pages repeat at their top or foot."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from extraction.parsing.cleaned_text import RUNNING, Cut
from extraction.parsing.cleaning.footnotes_and_figures import is_open, is_prose

_DEPTH = 3
"""The most lines in a running head or footer."""
_LETTERHEAD_DEPTH = 6
_NEARBY = 6
"""The pages on each side that are searched for the same line."""
_LONGEST = 200
"""The most characters in a running line."""
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_PAGE_NUMBER = re.compile(r"^\W*(?:\d{1,3}|[ivx]+)\b|\b(?:\d{1,3}|[ivx]+)\W*$|\bpage \d+")
# A long table repeats these on each page, and cannot be read without them.
_OF_A_TABLE = re.compile(r"(?i:table|chart|figure|sources?|notes?|see)\b|[\[(]\w+ |(?:.*?\d\s){4}")
_WEB_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_ANY_WORD = re.compile(r"[^\W\d_]{3}")


class EdgeLine(NamedTuple):
    start: int
    end: int
    text: str
    apart: bool
    """Whether an empty line divides it from the rest of the page."""


class Edges(NamedTuple):
    """A page's first and last few lines, each listed from the edge inwards."""

    head: tuple[EdgeLine, ...]
    foot: tuple[EdgeLine, ...]
    interruption: tuple[EdgeLine, ...]
    """The lines above the rest of a sentence that began on the page before."""


def edges_of(text: str) -> Edges:
    reach = (_DEPTH + 1) * _LONGEST
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    head = list(_LINE.finditer(text, start, start + reach))
    foot = list(_LINE.finditer(text, max(end - reach, 0)))[: -_DEPTH - 2 : -1]
    return Edges(tuple(_edge(text, head)), tuple(_edge(text, foot)), _interruption(head))


def _interruption(lines: Sequence[re.Match[str]]) -> tuple[EdgeLine, ...]:
    for count, line in enumerate(lines[: _LETTERHEAD_DEPTH + 1]):
        if line[0][0].islower() and is_prose(line[0]):
            return tuple(EdgeLine(*above.span(), above[0], False) for above in lines[:count])
        if line[0].endswith(".") or _OF_A_TABLE.match(line[0]):
            break
    return ()


def _edge(text: str, lines: Sequence[re.Match[str]]) -> Iterator[EdgeLine]:
    for line, inner in zip(lines[:_DEPTH], [*lines[1:], None], strict=False):
        if len(line[0]) > _LONGEST:
            return
        apart = not inner or text.count("\n", *sorted((line.start(), inner.start()))) > 1
        yield EdgeLine(*line.span(), line[0], apart)


class RunningLines:
    def __init__(self, edges: Mapping[int, Edges]) -> None:
        self._edges = edges
        self._pages: dict[tuple[int, str], list[int]] = defaultdict(list)
        for number, ends in edges.items():
            for key in {(end, _key(line.text)) for end in (0, 1) for line in ends[end]}:
                self._pages[key].append(number)
        self._interruptions = Counter(_keys(ends.interruption) for ends in edges.values())

    def cuts(self, number: int, numbered: EdgeLine | None) -> list[Cut]:
        """Returns a page's running lines as cuts. `numbered` is the line with its page number."""
        edges, found = self._edges[number], set(self._letterhead(number))
        for end, lines in enumerate((edges.head, edges.foot)):
            for line in lines:
                if not self._is_running(number, end, line, numbered=line == numbered):
                    break
                found.add(line)
            if numbered in lines and self._is_running(number, end, numbered, numbered=True):
                # Beyond the number there are only specks and printers' marks.
                outer = lines[: lines.index(numbered)]
                found.update([numbered], (o for o in outer if not _ANY_WORD.search(o.text)))
        return list({Cut(line.start, line.end, RUNNING) for line in found})

    def _letterhead(self, number: int) -> tuple[EdgeLine, ...]:
        """Returns the lines of a repeated letterhead that interrupts a sentence across pages.

        A letterhead may be deeper than a running head, read like prose and touch the body, so it is
        recognised by the interruption.
        """
        lines, before = self._edges[number].interruption, self._edges.get(number - 1)
        if not lines or is_prose(lines[-1].text) or self._interruptions[_keys(lines)] < 2:
            return ()
        return lines if before and any(is_open(line.text) for line in before.foot) else ()

    def _is_running(self, number: int, end: int, line: EdgeLine, *, numbered: bool) -> bool:
        key = _key(line.text)
        pages = self._pages[end, key]
        if numbered:
            return len(pages) > 1 or len(key) < 4 or (line.apart and not is_prose(line.text))
        if line.apart and _WEB_ADDRESS.fullmatch(line.text):
            return True
        if len(key) < 4 or _OF_A_TABLE.match(line.text):
            return False
        if is_prose(line.text) and (line.text.endswith(".") or not line.apart):
            return False
        if number == 1 and end == 0:
            # This is the title, which later pages repeat as their running head.
            return False
        nearby = bisect_right(pages, number + _NEARBY) - bisect_left(pages, number - _NEARBY)
        return nearby >= 3 or (nearby == 2 and len(self._edges) <= _NEARBY and line.apart)


def _key(line: str) -> str:
    return "".join(filter(str.isalnum, _PAGE_NUMBER.sub("", line.lower())))


def _keys(lines: Sequence[EdgeLine]) -> tuple[str, ...]:
    return tuple(_key(line.text) for line in lines)
