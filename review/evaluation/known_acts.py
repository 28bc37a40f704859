"""A user's own list of acts, read from a table."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from extraction.errors import Refused
from extraction.grouping.names import name_key, parse
from extraction.spreadsheets.reader import Row, TableError, read_sheet
from review.method.terms import instrument_named
from review.models.acts import NAME_LENGTH

MOST_ACTS = 5000
MOST_ALIASES = 50

_HEADERS = {
    **dict.fromkeys(("name", "act", "title", "act_title", "name_of_act", "law"), "act_name"),
    **dict.fromkeys(("date", "signed", "enacted", "date_enacted", "signing_date"), "date_signed"),
    **dict.fromkeys(("year_enacted", "year_signed", "enactment_year"), "year"),
    **dict.fromkeys(("alias", "other_names", "also_known_as"), "aliases"),
    **dict.fromkeys(("tax", "tax_type"), "instrument"),
}


@dataclass(frozen=True)
class Known:
    name: str
    year: int
    aliases: tuple[str, ...] = ()
    signed: str = ""
    """As an ISO date, month or year, if the list has it."""
    instrument: str = ""


def names_of(name: str, aliases: Iterable[str]) -> list[str]:
    """Returns a name and its aliases, and each dated title in a name that joins two with "and"."""
    pieces = name.split(" and ")
    halves = [
        half
        for at in range(1, len(pieces))
        for half in (" and ".join(pieces[:at]), " and ".join(pieces[at:]))
        if parse(half).formal
    ]
    return [name, *aliases, *halves]


def aliases_in(row: Row) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(r"[;|]", row.text("aliases")))))


def read_known(data: bytes, file_name: str) -> tuple[list[Known], list[str]]:
    """Returns the acts by year, and remarks. Rows with one name and year are one act."""
    acts: dict[tuple[int, str], Known] = {}
    try:
        sheet = read_sheet(data, file_name, required=["act_name"], aliases=_HEADERS)
        for row in sheet.rows:
            act = _known(row)
            key = act.year, name_key(act.name)
            first = acts.get(key, act)
            aliases = tuple(dict.fromkeys(first.aliases + act.aliases))
            if len(aliases) > MOST_ALIASES:
                raise row.error("aliases", f"holds more than {MOST_ALIASES} names")
            acts[key] = replace(first, aliases=aliases)
            if len(acts) > MOST_ACTS:
                raise Refused(f"{file_name} lists more than {MOST_ACTS:,} acts.")
    except TableError as error:
        raise Refused(str(error)) from error
    if not acts:
        raise Refused(f"{file_name} lists no acts under its header.")
    return [acts[key] for key in sorted(acts)], sheet.remarks


def _known(row: Row) -> Known:
    name = " ".join(row.text("act_name").split())
    if not 0 < len(name) <= NAME_LENGTH:
        raise row.error("act_name", f"is over {NAME_LENGTH} characters" if name else "is empty")
    year = row.year("year") or row.year("date_signed") or parse(name).year
    if not year:
        raise row.error("act_name", "has no year: give it in a column named year or date_signed")
    signed, instrument = "", ""
    # These only help to pair an act, so a cell that cannot be read is no fault.
    with suppress(TableError):
        signed = str(row.loose_date("date_signed") or "")
    with suppress(ValueError):
        instrument = instrument_named(row.text("instrument")).value
    return Known(name, year, aliases_in(row), signed, instrument)
