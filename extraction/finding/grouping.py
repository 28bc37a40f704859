"""Grouping the mentions of a corpus into acts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.finding.names import parse
from extraction.reading.view import Place


@dataclass(frozen=True, slots=True)
class Sighting:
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
    """Its SHA-256."""
    document_year: int
    places: tuple[Place, ...]


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    year: int | None
    members: tuple[int, ...]


def group(sightings: Sequence[Sighting], country: str) -> list[Group]:
    """Every sighting in exactly one group, whatever their order and ids."""
    piles = defaultdict(list)
    for sighting in sightings:
        name = parse(sighting.name)
        piles[tuple(sorted(name.words)), name.year or sighting.year or 0].append(sighting)
    groups = []
    for _, pile in sorted(piles.items()):
        voters = [s for s in pile if s.offered] or pile
        names = Counter(s.name for s in voters)
        years = Counter(s.year for s in voters if s.year)
        year = max(sorted(years), key=years.__getitem__, default=None)
        members = tuple(sorted(s.id for s in pile))
        groups.append(Group(max(sorted(names), key=names.__getitem__), year, members))
    return groups
