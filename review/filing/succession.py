"""Which work on a document is in force, and whose place its mentions take."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from extraction.models import Corpus, RunDocument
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


class Succession:
    """Orders each extractor's work on a document, by the revision and then by its own edition."""

    def __init__(self, corpus: Corpus) -> None:
        parts = RunDocument.objects.filter(run__corpus=corpus).values_list(
            "pk", "document", "run__extractor", "revision", "run__edition", "state"
        )
        work: dict[tuple[int, str], dict[int, tuple[int, int]]] = defaultdict(dict)
        done = set()
        for pk, document, extractor, revision, edition, state in parts:
            work[document, extractor][pk] = revision, edition
            if state == RunDocument.State.DONE:
                done.add(pk)
        self.outdated: set[int] = set()
        """The ids of the `RunDocument` rows that the same extractor has since redone."""
        self.replaced: set[int] = set()
        """Those of them that were the last in force."""
        self.waiting: set[int] = set()
        """A newer edition's unfinished work. It replaces the older one's whole, or not at all."""
        for ranks in work.values():
            *earlier, latest = sorted({(0, 0), *(ranks[pk] for pk in ranks.keys() & done)})
            for pk, rank in ranks.items():
                if rank < latest:
                    self.outdated.add(pk)
                    if rank == earlier[-1]:
                        self.replaced.add(pk)
                elif rank > latest and rank[0] == latest[0]:
                    self.waiting.add(pk)

    @property
    def out_of_force(self) -> set[int]:
        return self.outdated | self.waiting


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
