"""The columns of a table of shocks: their other usual names, and the codes that they take."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from extraction.spreadsheets.rows import yes_or_no
from review.exports.shock_tables import SHOCKS
from review.method.terms import Instrument, Motivation, instrument_named

NO_FIGURE = ("*", "?")
"""What published tables print for an amount that is negligible or was not estimated."""
RISE, CUT = "rise", "cut"
_DIRECTIONS = {
    **dict.fromkeys(("1", "+1", "+", "positive"), "1"),
    **dict.fromkeys(("-1", "-", "negative"), "-1"),
    **dict.fromkeys(("0", "neutral", "revenue neutral", "no change"), "0"),
    **dict.fromkeys((RISE, "increase", "hike", "raise", "up"), RISE),
    **dict.fromkeys((CUT, "decrease", "reduction", "down"), CUT),
}
_DIRECTIONS |= {
    f"{side} {word}": str(sign if way == RISE else -sign)
    for side, sign in (("tax", 1), ("spending", -1))
    for word, way in _DIRECTIONS.items()
    if way in (RISE, CUT)
}
_WHEN = "(date|year|on|month)"
_EFFECTIVE = "(date_)?(of_)?(effective|implement[a-z]*|in_force)(_date|_on|_from)?|start_date"
_MOTIVES = {"deficit": "deficit_driven", "consolidation": "deficit_driven"}


def motivation_named(text: str) -> Motivation:
    """Returns the motive, even after its group, as in the Romers' "Exogenous; Long-run"."""
    group = re.match(r"(?i)(exogenous|endogenous)\W+(?=\w)", text)
    found = Motivation.named(text[group.end() :] if group else text, _MOTIVES)
    if group and group[1].lower() != found.group:
        raise ValueError(f"contradicts itself: {found.label.lower()} is {found.group}")
    return found


def direction_named(text: str) -> str:
    """Returns 1, -1 or 0, or else rise or cut, whose sign depends on what rises."""
    words = re.sub(r"(?<=\w)[-_](?=\w)", " ", text.lower().replace("−", "-").removesuffix(".0"))
    if words not in _DIRECTIONS:
        raise ValueError("is not 1 (raises the budget balance), -1 (lowers it), rise or cut")
    return _DIRECTIONS[words]


@dataclass(frozen=True)
class ShockColumn:
    name: str
    label: str
    usual: str = ""
    """A pattern for the normalised headers that published tables give it."""
    choices: Sequence[tuple[str, str]] = ()
    code: Callable[[str], object] | None = None
    """Turns a cell into one of the choices, or raises ValueError."""

    def code_for(self, text: str) -> str | None:
        try:
            code = self.code(text) if self.code else None
        except ValueError:
            return None
        return None if code is None else str(int(code) if isinstance(code, bool) else code)


_YES_OR_NO = (("1", "Yes"), ("0", "No"))
MAPPED = (
    ShockColumn(
        "act_name",
        "Name of the act",
        "((act|law|measure|policy|event|shock|reform|legislation)_?)?(name|label|title|)"
        "|(measure_|policy_)?description(_.*)?",
    ),
    ShockColumn("date_announced", "Announced", f"({_WHEN}_)?(of_)?announce[a-z]*(_{_WHEN})?"),
    ShockColumn(
        "date_signed",
        "Signed",
        f"({_WHEN}_)?(of_)?(signed|signing|enacted|enactment|passed|passage|(royal_)?assent)(_{_WHEN})?",
    ),
    ShockColumn(
        "date_effective",
        "Takes effect",
        _EFFECTIVE,
    ),
    ShockColumn("year", "Year", "(effective|implem[a-z]*)_year|year_(of_)?(effect|implem).*"),
    ShockColumn(
        "quarter",
        "Quarter",
        f"{_EFFECTIVE}|date|timing|qtr|period|"
        "(effective|implem[a-z]*)_quarter|quarter_(of_)?(effect|implem).*",
    ),
    ShockColumn(
        "amount",
        "Amount",
        "(?!.*(gdp|gnp|pct|percent|retro))"
        "(amount|size|magnitude|yield|revenue(_effect|_impact|_change)?"
        "|change_in_(revenues?|liabilities))(_.*)?",
    ),
    ShockColumn("date_end", "Ends on"),
    ShockColumn("amount_retroactive", "Retroactive part", "(?!.*gdp)(amount_)?retroactive(_.*)?"),
    ShockColumn(
        "direction",
        "Direction",
        "sign|change|type",
        (
            *((RISE, "Rise in the tax or spending"), (CUT, "Cut in the tax or spending")),
            *(("1", "Raises the budget balance"), ("-1", "Lowers the budget balance")),
            ("0", "Neutral"),
        ),
        direction_named,
    ),
    ShockColumn("rate_before", "Rate before", "rate_(from|old)|(old|previous|initial|from)_rate"),
    ShockColumn("rate_after", "Rate after", "rate_(to|new)|(new|final|to)_rate"),
    ShockColumn(
        "instrument",
        "Tax or spending",
        "tax|(tax_|spending_|expenditure_)?(type|category|group|instrument)|type_of_tax",
        Instrument.choices(),
        instrument_named,
    ),
    ShockColumn(
        "motivation",
        "Motivation",
        "motive|motivation_(type|category)|classification",
        Motivation.choices(),
        motivation_named,
    ),
    ShockColumn("borderline", "Alternative motive", "", Motivation.choices(), Motivation.named),
    ShockColumn("exogenous", "Exogenous (a check)", "", _YES_OR_NO, yes_or_no),
    ShockColumn("temporary", "Temporary", "", _YES_OR_NO, yes_or_no),
    ShockColumn("note", "Note", "comments?|remarks?|.*_notes?"),
)
"""The columns that the browser offers to map. A flag can map any of `READ`."""
CODED = {column.name: column for column in MAPPED if column.code}
FIGURES = ("amount", "amount_retroactive", "rate_before", "rate_after")
DATES = ("date_announced", "date_signed", "date_effective", "date_end", "year", "quarter")
READ = (*(column.name for column in SHOCKS), "year", "date_end", "aliases")
OWN_FORMAT = ("act_name", "date_signed", "quarter", "amount", "motivation")
"""A table with these columns is in our own format, and nothing more is guessed about it."""
_ALIASES = {"act": "act_name", "name": "act_name", "signed": "date_signed", "notes": "note"}
_SPELLINGS = {name.replace("_", ""): name for name in OWN_FORMAT} | _ALIASES


def by_our_names(theirs: Collection[str]) -> dict[str, str]:
    """Returns the table's column for each of ours that it calls as we do.

    An end is read only on request, as many tables also give its reversal a row.
    """
    spelt = {_SPELLINGS[one]: one for one in reversed(list(theirs)) if one in _SPELLINGS}
    return spelt | {name: name for name in READ if name in theirs and name != "date_end"}


def usual_for(column: ShockColumn, theirs: Collection[str]) -> list[str]:
    return [one for one in theirs if one and re.fullmatch(column.usual, one)]


def fits(column: str, theirs: str, ours: str) -> bool:
    """Returns whether a translation that names no column is meant for this one."""
    if column in CODED:
        return not ours or CODED[column].code_for(ours) is not None
    is_figure = not ours or ours == "NA" or any(map(str.isdigit, ours))
    return column in (*FIGURES, *DATES) and is_figure and not re.search(r"[^\W_]|^$", theirs)
