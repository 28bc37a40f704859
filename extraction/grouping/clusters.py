"""Mentions as grouping sees them, singly and in clusters that will stay together."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from extraction.costings import Costing
from extraction.grouping.names import Name
from extraction.parsing.cleaned_text import Place
from extraction.set_aside import SetAside

K = TypeVar("K", bound=Hashable)

RECENT = 2
"""An undated act that is offered was enacted at most this many years before its document."""


@dataclass(frozen=True, slots=True)
class MentionRecord:
    """One stored mention."""

    id: int
    name: str
    year: int | None
    named: bool
    aliases: tuple[str, ...]
    topics: tuple[str, ...]
    package: str
    offered: bool
    """False when it is set aside."""
    confidence: float
    document: str
    """The document's SHA-256."""
    document_year: int
    places: tuple[Place, ...]
    set_aside: str = ""
    year_stated: bool = False
    loose_title: bool = False
    chunk: int | None = None
    """What one chunk reports as two measures of a budget stays two."""
    direction: int | None = None
    costing: Costing | None = None

    @property
    def doubtful(self) -> bool:
        return self.set_aside == SetAside.DOUBTFUL

    @property
    def claimed(self) -> bool:
        """Whether it is put forward as a recent act, if only doubtfully."""
        return self.offered or self.doubtful


def tally(
    records: Iterable[MentionRecord], keys: Callable[[MentionRecord], Iterable[K]]
) -> Counter[K]:
    """Counts the passages for each key. One counts once, however many chunks and runs found it."""
    passages: defaultdict[K, set[tuple[str, Place | None]]] = defaultdict(set)
    for record in records:
        for key in keys(record):
            passages[key].update((record.document, at) for at in record.places or [None])
    return Counter({key: len(found) for key, found in passages.items()})


def passage_count(records: Iterable[MentionRecord]) -> int:
    return tally(records, lambda _: [0])[0]


@dataclass(eq=False)
class Cluster:
    """Mentions whose names are written alike. The first cluster of an act is its head.

    Other clusters are compared with the head alone, never with what has joined it, so that no act
    is chained to another through a third. Only a stated year of enactment passes to the head.
    """

    name: Name
    records: list[MentionRecord]
    spellings: list["Cluster"] = field(default_factory=list)
    """Clusters that joined under the same name. The act's name may be taken from them."""
    others: list["Cluster"] = field(default_factory=list)
    """Clusters that joined under another name, which never becomes the act's."""

    @cached_property
    def offered(self) -> bool:
        return any(record.offered for record in self.records)

    @cached_property
    def claimed(self) -> bool:
        return any(record.claimed for record in self.records)

    @cached_property
    def stated(self) -> bool:
        """Whether some passage says when it was enacted."""
        return any(record.year_stated for record in self.records)

    @cached_property
    def loose(self) -> bool:
        return all(record.loose_title for record in self.records)

    @cached_property
    def weight(self) -> int:
        """The number of distinct passages."""
        return passage_count(self.records)

    @cached_property
    def first_seen(self) -> int:
        return min(record.document_year for record in self.records)

    @cached_property
    def documents(self) -> frozenset[str]:
        return frozenset(record.document for record in self.records)

    @cached_property
    def year(self) -> int | None:
        return year_of(self.records, self.name)

    @property
    def enacted(self) -> int | None:
        """The act's year, from the best that any of its mentions says of it."""
        members = self.members()
        titled = [r for r in members if r.named and r.year and r.set_aside != SetAside.PROPOSAL]
        title_year = self.name.year or next(
            filter(None, (c.name.year for c in self.spellings)), None
        )
        stated = [
            r
            for r in titled
            if r.year_stated and abs((r.year or 0) - (title_year or r.year or 0)) <= 1
        ]
        if stated:
            return year_of(stated, self.name)
        claimed = [record for record in members if record.claimed and record.year]
        return self.year or year_of(
            titled or claimed or [r for r in members if not self.claimed], self.name
        )

    def members(self) -> list[MentionRecord]:
        joined = [
            record for cluster in self.spellings + self.others for record in cluster.members()
        ]
        return self.records + joined


def year_of(records: list[MentionRecord], name: Name) -> int | None:
    """Returns the year of enactment that most passages give, preferring the offered ones."""
    dated = [record for record in records if record.year]
    titled = name.year
    votes = tally(
        [record for record in dated if record.offered] or dated, lambda record: [record.year or 0]
    )
    # Extractors fall back on the title's year, whereas the year after must have been read in the
    # text. So that year needs only a third as many passages.
    if titled and 3 * votes[titled + 1] >= votes[titled] and votes[titled + 1]:
        return titled + 1
    return max(sorted(votes), key=lambda year: (votes[year], year == titled), default=titled)
