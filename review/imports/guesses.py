"""Proposes, from a published table's cells, the parts of a mapping that a person must check."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from extraction.spreadsheets.mapping import code_key, codes_in
from extraction.spreadsheets.reader import Sheet, TableError
from review.imports.recognition import usable_share
from review.imports.shock_columns import CODED
from review.imports.shock_table import ShockMapping, ShockTable, mapped
from review.method.terms import Motivation
from review.method.units import stated_units

MOST_CODES = 60
"""A column with more values than this holds no codes."""
NEARLY_ALL = 0.9
LIKELY_MILLIONS = 1000
"""A published table whose largest amount passes this is more likely in millions than billions."""
_FLAG_COLUMNS = {"0 false no n": "exclu.*|omit.*|drop.*", "1 true yes y": "inclu.*|keep|used?"}
_INITIALS = {
    "lr": Motivation.LONG_RUN,
    "dd": Motivation.DEFICIT_DRIVEN,
    "sd": Motivation.SPENDING_DRIVEN,
    "cc": Motivation.COUNTERCYCLICAL,
}


def guesses(table: ShockTable) -> ShockMapping:
    """Returns what its cells suggest, beyond what its headers say and the user has given."""
    if table.is_own_format:
        return ShockMapping()
    sheet, headers, read = table.kept, table.source.headers, set(table.columns.values())
    codes = {one: codes_in(sheet, one) for one in sheet.columns if one not in read}
    columns = {}
    signed = [one for one in codes if "cost" in one or min(_amounts(sheet, one), default=0) < 0]
    signed = [one for one in signed if _amounts(sheet, one)]
    if len(signed) == 1 and table.columns.keys().isdisjoint({"amount", "rate_after"}):
        columns["amount"] = signed[0]
    motives = {one: _motives(held) for one, held in codes.items() if len(held) <= MOST_CODES}
    if "motivation" not in table.columns and any(motives.values()):
        columns["motivation"] = max(motives, key=lambda one: len(motives[one]))
    where = [
        (headers[one], code)
        for wanted, pattern in _FLAG_COLUMNS.items()
        for one in codes
        if re.fullmatch(pattern, one) and len(codes[one]) > 1
        for code in codes[one]
        if code_key(code) in wanted.split() or (not code and wanted.startswith("0"))
    ]
    amount = (table.columns | columns).get("amount", "")
    has_unit = table.unit or stated_units([headers.get(amount, ""), *sheet.preamble])
    is_large = max(map(abs, _amounts(sheet, amount)), default=0) > LIKELY_MILLIONS
    return ShockMapping(
        columns={ours: headers[theirs] for ours, theirs in columns.items()},
        values=_motive_codes(table, (table.columns | columns).get("motivation", "")),
        where=where,
        unit="millions" * (is_large and not has_unit),
        flip_signs="cost" in amount and not table.given.flip_signs,
    )


def with_guesses(table: ShockTable, *, only_codes: bool = False) -> ShockTable:
    given = table.given
    codes = ShockMapping(values=_motive_codes(table, table.columns.get("motivation", "")))
    more = codes if only_codes else guesses(table)
    both = replace(
        given,
        columns={**more.columns, **given.columns},
        values={**more.values, **given.values},
        where=[*given.where, *more.where],
        unit=given.unit or more.unit,
        flip_signs=given.flip_signs or more.flip_signs,
    )
    return table if both == given else mapped(table.source, both)


def _amounts(sheet: Sheet, column: str) -> list[Decimal]:
    """Returns the column's numbers, if nearly all that it holds are numbers."""
    found = []
    if column and usable_share(sheet, column, "amount") > NEARLY_ALL:
        for row in sheet.filled(column):
            with suppress(TableError):
                found.append(row.decimal(column))
    return [one for one in found if one is not None]


def _motives(codes: Iterable[str]) -> dict[str, str]:
    """Returns the motive of each code that is its name or its initials."""
    found = {
        one: CODED["motivation"].code_for(one) or _INITIALS.get(code_key(one)) for one in codes
    }
    return {code: str(motive) for code, motive in found.items() if motive}


def _motive_codes(table: ShockTable, column: str) -> dict[str, str]:
    return {
        f"motivation:{code}": ours
        for code, ours in _motives(codes_in(table.kept, column)).items()
        if code_key(code) not in table.codes["motivation"] and code_key(code) in _INITIALS
    }
