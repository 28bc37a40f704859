"""Reads a table of shocks into unsaved rows, checking every one."""

from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from extraction.errors import Refused
from extraction.spreadsheets.reader import Row, Sheet, TableError, read_sheet, table_bytes
from extraction.spreadsheets.writer import plain_number
from review.coding.citations import CitationIndex
from review.imports.read_quotes import QuoteReader, words_in
from review.method import sizes
from review.method.entries import EntryError
from review.method.sizes import currency_code
from review.method.terms import INSTRUMENT_SYNONYMS, Instrument, Motivation
from review.models.acts import NAME_LENGTH
from review.models.shocks import Shock

REQUIRED = ("act_name", "date_signed", "quarter", "amount", "motivation")
ALIASES = {"act": "act_name", "name": "act_name", "signed": "date_signed", "notes": "note"}

_LONGEST = {"act_name": NAME_LENGTH, "shock_id": 40, "rate_unit": 100, "coded_by": 200}
_SIGNS = {"1": 1, "+1": 1, "+": 1, "positive": 1, "-1": -1, "-": -1, "negative": -1, "0": 0}


class BadRows(Refused):
    """Lists a file's faults. The message is one line, so it spells out only the first."""

    def __init__(self, faults: list[str]) -> None:
        self.faults = faults
        more = f" It is the first of {len(faults)} faults." if len(faults) > 1 else ""
        super().__init__(f"{faults[0]}{more} Nothing was imported.")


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
        is_marked = self.row.text("borderline").lower() not in ("", "0", "no", "n", "false", "na")
        return is_marked and not self.shock.alternative_motivation

    @property
    def name(self) -> str:
        return self.row.text("act_name")

    @property
    def year(self) -> int | None:
        return int(self.shock.date_signed[:4]) if self.shock.date_signed else None


def file_bytes(path: Path) -> bytes:
    try:
        return table_bytes(path)
    except TableError as error:
        raise Refused(str(error)) from None


def read_shocks(
    data: bytes, name: str, citation_index: CitationIndex
) -> tuple[Sheet, list[Incoming]]:
    """Returns the sheet and its shocks, or raises BadRows.

    It skips the rows that `export shocks --all` wrote for acts that are not accepted.
    """
    try:
        sheet = read_sheet(data, name, required=REQUIRED, aliases=ALIASES)
    except TableError as error:
        raise BadRows([str(error)]) from None
    found, faults, quotes = [], [], QuoteReader(citation_index, sheet.rows)
    for row in sheet.rows:
        if row.text("act_id") and row.text("status") in (
            "proposed",
            "rejected",
            "deferred",
            "set_aside",
        ):
            continue
        try:
            found.append(Incoming(row, _shock(row, quotes), quotes.unverified(row)))
        except TableError as error:
            faults.append(str(error))
    if faults or not found:
        raise BadRows(faults or [f"{name} has a header but no shocks."])
    return sheet, _without_written_reversals(found)


def _shock(row: Row, quotes: QuoteReader) -> Shock:
    if not row.text("act_name"):
        raise row.error("act_name", "is empty")
    for column, longest in _LONGEST.items():
        if len(row.text(column)) > longest:
            raise row.error(column, f"is longer than {longest} characters")
    amount, retroactive = _number(row, "amount"), _number(row, "amount_retroactive")
    if retroactive is None and amount is not None and "amount_retroactive" in row.sheet.columns:
        retroactive = Decimal(0)
    instrument = row.parse("instrument", lambda text: Instrument.named(text, INSTRUMENT_SYNONYMS))
    shock = Shock(
        key=row.text("shock_id"),
        coded_by=row.text("coded_by"),
        imported=True,
        date_announced=str(row.loose_date("date_announced") or ""),
        date_signed=str(row.loose_date("date_signed") or ""),
        date_effective=str(row.loose_date("date_effective") or ""),
        quarter=str(row.quarter("quarter") or ""),
        direction=_direction(row, amount),
        figures=_text(None if amount is None else abs(amount)),
        retroactive=_text(retroactive),
        currency=row.parse("currency", currency_code) or "",
        temporary=bool(row.boolean("temporary")),
        motivation=_motivation(row).value,
        instrument=(instrument or Instrument.UNSPECIFIED_TAX).value,
        rate_before=_text(_number(row, "rate_before")),
        rate_after=_text(_number(row, "rate_after")),
        rate_unit=row.text("rate_unit"),
        note=row.text("note"),
        alternative_motivation=_alternative(row),
        rationale=words_in(row, "rationale"),
        sources=quotes.sources(row),
    )
    try:
        shock.changes()
    except EntryError:
        raise row.error("quarter", "is empty, and the dates do not settle it") from None
    return shock


def _number(row: Row, column: str) -> Decimal | None:
    value = row.decimal(column)
    if value is not None and abs(value) >= sizes.LARGEST:
        raise row.error(column, "is too large; amounts are in billions")
    return None if value is None else sizes.rounded(value)


def _text(value: Decimal | None) -> str:
    return "" if value is None else plain_number(value)


def _direction(row: Row, amount: Decimal | None) -> int:
    text = row.text("direction").lower().replace("−", "-").removesuffix(".0")
    given = _SIGNS.get(text)
    if given is None and text not in ("", "na"):
        raise row.error("direction", "is not 1 (raises the budget balance) or -1 (lowers it)")
    if amount is None:
        if not given:
            raise row.error("amount", "is unknown, so the row needs a direction of 1 or -1")
        return given
    sign = (amount > 0) - (amount < 0)
    if sign and given not in (None, sign):
        raise row.error("direction", f"contradicts the amount, {plain_number(amount)}")
    return sign or given or 0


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
