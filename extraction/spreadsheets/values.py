"""Numbers, dates, years and quarters as people type them. Each parser raises ValueError(cause)."""

import calendar
import re
import unicodedata
from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

from extraction.spreadsheets.periods import LooseDate, Quarter

DecimalMark = Literal[".", ","]
DateOrder = Literal["day", "month"]

FIRST_YEAR, LAST_YEAR = 1700, 2200
MOST_DIGITS = 18

_DASHES = str.maketrans(dict.fromkeys("−‐‑‒–—", "-"))
# Normalising would make a footnote mark a digit, and 8.4² would be 8.42.
_FOOTNOTE_MARKS = str.maketrans(dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉①②③④⑤⑥⑦⑧⑨", "*"))
_GROUPED = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}})*[{group} '’]\d{{3}})"
        rf"(?:[{mark}]\d*)?(?:e[+-]?\d{{1,3}})?",
        re.ASCII,
    )
    for mark, group in ((".", ","), (",", "."))
}
_TIME = re.compile(r"[t ]\d{1,2}:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?(z|[+-]\d\d:?\d\d)?$")
_YEAR_FIRST = re.compile(r"(\d{4})([-/.]?)(\d{1,2})\2(\d{1,2})")
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4})")
_SHORT_YEAR = re.compile(r"\d{1,2}[-/. ](\d{1,2}|[a-z]+)[-/. ]\d\d")
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_NAMED_MONTH = (
    re.compile(rf"{_DAY}[-. ]*(?:of )?(?P<month>[a-z]{{3,}})[-., ]*(?P<year>\d{{4}})"),
    re.compile(rf"(?P<month>[a-z]{{3,}})[-. ]*{_DAY}[-, ]+(?P<year>\d{{4}})"),
)
_ISO_MONTH = re.compile(r"(?P<year>\d{4})-(?P<month>0[1-9]|1[0-2])(?P<no_day>-xx)?")
_MONTH_AND_YEAR = re.compile(r"([a-z]+)[-., ]+(\d{4})")
_QUARTERS = (
    re.compile(r"(?P<year>\d{4})[-:/._ ]*q ?(?P<number>\d+)"),
    re.compile(r"q ?(?P<number>\d)[-:/._, ]*(?P<year>\d{4})"),
    re.compile(r"(?P<number>\d)q[-/ ]*(?P<year>\d{4})"),
    re.compile(r"(?P<year>\d{4}) ?: ?(?P<number>[1-4]|i{1,3}|iv)"),
)
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}
_MONTHS = "january february march april may june july august september october november december"
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.translate(_FOOTNOTE_MARKS))
    return " ".join(text.translate(_DASHES).lower().split())


def _interpretations(text: str) -> dict[DecimalMark, Decimal]:
    """Returns the text's value under each decimal mark with which it is well formed."""
    text = _plain(text)
    negative = re.fullmatch(r"\((.+)\)|- ?(.+)|(.+)-", text)
    digits = "".join(negative.groups("")) if negative else text.removeprefix("+").strip()
    found: dict[DecimalMark, Decimal] = {}
    marks: tuple[DecimalMark, ...] = (".", ",")
    for mark in marks:
        if len(digits) < 60 and re.match(r"[.,]?\d", digits) and _GROUPED[mark].fullmatch(digits):
            value = Decimal(re.sub(rf"[^\de+\-{mark}]", "", digits).replace(",", "."))
            found[mark] = -value if negative and value else value
    return found


def decimal_mark_of(texts: Iterable[str]) -> DecimalMark | None:
    """Returns the decimal mark on which a column's unambiguous values agree, if they do."""
    readings = (_interpretations(text.removesuffix("%")) for text in texts)
    marks = {next(iter(found)) for found in readings if len(found) == 1}
    return marks.pop() if len(marks) == 1 else None


def parse_number(text: str, mark: DecimalMark | None = None) -> Decimal:
    """Parses a number. `mark` only decides values such as 1,234 that can be read both ways."""
    found = _interpretations(text)
    if not found:
        raise ValueError("is not a number; write digits only, such as -8.4")
    if len(set(found.values())) > 1 and mark is None:
        small, large = sorted(found.values())
        raise ValueError(f"could be {small} or {large}; write it as {small}0 or as {large}")
    value = found[mark] if mark in found else next(iter(found.values()))
    if value and value.adjusted() >= MOST_DIGITS:
        raise ValueError("is too large")
    return value


def parse_year(text: str) -> int:
    if not (match := re.fullmatch(r"(\d{4})([.,]0+)?", _plain(text))):
        raise ValueError("is not a year; write four digits, such as 1964")
    if not FIRST_YEAR <= int(match[1]) <= LAST_YEAR:
        raise ValueError(f"is not a year between {FIRST_YEAR} and {LAST_YEAR}")
    return int(match[1])


def date_order_of(texts: Iterable[str]) -> DateOrder | None:
    """Whether the day or the month comes first, if a column's dates agree and show it."""
    orders: set[DateOrder] = set()
    for text in texts:
        if match := _YEAR_LAST.fullmatch(_TIME.sub("", _plain(text))):
            if int(match[1]) > 12:
                orders.add("day")
            if int(match[2]) > 12:
                orders.add("month")
    return orders.pop() if len(orders) == 1 else None


def period_order_of(texts: Iterable[str]) -> DateOrder | None:
    """The same for dates that stand for quarters, where 4/1/1964 and 7/1/1964 settle it too."""
    texts = list(texts)
    days = (_YEAR_LAST.fullmatch(_TIME.sub("", _plain(text))) for text in texts)
    pairs = {(int(day[1]), int(day[2])) for day in days if day}
    starts = {(month, 1) for month in (1, 4, 7, 10)}
    if len(pairs) > 1 and pairs <= starts:
        return "month"
    if len(pairs) > 1 and {pair[::-1] for pair in pairs} <= starts:
        return "day"
    return date_order_of(texts)


def month_number(name: str) -> int | None:
    """Returns the number of an English month, from its name or its first three letters or more."""
    for number, month in enumerate(_MONTHS.split(), 1):
        if len(name) >= 3 and month.startswith(name.lower()):
            return number
    return None


def _day(year: str, month: int, day: int) -> date:
    number = parse_year(year)
    if not (1 <= month <= 12 and 1 <= day <= calendar.monthrange(number, month)[1]):
        raise ValueError("is not a day of the calendar")
    return date(number, month, day)


def parse_date(text: str, order: DateOrder | None = None) -> date:
    """Parses a date. `order` only decides dates such as 03/04/1964 that can be read both ways."""
    text = _TIME.sub("", _plain(text))
    if (match := _YEAR_FIRST.fullmatch(text)) and (match[2] or len(text) == 8):
        return _day(match[1], int(match[3]), int(match[4]))
    if match := _YEAR_LAST.fullmatch(text):
        first, second = int(match[1]), int(match[2])
        if order is None and first != second and max(first, second) <= 12:
            one, other = _day(match[3], second, first), _day(match[3], first, second)
            raise ValueError(
                f"is ambiguous: it could be {one.day} {one:%B} or {other.day} {other:%B}; "
                f"write {one} or {other}"
            )
        day_first = first > 12 or (second <= 12 and order == "day")
        return _day(match[3], second, first) if day_first else _day(match[3], first, second)
    for pattern in _NAMED_MONTH:
        if (match := pattern.fullmatch(text)) and (month := month_number(match["month"])):
            return _day(match["year"], month, int(match["day"]))
    if _SHORT_YEAR.fullmatch(text):
        raise ValueError("has a two-digit year; write it in full, such as 1964-02-26")
    if re.fullmatch(r"\d{5}", text):
        # Workbooks count from 1900 or from 1904, and a bare number does not say which.
        likely = _SPREADSHEET_EPOCH + timedelta(int(text))
        raise ValueError(
            f"looks like a spreadsheet's day number (perhaps {likely}); format the column as dates"
        )
    raise ValueError("is not a date; write year-month-day, such as 1964-02-26")


def parse_loose_date(text: str, order: DateOrder | None = None) -> LooseDate:
    if re.fullmatch(r"\d{4}([.,]0+)?", _plain(text)):
        return LooseDate(parse_year(text))
    if match := _ISO_MONTH.fullmatch(_plain(text)):
        found = LooseDate(parse_year(match["year"]), month=int(match["month"]))
        if found.reads_as_fiscal_year and not match["no_day"]:
            raise ValueError(
                f"could be a fiscal year or a month; give a day, or write {found.in_words}"
            )
        return found
    if (match := _MONTH_AND_YEAR.fullmatch(_plain(text))) and (month := month_number(match[1])):
        return LooseDate(parse_year(match[2]), month=month)
    return LooseDate.on(parse_date(text, order))


def parse_quarter(text: str, order: DateOrder | None = None) -> Quarter:
    """Parses `1964Q2` in its usual spellings, or returns the quarter that contains a date."""
    plain = _plain(text)
    for pattern in _QUARTERS:
        if match := pattern.fullmatch(plain):
            number = int(_ROMAN.get(match["number"], match["number"]))
            if not 1 <= number <= 4:
                raise ValueError("is not a quarter: a year has Q1 to Q4")
            return Quarter(parse_year(match["year"]), number)
    if re.fullmatch(r"(fy ?)?\d{4}[-/](1[3-9]|[2-9]\d|00|\d{4})", plain):
        raise ValueError("is a fiscal year; give a calendar year, or a quarter such as 1964Q2")
    if re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", plain) and int(plain[5:]) > 4:
        plain += "-01"
    try:
        return Quarter.containing(parse_date(plain, order))
    except ValueError as error:
        if str(error).startswith("is not a date"):
            raise ValueError("is not a quarter; write it as 1964Q2") from None
        raise
