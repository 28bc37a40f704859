"""Opens a table of shocks as its authors saved it, and restates it in our columns and codes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from extraction.spreadsheets.mapping import (
    TableMapping,
    code_key,
    named,
    translated,
    values_in,
)
from extraction.spreadsheets.reader import Sheet, TableError, read_sheets
from review.imports import shock_columns
from review.imports.captions import is_share_of_gdp, settled_unit, stated_currency, unit_cells
from review.imports.faults import BadRows
from review.imports.recognition import instruments, usual_columns
from review.imports.shock_columns import CODED, MAPPED, OWN_FORMAT, READ, by_our_names, usual_for
from review.method.terms import Instrument
from review.method.units import stated_units
from review.series.wording import count

_NEEDED = (
    ("act_name",),
    ("quarter", "year", "date_effective"),
    ("amount", "direction", "rate_after"),
    ("motivation",),
)
_UNIT_COLUMNS = ("unit", "units", "amount_unit", "scale")
_COUNTRY_COLUMNS = ("country", "country_code", "country_name", "iso", "iso3")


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

    @cached_property
    def is_own_format(self) -> bool:
        return _is_own_format(self.source)

    @property
    def has_motives(self) -> bool:
        """Whether a column gives its motives, or the user has given one for every row."""
        return "motivation" in self.columns or "" in self.codes["motivation"]

    @cached_property
    def is_unsigned(self) -> bool:
        """Whether its amounts are only sizes, and another column has their direction."""
        amounts = (row.shown("amount") for row in self.sheet.rows)
        has_signs = any(one.startswith(("-", "−", "–", "(")) and one[1:] for one in amounts)
        return "direction" in self.columns and not has_signs and not self.is_own_format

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
        return ours == "motivation" or ours in usual_columns(self.kept, {})

    def check(self, *, optional: Sequence[str] = ()) -> None:
        """Raises BadRows if it lacks a column that every table needs, or cannot be one series."""
        if fault := next(self._faults(optional), None):
            raise BadRows([f"{self.source.name} {fault}."])

    def _faults(self, optional: Sequence[str]) -> Iterator[str]:
        settled = {*self.columns, *optional}
        # Leaving the motive unread is a choice that has to be made, as every shock is then unclear.
        if "motivation" in self.given.columns or self.has_motives:
            settled.add("motivation")
        if missing := [" or ".join(names) for names in _NEEDED if settled.isdisjoint(names)]:
            yield (
                f"has no column named {'; nor '.join(missing)}. Say which of its columns that is "
                f"(--column): it has {named([*self.source.headers.values()])}"
            )
        if self.is_own_format:
            return
        captions = _captions(self.kept, self.columns)
        if share := next(filter(is_share_of_gdp, captions[: 1 if self.unit else None]), None):
            yield (
                f"says “{share[:100]}”, but shocks are sums of money. Choose a column that has "
                "those (--column), or their unit (--unit) if that is not about the amounts"
            )
        for column in _COUNTRY_COLUMNS:
            places = values_in(self.kept, column)
            if len(places) > 1 and column not in self.given.headers():
                yield f"has rows of {named(places)}. Choose the corpus's country (--where)"
        if len(units := stated_units(unit_cells(self.kept, _UNIT_COLUMNS))) > 1:
            yield f"has amounts in {' and in '.join(units)}. Import one unit at a time (--where)"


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
    kept, is_own = given.kept(source, said), _is_own_format(source)
    usual = {} if is_own else usual_columns(kept, said)
    columns = {ours: theirs for ours, theirs in (said | usual).items() if theirs}
    sheet = kept.renamed(columns)
    codes = given.codes(sheet, READ, shock_columns.fits)
    captions = _captions(kept, columns)
    unit, remarks = settled_unit(given.unit, captions)
    if is_own and not given.unit and unit not in ("", "billions", *stated_units(captions[:1])):
        # Our own column is in billions, whatever a title above it may be about.
        unit, remarks = "", [f"The file speaks of {unit}, but is read in billions (see --unit)."]
    taxes = usual_for(CODED["instrument"], [columns.get("instrument", "")])
    if taxes and taxes != ["instrument"]:
        assumed = instruments(sheet)
        remarks += _assumed(assumed, codes["instrument"], sheet.headers["instrument"])
        codes["instrument"] = {code_key(k): v for k, v in assumed.items()} | codes["instrument"]
    if idle := given.idle_values(sheet, READ, shock_columns.fits):
        remarks.append(f"Not used, as no column that is read has that code: {named(idle)}.")
    remarks += [*source.remarks, *_unread(source, columns, given)]
    if others := len(source.rows) - len(kept.rows):
        remarks.append(f"Not among the rows to keep: {count(others, 'row')}.")
    currency = stated_currency(captions[: 1 if is_own else None])
    return ShockTable(
        given, source, columns, kept, codes, translated(sheet, codes), unit, currency, remarks
    )


def _is_own_format(sheet: Sheet) -> bool:
    return by_our_names(sheet.columns).keys() >= set(OWN_FORMAT)


def _captions(sheet: Sheet, columns: Mapping[str, str]) -> list[str]:
    """Returns whatever may state the amounts' unit, their header first."""
    if not (amount := columns.get("amount")):
        return []
    below = (
        row.shown(amount) for row in sheet.rows[:1] if columns.get("act_name") not in row.cells
    )
    return [
        sheet.headers[amount],
        *below,
        *unit_cells(sheet, _UNIT_COLUMNS),
        *sheet.preamble,
        *sheet.asides,
    ]


def _assumed(instruments: Mapping[str, str], given: Mapping[str, str], header: str) -> list[str]:
    by_instrument = defaultdict(list)
    for code, ours in instruments.items():
        if code and code_key(code) not in given and not CODED["instrument"].code_for(code):
            by_instrument[Instrument(ours)].append(code)
    return [
        f"Taken as {ours.label.lower()}: {named(theirs)} in {header}."
        for ours, theirs in by_instrument.items()
    ]


def _unread(source: Sheet, columns: Mapping[str, str], given: ShockMapping) -> Iterator[str]:
    read = {*columns.values(), *given.headers(), *_UNIT_COLUMNS}
    if unread := {one: header for one, header in source.headers.items() if one not in read}:
        yield f"Columns that are not read: {named([*unread.values()])}."
    ends = (header for one, header in unread.items() if re.search(r"(^|_)(ends?|expiry)(_|$)", one))
    for header in ends:
        yield (
            f"No measure is reversed on its “{header}”. Unless reversals have their own rows, "
            "read that column as when it ends (--column date_end)."
        )
