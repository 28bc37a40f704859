"""Placing the acts that documents only describe: under a named act, or with each other."""

from collections import defaultdict
from collections.abc import Iterable

from extraction.grouping.clusters import Cluster, MentionRecord, tally
from extraction.grouping.link_unnamed import NamedActs
from extraction.grouping.names import name_key, parse
from extraction.grouping.topics import Subject, Subjects


def group_descriptions(
    sightings: Iterable[MentionRecord], named: list[Cluster], subjects: Subjects
) -> list[Cluster]:
    """Adds descriptions to the named heads, and returns the heads of the acts that stay unnamed."""
    acts = NamedActs(named, subjects)
    unnamed = _UnnamedActs()
    for pile, subject, package in _piles(sightings, subjects):
        # A budget changes one tax in many ways, and each is an act: only equal words join them.
        for year in _years(pile, subject):
            if unnamed.take_equal(pile, package, year):
                break
            if not package and (
                acts.take(pile, subject, year) or unnamed.take(pile, subject, year)
            ):
                break
        else:
            unnamed.add(pile, subject, package)
            if pile.sightings[0].named and pile.offered and pile.year:
                acts.add(pile)
    return unnamed.heads


def _piles(
    sightings: Iterable[MentionRecord], subjects: Subjects
) -> list[tuple[Cluster, Subject, str]]:
    """The fullest first, and offered before set aside, so that context never shapes an act."""
    piles: dict[tuple[tuple[bool, bool, bool], int, str, str], Cluster] = {}
    for sighting in sightings:
        name = parse(sighting.name)
        words = " ".join(name.bag) or name_key(sighting.name)
        when = sighting.year or name.year or sighting.document_year
        standing = not sighting.offered, not sighting.named, not sighting.year
        key = standing, when, words, name_key(sighting.package)
        piles.setdefault(key, Cluster(name, [])).sightings.append(sighting)
    placed = {}
    for key, pile in piles.items():
        wording = min(sighting.name for sighting in pile.sightings)
        pile.name = parse(wording)
        told = tally(pile.sightings, lambda s: () if s.named else s.topics[:1])
        subject = subjects.of(wording, max(sorted(told), key=told.__getitem__, default=""))
        fullness = not subject.change, bool(subject.topics), -len(subject.details)
        order = key[0], fullness, -pile.weight, key
        placed[order] = pile, subject, key[-1]
    return [placed[order] for order in sorted(placed)]


def _years(pile: Cluster, subject: Subject) -> list[int]:
    """When the act that a pile speaks of may have been enacted, the likeliest first."""
    year = pile.year or pile.first_seen
    if not pile.offered and pile.first_seen <= year:
        return [year, year + 1]
    if _is_dated(pile) or pile.sightings[0].package:
        return [year]
    # The year in the name is a guess, often of when the change took effect. Social insurance
    # rates are set further ahead than other taxes.
    ahead = 2 if subject.is_social_insurance else 1
    return [year - earlier for earlier in range(ahead + 1)]


def _is_dated(pile: Cluster) -> bool:
    return pile.sightings[0].year is not None


def _may_join(pile: Cluster, head: Cluster) -> bool:
    """A guess may lean on another year only if that one is stated."""
    return _is_dated(head) or not pile.offered or pile.year == head.year


class _UnnamedActs:
    def __init__(self) -> None:
        self.heads: list[Cluster] = []
        self._worded: dict[tuple[int, str, tuple[str, ...]], Cluster] = {}
        self._about: defaultdict[object, list[Cluster]] = defaultdict(list)
        self._subjects: dict[Cluster, Subject] = {}
        # What a head has in common with all that joined it, which any other must share too.
        self._shared: dict[Cluster, frozenset[str]] = {}

    def add(self, pile: Cluster, subject: Subject, package: str) -> None:
        self.heads.append(pile)
        year = pile.year or pile.first_seen
        self._worded.setdefault((year, package, pile.name.bag), pile)
        if not package:
            self._subjects[pile], self._shared[pile] = subject, subject.details
            for change in {"", subject.change}:
                for detail in ("", *subject.details):
                    self._about[year, subject.topics, change, detail].append(pile)

    def take_equal(self, pile: Cluster, package: str, year: int) -> bool:
        head = self._worded.get((year, package, pile.name.bag)) if pile.name.words else None
        if not head or not _may_join(pile, head):
            return False
        (head.spellings if _on_a_par(pile, head) else head.others).append(pile)
        return True

    def take(self, pile: Cluster, subject: Subject, year: int) -> bool:
        """Join the one description of the same change that says all that this one says."""
        keys = [(year, subject.topics, subject.change, word) for word in subject.details or [""]]
        heads = [
            head
            for head in min((self._about.get(key, []) for key in keys), key=len)
            if _says_all(self._subjects[head], subject) and _may_join(pile, head)
        ]
        if len(heads) != 1 or not subject.details <= self._shared[heads[0]]:
            return False
        head = heads[0]
        if pile.offered:
            self._shared[head] = subject.details
        as_good = _on_a_par(pile, head) and subject.change == self._subjects[head].change
        (head.spellings if as_good else head.others).append(pile)
        return True


def _on_a_par(pile: Cluster, head: Cluster) -> bool:
    """Whether its wording may name the act."""
    alike = pile.sightings[0].named == head.sightings[0].named
    return alike and (pile.offered, pile.year) == (head.offered, head.year)


def _says_all(full: Subject, short: Subject) -> bool:
    if short.topics or len(short.details) > 1:
        return short.details <= full.details
    return short.taxes and full.taxes and short.details == full.details
