"""Looks acts up by name, comparing a name with only those that are near in year and spelling."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

from extraction.grouping.names import name_key, parse, same_act

T = TypeVar("T", bound=Hashable)

_MOST_EDITS = 2
"""How far apart the spellings of a word can be in two names of one act."""


class NameIndex(Generic[T]):
    def __init__(self, names: Iterable[tuple[T, str, int | None]]) -> None:
        """Takes each act once for each of its names, with its year of enactment."""
        self._names = list(names)
        self._years = {year for _, _, year in self._names}
        self._by_key: dict[tuple[int | None, str], list[int]] = defaultdict(list)
        self._by_initials: dict[tuple[int | None, str], list[int]] = defaultdict(list)
        self._by_gap: dict[tuple[int | None, frozenset[str]], dict[str, list[int]]] = {}
        for at, (_, name, year) in enumerate(self._names):
            for key in _keys(name):
                self._by_key[year, key].append(at)
            for initials in parse(name).initials:
                self._by_initials[year, initials].append(at)
            for rest, word in _gaps(name):
                self._by_gap.setdefault((year, rest), {}).setdefault(word, []).append(at)

    def named(self, name: str, year: int | None) -> list[T]:
        """Returns the acts that go by this name, in the order in which they were given."""
        near: set[int] = set()
        keys, initials, gaps = _keys(name), parse(name).initials, _gaps(name)
        for other in (None, year - 1, year, year + 1) if year else self._years:
            for key in keys:
                near.update(self._by_initials.get((other, key), ()))
            for key in keys | initials:
                near.update(self._by_key.get((other, key), ()))
            for rest, word in gaps:
                if words := self._by_gap.get((other, rest)):
                    for alike, *_ in process.extract(
                        word, list(words), scorer=OSA.distance, score_cutoff=_MOST_EDITS, limit=None
                    ):
                        near.update(words[alike])
        found = (self._names[at] for at in sorted(near))
        return list({act: None for act, text, when in found if same_act(name, year, text, when)})


def _keys(name: str) -> set[str]:
    """Returns keys. Two names of one act share one, but for an acronym or a misspelt word."""
    parsed = parse(name)
    bags = (" ".join(one.bag) for one in (parsed, *parsed.asides))
    return {"".join(parsed.words) or name_key(name), *bags}


def _gaps(name: str) -> list[tuple[frozenset[str], str]]:
    """Returns each word of a name that could be misspelt, after the set of its other words."""
    words = frozenset(parse(name).words)
    return [(words - {word}, word) for word in words if not word[0].isdigit()]
