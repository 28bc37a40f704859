"""Points out what a table of shocks may mean otherwise than it was read. None of it is a fault."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal

from extraction.spreadsheets.periods import LooseDate, Quarter
from extraction.spreadsheets.rows import RowError
from review.exports.shock_tables import QUOTES, RATIONALE
from review.imports.faults import rows_named
from review.imports.read_quotes import is_mark
from review.imports.read_shocks import Incoming
from review.imports.shock_table import ShockTable
from review.method.terms import Instrument, Motivation


def queries(table: ShockTable, rows: Sequence[Incoming]) -> list[str]:
    published = () if table.is_own_format else _of_published(table, rows)
    return [*_of_dates(rows), *_of_rates(rows), *published, *_of_cells(rows), *table.remarks]


def _of_dates(rows: Sequence[Incoming]) -> Iterator[str]:
    early, astray = [], []
    for one in rows:
        change, signed = one.shock.changes()[0], LooseDate.from_iso(one.shock.date_signed)
        if signed and change.quarters[-1] < Quarter.containing(signed.first):
            when = f"{'on' if signed.day else 'in'} {signed.in_words}"
            early.append((one.row.number, f"{change.period}, but signed {when}"))
        with suppress(RowError):  # a year that was not needed may be a fiscal one
            if isinstance(year := one.row.period(), int) and year != change.quarter.year:
                astray.append((one.row.number, f"{change.period}, but its year is {year}"))
    questions = {"The quarter is before the signing": early, "The dates give another year": astray}
    for question, found in questions.items():
        if found:
            number, example = found[0]
            yield (
                f"{question} in {rows_named([number for number, _ in found])}. Is that right? "
                f"Row {number} is dated {example}."
            )


def _of_rates(rows: Sequence[Incoming]) -> Iterator[str]:
    bare = [one.shock for one in rows if not one.shock.rate_unit]
    rates = [Decimal(rate) for one in bare for rate in (one.rate_before, one.rate_after) if rate]
    if 0 < max(rates, default=0) < 1:
        yield f"Every rate is below 1, and is read as a percentage: {max(rates)} is {max(rates)}%."


def _of_published(table: ShockTable, rows: Sequence[Incoming]) -> Iterator[str]:
    headers = table.sheet.headers
    if table.columns.get("date_signed") == "date":
        yield (
            f"“{headers['date_signed']}” is taken as the date of signing. Anticipation, "
            "retroactive parts and the series by signing count from it."
        )
    unclear = (one.row for one in rows if one.shock.motivation == Motivation.UNCLEAR)
    if numbers := [row.number for row in unclear if not row.text("motivation")]:
        yield f"With no motive, so in neither series: {rows_named(numbers)}."
    if not (sized := [one.shock for one in rows if one.shock.figures]):
        return
    if not table.unit:
        yield "The file states no unit, so its amounts are read in billions (see --unit)."
    is_flipped, is_spending = (
        table.given.flip_signs,
        {Instrument.SPENDING} & {one.instrument for one in sized},
    )
    if table.is_unsigned:
        yield "No amount is negative, so each takes its sign from its direction."
    elif is_spending or re.search("cost|spending|expenditure|outlay", headers["amount"].lower()):
        way = "a tax cut or a spending rise" if is_flipped else "a tax rise or a spending cut"
        yield f"A positive “{headers['amount']}” is read as {way} (see --flip-signs)."
    if not is_spending and re.search("spending|expenditure|outlay", headers["amount"].lower()):
        yield "Every row is read as a tax. Is it spending (--value instrument:=spending)?"


def _of_cells(rows: Sequence[Incoming]) -> Iterator[str]:
    if numbers := [one.row.number for one in rows if one.shock.direction_unknown]:
        yield f"With neither an amount nor a direction, so of unknown size: {rows_named(numbers)}."
    if numbers := [one.row.number for one in rows if one.lacks_alternative]:
        yield (
            f"Not marked as borderline: {rows_named(numbers)}. "
            "That column must name the alternative motive, such as countercyclical."
        )
    for column in (RATIONALE, *QUOTES):
        if numbers := [one.row.number for one in rows if is_mark(one.row, column.name)]:
            yield f"Only yes or no in {column.name}, so not read: {rows_named(numbers)}."
