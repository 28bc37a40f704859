"""Presents stored page text without its cuts, and maps it back to the stored offsets."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

JOIN = "join"
"""The kind of cut that joins a divided word, hiding any hyphen and the white space after it."""

ASIDE = "aside"
"""The kind of cut for a footnote, table or chart, which is read apart from the body."""

LINE_NUMBER = "line_number"
RUNNING = "running"
"""The kind of cut for a running head, a footer or a page number."""

_INK = re.compile(r"\S")


class Cut(NamedTuple):
    """A span of stored text that is not body text. Kinds other than JOIN and ASIDE are dropped."""

    start: int
    end: int
    kind: str


@dataclass(frozen=True, slots=True)
class PageText:
    number: int
    text: str
    cuts: tuple[Cut, ...] = ()


class Place(NamedTuple):
    """From offset `start` in the stored text of `page` to offset `end` in that of `last_page`."""

    page: int
    start: int
    last_page: int
    end: int

    def overlaps(self, other: "Place") -> bool:
        return self[:2] < other[2:] and other[:2] < self[2:]


class Span(NamedTuple):
    """A stretch of one page's stored text."""

    page: int
    start: int
    end: int


class CleanedText:
    """The body of some pages as one string, followed by their asides, a paragraph each.

    White space is kept as stored, so lines can still be told apart; `flatten` folds it.
    Neighbours in the string need not be neighbours in print: `seams` says where they are not.
    """

    def __init__(self, pages: Sequence[PageText]) -> None:
        self._parts: list[str] = []
        self._offsets: list[int] = []
        self._spans: list[Span] = []
        self._length = 0
        self._joining = False
        self.seams: list[int] = []
        """The offsets at which each aside begins, and each body that continues no previous page."""
        self.turns: list[int] = []
        """The offsets at which a page's body continues that of the previous page."""
        previous = last_with_body = None
        for page in pages:
            if previous is not None and previous + 1 != page.number:
                self._separate("\n\n")
            elif previous is not None and not self._joining:
                self._separate("\n")
            top = self._length
            self._add(page, page.cuts, 0, len(page.text))
            if self._length > top:
                (self.turns if last_with_body == page.number - 1 else self.seams).append(top)
                last_with_body = page.number
            else:
                self._joining = False
            previous = page.number
        self.body_length = self._length
        for page in pages:
            shown = 0
            for start, end, _ in sorted(cut for cut in page.cuts if cut.kind == ASIDE):
                if end > shown:
                    self._separate("\n\n")
                    self.seams.append(self._length)
                    others = [cut for cut in page.cuts if cut.kind != ASIDE]
                    self._add(page, others, max(start, shown), end)
                    shown = end
        self.text = "".join(self._parts)

    def place(self, start: int, end: int) -> Place:
        """Returns the stored place of `text[start:end]`, which must hold more than white space."""
        spans = list(self.spans(start, end))
        return Place(spans[0].page, spans[0].start, spans[-1].page, spans[-1].end)

    def spans(self, start: int, end: int) -> Iterator[Span]:
        """Yields the spans of stored text that make up `text[start:end]`."""
        for index in range(max(bisect_right(self._offsets, start) - 1, 0), len(self._spans)):
            offset, span = self._offsets[index], self._spans[index]
            if offset >= end:
                return
            first = span.start + max(start - offset, 0)
            last = min(span.start + end - offset, span.end)
            if first < last:
                yield Span(span.page, first, last)

    def page_at(self, offset: int) -> int:
        return self._spans[bisect_right(self._offsets, offset, 1) - 1].page

    def locate(self, place: Place) -> tuple[int, int]:
        """Returns the range of `text` for a place: in the body, unless it is wholly in asides."""
        body: list[tuple[int, int]] = []
        asides: list[tuple[int, int]] = []
        for offset, span in zip(self._offsets, self._spans, strict=True):
            if not place.page <= span.page <= place.last_page:
                continue
            first = max(span.start, place.start) if span.page == place.page else span.start
            last = min(span.end, place.end) if span.page == place.last_page else span.end
            if first < last:
                found = offset + first - span.start, offset + last - span.start
                if _INK.search(self.text, *found):
                    (body if offset < self.body_length else asides).append(found)
        ranges = body or asides
        return (ranges[0][0], ranges[-1][1]) if ranges else (0, 0)

    def _separate(self, gap: str) -> None:
        self._parts.append(gap)
        self._length += len(gap)
        self._joining = False

    def _add(self, page: PageText, cuts: Sequence[Cut], start: int, end: int) -> None:
        kept: list[tuple[int, int, bool]] = []
        position = covered = start
        for cut in sorted(cuts, key=lambda cut: (cut.start, cut.kind != JOIN)):
            if cut.start > end or cut.end < start or cut.start < covered >= cut.end:
                continue
            kept.append((position, cut.start, cut.kind == JOIN and cut.start >= covered))
            position = covered = max(position, cut.end)
        kept.append((position, end, False))
        # White space at a page's edges is no paragraph break: sentences run on to the next page.
        inked = [
            i for i, (first, last, _) in enumerate(kept) if _INK.search(page.text, first, last)
        ]
        for index in range(inked[0], inked[-1] + 1) if inked else ():
            first, last, joins = kept[index]
            piece = page.text[first:last]
            if self._joining or index == inked[0]:
                piece = piece.lstrip()
                first = last - len(piece)
            if index == inked[-1]:
                piece = piece.rstrip()
            if piece:
                self._offsets.append(self._length)
                self._spans.append(Span(page.number, first, first + len(piece)))
                self._parts.append(piece)
                self._length += len(piece)
                self._joining = False
            self._joining |= joins


def blanked(text: str, cuts: Iterable[Cut]) -> str:
    """Returns a page's text with spaces in place of the cuts, so that offsets are unchanged."""
    parts: list[str] = []
    position = 0
    for start, end, _ in sorted(cuts):
        if end > position:
            parts += text[position:start], " " * (end - max(start, position))
            position = end
    return "".join(parts) + text[position:]


def flatten(text: str) -> str:
    return " ".join(text.split())


def words_at(pages: Sequence[PageText], place: Place) -> str:
    """Returns the source's own words at a place, cleaned and on one line."""
    cleaned = CleanedText(pages)
    start, end = cleaned.locate(place)
    return flatten(cleaned.text[start:end])


def stored_at(pages: Sequence[PageText], place: Place) -> str:
    """Returns the stored text at a place, uncleaned, with a form feed between pages."""
    return "\f".join(
        page.text[
            place.start if page.number == place.page else 0 : (
                place.end if page.number == place.last_page else None
            )
        ]
        for page in pages
        if place.page <= page.number <= place.last_page
    )


def why_no_passage(place: Place, pages: Sequence[PageText]) -> str:
    """Returns why a place cannot be stored, in words that follow "The passage", or else ""."""
    lengths = {page.number: len(page.text) for page in pages}
    if place.last_page < place.page:
        return "ends on an earlier page than it begins"
    if place.last_page > place.page + 1:
        return "runs over more than two pages"
    ends = (place.page, place.start), (place.last_page, place.end)
    if not all(0 <= offset <= lengths.get(number, -1) for number, offset in ends):
        return "is not on the page"
    return "" if stored_at(pages, place).strip() else "holds no text"
