"""Pages as the reader draws them: every word selectable, a passage and search words marked."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import groupby

from django.utils.safestring import SafeString, mark_safe

from extraction.lexicon.countries import load_language
from extraction.models import Document, Page, Reading
from extraction.parsing.cleaned_text import ASIDE, CleanedText, Place, Span
from extraction.parsing.layout.word_boxes import Box, Word, rectangles, unpack
from extraction.parsing.markup.pagination import HEADING_GAP
from extraction.parsing.markup.paragraphs import CELL_DIVIDER
from extraction.passages import Anchor
from extraction.search.query import Query
from extraction.sentences import sentences_of

TextRange = tuple[int, int]
MARGIN = 0.025
"""The space kept on each side of the print, as a share of the page's width."""
MOST_MAGNIFIED = 1.5
_WORD = re.compile(r"\S+")


@dataclass
class ReaderPage:
    page: Page
    reading: Reading | None
    passage: list[TextRange]
    found: list[TextRange]
    sentence_starts: set[int]

    @cached_property
    def words(self) -> list[Word]:
        return unpack(self.reading.words) if self.reading else []

    @property
    def illegible(self) -> list[Box]:
        return [Box(*edges) for edges in self.page.illegible]

    @property
    def text(self) -> str:
        return self.reading.text if self.reading else ""

    @property
    def line_length(self) -> int:
        """The characters in a full line, so that type can be sized to keep the line breaks."""
        lengths = sorted(len(line) for line in self.text.splitlines() if line.strip())
        return max(lengths[len(lengths) * 9 // 10] if lengths else 0, 40)

    def frame(self) -> str:
        """Returns CSS for the page's shape, and for the zoom at which its print fills the pane."""
        boxes = [word.box for word in self.words] + self.illegible
        left = min((box.left for box in boxes), default=0)
        right = max((box.right for box in boxes), default=1)
        fit = min(max(1 / (right - left + 2 * MARGIN), 1), MOST_MAGNIFIED)
        shape = f"{self.page.width or 612:.1f}/{self.page.height or 792:.1f}"
        return f"aspect-ratio:{shape};--fit:{fit:.3f};--middle:{(left + right) / 2:.3f}"

    def layer(self) -> SafeString:
        """Returns the highlights and invisible, selectable words to lay over the page's image."""
        packed = self.reading.words if self.reading else b""
        marks = [
            f'<mark class="{kind}" style="{_placed(box)}"></mark>'
            for kind, ranges in (("passage", self.passage), ("hit", self.found))
            for start, end in _joined(ranges, self.text)
            for box in rectangles(self.text, packed, start, end)
        ]
        marks += [
            f'<mark class="illegible" style="{_placed(box)}"></mark>' for box in self.illegible
        ]
        words = [
            self._word(start, end, f' style="{_placed(box)}"') for start, end, box in self.words
        ]
        return mark_safe("".join(marks) + " ".join(words))

    def transcript(self) -> SafeString:
        """Returns the text of a page that has no image, line for line."""
        return mark_safe(self._marked(0, len(self.text)))

    def paragraphs(self) -> SafeString:
        """Returns the text of a page made from paragraphs, which flow to fit the pane."""
        cuts = self.reading.cuts if self.reading else []
        notes = {start for start, _, kind in cuts if kind == ASIDE}
        parts = []
        for match in re.finditer(r"[^\n]+(?:\n[^\n]+)*", self.text):
            kinds = {
                "heading": self.text.startswith(HEADING_GAP, match.end()),
                "cells": CELL_DIVIDER in match[0],
                "footnote": match.start() in notes,
            }
            classes = " ".join(kind for kind, is_so in kinds.items() if is_so)
            parts.append(f'<p class="{classes}">{self._marked(*match.span())}</p>')
        return mark_safe("".join(parts))

    def _marked(self, position: int, stop: int) -> str:
        parts = []
        words = (match.span() for match in _WORD.finditer(self.text, position, stop))
        for kind, run in groupby(words, lambda word: self._kind(*word)):
            for index, (start, end) in enumerate(run):
                parts.append(self.text[position:start])
                if kind and not index:
                    parts.append(f'<mark class="{kind}">')
                parts.append(self._word(start, end))
                position = end
            parts.append("</mark>" if kind else "")
        return "".join(parts)

    def _kind(self, start: int, end: int) -> str:
        for kind, ranges in (("passage", self.passage), ("hit", self.found)):
            for first, last in ranges:
                if first < end and start < last:
                    return kind
        return ""

    def _word(self, start: int, end: int, attributes: str = "") -> str:
        if not self.sentence_starts.isdisjoint(range(start, end)):
            attributes += " data-opens"
        if kind := self._kind(start, end):
            attributes += f" data-in-{kind}"
        text = escape(self.text[start:end])
        return f'<span data-start="{start}" data-end="{end}"{attributes}>{text}</span>'


def readings_for(
    document: Document, numbers: Iterable[int], anchor: Anchor | None
) -> list[Reading]:
    """Returns, for each page, the reading that the anchor names, or else the current one."""
    named = {}
    if anchor:
        named = {anchor.place.last_page: anchor.last_reading, anchor.place.page: anchor.reading}
    rows = Reading.objects.filter(page__document=document, page__number__in=numbers)
    chosen = {}
    for reading in rows.select_related("page").defer("layout_cuts").order_by("-current"):
        number = reading.page.number
        if number not in chosen or named.get(number) == reading.number:
            chosen[number] = reading
    return [reading for _, reading in sorted(chosen.items())]


def holds(readings: Sequence[Reading], anchor: Anchor) -> bool:
    """Returns whether the anchor is valid for those of these readings that are of its pages."""
    page, start, last_page, end = anchor.place
    ends = (page, anchor.reading, start), (last_page, anchor.last_reading, end)
    return (page, start) < (last_page, end) and all(
        reading.number == named and offset <= len(reading.text)
        for number, named, offset in ends
        for reading in readings
        if reading.page.number == number
    )


def reader_pages(
    pages: Sequence[Page],
    readings: Sequence[Reading],
    place: Place | None,
    query: str,
    language: str,
) -> list[ReaderPage]:
    cleaned = CleanedText([reading.page_text() for reading in readings])
    passage = list(cleaned.spans(*cleaned.locate(place))) if place else []
    if place and not passage and place.page == place.last_page:
        # A person may select a heading, which cleaning hides altogether.
        passage = [Span(place.page, place.start, place.end)]
    hits = Query.parse(query).spans(cleaned.text) if query else []
    found = [span for hit in hits for span in cleaned.spans(*hit)]
    sentences = sentences_of(cleaned, load_language(language or "en"))
    openings = [span for start, _ in sentences for span in cleaned.spans(start, start + 1)]
    by_page = {reading.page_id: reading for reading in readings}
    return [
        ReaderPage(
            page,
            by_page.get(page.pk),
            _on(page, passage),
            _on(page, found),
            {start for start, _ in _on(page, openings)},
        )
        for page in pages
    ]


def _on(page: Page, spans: Iterable[Span]) -> list[TextRange]:
    return [(span.start, span.end) for span in spans if span.page == page.number]


def _joined(ranges: Iterable[TextRange], text: str) -> list[TextRange]:
    """Joins ranges parted only by a hyphen or white space, so that no word is marked twice."""
    joined: list[TextRange] = []
    for start, end in sorted(ranges):
        if joined and not text[joined[-1][1] : start].strip("-\u00ad \n"):
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _placed(box: Box) -> str:
    return f"inset:{box.top:.2%} {1 - box.right:.2%} {1 - box.bottom:.2%} {box.left:.2%}"
