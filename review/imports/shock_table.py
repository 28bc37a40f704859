"""Opens a table of shocks as its authors saved it, and restates it in our columns and codes.

What its headers make plain is assumed. `guesses` proposes the rest, for a person to check.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from extraction.lexicon.countries import load_language
from extraction.lexicon.effects import effect_of
from extraction.spreadsheets.mapping import (
    TableMapping,
    code_key,
    codes_in,
    named,
    translated,
)
from extraction.spreadsheets.reader import Row, Sheet, TableError, read_sheets
from review.imports import shock_columns
from review.imports.captions import settled_unit, stated_currency
from review.imports.faults import BadRows
from review.imports.shock_columns import CODED, MAPPED, OWN_FORMAT, READ, by_our_names, usual_for
from review.method.terms import Instrument, Motivation
from review.series.current import count

MOST_CODES = 60
"""A column with more values than this holds no codes."""
MOST = 0.5
"""The least share of a column's cells that must fit for its header to be believed."""
SAMPLED_ROWS = 300
"""How many rows are looked at to tell what a column holds."""
LIKELY_MILLIONS = 1000
"""A published table whose largest amount passes this is more likely in millions than billions."""
_NEEDED = (
    ("act_name",),
    ("quarter", "year", "date_effective"),
    ("amount", "direction", "rate_after"),
    ("motivation",),
)
_FLAG_COLUMNS = {"0 false no n": "exclu.*|omit.*|drop.*", "1 true yes y": "inclu.*|keep|used?"}


@dataclass(frozen=True)
class ShockMapping(TableMapping):
    flip_signs: bool = False
    """Whether the table's positive amounts lower the budget balance, as costs do."""
    skip_unusable: bool = False

    def arguments(self) -> Iterator[str]:
        yield from super().arguments()
        yield from ["--flip-signs"] * self.flip_signs + ["--skip-unusable"] * self.skip_unusable


@dataclass
class ShockTable:
    given: ShockMapping
    source: Sheet
    """All of the table, under its own headers."""
    columns: dict[str, str]
    """Its column for each of ours that is read."""
    kept: Sheet
    """The rows to keep, under its own headers."""
    codes: dict[str, dict[str, str]]
    sheet: Sheet
    """The rows to keep, in our columns and codes."""
    unit: str
    """Empty if neither the user nor the table has said."""
    currency: str
    remarks: list[str] = field(default_factory=list)

    @property
    def is_own_format(self) -> bool:
        return _is_own_format(self.source)

    @cached_property
    def flags(self) -> str:
        """The flags that read it so, with what was assumed and without what goes without saying."""
        own, headers = by_our_names(self.source.columns), self.source.headers
        columns = {
            ours: headers.get(self.columns.get(ours, ""), "")
            for ours in READ
            if own.get(ours) != self.columns.get(ours) or self._is_unwanted(ours)
        }
        sheet = self.source.title if self.source.others else ""
        unit = "" if self.given.unit == self.unit == "billions" else self.given.unit
        return replace(self.given, sheet=sheet, columns=columns, unit=unit).flags

    def _is_unwanted(self, ours: str) -> bool:
        """Whether the user has turned down a column that would be assumed, or asked for."""
        if self.given.columns.get(ours) != "" or self.is_own_format:
            return False
        return ours == "motivation" or ours in _usual_columns(self.kept, {})

    def check(self, *, optional: Sequence[str] = ()) -> None:
        """Raises BadRows if it lacks a column that every table needs."""
        # Leaving the motive unread is a choice that has to be made, as every shock is then unclear.
        settled = {*self.columns, *optional, *({"motivation"} & set(self.given.columns))}
        if missing := [" or ".join(names) for names in _NEEDED if settled.isdisjoint(names)]:
            name, held = self.source.name, named([*self.source.headers.values()])
            lacks = f"{name} has no column named {'; nor '.join(missing)}."
            raise BadRows([f"{lacks} Say which of its columns that is (--column): it has {held}."])


def open_shocks(data: bytes, name: str, given: ShockMapping | None = None) -> ShockTable:
    given = given or ShockMapping()
    headers = given.headers()

    def score(theirs: Sequence[str]) -> int:
        own = by_our_names(theirs)
        known = sum(one.name in own or bool(usual_for(one, theirs)) for one in MAPPED)
        # Of several sheets in our own format, the first is read.
        known = len(MAPPED) if own.keys() >= set(OWN_FORMAT) else known
        return known + len(MAPPED) * len(headers.intersection(theirs))

    try:
        sheets = read_sheets(data, name, score)
        source = given.chosen_sheet(sheets) or max(sheets, key=lambda one: score(one.columns))
        return mapped(source, given)
    except TableError as error:
        raise BadRows([str(error)]) from None


def mapped(source: Sheet, given: ShockMapping) -> ShockTable:
    """Returns the table as this mapping reads it, or raises `TableError`."""
    said = by_our_names(source.columns) | given.given_columns(source, READ)
    kept = given.kept(source, said)
    usual = {} if _is_own_format(source) else _usual_columns(kept, said)
    columns = {ours: theirs for ours, theirs in (said | usual).items() if theirs}
    sheet = kept.renamed(columns)
    codes = given.codes(sheet, READ, shock_columns.fits)
    unit, remarks = settled_unit(source.name, given.unit, _captions(sheet))
    taxes = usual_for(CODED["instrument"], [columns.get("instrument", "")])
    if taxes and taxes != ["instrument"]:
        codes["instrument"] = _instruments(sheet) | codes["instrument"]
        remarks += _unspecified(sheet, codes["instrument"], given)
    if idle := given.idle_values(sheet, READ, shock_columns.fits):
        remarks.append(f"Not used, as no column that is read has that code: {named(idle)}.")
    remarks += source.remarks
    read = {*columns.values(), *given.headers()}
    if unread := [header for one, header in source.headers.items() if one not in read]:
        remarks.append(f"Columns that are not read: {named(unread)}.")
    if others := len(source.rows) - len(kept.rows):
        remarks.append(f"Not among the rows to keep: {count(others, 'row')}.")
    currency = stated_currency(_captions(sheet))
    return ShockTable(
        given, source, columns, kept, codes, translated(sheet, codes), unit, currency, remarks
    )


def _is_own_format(sheet: Sheet) -> bool:
    return by_our_names(sheet.columns).keys() >= set(OWN_FORMAT)


def _captions(sheet: Sheet) -> list[str]:
    return [sheet.headers["amount"], *reversed(sheet.preamble)] if "amount" in sheet.headers else []


def _usual_columns(sheet: Sheet, said: Mapping[str, str]) -> dict[str, str]:
    """Returns the columns that have a usual name for one of ours, and hold what it should."""
    found: dict[str, str] = {}
    for column in MAPPED:
        free = [one for one in sheet.columns if one not in (*said.values(), *found.values())]
        shares = {one: _usable(sheet, one, column.name) for one in usual_for(column, free)}
        if column.name not in said and max(shares.values(), default=0) >= MOST:
            found[column.name] = max(shares, key=shares.__getitem__)
    # A bare "date" is when it takes effect, unless another column says that.
    if "date" in sheet.columns and "date" not in said.values():
        read = {ours for ours, theirs in (found | dict(said)).items() if theirs}
        ours = "date_signed" if read & {"date_effective", "quarter", "year"} else "date_effective"
        if ours not in {*said, *found} and _usable(sheet, "date", ours) >= MOST:
            found[ours] = "date"
    return found


def _usable(sheet: Sheet, theirs: str, ours: str) -> float:
    """Returns the share of a column's filled cells that our column could take, or else `MOST`."""

    def is_usable(row: Row) -> bool:
        try:
            if ours in shock_columns.FIGURES:
                row.decimal(theirs, percent=True)
            elif ours == "instrument":
                return _instrument(sheet, theirs, row.shown(theirs)) != Instrument.UNSPECIFIED_TAX
        except TableError:
            return False
        return True

    filled = [
        row
        for row in sheet.rows
        if code_key(row.shown(theirs)) not in ("", *shock_columns.NO_FIGURE)
    ]
    sample = filled[:: len(filled) // SAMPLED_ROWS + 1]
    return sum(map(is_usable, sample)) / len(sample) if sample else MOST


def _instrument(sheet: Sheet, column: str, code: str) -> str:
    if re.search("spending|expenditure", sheet.headers[column].lower()):
        return Instrument.SPENDING
    if known := CODED["instrument"].code_for(code):
        return known
    return effect_of(f"{code[:100]} tax", load_language("en")).instrument


def _instruments(sheet: Sheet) -> dict[str, str]:
    codes = codes_in(sheet, "instrument")
    return {code_key(code): _instrument(sheet, "instrument", code) for code in codes}


def _unspecified(sheet: Sheet, codes: Mapping[str, str], given: ShockMapping) -> list[str]:
    said = given.codes(sheet, ["instrument"], shock_columns.fits)["instrument"]
    unknown = [
        code
        for code in codes_in(sheet, "instrument")
        if code and code_key(code) not in said and not CODED["instrument"].code_for(code)
    ]
    header = sheet.headers["instrument"]
    by_instrument: dict[str, list[str]] = {}
    for code in unknown:
        by_instrument.setdefault(codes[code_key(code)], []).append(code)
    return [
        f"Taken as {Instrument(ours).label.lower()}: {named(theirs)} in {header}."
        for ours, theirs in by_instrument.items()
    ]


def guesses(table: ShockTable) -> ShockMapping:
    """Returns what its cells suggest, beyond what its headers say and the user has given."""
    if table.is_own_format:
        return ShockMapping()
    sheet, headers = table.kept, table.source.headers
    free = [one for one in sheet.columns if one not in table.columns.values()]
    codes = {one: codes_in(sheet, one) for one in free}
    columns, values = {}, {}
    signed = [one for one in free if _amounts(sheet, one) and min(_amounts(sheet, one)) < 0]
    if "amount" not in table.columns and "rate_after" not in table.columns and len(signed) == 1:
        columns["amount"] = signed[0]
    motives = {one: _motives(held) for one, held in codes.items() if len(held) <= MOST_CODES}
    if "motivation" not in table.columns and any(motives.values()):
        columns["motivation"] = max(motives, key=lambda one: len(motives[one]))
    if motive := (table.columns | columns).get("motivation"):
        known = table.codes["motivation"]
        values = {
            f"motivation:{code}": ours
            for code, ours in _motives(codes_in(sheet, motive)).items()
            if code_key(code) not in known and not CODED["motivation"].code_for(code)
        }
    where = [
        (headers[one], code)
        for wanted, pattern in _FLAG_COLUMNS.items()
        for one in free
        for code in codes[one]
        if re.fullmatch(pattern, one) and len(codes[one]) > 1
        if code_key(code) in wanted.split() or (not code and wanted.startswith("0"))
    ]
    amounts = _amounts(sheet, (table.columns | columns).get("amount", ""))
    is_large = not table.unit and max(map(abs, amounts), default=0) > LIKELY_MILLIONS
    return ShockMapping(
        columns={ours: headers[theirs] for ours, theirs in columns.items()},
        values=values,
        where=where,
        unit="millions" * is_large,
    )


def with_guesses(table: ShockTable) -> ShockTable:
    given, more = table.given, guesses(table)
    both = replace(
        given,
        columns={**more.columns, **given.columns},
        values={**more.values, **given.values},
        where=[*given.where, *more.where],
        unit=given.unit or more.unit,
    )
    return mapped(table.source, both)


def _amounts(sheet: Sheet, column: str) -> list[Decimal]:
    """Returns the column's numbers, if nearly all that it holds are numbers."""
    found = []
    if _usable(sheet, column, "amount") > 0.9:
        for row in sheet.rows:
            try:
                found.append(row.decimal(column))
            except TableError:
                continue
    return [one for one in found if one is not None]


def _motives(codes: Mapping[str, int]) -> dict[str, str]:
    """Returns the motive of each code that is its name or its initials."""
    initials = {"".join(word[0] for word in one.split("_")): one.value for one in Motivation}
    initials = {key: one for key, one in initials.items() if len(key) > 1} | {
        "cc": "countercyclical"
    }
    found = {
        code: CODED["motivation"].code_for(code) or initials.get(code_key(code)) for code in codes
    }
    return {code: motive for code, motive in found.items() if motive}
