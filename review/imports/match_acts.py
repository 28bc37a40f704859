"""Finds the act that each imported row belongs to, or drafts a new one."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

from rapidfuzz import process
from rapidfuzz.distance import OSA

from extraction.grouping.names import name_key, parse, same_act
from extraction.models import Corpus
from review.imports.read_shocks import Incoming
from review.models import Act

_OUR_ID = re.compile("a[a-z0-9]{11}")
_MOST_EDITS = 2
"""How far apart the spellings of a word can be in two names of one act."""


def by_act(rows: list[Incoming]) -> list[list[Incoming]]:
    """Groups rows into acts by name and year of signing, unless their ids say otherwise."""
    years: dict[str, set[int]] = defaultdict(set)
    ids: dict[tuple[str, int | None], set[str]] = defaultdict(set)
    for one in rows:
        years[name_key(one.name)] |= {one.year} if one.year else set()
        ids[name_key(one.name), one.year] |= {one.row.text("act_id")} - {""}
    groups: dict[tuple[object, ...], list[Incoming]] = defaultdict(list)
    for one in rows:
        name = name_key(one.name)
        year = one.year or (min(years[name]) if len(years[name]) == 1 else None)
        given = one.row.text("act_id") or (
            min(ids[name, year]) if len(ids[name, year]) == 1 else ""
        )
        groups[name, given or year].append(one)
    return list(groups.values())


def signing_year(rows: Iterable[Incoming]) -> int | None:
    return min((one.year for one in rows if one.year), default=None)


class Matcher:
    """Compares a name with only those acts that are near it in year and spelling."""

    def __init__(self, acts: dict[str, Act]) -> None:
        self._acts = acts
        self._years: set[int | None] = set()
        self._by_key: dict[tuple[int | None, str], list[Act]] = defaultdict(list)
        self._by_initials: dict[tuple[int | None, str], list[Act]] = defaultdict(list)
        self._by_gap: dict[tuple[int | None, frozenset[str]], dict[str, list[Act]]] = {}
        for act in acts.values():
            if act.status == Act.Status.GONE:
                continue
            self._years.add(act.year)
            for name in (act.name, *act.aliases):
                for key in _keys(name):
                    self._by_key[act.year, key].append(act)
                for initials in parse(name).initials:
                    self._by_initials[act.year, initials].append(act)
                for rest, word in _gaps(name):
                    self._by_gap.setdefault((act.year, rest), {}).setdefault(word, []).append(act)

    def could_find(self, rows: list[Incoming]) -> bool:
        return rows[0].row.text("act_id") in self._acts or bool(
            self.named(rows[0].name, signing_year(rows))
        )

    def named(self, name: str, year: int | None) -> set[Act]:
        """Returns the acts that go by this name or alias."""
        near: set[Act] = set()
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
        return {
            act
            for act in near
            if any(same_act(name, year, other, act.year) for other in (act.name, *act.aliases))
        }

    def find(self, rows: list[Incoming]) -> Act | None:
        """Returns the act that these rows name, or None. Raises TableError if several fit."""
        first, year = rows[0], signing_year(rows)
        given = self._acts.get(first.row.text("act_id"))
        while given and given.merged_into_id:
            given = self._acts[given.merged_into_id]
        if given and given.status != Act.Status.GONE:
            return given
        found = self.named(first.name, year)

        def rank(act: Act) -> tuple[bool, ...]:
            exact = name_key(act.name) == name_key(first.name)
            accepted = act.status == Act.Status.ACCEPTED
            return accepted, act.status in Act.OFFERED, exact, act.year == year

        highest = max(map(rank, found), default=None)
        best = [act for act in found if rank(act) == highest]
        if len(best) > 1:
            ids = ", ".join(sorted(act.pk for act in best))
            cause = f"fits {len(best)} acts; merge them, or give one of {ids} in a column act_id"
            raise first.row.error("act_name", cause)
        return best[0] if best else None


def _keys(name: str) -> set[str]:
    """Returns keys. Two names of one act share one, but for an acronym or a misspelt word."""
    parsed = parse(name)
    bags = (" ".join(one.bag) for one in (parsed, *parsed.asides))
    return {"".join(parsed.words) or name_key(name), *bags}


def _gaps(name: str) -> list[tuple[frozenset[str], str]]:
    """Returns each word of a name, after the set of its other words."""
    words = frozenset(parse(name).words)
    return [(words - {word}, word) for word in words]


def draft_act(corpus: Corpus, rows: list[Incoming], taken: set[str]) -> Act:
    """Returns a new, unsaved act for these rows, and adds its id to those that are `taken`.

    Its id is the file's own or is derived from the name, so the same file gives the same export.
    """
    name, given = rows[0].name, rows[0].row.text("act_id")
    titled = parse(name).year
    year = signing_year(rows) or (titled if titled and titled > 1000 else None)
    seed = f"{corpus.slug} {name} {year}"
    derived = ("a" + hashlib.sha256(f"{seed} {n}".encode()).hexdigest()[:11] for n in count())
    pk = given if _OUR_ID.fullmatch(given) else next(derived)
    while pk in taken:
        pk = next(derived)
    taken.add(pk)
    return Act(pk=pk, corpus=corpus, name=name, year=year)
