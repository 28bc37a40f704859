"""Recognises a published table's columns by their usual headers and by what they hold."""

import re
from collections.abc import Mapping

from extraction.lexicon.countries import load_language
from extraction.lexicon.effects import effect_of
from extraction.spreadsheets.mapping import code_key, codes_in
from extraction.spreadsheets.reader import Row, Sheet, TableError
from review.imports.captions import is_share_of_gdp
from review.imports.shock_columns import CODED, FIGURES, MAPPED, NO_FIGURE, usual_for
from review.method.terms import Instrument

MOST = 0.5
"""The least share of a column's cells that must fit for its header to be believed."""
SAMPLED_ROWS = 300
"""How many rows are looked at to tell what a column holds."""
_QUARTER = re.compile(r"(?i)\bq[1-4]|\d ?q|^\d{4}[:.]\w{1,3}$|^[1-4]$")


def usual_columns(sheet: Sheet, said: Mapping[str, str]) -> dict[str, str]:
    """Returns the columns that have a usual name for one of ours, and hold what it should."""
    found: dict[str, str] = {}
    for column in MAPPED:
        taken = {*said.values(), *found.values()}
        free = [one for one in sheet.columns if one not in taken]
        shares = {one: usable_share(sheet, one, column.name) for one in usual_for(column, free)}
        if column.name not in said and max(shares.values(), default=0) >= MOST:
            found[column.name] = max(shares, key=shares.__getitem__)
    # A bare "date" is when it takes effect, unless another column says that.
    if "date" in sheet.columns and "date" not in (*said.values(), *found.values()):
        read = {ours for ours, theirs in (found | dict(said)).items() if theirs}
        ours = "date_signed" if read & {"date_effective", "quarter", "year"} else "date_effective"
        if ours not in {*said, *found} and usable_share(sheet, "date", ours) >= MOST:
            found[ours] = "date"
    return found


def usable_share(sheet: Sheet, theirs: str, ours: str) -> float:
    """Returns the share of a column's filled cells that our column could take, or else `MOST`."""

    def is_usable(row: Row) -> bool:
        text = row.shown(theirs)
        if ours in FIGURES:
            try:
                row.decimal(theirs, percent=True)
            except TableError:
                return False
        elif ours == "instrument":
            return _instrument(sheet.headers[theirs], text) != Instrument.UNSPECIFIED_TAX
        elif ours == "direction":
            return CODED[ours].code_for(text) is not None
        elif ours.startswith("date_"):
            return not _QUARTER.search(text)
        elif ours == "quarter" and not re.search("quarter|qtr|period", theirs):
            return bool(_QUARTER.search(text))
        return True

    if ours in FIGURES and is_share_of_gdp(sheet.headers[theirs]):
        return 0
    filled = sheet.filled(theirs)
    sample = filled[:: len(filled) // SAMPLED_ROWS + 1]
    sample = [row for row in sample if code_key(row.shown(theirs)) not in ("", *NO_FIGURE)]
    return sum(map(is_usable, sample)) / len(sample) if sample else MOST


def instruments(sheet: Sheet) -> dict[str, str]:
    """Returns our instrument for each code in a table's own column of taxes or of spending."""
    header = sheet.headers["instrument"]
    return {code: _instrument(header, code) for code in codes_in(sheet, "instrument")}


def _instrument(header: str, code: str) -> str:
    if re.search("spending|expenditure", header.lower()):
        return Instrument.SPENDING
    if known := CODED["instrument"].code_for(code):
        return known
    return effect_of(f"{code[:100]} tax", load_language("en")).instrument
