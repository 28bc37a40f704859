"""Reads a table of shocks into unsaved rows, checking every one."""

import re
from dataclasses import dataclass
from decimal import Decimal

from extraction.grouping.names import parse
from extraction.spreadsheets.periods import LooseDate, Quarter
from extraction.spreadsheets.rows import Row, RowError, is_missing
from extraction.spreadsheets.writer import plain_number
from review.coding.citations import CitationIndex
from review.imports.faults import BadRows, by_cause
from review.imports.read_quotes import QuoteReader, words_in
from review.imports.shock_columns import (
    CODED,
    CUT,
    NO_FIGURE,
    RISE,
    direction_named,
    motivation_named,
)
from review.imports.shock_table import ShockTable
from review.method import sizes
from review.method.entries import EntryError
from review.method.sizes import currency_code
from review.method.terms import Instrument, Motivation, instrument_named
from review.method.units import IN_BILLIONS
from review.models.acts import NAME_LENGTH
from review.models.shocks import Shock
from review.series.wording import count

_LONGEST = {"act_name": NAME_LENGTH, "shock_id": 40, "rate_unit": 100, "coded_by": 200}
_NOT_ACCEPTED = ("proposed", "rejected", "deferred", "set_aside")
_NO_NAMES = {
    r"all measures|(sub[ -]?|grand |net )?totals?\W*"
    r"((for |of )?(all|budget|tax|measures|changes|effect|\d+\b)\W*)*": "is a total, and no act",
    '["”〃]|ditto|do\\.|idem': "is no name; repeat the one above",
}


@dataclass(frozen=True)
class Incoming:
    """A row of the file, and the unsaved shock that was read from it."""

    row: Row
    shock: Shock
    unverified: int = 0
    """How many of its quotations were not found on the pages that it cites."""

    @property
    def lacks_alternative(self) -> bool:
        """Whether the row is marked as borderline, but names no other motive."""
        text = self.row.text("borderline")
        is_marked = text.lower() not in ("", "0", "no", "n", "false", "na")
        # A table's column of alternative motives may repeat the motive where there is no doubt.
        is_theirs = self.row.sheet.headers.get("borderline") != "borderline"
        is_repeated = is_theirs and CODED["borderline"].code_for(text) == self.shock.motivation
        return is_marked and not is_repeated and not self.shock.alternative_motivation

    @property
    def name(self) -> str:
        return self.row.text("act_name")

    @property
    def year(self) -> int | None:
        """The year of its act. A table with no dates of signing gives the next best."""
        shock = self.shock
        if "date_signed" in self.row.sheet.headers or parse(self.name).year:
            return int(shock.date_signed[:4]) if shock.date_signed else None
        return int((shock.date_announced or shock.date_effective or shock.quarter)[:4])


def read_shocks(
    table: ShockTable, citation_index: CitationIndex
) -> tuple[list[Incoming], list[str]]:
    """Returns the table's shocks and a remark on any rows that are left out, or raises BadRows.

    It skips the rows that `export shocks --all` wrote for acts that are not accepted.
    """
    whole, errors = [], []
    for row in table.sheet.rows:
        try:
            cells = {column: row.text(column) for column in row.cells}
            if not (cells.get("act_id") and cells.get("status") in _NOT_ACCEPTED):
                whole.append(row)
        except RowError as error:
            errors.append(error)
    passed_over = len(table.sheet.rows) - len(whole) - len(errors)
    found, quotes = [], QuoteReader(citation_index, whole)
    for row in whole:
        try:
            found.append(Incoming(row, _shock(row, table, quotes), quotes.unverified(row)))
        except RowError as error:
            errors.append(error)
    faults = by_cause(sorted(errors, key=lambda error: error.number))
    if not found or (errors and not table.given.skip_unusable):
        empty = f"{table.sheet.name} has a header but no shocks."
        raise BadRows(faults or [empty], len(errors) if found else 0)
    remarks = [f"Left out, as you chose: {fault}" for fault in faults]
    if passed_over:
        remarks.append(f"Passed over, as not accepted: {count(passed_over, 'row')}.")
    return _without_written_reversals(found), remarks


def _shock(row: Row, table: ShockTable, quotes: QuoteReader) -> Shock:
    _check_name(row, table)
    instrument = row.parse("instrument", instrument_named) or Instrument.UNSPECIFIED_TAX
    amount, retroactive = _amount(row, "amount", table), _amount(row, "amount_retroactive", table)
    before, after = (_rate(row, column) for column in ("rate_before", "rate_after"))
    direction = _direction(row, instrument, amount, table)
    if direction is None and before is not None and after is not None and instrument.is_tax:
        direction = _sign(after - before)
    # Our own export has such rows, if a published table brought them in.
    if direction is None and table.is_own_format and not row.text("act_id"):
        raise row.error("amount", "is unknown, so the row needs a direction of 1, -1 or 0")
    if retroactive is None and amount is not None and "amount_retroactive" in row.sheet.headers:
        retroactive = Decimal(0)
    if retroactive and amount and direction and table.is_unsigned:
        retroactive *= direction * _sign(amount)
    in_percent = any(row.text(one).endswith("%") for one in ("rate_before", "rate_after"))
    signed, ends = row.loose_date("date_signed"), row.date("date_end")
    quarter, effective = _time(row, signed, table)
    shock = Shock(
        key=row.text("shock_id"),
        coded_by=row.text("coded_by"),
        imported=True,
        date_announced=str(row.loose_date("date_announced") or ""),
        date_signed=str(signed or ""),
        date_effective=str(effective or ""),
        date_end=str(ends or ""),
        quarter=str(quarter or ""),
        direction=direction or 0,
        direction_unknown=direction is None,
        figures=_text(None if amount is None else abs(amount)),
        retroactive=_text(retroactive),
        currency=row.parse("currency", currency_code) or table.currency,
        temporary=bool(ends or row.boolean("temporary")),
        motivation=_motivation(row).value,
        instrument=instrument.value,
        rate_before=_text(before),
        rate_after=_text(after),
        rate_unit=row.text("rate_unit") or "percent" * in_percent,
        note=row.text("note"),
        alternative_motivation=_alternative(row),
        rationale=words_in(row, "rationale"),
        sources=quotes.sources(row),
    )
    try:
        shock.changes()
    except EntryError as error:
        if error.field == "date_end":
            raise row.error("date_end", "is not in a later quarter than its start") from None
        cause = "is empty, and the dates do not settle it; give it, or the year of the change"
        raise row.error("quarter", cause) from None
    return shock


def _check_name(row: Row, table: ShockTable) -> None:
    if not (name := row.text("act_name")):
        raise row.error("act_name", "is empty")
    for column, longest in _LONGEST.items():
        if len(row.text(column)) > longest:
            raise row.error(column, f"is longer than {longest} characters")
    for pattern, cause in () if table.is_own_format else _NO_NAMES.items():
        if re.fullmatch(pattern, name.lower()):
            raise row.error("act_name", cause)


def _time(
    row: Row, signed: LooseDate | None, table: ShockTable
) -> tuple[Quarter | None, LooseDate | None]:
    """Returns the quarter that the row gives, and its date of effect, which may be only a year."""
    effective, is_open = row.loose_date("date_effective"), is_missing(row.text("quarter"))
    # Beside our own columns a year may be that of the act, and its dates come first.
    if table.is_own_format and is_open and effective:
        return None, effective
    if not isinstance(period := row.period(), int):
        return period, effective
    if table.is_own_format and is_open and signed and signed.day and signed.year == period:
        return None, None
    return None, effective or LooseDate(period)


def _amount(row: Row, column: str, table: ShockTable) -> Decimal | None:
    if not table.is_own_format and row.text(column) in NO_FIGURE:
        return None
    if (value := row.decimal(column)) is None:
        return None
    unit = table.unit or "billions"
    if abs(billions := value * IN_BILLIONS[unit]) >= sizes.LARGEST:
        raise row.error(column, f"is too large; amounts are in {unit}, unless you choose --unit")
    return sizes.rounded(-billions if table.given.flip_signs else billions)


def _direction(
    row: Row, instrument: Instrument, amount: Decimal | None, table: ShockTable
) -> int | None:
    # A dash is a minus here, not an empty cell.
    word = "-1" if row.text("direction") == "-" else row.parse("direction", direction_named)
    rise = 1 if instrument.is_tax else -1
    given = None if word is None else {RISE: rise, CUT: -rise}.get(word) or int(word)
    if amount is None:
        return given
    sign = _sign(amount)
    if sign and given and table.is_unsigned:
        return given
    if sign and given not in (None, sign):
        raise row.error("direction", f"contradicts the amount, {row.text('amount')}")
    return sign or given or 0


def _rate(row: Row, column: str) -> Decimal | None:
    value = row.decimal(column, percent=True)
    if value is not None and abs(value) >= sizes.LARGEST:
        raise row.error(column, "is too large")
    return None if value is None else sizes.rounded(value)


def _sign(value: Decimal) -> int:
    return (value > 0) - (value < 0)


def _text(value: Decimal | None) -> str:
    return "" if value is None else plain_number(value)


def _motivation(row: Row) -> Motivation:
    motivation = row.parse("motivation", motivation_named) or Motivation.UNCLEAR
    if row.boolean("exogenous") not in (None, motivation.exogenous):
        raise row.error("exogenous", f"contradicts the motivation, {motivation.label.lower()}")
    return motivation


def _alternative(row: Row) -> str:
    """Returns the motive in `borderline`. A table's own use of that column is no fault."""
    try:
        other = Motivation.named(row.text("borderline"))
    except ValueError:
        return ""
    return "" if other is _motivation(row) else other.value


def _without_written_reversals(rows: list[Incoming]) -> list[Incoming]:
    """Zeroes a retroactive part that only reverses the previous quarter's.

    Some tables spell that reversal out, but the series already implies it.
    """
    parts = set()
    for one in sorted(rows, key=lambda one: one.shock.changes()[0].quarter):
        change = one.shock.changes()[0]
        if change.retroactive and not one.shock.key:
            earlier = one.name, change.motivation, change.quarter + -1, -change.retroactive
            if earlier in parts:
                one.shock.retroactive = "0"
            else:
                parts.add((one.name, change.motivation, change.quarter, change.retroactive))
    return rows
