"""An act's exhibit in the appendix: its dates, steps, size, classification and quotations."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeVar

from extraction.spreadsheets.periods import LooseDate, Quarter
from review.coding.status import CodingStatus
from review.coding.wording import headline
from review.exports.quotations import Quotation, Quotations
from review.method import timing
from review.method.packages import year_label
from review.method.sizes import signed
from review.method.terms import Basis, Motivation, Question, Unit
from review.models import Act
from review.models.shocks import Shock
from review.series.rows import ShockRow
from review.series.wording import spans

T = TypeVar("T", bound=Hashable)

_DIGITS = 4
"""The significant digits shown of an amount under a billion."""
_SMALL_PERCENT = Decimal("0.01")


@dataclass(frozen=True)
class Step:
    row: ShockRow
    effective: str
    percent: str

    @property
    def amount(self) -> str:
        amount = self.row.change.amount
        is_small = amount is not None and abs(amount) < 1
        return signed(Decimal(f"{amount:.{_DIGITS}g}")) if is_small else self.row.amount


@dataclass(frozen=True)
class Evidence:
    """The sources under one heading.

    Each has the steps that cite it, unless all do, and any earlier heading that shows its words.
    """

    heading: str
    cited: list[tuple[str, Quotation, str]]
    missing: str = ""


@dataclass(frozen=True)
class Listed:
    """An accepted act that has no exhibit."""

    act: Act
    reason: str
    date: str = ""
    note: str = ""


class Exhibit:
    """What several of the act's steps share is said once, with their numbers unless it is all."""

    def __init__(
        self,
        status: CodingStatus,
        rows: list[ShockRow],
        gdp: Mapping[Quarter, Decimal],
        quotations: Quotations,
    ) -> None:
        self.act, self.state, self._rows = status.act, status.state, rows
        self.steps = [
            Step(row, date_in_words(row.date_effective), _percent(row, gdp)) for row in rows
        ]
        self.has_gdp = any(step.percent for step in self.steps)
        self.has_effective = any(step.effective for step in self.steps)
        self.has_retroactive = any(row.retroactive for row in rows)
        self.evidence = list(self._evidence(quotations))
        self.measures: list[Listed] = []
        """The acts that are counted in it, if it is a net amount."""

    @property
    def date(self) -> str:
        """When it was signed or, failing that, announced or in effect, as an ISO date or a year."""
        for name in ("date_signed", "date_announced", "date_effective"):
            if dates := {getattr(row.shock, name) for row in self._rows} - {""}:
                return str(min(dates))
        return self.quarter.first_day.isoformat()

    @property
    def quarter(self) -> Quarter:
        return self._rows[0].change.quarter

    @property
    def period(self) -> str:
        return self._rows[0].change.period

    @property
    def motives(self) -> str:
        return ", ".join(dict.fromkeys(row.change.motivation.label for row in self._rows))

    @property
    def is_borderline(self) -> bool:
        return any(row.alternative for row in self._rows)

    @property
    def facts(self) -> list[tuple[str, list[tuple[str, str]]]]:
        """Each label, with its statements and the steps of which each is true."""
        wordings: dict[str, Callable[[ShockRow], str]] = {
            "Announced": lambda row: date_in_words(row.shock.date_announced),
            "Signed": lambda row: date_in_words(row.shock.date_signed) or "Not recorded",
            "Timing": lambda row: "" if row.change.reversal else _timing(row.shock),
            "Size": lambda row: " ".join(_size(row.shock)),
            "Classification": lambda row: " ".join(_classification(row.shock)),
            "Rationale": lambda row: row.shock.rationale or "None is given.",
            "Working" if self.act.net else "Note": lambda row: row.shock.note,
            "Coded by": lambda row: _coder(row.shock),
        }
        return [
            (label, said)
            for label, words in wordings.items()
            if (said := self._shared([words(row)] for row in self._rows))
        ]

    def _evidence(self, quotations: Quotations) -> Iterator[Evidence]:
        if not any(row.shock.sources for row in self._rows):
            yield Evidence("Sources", [], "No source is cited for the motive, size or dates.")
            return
        shown: dict[Quotation, str] = {}
        for question in Question:
            shared = self._shared(quotations.of(row.shock, question) for row in self._rows)
            cited = [(which, one, shown.get(one, "")) for which, one in shared]
            shown = {one: question.label for _, one in shared} | shown
            lacking = [n for n, row in enumerate(self._rows, 1) if row.shock.lacks_source(question)]
            whose = f" of {which.lower()}" if (which := self._which(lacking)) else ""
            missing = f"No source is cited for the {question}{whose}." if lacking else ""
            if cited or missing:
                yield Evidence(question.label, cited, missing)
        general = self._shared(quotations.of(row.shock, None) for row in self._rows)
        if cited := [(which, one, "") for which, one in general if one not in shown]:
            yield Evidence("General sources", cited)

    def _shared(self, by_step: Iterable[Iterable[T]]) -> list[tuple[str, T]]:
        steps: dict[T, list[int]] = defaultdict(list)
        for number, values in enumerate(by_step, 1):
            for value in filter(None, values):
                steps[value].append(number)
        return [(self._which(numbers), value) for value, numbers in steps.items()]

    def _which(self, numbers: list[int]) -> str:
        if len(numbers) == len(self._rows):
            return ""
        return f"Step{'s' * (len(numbers) > 1)} {spans(numbers)}"


def date_in_words(iso: str) -> str:
    known = LooseDate.from_iso(iso)
    return known.in_words if known else ""


def _percent(row: ShockRow, gdp: Mapping[Quarter, Decimal]) -> str:
    amount, quarters = row.change.amount, row.change.quarters
    if amount is None or any(quarter not in gdp for quarter in quarters):
        return ""
    percent = 100 * amount * len(quarters) / sum(gdp[quarter] for quarter in quarters)
    if abs(percent) < _SMALL_PERCENT:
        return signed(Decimal(f"{percent:.1g}"))
    return f"{percent:+.2f}".replace("-", "−")


def _timing(shock: Shock) -> str:
    if shock.quarter:
        return "The quarter is as imported." if shock.imported else "The coder set the quarter."
    return timing.explain(*map(LooseDate.from_iso, (shock.date_signed, shock.date_effective)))


def _size(shock: Shock) -> Iterator[str]:
    yield f"{headline(shock)}."
    if shock.fiscal_year:
        yield f"It is the step into {year_label(shock.fiscal_year)} of a path of yearly levels."
    if shock.basis == Basis.ONE_OFF:
        yield "At an annual rate it counts fourfold in its quarter, and is reversed in the next."
    elif shock.figures and shock.basis != Basis.ANNUAL_RATE and shock.months != 12:
        yield f"That covers {shock.months} of the year's 12 months, and is scaled up to all."
    if shock.date_end:
        part = shock.temporary_figures
        what = f"Of that, {part} {Unit(shock.unit).label}" if part else "It"
        yield f"{what} ends on {date_in_words(shock.date_end)}."
    elif shock.temporary:
        yield "It starts or ends a temporary measure."
    if shock.changes()[0].retroactive:
        how = "is as entered" if shock.retroactive else "follows from the dates"
        yield f"The retroactive part {how}."
    elif shock.retroactive and not shock.imported:
        yield "The coder set the retroactive part to zero."
    if shock.rate_before or shock.rate_after:
        ends = (("from", shock.rate_before), ("to", shock.rate_after))
        moves = " ".join(f"{word} {rate}" for word, rate in ends if rate)
        yield f"The rate goes {moves} {shock.rate_unit}".strip() + "."


def _classification(shock: Shock) -> Iterator[str]:
    first = _motive(shock.motivation).capitalize()
    if shock.second_motivation:
        second = f"{_motive(shock.second_motivation)} for {shock.second_percent}%"
        yield f"{first} for {100 - shock.second_percent}% of the amount, and {second}."
    else:
        yield f"{first}."
    if "motivation" in shock.inherits:
        yield "This is the motive given to its package."
    if shock.alternative_motivation:
        yield f"Borderline: the alternative is {_motive(shock.alternative_motivation)}."


def _motive(code: str) -> str:
    motive = Motivation(code)
    group = "in neither series" if motive.exogenous is None else motive.group
    return f"{motive.label.lower()} ({group})"


def _coder(shock: Shock) -> str:
    if not shock.imported:
        return shock.coded_by
    named = shock.coded_by not in ("", "imported")
    return f"{shock.coded_by}, in an imported table" if named else "Imported from a table"
