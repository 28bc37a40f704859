"""Finds the act that each imported row belongs to, or drafts a new one."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

from extraction.grouping.name_index import NameIndex
from extraction.grouping.names import name_key, parse
from extraction.models import Corpus
from review.imports.read_shocks import Incoming
from review.models import Act

_OUR_ID = re.compile("a[a-z0-9]{11}")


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


def year_of(rows: list[Incoming]) -> int | None:
    titled = parse(rows[0].name).year
    return signing_year(rows) or (titled if titled and titled > 1000 else None)


class Matcher:
    def __init__(self, acts: dict[str, Act], table: Iterable[list[Incoming]] = ()) -> None:
        """An act with no year is none of the `table`'s, if those of several years have its name."""
        self._acts = acts
        self._index = NameIndex(
            (act, name, act.year)
            for act in acts.values()
            if act.status != Act.Status.GONE
            for name in (act.name, *act.aliases)
        )
        years: dict[Act, set[int]] = defaultdict(set)
        for rows in table if any(act.year is None for act in acts.values()) else ():
            for act in self._index.named(rows[0].name, signing_year(rows)):
                if act.year is None and (year := year_of(rows)):
                    years[act].add(year)
        self._ambiguous = {act for act, own in years.items() if len(own) > 1}

    def could_find(self, rows: list[Incoming]) -> bool:
        return rows[0].row.text("act_id") in self._acts or bool(
            self.named(rows[0].name, signing_year(rows))
        )

    def named(self, name: str, year: int | None) -> set[Act]:
        """Returns the acts that go by this name or alias."""
        return set(self._index.named(name, year)) - self._ambiguous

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


def draft_act(corpus: Corpus, rows: list[Incoming], taken: set[str]) -> Act:
    """Returns a new, unsaved act for these rows, and adds its id to those that are `taken`.

    Its id is the file's own or is derived from the name, so the same file gives the same export.
    """
    name, given = rows[0].name, rows[0].row.text("act_id")
    year = year_of(rows)
    seed = f"{corpus.slug} {name} {year}"
    derived = ("a" + hashlib.sha256(f"{seed} {n}".encode()).hexdigest()[:11] for n in count())
    pk = given if _OUR_ID.fullmatch(given) else next(derived)
    while pk in taken:
        pk = next(derived)
    taken.add(pk)
    return Act(pk=pk, corpus=corpus, name=name, year=year)
