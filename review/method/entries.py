"""A shock as a coder enters it, and the changes by quarter that follow from it."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from extraction.spreadsheets.periods import LooseDate, Quarter
from review.method import sizes, timing
from review.method.terms import Basis, Instrument, Motivation, Unit


class EntryError(ValueError):
    """An entry cannot be turned into changes. `field` names the form field at fault."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True)
class Entry:
    """A shock as plain data."""

    direction: int
    """1 if it raises the budget balance, -1 if it lowers it, 0 if it is neutral or not known."""
    motivation: Motivation
    instrument: Instrument = Instrument.UNSPECIFIED_TAX
    signed: LooseDate | None = None
    effective: LooseDate | None = None
    quarter: Quarter | None = None
    """The quarter that the coder gave, which overrides the dates."""
    size: Decimal | None = None
    """The size in `unit` on `basis`, never negative. None if it is unknown."""
    unit: Unit = Unit.BILLIONS
    basis: Basis = Basis.ANNUAL_RATE
    months: int = 12
    retroactive: Decimal | None = None
    """Overrides the retroactive part that the dates imply: signed billions at an annual rate."""
    temporary: bool = False
    end: date | None = None
    temporary_size: Decimal | None = None
    """The part of `size` that ends. None for all of it."""
    second_motivation: Motivation | None = None
    second_percent: int = 0
    direction_unknown: bool = False


@dataclass(frozen=True)
class Change:
    """What an entry does in one quarter, for one motive: a row of the shocks table."""

    quarter: Quarter
    """If only the year is known, its first quarter, by which the change is sorted."""
    amount: Decimal | None
    direction: int
    motivation: Motivation
    instrument: Instrument
    retroactive: Decimal | None = Decimal(0)
    """The sum added in this quarter and taken away in the next. None if its size is unknown."""
    temporary: bool = False
    reversal: bool = False
    second_motive: bool = False
    year_only: bool = False
    direction_unknown: bool = False

    @property
    def is_neutral(self) -> bool:
        return not (self.direction or self.direction_unknown)

    @property
    def period(self) -> str:
        """Its quarter, as `1964Q2`, or its year if only that is known."""
        return str(self.quarter.year if self.year_only else self.quarter)

    @property
    def quarters(self) -> list[Quarter]:
        """The quarters in which it may fall."""
        return Quarter.of_year(self.quarter.year) if self.year_only else [self.quarter]


def changes(entry: Entry) -> list[Change]:
    """Returns the entry's start and any reversal, each divided between its motives."""
    year = None if entry.quarter else timing.deciding_year(entry.signed, entry.effective)
    quarter = Quarter(year, 1) if year else _quarter(entry)
    amount = _amount(entry, entry.size)
    start = Change(
        quarter,
        amount,
        entry.direction,
        entry.motivation,
        entry.instrument,
        _retroactive(entry, quarter, amount),
        temporary=entry.temporary or entry.basis is Basis.ONE_OFF,
        year_only=bool(year),
        direction_unknown=entry.direction_unknown,
    )
    return [part for change in (start, *_ending(entry, start)) for part in _shares(entry, change)]


def _quarter(entry: Entry) -> Quarter:
    if entry.quarter:
        return entry.quarter
    if when := timing.deciding_date(entry.signed, entry.effective):
        return timing.quarter_of(when.first)
    months = [one for one in (entry.signed, entry.effective) if one and one.month]
    for month in sorted(months, key=lambda one: one.first)[-1:]:
        early, late = timing.quarter_of(month.first), timing.quarter_of(month.last)
        if early != late:
            raise EntryError(
                "quarter",
                f"The first half of {month.in_words} is dated {early}, and the second {late}. "
                "Give the day, or the quarter.",
            )
    raise EntryError(
        "quarter",
        "The dates do not settle the quarter. Give one, such as 1964Q2, or else the year in which "
        "it takes effect.",
    )


def _amount(entry: Entry, size: Decimal | None) -> Decimal | None:
    if size is None:
        return None
    return entry.direction * sizes.annual_rate(size, entry.unit, entry.basis, entry.months)


def _retroactive(entry: Entry, quarter: Quarter, amount: Decimal | None) -> Decimal | None:
    if entry.retroactive is not None:
        return entry.retroactive
    quarters = timing.retroactive_quarters(entry.signed, entry.effective, quarter)
    if not quarters or entry.basis is Basis.ONE_OFF:
        return Decimal(0)
    # Each past quarter owes a quarter of the annual amount, and a one-off sum counts fourfold.
    return None if amount is None else quarters * amount


def _ending(entry: Entry, start: Change) -> list[Change]:
    if entry.basis is Basis.ONE_OFF:
        if start.year_only:
            raise EntryError(
                "quarter",
                "A one-off sum needs its quarter. If only the year is known, enter it at an annual "
                "rate, as a temporary measure that ends with the year.",
            )
        quarter, size = start.quarter + 1, entry.size
    elif entry.end:
        quarter = timing.quarter_of(entry.end)
        size = entry.size if entry.temporary_size is None else entry.temporary_size
        if quarter <= start.quarters[-1]:
            raise EntryError(
                "date_end",
                f"It must end after {start.period}. Enter a shorter measure as a one-off sum.",
            )
        if size is not None and entry.size is not None and size > entry.size:
            raise EntryError("temporary_figures", "The part that ends is more than the whole.")
    else:
        return []
    amount = _amount(entry, size)
    return [
        replace(
            start,
            quarter=quarter,
            amount=None if amount is None else -amount,
            direction=-entry.direction,
            retroactive=Decimal(0),
            reversal=True,
            year_only=False,
        )
    ]


def _shares(entry: Entry, change: Change) -> list[Change]:
    if not entry.second_motivation:
        return [change]
    if change.amount is None or change.retroactive is None:
        raise EntryError("second_percent", "Only a known amount can be apportioned.")
    amount, retroactive = (
        sizes.rounded(whole * entry.second_percent / 100)
        for whole in (change.amount, change.retroactive)
    )
    return [
        replace(
            change, amount=change.amount - amount, retroactive=change.retroactive - retroactive
        ),
        replace(
            change,
            amount=amount,
            retroactive=retroactive,
            motivation=entry.second_motivation,
            second_motive=True,
        ),
    ]
