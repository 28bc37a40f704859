"""Placing the acts that documents only describe: under a named act, or with each other."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from extraction.finding.names import name_key, parse
from extraction.finding.sightings import Pile, Sighting, tally, year_of
from extraction.finding.subjects import Subject, Subjects

_PLAIN_CHANGES = frozenset({"", "cut", "increase", "introduction"})
_NEARBY_PAGES = 1
_DOMINANCE = 3


@dataclass(frozen=True, eq=False)
class _Named:
    """A named act, with what its title and its passages are about."""

    head: Pile
    title: Subject
    offered: bool
    topics: Counter[str]
    weight: int
    pages: frozenset[tuple[str, int]]


def group_descriptions(
    sightings: Iterable[Sighting], named: list[Pile], subjects: Subjects
) -> list[Pile]:
    """Adds descriptions to the named heads, and returns the heads of the acts that stay unnamed."""
    acts = _NamedActs(named, subjects)
    unnamed = _UnnamedActs()
    for pile, subject, package in _piles(sightings, subjects):
        for year in _years(pile):
            head = unnamed.find(pile, subject, package, year)
            if not head and not package:
                head = acts.find(pile, subject, year)
                if head:
                    head.others.append(pile)
            if head:
                break
        else:
            unnamed.add(pile, subject, package)
    return unnamed.heads


def _piles(sightings: Iterable[Sighting], subjects: Subjects) -> list[tuple[Pile, Subject, str]]:
    """Offered before set aside, so that context finds its act and never shapes one."""
    piles: dict[tuple[bool, bool, int, int, str, str], Pile] = {}
    for sighting in sightings:
        name = parse(sighting.name)
        year = sighting.year or name.year
        words = " ".join(name.bag) or name_key(sighting.name)
        package = name_key(sighting.package)
        when = year or sighting.document_year
        key = not sighting.offered, not year, -len(name.words), when, words, package
        piles.setdefault(key, Pile(name, [])).sightings.append(sighting)
    placed = []
    for key, pile in sorted(piles.items()):
        wording = min(sighting.name for sighting in pile.sightings)
        pile.name = parse(wording)
        told = tally(pile.sightings, lambda sighting: sighting.topics[:1])
        topic = max(sorted(told), key=told.__getitem__, default="")
        placed.append((pile, subjects.of(wording, topic), key[-1]))
    return placed


def _years(pile: Pile) -> list[int]:
    """When the act that a pile speaks of may have been enacted, the likeliest first."""
    if not pile.year:
        return [pile.first_seen, pile.first_seen + (-1 if pile.offered else 1)]
    proposal = not pile.offered and pile.first_seen <= pile.year
    return [pile.year, pile.year + 1] if proposal else [pile.year]


class _NamedActs:
    def __init__(self, heads: list[Pile], subjects: Subjects) -> None:
        self._subjects = subjects
        self._heads: defaultdict[int | None, list[Pile]] = defaultdict(list)
        self._years: dict[int, dict[str, list[_Named]]] = {}
        for head in heads:
            self._heads[year_of(head.members(), head.name) if not head.year else head.year].append(
                head
            )

    def find(self, pile: Pile, subject: Subject, year: int) -> Pile | None:
        about = self._about(year)
        if not subject.topics and not subject.details:
            return _dominant(subject, about.get("", []), pile) if subject.taxes else None
        terms = [*subject.topics, *subject.details]
        acts = [
            act
            for act in min((about.get(term, []) for term in terms), key=len)
            if subject.agrees_with(act.title)
        ]
        found = [act for act in acts if _titled_so(subject, act)] or [
            act for act in acts if _known_for(subject, act, pile)
        ]
        if len(found) > 1:
            found = [act for act in found if _nearby(pile, act)]
        return found[0].head if len(found) == 1 else None

    def _about(self, year: int) -> dict[str, list[_Named]]:
        """A year's acts by each topic and title word. Its tax acts are under the empty one."""
        if year not in self._years:
            about = self._years[year] = defaultdict(list)
            for act in map(self._read, self._heads[year]):
                for term in {*act.title.topics, *act.title.details, *act.topics}:
                    about[term].append(act)
                if act.offered and (act.title.taxes or self._subjects.taxes(act.topics)):
                    about[""].append(act)
        return self._years[year]

    def _read(self, head: Pile) -> _Named:
        offered = [sighting for sighting in head.members() if sighting.offered]
        return _Named(
            head,
            self._subjects.of(min(sighting.name for sighting in head.sightings)),
            offered=bool(offered),
            topics=tally(offered, lambda sighting: sighting.topics),
            weight=tally(offered, lambda _: [0])[0],
            pages=frozenset((s.document, place.page) for s in offered for place in s.places),
        )


def _titled_so(subject: Subject, act: _Named) -> bool:
    title = act.title
    if subject.change not in _PLAIN_CHANGES | {"reform", title.change}:
        return False
    return subject.topics <= title.topics and subject.details <= title.details


def _known_for(subject: Subject, act: _Named, pile: Pile) -> bool:
    """Whether the act's own passages speak of the same change."""
    if subject.details or act.title.topics or subject.change not in _PLAIN_CHANGES:
        return False
    return all(act.topics[topic] for topic in subject.topics)


def _nearby(pile: Pile, act: _Named) -> bool:
    return any(
        (sighting.document, place.page + step) in act.pages
        for sighting in pile.sightings
        for place in sighting.places
        for step in range(-_NEARBY_PAGES, _NEARBY_PAGES + 1)
    )


def _dominant(subject: Subject, acts: list[_Named], pile: Pile) -> Pile | None:
    """The act that "the 1964 tax cut" means: the year's one tax act, or by far its most cited."""
    if subject.change not in _PLAIN_CHANGES | {"reform"}:
        return None
    acts = sorted((a for a in acts if subject.agrees_with(a.title)), key=lambda a: -a.weight)
    titled = [act for act in acts if subject.change and act.title.change == subject.change]
    acts = titled if len(titled) == 1 and not titled[0].title.topics else acts
    if len(acts) == 1 or (acts and acts[0].weight >= _DOMINANCE * acts[1].weight):
        return acts[0].head
    return None


class _UnnamedActs:
    def __init__(self) -> None:
        self.heads: list[Pile] = []
        self._worded: dict[tuple[int, str, tuple[str, ...]], Pile] = {}
        self._about: defaultdict[object, list[tuple[Pile, Subject]]] = defaultdict(list)
        self._details: dict[Pile, frozenset[str]] = {}

    def add(self, pile: Pile, subject: Subject, package: str) -> None:
        self.heads.append(pile)
        year = pile.year or pile.first_seen
        self._worded.setdefault((year, package, pile.name.bag), pile)
        if not package:
            self._details[pile] = subject.details
            for detail in ("", *subject.details):
                self._about[year, subject.topics, subject.change, detail].append((pile, subject))

    def find(self, pile: Pile, subject: Subject, package: str, year: int) -> Pile | None:
        head = self._worded.get((year, package, pile.name.bag)) if pile.name.words else None
        # A budget changes one tax in many ways, and each is an act.
        if not head and not package and (subject.topics or len(subject.details) != 1):
            head = self._fuller(pile, subject, year)
        if head:
            (head.spellings if pile.offered or not head.offered else head.others).append(pile)
        return head

    def _fuller(self, pile: Pile, subject: Subject, year: int) -> Pile | None:
        """The one description of the same change that says all that this one says."""
        if not (subject.topics or subject.details or subject.taxes):
            return None
        keys = [(year, subject.topics, subject.change, word) for word in subject.details or [""]]
        heads = [
            head
            for head, other in min((self._about.get(key, []) for key in keys), key=len)
            if subject.details <= other.details
            and (subject.topics or subject.details or (other.taxes and not other.details))
        ]
        if len(heads) != 1 or not subject.details <= self._details[heads[0]]:
            return None
        if pile.offered:
            self._details[heads[0]] = subject.details
        return heads[0]
