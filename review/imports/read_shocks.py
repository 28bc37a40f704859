"""Reads a table of shocks into unsaved rows, checking every one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from extraction.grouping.names import parse
from extraction.spreadsheets.periods import LooseDate, Quarter
from extraction.spreadsheets.rows import Row, RowError
from extraction.spreadsheets.writer import plain_number
from review.coding.citations import CitationIndex
from review.exports.shock_tables import QUOTES, RATIONALE
from review.imports.captions import IN_BILLIONS
from review.imports.faults import BadRows, by_cause, rows_named
from review.imports.read_quotes import QuoteReader, is_mark, words_in
from review.imports.shock_columns import (
    CODED,
    CUT,
    NO_FIGURE,
    RISE,
    direction_named,
    instrument_named,
)
from review.imports.shock_table import ShockTable
from review.method import sizes
from review.method.entries import EntryError
from review.method.sizes import currency_code
from review.method.terms import Instrument, Motivation
from review.models.acts import NAME_LENGTH
from review.models.shocks import Shock
from review.series.current import count

_LONGEST = {"act_name": NAME_LENGTH, "shock_id": 40, "rate_unit": 100, "coded_by": 200}
_NOT_ACCEPTED = ("proposed", "rejected", "deferred", "set_aside")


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
    """Returns the table's shocks and some remarks on them, or raises BadRows.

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
    found, quotes, reader = [], QuoteReader(citation_index, whole), _Reader(table)
    for row in whole:
        try:
            found.append(Incoming(row, reader.shock(row, quotes), quotes.unverified(row)))
        except RowError as error:
            errors.append(error)
    faults = by_cause(sorted(errors, key=lambda error: error.number))
    if not found or (errors and not table.given.skip_unusable):
        empty = f"{table.sheet.name} has a header but no shocks."
        raise BadRows(faults or [empty], len(errors) if found else 0)
    remarks = [f"Left out, as you chose: {fault}" for fault in faults]
    remarks += [*_queries(found), *reader.remarks(found), *table.remarks, *_unread(found)]
    if passed_over:
        remarks.append(f"Passed over, as not accepted: {count(passed_over, 'row')}.")
    return _without_written_reversals(found), remarks


class _Reader:
    """Reads a row in the light of the whole table."""

    def __init__(self, table: ShockTable) -> None:
        self._table, self._is_published = table, not table.is_own_format
        self._factor = IN_BILLIONS[table.unit or "billions"] * (-1 if table.given.flip_signs else 1)
        sheet = table.sheet
        self._is_unsigned = (
            self._is_published
            and "direction" in sheet.headers
            and not any(row.shown("amount").startswith(("-", "−", "–", "(")) for row in sheet.rows)
        )
        self._undirected: set[int] = set()

    def shock(self, row: Row, quotes: QuoteReader) -> Shock:
        if not row.text("act_name"):
            raise row.error("act_name", "is empty")
        for column, longest in _LONGEST.items():
            if len(row.text(column)) > longest:
                raise row.error(column, f"is longer than {longest} characters")
        amount, retroactive = self._amount(row, "amount"), self._amount(row, "amount_retroactive")
        if retroactive is None and amount is not None and "amount_retroactive" in row.sheet.headers:
            retroactive = Decimal(0)
        instrument = row.parse("instrument", instrument_named) or Instrument.UNSPECIFIED_TAX
        before, after = (_rate(row, column) for column in ("rate_before", "rate_after"))
        in_percent = any(row.text(one).endswith("%") for one in ("rate_before", "rate_after"))
        period, effective = row.period(), row.loose_date("date_effective")
        if isinstance(period, int):
            effective = effective or LooseDate(period)
        shock = Shock(
            key=row.text("shock_id"),
            coded_by=row.text("coded_by"),
            imported=True,
            date_announced=str(row.loose_date("date_announced") or ""),
            date_signed=str(row.loose_date("date_signed") or ""),
            date_effective=str(effective or ""),
            quarter=str(period) if isinstance(period, Quarter) else "",
            direction=self._direction(row, instrument, amount, before, after),
            figures=_text(None if amount is None else abs(amount)),
            retroactive=_text(retroactive),
            currency=row.parse("currency", currency_code) or self._table.currency,
            temporary=bool(row.boolean("temporary")),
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
        except EntryError:
            cause = "is empty, and the dates do not settle it; give it, or the year of the change"
            raise row.error("quarter", cause) from None
        return shock

    def _amount(self, row: Row, column: str) -> Decimal | None:
        if self._is_published and row.text(column) in NO_FIGURE:
            return None
        if (value := row.decimal(column)) is None:
            return None
        if abs(value * self._factor) >= sizes.LARGEST:
            unit = self._table.unit or "billions"
            raise row.error(
                column, f"is too large; amounts are in {unit}, unless you choose --unit"
            )
        return sizes.rounded(value * self._factor)

    def _direction(
        self,
        row: Row,
        instrument: Instrument,
        amount: Decimal | None,
        before: Decimal | None,
        after: Decimal | None,
    ) -> int:
        # A dash is a minus here, not an empty cell.
        word = "-1" if row.text("direction") == "-" else row.parse("direction", direction_named)
        rise = 1 if instrument.is_tax else -1
        given = None if word is None else {RISE: rise, CUT: -rise}.get(word) or int(word)
        if amount is not None:
            sign = _sign(amount)
            if sign and given and self._is_unsigned:
                return given
            if sign and given not in (None, sign):
                raise row.error("direction", f"contradicts the amount, {row.text('amount')}")
            return sign or given or 0
        if given is not None:
            return given
        if before is not None and after is not None and instrument.is_tax:
            return _sign(after - before)
        if not self._is_published:
            raise row.error("amount", "is unknown, so the row needs a direction of 1, -1 or 0")
        self._undirected.add(row.number)
        return 0

    def remarks(self, rows: Sequence[Incoming]) -> Iterator[str]:
        if numbers := [one.row.number for one in rows if one.row.number in self._undirected]:
            yield (
                "With neither an amount nor a direction, so counted as of unknown size: "
                f"{rows_named(numbers)}."
            )
        sized = [one.shock for one in rows if one.shock.figures]
        if self._is_unsigned and sized:
            yield "No amount is negative, so each takes its sign from its direction."
        elif self._is_published and any(one.instrument == Instrument.SPENDING for one in sized):
            way = "rise" if self._table.given.flip_signs else "cut"
            yield f"A positive amount of spending is read as a {way} (see --flip-signs)."


def _rate(row: Row, column: str) -> Decimal | None:
    value = row.decimal(column, percent=True)
    if value is not None and abs(value) >= sizes.LARGEST:
        raise row.error(column, "is too large")
    return None if value is None else sizes.rounded(value)


def _sign(value: Decimal) -> int:
    return (value > 0) - (value < 0)


def _text(value: Decimal | None) -> str:
    return "" if value is None else plain_number(value)


def _queries(rows: Sequence[Incoming]) -> Iterator[str]:
    """Yields a question for each kind of date that is possible, but more often a slip."""
    early, astray = [], []
    for one in rows:
        change, signed = one.shock.changes()[0], LooseDate.from_iso(one.shock.date_signed)
        if signed and change.quarters[-1] < Quarter.containing(signed.first):
            early.append(
                (
                    one.row.number,
                    f"{change.period}, but signed {'on' if signed.day else 'in'} {signed.in_words}",
                )
            )
        if isinstance(year := one.row.period(), int) and year != change.quarter.year:
            astray.append((one.row.number, f"{change.period} by its dates, but its year is {year}"))
    questions = {"The quarter is before the signing": early, "The dates give another year": astray}
    for question, found in questions.items():
        if found:
            number, example = found[0]
            yield (
                f"{question} in {rows_named([number for number, _ in found])}. Is that right? "
                f"Row {number} is dated {example}."
            )


def _unread(rows: Sequence[Incoming]) -> Iterator[str]:
    if numbers := [one.row.number for one in rows if one.lacks_alternative]:
        yield (
            f"Not marked as borderline: {rows_named(numbers)}. "
            "That column must name the alternative motive, such as countercyclical."
        )
    for column in (RATIONALE, *QUOTES):
        if numbers := [one.row.number for one in rows if is_mark(one.row, column.name)]:
            yield f"Only yes or no in {column.name}, so not read: {rows_named(numbers)}."


def _motivation(row: Row) -> Motivation:
    motivation = row.parse("motivation", Motivation.named) or Motivation.UNCLEAR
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
