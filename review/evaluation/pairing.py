"""Pairs the acts of two lists, one to one: by name or alias, or else by date and tax."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal
from itertools import product
from typing import TypeVar

from extraction.grouping.name_index import NameIndex
from extraction.grouping.names import name_key, parse
from extraction.grouping.topics import Subjects
from extraction.spreadsheets.periods import LooseDate
from review.coding.status import CodingStatus
from review.method.terms import Instrument, Side
from review.series.rows import ShockRow

A = TypeVar("A", bound=Hashable)
B = TypeVar("B", bound=Hashable)

BY_NAME, BY_DATE = "name", "date and tax"
MOST_DAYS_APART = timedelta(45)
"""How far two sources may differ on the day of one act, as between its passage and its signing."""


@dataclass(frozen=True, eq=False)
class Listing:
    """An act, as far as a list describes it."""

    names: Sequence[tuple[str, int | None]]
    """Its own name first, each with its year of enactment."""
    year: int | None
    signed: LooseDate | None = None
    period: str = ""
    """That of its first shock."""
    instruments: frozenset[str] = frozenset()
    """Empty if it is not even known whether it changes taxes or spending."""
    direction: int | None = None
    amount: Decimal | None = None

    @classmethod
    def of(cls, names: Sequence[str], year: int | None, rows: Sequence[ShockRow]) -> "Listing":
        changes = [row.change for row in rows if not row.change.reversal]
        first = min(changes, key=lambda one: one.quarter)
        signed = min(filter(None, (row.shock.date_signed for row in rows)), default="")
        amount = sum((one.amount or Decimal(0) for one in changes), Decimal(0))
        balance: int = sum(one.direction for one in changes)
        net = amount or balance
        return cls(
            [(name, year) for name in names],
            year or first.quarter.year,
            LooseDate.from_iso(signed),
            first.period,
            frozenset(one.instrument.value for one in changes),
            (net > 0) - (net < 0) or None,
            amount or None,
        )

    @classmethod
    def of_accepted(
        cls, status: CodingStatus, names: Sequence[tuple[str, int | None]]
    ) -> "Listing":
        """Returns what the act's own columns and its date of signing say."""
        act, coding = status.act, status.counted
        signed = LooseDate.from_iso(coding.date_signed) if coding else None
        instruments = frozenset(filter(None, [act.instrument]))
        return cls(names, act.year, signed, "", instruments, act.direction)

    @property
    def name(self) -> str:
        return self.names[0][0]

    @property
    def sides(self) -> set[Side]:
        return set(map(Side.of, self.instruments))

    @property
    def taxes(self) -> frozenset[str]:
        """Its particular instruments. An act with an unspecified tax may change any."""
        vague = Instrument.UNSPECIFIED_TAX in self.instruments
        return frozenset() if vague else self.instruments


def completed(listing: Listing, subjects: Subjects) -> Listing:
    """Returns the listing with what its name says of a tax or a direction that it lacks."""
    subject = subjects.of(listing.name)
    # "Revenue Act" has no word for a tax.
    named = subjects.instrument(listing.name) or Instrument.UNSPECIFIED_TAX * subject.taxes
    is_vague = not listing.taxes and listing.sides <= {Side.of(named)}
    return replace(
        listing,
        instruments=frozenset([named]) if named and is_vague else listing.instruments,
        direction=listing.direction or subject.direction or None,
    )


def namesakes(theirs: Iterable[Listing], ours: Iterable[Listing]) -> dict[Listing, list[Listing]]:
    """Returns those of ours that bear a name of each of theirs, any with its own name first."""
    index = NameIndex((one, name, year) for one in ours for name, year in one.names)
    found = {}
    for one in theirs:
        named = {other: 0 for name, year in one.names for other in index.named(name, year)}
        found[one] = sorted(
            named,
            key=lambda other: (name_key(other.name) != name_key(one.name), other.year != one.year),
        )
    return found


def largest_matching(options: Mapping[A, Sequence[B]]) -> dict[A, B]:
    """Gives as many as possible one of their options each, and the earliest that is free."""
    held: dict[A, B] = {}
    owners: dict[B, A] = {}
    hopeless: set[B] = set()
    for seeker in options:
        # Search outwards for a chain of owners who can each move on to another option.
        wanted_by: dict[B, A] = {}
        waiting, free = deque([seeker]), None
        while waiting and free is None:
            one = waiting.popleft()
            for option in options[one]:
                if option not in wanted_by and option not in hopeless:
                    wanted_by[option] = one
                    if option not in owners:
                        free = option
                        break
                    waiting.append(owners[option])
        if free is None:
            hopeless.update(wanted_by)
        while free is not None:
            taker = owners[free] = wanted_by[free]
            held[taker], free = free, held.get(taker)
    return held


def by_date_and_tax(
    theirs: Sequence[Listing], ours: Sequence[Listing], named: Sequence[Listing]
) -> dict[Listing, Listing]:
    """Pairs the acts that are alone, in both lists, in having some date and tax.

    The closest dates are tried first. Among a budget's many measures, the amount or the direction
    may be what leaves one alone. `named` are ours that are paired by name already: a description
    of the same year may be a duplicate of one, so it needs more than its year to go on.
    """
    dates: list[Callable[[Listing], object]] = [
        lambda one: one.signed and one.signed.day,
        lambda one: one.period,
        lambda one: one.year,
    ]
    details: list[Callable[[Listing], Iterable[object]]] = [
        lambda one: [(tax, one.amount) for tax in one.taxes if one.amount],
        lambda one: [(side, one.amount) for side in one.sides if one.amount],
        lambda one: [(tax, one.direction) for tax in one.taxes if one.direction],
        lambda one: one.taxes,
    ]
    vague: list[Callable[[Listing], Iterable[object]]] = [
        lambda one: [(side, one.direction) for side in one.sides if one.direction],
        lambda one: one.sides,
    ]
    details += vague
    # A day of signing is enough without a tax.
    tests = [*product(dates[:1], [*details, lambda one: [None]]), *product(dates[1:], details)]
    pairs: dict[Listing, Listing] = {}
    taken: set[Listing] = set()
    paired = set(named)
    for date, detail in tests:
        alike: dict[object, tuple[list[Listing], list[Listing]]] = defaultdict(lambda: ([], []))
        rivals = named if date is dates[-1] and detail in vague else ()
        for side, listings in enumerate((theirs, [*ours, *rivals])):
            for one in listings:
                for key in detail(one) if one not in taken and date(one) else ():
                    alike[date(one), key][side].append(one)
        for left, right in alike.values():
            both = [*left, *right]
            is_free = taken.isdisjoint(both) and paired.isdisjoint(both)
            if len(left) == len(right) == 1 and is_free and _may_be_one(*both):
                pairs[left[0]] = right[0]
                taken.update(both)
    return pairs


def _may_be_one(one: Listing, other: Listing) -> bool:
    if one.sides and other.sides and one.sides.isdisjoint(other.sides):
        return False
    if one.taxes and other.taxes and one.taxes.isdisjoint(other.taxes):
        return False
    if one.signed and other.signed:
        apart = max(one.signed.first - other.signed.last, other.signed.first - one.signed.last)
        if apart > MOST_DAYS_APART:
            return False
        if one.signed.day and one.signed == other.signed:
            return True
    # Short of the same day, two statutes' own titles are two acts, and so are a rise and a cut.
    titled = all(parse(each.name).formal and parse(each.name).kind for each in (one, other))
    is_mirrored = one.amount and other.amount and one.amount == -other.amount
    opposed = (one.direction or 0) * (other.direction or 0) < 0 and not is_mirrored
    return not (titled or opposed)


def pair(theirs: Sequence[Listing], ours: Sequence[Listing]) -> dict[Listing, tuple[Listing, str]]:
    """Returns our act for each of theirs that has one, and by what they were paired."""
    named = largest_matching(namesakes(theirs, ours))
    taken = {*named, *named.values()}
    left, right = ([one for one in side if one not in taken] for side in (theirs, ours))
    return {one: (other, BY_NAME) for one, other in named.items()} | {
        one: (other, BY_DATE)
        for one, other in by_date_and_tax(left, right, [*named.values()]).items()
    }
