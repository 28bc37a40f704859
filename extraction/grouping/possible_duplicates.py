"""Finds acts that may be the same one, for a reviewer to decide."""

from collections.abc import Iterable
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
    """Returns the ids of the acts to offer as "Same act?", best first."""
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
            found.append((gap - likeness, gap, -close, other.name, other.id))
    return [row[-1] for row in sorted(found)[:limit]]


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
