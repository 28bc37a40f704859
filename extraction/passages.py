"""Makes passages, and turns them back into the source's own words."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from extraction.errors import Refused
from extraction.models import Document, Passage, Reading
from extraction.models.documents import ReadingQuerySet
from extraction.parsing.cleaned_text import (
    ASIDE,
    PageText,
    Place,
    flatten,
    stored_at,
    why_no_passage,
    words_at,
)


class Anchor(NamedTuple):
    """A place with the numbers of the readings that it is in: what a permanent URL holds."""

    place: Place
    reading: int
    last_reading: int

    def __str__(self) -> str:
        page, start, last_page, end = self.place
        return f"{page}.{self.reading}.{start}-{last_page}.{self.last_reading}.{end}"

    @classmethod
    def parse(cls, text: str) -> "Anchor | None":
        end_point = r"([0-9]{1,9})\.([0-9]{1,4})\.([0-9]{1,9})"
        if not (match := re.fullmatch(f"{end_point}-{end_point}", text)):
            return None
        page, reading, start, last_page, last_reading, end = map(int, match.groups())
        return cls(Place(page, start, last_page, end), reading, last_reading)


@dataclass
class Quote:
    """One passage, or several that overlap, as people read it."""

    document: Document
    anchor: Anchor
    text: str
    page_label: str
    passages: list[Passage] = field(default_factory=list)

    @property
    def page(self) -> int:
        return self.anchor.place.page

    @property
    def last_page(self) -> int:
        return self.anchor.place.last_page

    @property
    def url(self) -> str:
        # Built without `reverse`, which is too slow for an export's thousands. A test checks it
        # against the route.
        corpus = quote(self.document.corpus.slug)
        return f"/c/{corpus}/documents/{self.document.key}/pages/{self.page}/?at={self.anchor}"

    @property
    def order(self) -> tuple[int, str, str, Anchor]:
        return self.document.year or 0, self.document.name, self.document.sha256, self.anchor


def digest(pages: Sequence[PageText], place: Place) -> str:
    return hashlib.sha256(stored_at(pages, place).encode()).hexdigest()


def passages_at(
    document: Document, places: Iterable[Place], readings: Iterable[Reading] | None = None
) -> dict[Place, Passage]:
    """Returns the passage at each place, made if need be, in `readings` or the current ones."""
    places = sorted(set(places))
    if readings is None:
        numbers = {number for place in places for number in (place.page, place.last_page)}
        readings = with_pages().current_of(document).filter(page__number__in=numbers)
    by_page = {reading.page.number: reading for reading in readings}
    drafts = [_draft(document, place, by_page) for place in places]
    Passage.objects.bulk_create(drafts, ignore_conflicts=True)
    stored = {
        (passage.reading_id, passage.last_reading_id, passage.place): passage
        for passage in Passage.objects.filter(reading__in={draft.reading_id for draft in drafts})
    }
    return {
        draft.place: stored[draft.reading_id, draft.last_reading_id, draft.place]
        for draft in drafts
    }


def _draft(document: Document, place: Place, readings: Mapping[int, Reading]) -> Passage:
    numbers = sorted({place.page, place.last_page} & readings.keys())
    pages = [readings[number].page_text() for number in numbers]
    if cause := why_no_passage(place, pages):
        raise Refused(f"That passage {cause}.")
    first, last = readings[place.page], readings[place.last_page]
    return Passage(
        document=document,
        reading=first,
        last_reading=last,
        in_footnote=first is last
        and any(
            cut.kind == ASIDE and cut.start <= place.start and place.end <= cut.end
            for cut in pages[0].cuts
        ),
        sha256=digest(pages, place),
        **place._asdict(),
    )


def with_pages() -> ReadingQuerySet:
    """Returns a query for readings that loads their pages and not their word boxes."""
    return Reading.objects.select_related("page").defer("words", "layout_cuts")


def overlapping(passages: Iterable[Passage]) -> list[list[Passage]]:
    """Groups passages into clusters. Two that share any text of one reading are in the same one."""
    clusters: list[list[Passage]] = []
    reach: dict[tuple[int, bool], tuple[list[Passage], float]] = {}
    for passage in sorted(set(passages), key=lambda passage: (passage.place, passage.pk)):
        here = passage.reading_id, passage.in_footnote
        cluster, end = reach.get(here, ([], 0))
        if passage.start >= end:
            clusters.append(cluster := [])
        cluster.append(passage)
        if passage.last_page == passage.page:
            reach[here] = cluster, max(end, passage.end)
        else:
            reach[here] = cluster, float("inf")
            there = passage.last_reading_id, passage.in_footnote
            reach[there] = cluster, max(reach.get(there, ([], 0))[1], passage.end)
    return clusters


class Quoter:
    """Loads the pages of many passages in a few queries, then quotes any of them."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        passages = list(passages)
        self._readings = with_pages().in_bulk(
            {pk for p in passages for pk in (p.reading_id, p.last_reading_id)}
        )
        self._documents = Document.objects.select_related("corpus").in_bulk(
            {passage.document_id for passage in passages}
        )

    def quotes(self, passages: Iterable[Passage]) -> list[Quote]:
        """Returns quotes in the order of their documents' years, joining overlapping passages."""
        return sorted(map(self._quote, overlapping(passages)), key=lambda quote: quote.order)

    def _quote(self, cluster: list[Passage]) -> Quote:
        first = cluster[0]
        last = max(cluster, key=lambda passage: (passage.last_page, passage.end))
        place = Place(first.page, first.start, last.last_page, last.end)
        ids = {p.last_page: p.last_reading_id for p in cluster} | {first.page: first.reading_id}
        readings = [self._readings[pk] for _, pk in sorted(ids.items())]
        return _quote(self._documents[first.document_id], place, readings, cluster)


def _quote(
    document: Document, place: Place, readings: Sequence[Reading], passages: list[Passage]
) -> Quote:
    pages = [reading.page_text() for reading in readings]
    return Quote(
        document=document,
        anchor=Anchor(place, readings[0].number, readings[-1].number),
        # A person may select a heading, which cleaning hides altogether.
        text=words_at(pages, place) or flatten(stored_at(pages, place)),
        page_label=readings[0].page.label,
        passages=passages,
    )


def quotes(passages: Iterable[Passage]) -> list[Quote]:
    passages = list(passages)
    return Quoter(passages).quotes(passages)


def quotes_at(anchors: Sequence[tuple[Document, Anchor]]) -> list[Quote | None]:
    """Returns the quote at each anchor, stored as a passage or not, or None if it is on no page."""
    numbers: dict[int, set[int]] = defaultdict(set)
    for document, anchor in anchors:
        numbers[document.pk] |= {anchor.place.page, anchor.place.last_page}
    stored = {
        (pk, reading.page.number, reading.number): reading
        for pk, wanted in numbers.items()
        for reading in with_pages().filter(page__document=pk, page__number__in=wanted)
    }
    found: list[Quote | None] = []
    for document, (place, first, last) in anchors:
        ends = sorted({place.last_page: last, place.page: first}.items())
        readings = [stored[key] for end in ends if (key := (document.pk, *end)) in stored]
        is_lost = why_no_passage(place, [reading.page_text() for reading in readings])
        found.append(None if is_lost else _quote(document, place, readings, []))
    return found
