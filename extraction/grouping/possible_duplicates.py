"""Finds acts that may be the same one, for a reviewer to decide."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import JaroWinkler

from extraction.grouping.names import Name, NameForm, name_key, parse, vocabulary
from extraction.grouping.topics import kindred

THRESHOLD = 0.85
"""The Jaro-Winkler similarity, from 0 to 1, at which two names count as similar."""
REMEMBERED = 16384
"""How many acts' parsed names are cached."""
FAINT = 3
"""The most acts in a cluster that are there only for a similar spelling, or as any tax act."""
FOLLOWED = 4
"""How many of an act's lookalikes bring their own into its cluster."""

# Each kind of likeness outranks the next, and the likeness of the names orders acts within one.
_SHARED_NAME, _SHORTENED, _SHARED_TOPIC, _SIMILAR, _ANY_TAX = 4, 3, 2, 1, 0


@dataclass(frozen=True, slots=True)
class Listed:
    """An act, with the details by which it is compared."""

    id: str
    name: str
    year: int | None
    aliases: tuple[str, ...]
    topics: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Traits:
    name: Name
    key: str
    words: frozenset[str]
    bags: frozenset[tuple[str, ...]]
    initials: frozenset[str]
    described: bool


def lookalikes(act: Listed, others: Iterable[Listed], limit: int = 5) -> list[str]:
    """Returns the ids of the acts that are like this one, best first."""
    return [other.id for _, other in _ranked(act, others)[:limit]]


def cluster(act: Listed, others: Sequence[Listed], limit: int) -> list[str]:
    """Returns the ids of the acts to offer as "Same act?": lookalikes, and theirs, best first.

    One of the two steps to a lookalike's lookalike must be by name, and the other at least by
    topic. Fainter chains would soon take in every act of the year.
    """
    direct = _ranked(act, others)
    close = [(likeness, other) for likeness, other in direct if likeness >= _SHARED_TOPIC]
    further = [
        other
        for first, between in close[:FOLLOWED]
        for second, other in _ranked(between, others)
        if second >= (_SHARED_TOPIC if first >= _SHORTENED else _SHORTENED) and other.id != act.id
    ]
    faint = [other for likeness, other in direct if likeness < _SHARED_TOPIC]
    found = [*(other for _, other in close), *further, *faint[:FAINT]]
    return list(dict.fromkeys(other.id for other in found))[:limit]


def fullness(name: str, year: int | None, rivals: Iterable[str]) -> tuple[int, ...]:
    """Returns a key that is greatest for the fullest dated title among some names for one act."""
    parsed = parse(name)
    titled = parsed.form == NameForm.TITLE and bool(parsed.kind) and not parsed.compound
    shorter = sum(set(parse(rival).words) < set(parsed.words) for rival in rivals)
    return bool(year), titled, parsed.formal, shorter if titled else 0


def _ranked(act: Listed, others: Iterable[Listed]) -> list[tuple[int, Listed]]:
    """Returns the lookalikes, best first, each with its kind of likeness."""
    own = _traits(act.name, act.aliases)
    found = []
    for other in others:
        gap = abs(act.year - other.year) if act.year and other.year else 0
        if other.id == act.id or gap > 1:
            continue
        theirs = _traits(other.name, other.aliases)
        likeness = _likeness(act, own, other, theirs, gap)
        if likeness is not None:
            close = fuzz.token_sort_ratio(own.key, theirs.key)
            found.append(((gap - likeness, gap, -close, other.name, other.id), likeness, other))
    return [(likeness, other) for _, likeness, other in sorted(found, key=lambda row: row[0])]


def learn(name: str, aliases: tuple[str, ...]) -> None:
    """Parses and caches an act's names, which is most of the cost of comparing it later."""
    _traits(name, aliases)


def _likeness(act: Listed, own: _Traits, other: Listed, theirs: _Traits, gap: int) -> int | None:
    if own.bags & theirs.bags:
        return _SHARED_NAME
    if _short_for(own, theirs) or _short_for(theirs, own):
        return _SHORTENED
    if _on_topic(act, own, other, theirs) or _on_topic(other, theirs, act, own):
        return _SHARED_TOPIC
    if JaroWinkler.similarity(own.key, theirs.key) >= THRESHOLD:
        return _SIMILAR
    if not gap and (_any_tax(act, own, theirs) or _any_tax(other, theirs, own)):
        return _ANY_TAX
    return None


def _short_for(short: _Traits, full: _Traits) -> bool:
    if short.name.form == NameForm.ACRONYM:
        return short.name.words[0] in full.initials
    return short.words < full.words and not vocabulary().vague.issuperset(short.words)


def _on_topic(act: Listed, own: _Traits, other: Listed, theirs: _Traits) -> bool:
    if not own.described or kindred(act.topics[:1]).isdisjoint(kindred(other.topics)):
        return False
    # A budget describes dozens of changes to one tax, so two descriptions need more in common.
    return not theirs.described or len(own.words - theirs.words) < 2


def _any_tax(act: Listed, own: _Traits, theirs: _Traits) -> bool:
    """Returns whether `act` is a bare "1964 tax cut", and the other may be a tax act."""
    words = vocabulary()
    if act.topics or own.name.formal or own.words.isdisjoint(words.vague):
        return False
    return len(own.words - words.vague) < 2 and bool(theirs.words & (words.vague | words.families))


@lru_cache(maxsize=REMEMBERED)
def _traits(text: str, aliases: tuple[str, ...]) -> _Traits:
    name = parse(text)
    names = [name, *name.asides, *map(parse, aliases)]
    vague = vocabulary().vague
    return _Traits(
        name,
        name_key(text),
        frozenset(name.words),
        frozenset(each.bag for each in names if not vague.issuperset(each.words)),
        frozenset(name.initials),
        described=not name.kind and not name.formal,
    )
