"""Placing the acts that documents only describe: under a named act, or with each other."""

from collections import defaultdict
from collections.abc import Iterable

from extraction.finding.names import name_key, parse
from extraction.finding.namesakes import NamedActs
from extraction.finding.sightings import Pile, Sighting, tally
from extraction.finding.subjects import Subject, Subjects


def group_descriptions(
    sightings: Iterable[Sighting], named: list[Pile], subjects: Subjects
) -> list[Pile]:
    """Adds descriptions to the named heads, and returns the heads of the acts that stay unnamed."""
    acts = NamedActs(named, subjects)
    unnamed = _UnnamedActs()
    for pile, subject, package in _piles(sightings, subjects):
        # A budget changes one tax in many ways, and each is an act: only equal words join them.
        if not any(
            unnamed.take_equal(pile, package, year)
            or (
                not package
                and (acts.take(pile, subject, year) or unnamed.take(pile, subject, year))
            )
            for year in _years(pile)
        ):
            unnamed.add(pile, subject, package)
    return unnamed.heads


def _piles(sightings: Iterable[Sighting], subjects: Subjects) -> list[tuple[Pile, Subject, str]]:
    """The fullest first, and offered before set aside, so that context never shapes an act."""
    piles: dict[tuple[bool, bool, int, str, str], Pile] = {}
    for sighting in sightings:
        name = parse(sighting.name)
        year = sighting.year or name.year
        words = " ".join(name.bag) or name_key(sighting.name)
        when = year or sighting.document_year
        key = not sighting.offered, not year, when, words, name_key(sighting.package)
        piles.setdefault(key, Pile(name, [])).sightings.append(sighting)
    placed = {}
    for key, pile in piles.items():
        wording = min(sighting.name for sighting in pile.sightings)
        pile.name = parse(wording)
        told = tally(pile.sightings, lambda sighting: sighting.topics[:1])
        subject = subjects.of(wording, max(sorted(told), key=told.__getitem__, default=""))
        fullness = not subject.change, bool(subject.topics), -len(subject.details)
        order = key[:2], fullness, -pile.weight, key
        placed[order] = pile, subject, key[-1]
    return [placed[order] for order in sorted(placed)]


def _years(pile: Pile) -> list[int]:
    """When the act that a pile speaks of may have been enacted, the likeliest first."""
    if not pile.year:
        return [pile.first_seen, pile.first_seen + (-1 if pile.offered else 1)]
    proposal = not pile.offered and pile.first_seen <= pile.year
    return [pile.year, pile.year + 1] if proposal else [pile.year]


class _UnnamedActs:
    def __init__(self) -> None:
        self.heads: list[Pile] = []
        self._worded: dict[tuple[int, str, tuple[str, ...]], Pile] = {}
        self._about: defaultdict[object, list[Pile]] = defaultdict(list)
        self._subjects: dict[Pile, Subject] = {}
        # What a head has in common with all that joined it, which any other must share too.
        self._shared: dict[Pile, frozenset[str]] = {}

    def add(self, pile: Pile, subject: Subject, package: str) -> None:
        self.heads.append(pile)
        year = pile.year or pile.first_seen
        self._worded.setdefault((year, package, pile.name.bag), pile)
        if not package:
            self._subjects[pile], self._shared[pile] = subject, subject.details
            for change in {"", subject.change}:
                for detail in ("", *subject.details):
                    self._about[year, subject.topics, change, detail].append(pile)

    def take_equal(self, pile: Pile, package: str, year: int) -> bool:
        head = self._worded.get((year, package, pile.name.bag)) if pile.name.words else None
        if head:
            (head.spellings if pile.offered == head.offered else head.others).append(pile)
        return head is not None

    def take(self, pile: Pile, subject: Subject, year: int) -> bool:
        """Join the one description of the same change that says all that this one says."""
        keys = [(year, subject.topics, subject.change, word) for word in subject.details or [""]]
        heads = [
            head
            for head in min((self._about.get(key, []) for key in keys), key=len)
            if _says_all(self._subjects[head], subject)
        ]
        if len(heads) != 1 or not subject.details <= self._shared[heads[0]]:
            return False
        head = heads[0]
        if pile.offered:
            self._shared[head] = subject.details
        as_good = pile.offered == head.offered and subject.change == self._subjects[head].change
        (head.spellings if as_good else head.others).append(pile)
        return True


def _says_all(full: Subject, short: Subject) -> bool:
    if short.topics or len(short.details) > 1:
        return short.details <= full.details
    return short.taxes and full.taxes and short.details == full.details
