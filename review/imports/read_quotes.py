"""Reads a table's quotations back as sources. Only words found on the cited page become a place."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from extraction.grounding.align import Grounder
from extraction.models import Document, Reading
from extraction.parsing.cleaned_text import CleanedText, PageText, Place, why_no_passage
from extraction.passages import Anchor, with_pages
from extraction.spreadsheets.reader import Row
from review.coding.citations import CitationIndex, CitedSource
from review.exports.quotations import OUTSIDE
from review.method.terms import Question

UNVERIFIED = "Unverified quotation: "

_MARKS = {"0", "1", "yes", "no", "y", "n", "true", "false"}
# An outside source ends with its own bracket, whatever pairs of brackets the coder wrote in it.
_PART = re.compile(
    rf"(\[{OUTSIDE}(?:[^][]|\[[^][]*\])*\]|.+?)(?:(?<=\]); (?=[“\"\[])|$)",
)
_CITED = r"(?P<name>[^“”]{1,255}) page (?P<page>[0-9]{1,9})(?:, p\. .{1,40})?"
_QUOTATION = re.compile(rf"[“\"](?P<words>.+)[”\"] [\[(]{_CITED}[\])]")
_PAGE = re.compile(rf"\[{_CITED}\]")


class QuoteReader:
    """Loads the pages that a table quotes, in a query for each document, then reads any row."""

    def __init__(self, index: CitationIndex, rows: Sequence[Row]) -> None:
        self.index = index
        parts = {part for row in rows for question in Question for part in _parts(row, question)}
        wanted: dict[Document, set[int]] = defaultdict(set)
        for match in filter(None, map(_QUOTATION.fullmatch, parts)):
            for document in index.named(match["name"]):
                wanted[document] |= {int(match["page"]), int(match["page"]) + 1}
        self._readings: dict[tuple[Document, int], list[Reading]] = defaultdict(list)
        for document, numbers in wanted.items():
            readings = with_pages().filter(page__document=document, page__number__in=numbers)
            for reading in readings.order_by("-current", "-number"):
                self._readings[document, reading.page.number].append(reading)
        self._sources = {part: self._read(part) for part in parts}

    def sources(self, row: Row) -> list[CitedSource]:
        """Returns the row's general sources, then those of its quote cells."""
        answering = [
            source | {"answers": question.value}
            for question in Question
            for part in _parts(row, question)
            for source in self._sources[part]
        ]
        # The `sources` column repeats what the quote cells cite.
        repeated = self.index.text(answering).split("; ")
        general = (part for part in row.text("sources").split("; ") if part not in repeated)
        return self.index.from_text("; ".join(general)) + answering

    def unverified(self, row: Row) -> int:
        """Returns how many of the row's quotations are not where it says."""
        parts = (part for question in Question for part in _parts(row, question))
        return sum(self._sources[part] == [{"citation": UNVERIFIED + part}] for part in parts)

    def _read(self, part: str) -> list[CitedSource]:
        if part.startswith(f"[{OUTSIDE}") and part.endswith("]"):
            return [{"citation": part[len(OUTSIDE) + 1 : -1]}]
        if match := _QUOTATION.fullmatch(part):
            found = self._find(match["words"], match["name"], int(match["page"]))
            return next(found, [{"citation": UNVERIFIED + part}])
        if match := _PAGE.fullmatch(part):
            return self.index.from_text(f"{match['name']} page {match['page']}")
        return [{"citation": part}]

    def _find(self, words: str, name: str, page: int) -> Iterator[list[CitedSource]]:
        """Yields the sources for each way in which the words begin on that page, the best first."""
        for locate, document in product((_verbatim, _with_slips), self.index.named(name)):
            here, following = self._readings[document, page], self._readings[document, page + 1]
            for readings in (*zip(here), *product(here, following)):
                places = locate(words, [reading.page_text() for reading in readings])
                if places and places[0].page == page:
                    numbers = {reading.page.number: reading.number for reading in readings}
                    anchors = (Anchor(p, numbers[p.page], numbers[p.last_page]) for p in places)
                    yield [
                        {"document": document.key, "page": anchor.place.page, "at": str(anchor)}
                        for anchor in anchors
                    ]


def is_mark(row: Row, column: str) -> bool:
    """Returns whether a cell says only yes or no, as in a table's own column of that name."""
    return row.text(column).lower() in _MARKS


def words_in(row: Row, column: str) -> str:
    return "" if is_mark(row, column) else row.parse(column, str) or ""


def _parts(row: Row, question: Question) -> list[str]:
    return _PART.findall(words_in(row, f"{question}_quote"))


def _verbatim(words: str, pages: Sequence[PageText]) -> Sequence[Place]:
    """Finds whole words and numbers to the letter, so that a quotation keeps its own ends."""
    spaced = r"\s+".join(map(re.escape, words.split()))
    pattern = re.compile(rf"(?<!\w)(?<!\d[.,]){spaced}(?!\w|[.,]\d)")
    # A person may have selected a heading, which cleaning hides.
    for view in (pages, [replace(page, cuts=()) for page in pages]):
        cleaned = CleanedText(view)
        if (match := pattern.search(cleaned.text)) and match[0].strip():
            place = cleaned.place(*match.span())
            return [] if why_no_passage(place, pages) else [place]
    return []


def _with_slips(words: str, pages: Sequence[PageText]) -> Sequence[Place]:
    return Grounder(pages).locate(words, near=[pages[0].number])
