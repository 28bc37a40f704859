"""Sets out acts for a model to say which are one, and joins those as far as the rules allow."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from extraction.grouping.names import name_key, parse
from extraction.grouping.possible_duplicates import fullness
from extraction.grouping.resolve import Group, MentionRecord

SPAN_YEARS, SHARED_YEARS = 5, 2
"""A span begins every five years, and takes in the first two of the next."""
MOST_ENTRIES, SHARED_ENTRIES = 80, 20
"""A span with more entries is asked about in overlapping parts."""
EARLIEST = 3
"""How many years before any of its entries' years a model may date a joined act."""

Records = Mapping[int, MentionRecord]


class Entry(NamedTuple):
    """An act on offer, as the rules group it."""

    name: str
    year: int | None
    around: int
    """Its year, or else the one before its first document's."""
    mentions: Sequence[int]
    """The ids of those on offer, the best first."""


class Join(NamedTuple):
    """Entries that a model took for one act, each as its mentions, and what it called that."""

    name: str
    year: int | None
    entries: Sequence[Sequence[int]]
    explanation: str = ""


def entries_of(groups: Iterable[Group], records: Records) -> list[Entry]:
    """Returns the entries in an order that depends on no id, so that stored replies serve again."""

    def rank(record: MentionRecord) -> tuple[object, ...]:
        return -record.confidence, record.document, record.places, record.name

    found = []
    for one in groups:
        if offered := sorted((records[pk] for pk in one.members if records[pk].offered), key=rank):
            around = one.year or min(record.document_year for record in offered) - 1
            entry = Entry(one.name, one.year, around, [record.id for record in offered])
            found.append(((around, one.name, rank(offered[0])), entry))
    return [entry for _, entry in sorted(found)]


def span_starts(years: Iterable[int]) -> list[int]:
    return sorted({year - year % SPAN_YEARS for year in years})


def spans_of(entries: Sequence[Entry]) -> Iterator[tuple[int, int, Sequence[Entry]]]:
    """Yields the first year, the last year and the entries of each span that has any new ones."""
    covered = 0
    for first in span_starts(entry.around for entry in entries):
        last = first + SPAN_YEARS + SHARED_YEARS - 1
        within = [entry for entry in entries if first <= entry.around <= last]
        if within[-1].around > covered:
            step = MOST_ENTRIES - SHARED_ENTRIES
            for start in range(0, max(len(within) - SHARED_ENTRIES, 1), step):
                yield first, last, within[start : start + MOST_ENTRIES]
        covered = last


def is_worth_asking(
    entries: Sequence[Entry], records: Records, languages: Mapping[str, str]
) -> bool:
    """Whether a model could join entries that neither one chunk's vote nor the rules have weighed.

    The rules are enough for dated titles in one language. `languages` is by document.
    """
    mentions = [records[pk] for entry in entries for pk in entry.mentions]
    if len(entries) < 2 or len({record.chunk for record in mentions}) < 2:
        return False
    return len({languages[record.document] for record in mentions}) > 1 or not all(
        records[entry.mentions[0]].named and parse(entry.name).formal for entry in entries
    )


@dataclass(eq=False)
class _Act:
    """The groups that are joined so far, with the joins that were followed in full."""

    groups: list[Group]
    title_years: set[int]
    followed: list[Join]


def joined(groups: Sequence[Group], joins: Sequence[Join], records: Records) -> list[Group]:
    """Returns the groups, joined as a model said. Differently dated titles stay apart."""
    if not joins:
        return list(groups)
    acts = [_Act([one], _title_years(one, records), []) for one in groups]
    act_of = {pk: act for act in acts for pk in act.groups[0].members}
    for join in joins:
        # Later documents may have regrouped an entry's mentions, and decisions have taken some.
        homes = [Counter(act_of[pk] for pk in entry if pk in act_of) for entry in join.entries]
        found = list(dict.fromkeys(home.most_common(1)[0][0] for home in homes if home))
        dated = [act.title_years for act in found if act.title_years]
        is_one = not dated or bool(set.intersection(*dated))
        # Nothing shows which of two titles a description belongs to.
        if not (parts := found if is_one else [act for act in found if not act.title_years]):
            continue
        head, *others = parts
        for other in others:
            act_of |= {pk: head for one in other.groups for pk in one.members}
            head.groups, other.groups = head.groups + other.groups, []
            head.title_years |= other.title_years
            head.followed += other.followed
        head.followed += [join] * (is_one and all(homes))
    return [_as_group(act, records) for act in acts if act.groups]


def _titles(one: Group, records: Records) -> list[MentionRecord]:
    return [records[pk] for pk in one.members if records[pk].named and records[pk].claimed]


def _title_years(one: Group, records: Records) -> set[int]:
    titles = _titles(one, records)
    written = {year for record in titles if (year := parse(record.name).year)}
    return written or ({one.year} if titles and one.year else set())


def _as_group(act: _Act, records: Records) -> Group:
    """Names a joined act. A title must be one that the documents gave, never the model's own."""
    if len(act.groups) == 1:
        return act.groups[0]
    titled = [one for one in act.groups if _titles(one, records)]
    said = max(act.followed, key=lambda join: len(join.entries), default=Join("", None, ()))
    names = [one.name for one in titled]
    best = max(
        sorted(titled or act.groups, key=lambda one: one.name),
        key=lambda one: (
            name_key(one.name) == name_key(said.name),
            fullness(one.name, one.year, names) if titled else (),
            len(one.members),
        ),
    )
    members = tuple(sorted(pk for one in act.groups for pk in one.members))
    known = [one.year for one in act.groups if one.year]
    years = known or [records[pk].document_year for pk in members]
    is_plausible = min(years) - EARLIEST <= (said.year or 0) <= max(years)
    year = said.year if is_plausible else best.year or min(known, default=None)
    if titled:
        return Group(best.name, best.year or year, members)
    if not said.name or parse(said.name).kind:
        return Group(best.name, year, members)
    return Group(said.name, year, members)
