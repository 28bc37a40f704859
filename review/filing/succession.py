"""Finds whose place the mentions of a redone document take."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from extraction.parsing.cleaned_text import Place
from review.filing.plan import MentionPassage


class Spot(NamedTuple):
    """Where a passage is stored."""

    document: int
    reading: int
    place: Place

    def overlaps(self, other: "Spot") -> bool:
        ours, theirs = self.place, other.place
        comparable = self.reading == other.reading or ours.page != theirs.page
        return comparable and ours.overlaps(theirs)

    def contains(self, other: "Spot") -> bool:
        ours, theirs = self.place, other.place
        # A passage that runs on to the next page passes over the footnotes between.
        comparable = self.reading == other.reading and ours.last_page == theirs.last_page
        return comparable and ours.start <= theirs.start and theirs.end <= ours.end


def overlaps_between(
    new: Iterable[MentionPassage], old: Iterable[MentionPassage], spots: Mapping[int | None, Spot]
) -> dict[MentionPassage, set[MentionPassage]]:
    """Returns, for each new source that overlaps any old ones, those that it overlaps."""

    def pages(source: MentionPassage) -> set[tuple[int, int]]:
        document, _, place = spots[source.passage]
        return {(document, place.page), (document, place.last_page)}

    on_page = defaultdict(list)
    for source in old:
        for page in pages(source):
            on_page[page].append(source)
    found = {}
    for source in new if on_page else ():
        near = (other for page in pages(source) for other in on_page.get(page, ()))
        if met := {other for other in near if spots[source.passage].overlaps(spots[other.passage])}:
            found[source] = met
    return found
