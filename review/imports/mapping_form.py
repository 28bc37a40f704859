"""The controls with which a person corrects how a table is read, and what they send back."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.http import QueryDict

from extraction.spreadsheets.mapping import TableMapping, code_key, codes_in, find_column
from extraction.spreadsheets.reader import Sheet, TableError, normalise_header
from review.imports.captions import UNITS
from review.imports.faults import BadRows
from review.imports.gdp_table import GdpFile, GdpMapping, open_gdp
from review.imports.guesses import MOST_CODES, with_guesses
from review.imports.shock_columns import CODED, MAPPED
from review.imports.shock_table import ShockMapping, ShockTable, open_shocks
from review.screens.parameters import as_text, text_in
from review.series.wording import count

MOST_KEPT = 300
"""The most values of a column that are offered for choosing rows. There are fewer countries."""
_GDP_COLUMNS = {
    "quarter": "Period",
    "year": "Year, if it is apart",
    "gdp": "Nominal GDP",
}


class Choice(NamedTuple):
    name: str
    label: str
    chosen: str
    options: Sequence[tuple[str, str]]
    hint: str = ""
    is_open: bool = False
    """Whether rows cannot be used until it is made."""

    @property
    def id(self) -> str:
        return "c" + hashlib.sha256(self.name.encode()).hexdigest()[:12]


class Filter(NamedTuple):
    column: str
    codes: list[tuple[str, int, bool]]
    """Each value, its count of rows, and whether they are kept."""


@dataclass
class MappingForm:
    source: Sheet
    given: TableMapping
    token: str
    """Names the file and the sheet that the controls are about."""
    labels: Mapping[str, str]
    read: Mapping[str, str]
    """Their column for each of ours."""
    filtered: Sequence[str]
    codes: Sequence[tuple[str, list[Choice]]] = ()
    flags: str = ""
    units = UNITS

    @property
    def sheets(self) -> list[str]:
        return [self.source.title, *self.source.others] if self.source.others else []

    @property
    def columns(self) -> list[Choice]:
        options = [("", "Not read"), *self.source.headers.items()]
        return [
            Choice(f"column:{ours}", label, theirs, options, self._example(theirs))
            for ours, label in self.labels.items()
            for theirs in [self.read.get(ours, "")]
        ]

    def _example(self, column: str) -> str:
        return next(filter(code_key, (row.shown(column) for row in self.source.filled(column))), "")

    @cached_property
    def filterable(self) -> list[tuple[str, str]]:
        headers = self.source.headers.items()
        return [one for one in headers if 1 < len(codes_in(self.source, one[0])) <= MOST_KEPT]

    @property
    def filters(self) -> list[Filter]:
        """The columns by which rows are kept, and then a spare."""
        kept = {(find_column(self.source, one), code_key(code)) for one, code in self.given.where}
        columns = dict.fromkeys([*self.filtered, *sorted(column or "" for column, _ in kept)])
        return [
            Filter(
                column,
                [
                    (code, rows, (column, code_key(code)) in kept)
                    for code, rows in (codes_in(self.source, column) if column else {}).items()
                ],
            )
            for column in (*filter(dict(self.filterable).get, columns), "")
        ]


def _token(data: bytes, sheet: str) -> str:
    return f"{hashlib.sha256(data).hexdigest()[:16]} {sheet}".strip()


def _posted(post: QueryDict, data: bytes) -> tuple[dict[str, Any], bool]:
    """Returns the arguments of a mapping, and whether the form has yet to see this table."""
    sheet, token = text_in(post, "sheet"), text_in(post, "mapped")
    if not token.startswith(_token(data, "")):
        return {}, True
    if sheet and token != _token(data, sheet):
        return {"sheet": sheet}, True
    names = (name.split(":", 3) for name in post)
    values = {}
    for name in names:
        # The codes of a column that has just been changed for another no longer apply.
        if len(name) == 4 and name[0] == "value" and name[2] == text_in(post, f"column:{name[1]}"):
            ours, code = text_in(post, ":".join(name)), as_text(name[3])
            if ours and name[1] in CODED and CODED[name[1]].code_for(code) != ours:
                values[f"{name[1]}:{code}"] = ours
    unit = text_in(post, "unit")
    return {
        "sheet": sheet,
        "columns": {
            name.removeprefix("column:"): text_in(post, name)
            for name in post
            if name.startswith("column:")
        },
        "values": values,
        "where": [
            (column, as_text(code))
            for column in _filtered(post)
            for code in post.getlist(f"keep:{column}")
        ],
        "unit": unit if unit in UNITS else "",
    }, False


def _filtered(post: QueryDict) -> list[str]:
    return list(dict.fromkeys(filter(None, map(normalise_header, post.getlist("where")))))


def shocks_posted(post: QueryDict, data: bytes, name: str) -> tuple[ShockTable, MappingForm]:
    """Opens the table as the form has it or, the first time, as its headers and cells suggest."""
    arguments, is_new = _posted(post, data)
    if not is_new:
        arguments |= {flag: flag in post for flag in ("flip_signs", "skip_unusable")}
    table = open_shocks(data, name, ShockMapping(**arguments))
    try:
        table = with_guesses(table, only_codes=not is_new)
    except TableError as error:
        raise BadRows([str(error)]) from None
    form = MappingForm(
        table.source,
        table.given,
        _token(data, table.source.title),
        {column.name: column.label for column in MAPPED},
        table.columns,
        [] if is_new else _filtered(post),
        [(CODED[ours].label, codes) for ours in CODED if (codes := _codes(table, ours))],
        table.flags,
    )
    return table, form


def _codes(table: ShockTable, ours: str) -> list[Choice]:
    """Returns a choice for each of a column's codes, the commonest first."""
    column, theirs = CODED[ours], table.columns.get(ours, "")
    # A table that has no such column may be all of spending, of one tax or of one motive.
    held = codes_in(table.kept, theirs) if theirs or ours in ("instrument", "motivation") else {}
    choices = []
    for code, rows in list(held.items())[:MOST_CODES]:
        chosen = column.code_for(table.codes[ours].get(code_key(code), code)) or ""
        options = [("", "Choose…" if code else "Not stated"), *column.choices]
        label = code or ("(empty)" if theirs else "Every row")
        name, is_open = f"value:{ours}:{theirs}:{code}", bool(code and not chosen)
        choices.append(Choice(name, label, chosen, options, count(rows, "row"), is_open))
    return choices


def gdp_posted(post: QueryDict, data: bytes, name: str) -> tuple[GdpFile, MappingForm]:
    arguments, is_new = _posted(post, data)
    annualised = None if is_new else {"yes": True, "no": False}.get(text_in(post, "annualised"))
    if not is_new:
        # A column that is only left as it was proposed is not vouched for by the user.
        proposed = open_gdp(data, name, GdpMapping(sheet=arguments["sheet"])).columns
        chosen = arguments["columns"].items()
        arguments["columns"] = {ours: one for ours, one in chosen if one != proposed.get(ours, "")}
    file = open_gdp(data, name, GdpMapping(**arguments, annualised=annualised))
    labels = {} if file.is_across else _GDP_COLUMNS
    filtered = [] if is_new else _filtered(post)
    token = _token(data, file.source.title)
    return file, MappingForm(
        file.source, file.given, token, labels, file.columns, filtered, flags=file.given.flags
    )
