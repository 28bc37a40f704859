"""Finds the act that each imported row belongs to, or drafts a new one."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

from extraction.grouping.names import name_key, parse, same_act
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


class Matcher:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._acts = corpus.acts.in_bulk()
        self._drafted: set[str] = set()
        self._by_year: dict[int | None, list[Act]] = defaultdict(list)
        for act in self._acts.values():
            if act.status != Act.Status.GONE:
                self._by_year[act.year].append(act)

    def find(self, rows: list[Incoming]) -> Act | None:
        """Returns the act that these rows name, or None. Raises TableError if several fit."""
        first, year = rows[0], signing_year(rows)
        given = self._acts.get(first.row.text("act_id"))
        if given and (act := given.survivor()).status != Act.Status.GONE:
            return act
        near = (None, year - 1, year, year + 1) if year else tuple(self._by_year)
        found = [
            act
            for other in near
            for act in self._by_year[other]
            if any(same_act(first.name, year, name, act.year) for name in (act.name, *act.aliases))
        ]

        def rank(act: Act) -> tuple[bool, ...]:
            exact = name_key(act.name) == name_key(first.name)
            accepted = act.status == Act.Status.ACCEPTED
            return accepted, act.status in Act.OFFERED, exact, act.year == year

        best = [act for act in found if rank(act) == max(map(rank, found))]
        if len(best) > 1:
            ids = ", ".join(sorted(act.pk for act in best))
            cause = f"fits {len(best)} acts; merge them, or give one of {ids} in a column act_id"
            raise first.row.error("act_name", cause)
        return best[0] if best else None

    def draft(self, rows: list[Incoming]) -> Act:
        """Returns a new, unsaved act for these rows.

        Its id is the file's own or is derived from the name, so the same file gives the same
        export.
        """
        name, given = rows[0].name, rows[0].row.text("act_id")
        titled = parse(name).year
        year = signing_year(rows) or (titled if titled and titled > 1000 else None)
        seed = f"{self._corpus.slug} {name} {year}"
        derived = ("a" + hashlib.sha256(f"{seed} {n}".encode()).hexdigest()[:11] for n in count())
        pk = given if _OUR_ID.fullmatch(given) else next(derived)
        while pk in self._drafted or Act.objects.filter(pk=pk).exists():
            pk = next(derived)
        self._drafted.add(pk)
        return Act(pk=pk, corpus=self._corpus, name=name, year=year)
