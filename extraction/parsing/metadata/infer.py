"""Infers a document's title and date of publication from its file name and first pages.

A wrong year silently sets a report's acts aside, while a missing one is asked for. So a date is
accepted only where dates of publication are printed, or where a speech says which year's budget it
presents. It is never taken from a date in a sentence, a lone fiscal year such as FY2025, a bill's
number, a library's stamp or the date on which the file was made.
"""

import datetime
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from extraction.parsing.metadata.speeches import front_matter, year_mentioned, year_presented
from extraction.parsing.metadata.title import printed_title, usable_title

FIRST_PAGES = 8
FIRST_YEAR = 1700

_MONTH_NAMES = (
    "january jan januari janvier enero",
    "february feb februari février febrero",
    "march mar mac maret mars marzo",
    "april apr avril abril",
    "may mei mai mayo",
    "june jun juni juin junio",
    "july jul julai juli juillet julio",
    "august aug ogos agustus août agosto",
    "september sep sept septembre septiembre",
    "october oct oktober octobre octubre",
    "november nov novembre noviembre",
    "december dec disember desember décembre diciembre",
)
_MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = rf"(?<![a-z])(?P<month>{'|'.join(sorted(_MONTHS, key=len, reverse=True))})(?![a-z])"
_YEAR = r"(?<!\d)(?P<year>(?:1[7-9]|20)\d\d)(?!\d)"
_DAY = r"\d ?\d?(?:st|nd|rd|th|er)?"
_DATES = (
    re.compile(rf"(?:\b{_DAY} (?:of |de )?)?{_MONTH}\.?(?: ?{_DAY})? ?,? ?(?:de )?{_YEAR}$"),
    re.compile(rf"{_YEAR}-(?P<month>0[1-9]|1[0-2])-[0-3]\d$"),
    re.compile(rf"(?<!\d)[0-3]?\d[/.][0-3]?\d[/.]{_YEAR}$"),
)
_INTRODUCES = re.compile(
    r"(^|[,:|•–—]|\b(transmitted|published|issued|released|presented|delivered|printed|tabled"
    r"|dated|issue|edition|\w+day)\b[a-z ]{0,40})$"
)
_OTHER_EVENT = re.compile(
    r"\b(end(ed|ing)|effective|enacted|as (of|at)|from|through|until|since|due|digiti[sz]ed"
    r"|scanned|downloaded|retrieved|accessed|reprinted|received)\b"
)
_STAMP = re.compile(r"^(\w+ ){0,2}(library|received)$")
_IMPRINTS = (
    re.compile(rf"^(?:year|tahun|published|date) ?: ?{_YEAR}$"),
    re.compile(rf"(?:©|\bcopyright\b)[^\d]{{0,40}}{_YEAR}"),
    re.compile(rf"\b(?:printing|publishing|stationery) office\b[^\d]{{0,30}}{_YEAR}$"),
    re.compile(rf"^(?:washington|london|ottawa|canberra|paris)[ .,:dc]*{_YEAR}$"),
    re.compile(rf"\bsession ?[-–,] ?{_YEAR}$"),
)
_NO_YEAR_AFTER = re.compile(
    r"(?<![a-z])(l ?d|h ?r|[hs] ?[bp]|s|p ?l|no|nr|number|cmn?d?|wp|form|page|p|vol|fy|fiscal"
    r"|(fiscal|financial) years?|act( of)?|akta) ?$"
)
# A transcript's heading lines, which Markdown and HTML may run together into one paragraph.
_NEXT_LABEL = re.compile(r" (?=(?:Date|Time|Title|Speakers?): )")
_MADE_BY_A_MACHINE = re.compile(r"(scan(ned)?|img|image|dsc|download)(?![a-z])|[0-9a-f ]{16,}$")


class Details(NamedTuple):
    title: str
    year: int | None
    month: int | None


class _Date(NamedTuple):
    year: int
    month: int | None = None


def infer_details(name: str, pages: Sequence[str], declared_title: str = "") -> Details:
    """Returns a document's title, year and month.

    `declared_title` is the one in the file's properties, which may be left over from another file.
    """
    stem = PurePath(name).stem
    lines = [list(_lines(page)) for page in pages]
    # The dates and headings inside a speech are those of its measures.
    front = front_matter(lines)
    heading, declared = printed_title(front), usable_title(declared_title, lines)
    printed = [date for page in front for date in _printed_dates(page) if _is_possible(date)]
    date = (
        _choose(_expected_date(stem, lines), printed)
        or _date_in_name(heading)
        or _date_in_name(str(year_mentioned(lines) or ""))
        or _date_in_name(declared)
    )
    title = declared or heading or " ".join(stem.replace("_", " ").split()) or name
    return Details(title, *date or (None, None))


def _lines(page: str) -> Iterator[str]:
    for line in page[:8000].splitlines():
        line = " ".join(line.replace("**", "").split())
        yield from _NEXT_LABEL.split(line) if _NEXT_LABEL.match(f" {line}") else [line]


def _expected_date(stem: str, pages: Sequence[Sequence[str]]) -> _Date | None:
    """Returns the date in the file's name, unless a speech's own words give another year."""
    named, spoken = _date_in_name(stem), year_presented(pages)
    if not spoken or not _is_possible(_Date(spoken)):
        return named
    # A name with a month may date a budget that came before its year began.
    return named if named and named.month and abs(named.year - spoken) <= 1 else _Date(spoken)


def _choose(named: _Date | None, printed: list[_Date]) -> _Date | None:
    if named and named.month:
        return named
    if named:
        # A budget is named for the next year, and an annual report for the last.
        near = [date for date in printed if abs(date.year - named.year) <= 1]
        same = [date for date in near if date.year == named.year]
        printed = same or near or [named]
    if not printed:
        return None
    year = printed[0].year
    return _Date(year, next((d.month for d in printed if d.year == year and d.month), None))


def _is_possible(date: _Date) -> bool:
    return FIRST_YEAR <= date.year <= datetime.date.today().year


def _date_in_name(name: str) -> _Date | None:
    words = " ".join(re.findall(r"[^\W_]+", name.lower()))
    if _MADE_BY_A_MACHINE.match(words):
        return None
    words = re.sub(r"\b((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)\b", r"\1 \2 \3", words)
    words = re.sub(r"(?<!\d)(\d{4})(\d{4}|\d\d)(?!\d)", _split_fiscal_year, words)
    dates = []
    for match in re.finditer(_YEAR, words):
        before, after, year = words[: match.start()], words[match.end() :], int(match["year"])
        if not _NO_YEAR_AFTER.search(before):
            dates.append(_Date(year, _month_in_name(year, before, after)))
    years = [date.year for date in dates]
    # Consecutive years are one fiscal year. Any other pair is a span, or is ambiguous.
    if not dates or not set(years) <= {years[0], years[0] + 1}:
        return None
    return dates[0] if _is_possible(dates[0]) else None


def _split_fiscal_year(match: re.Match[str]) -> str:
    """Writes 194849 as 1948 49, and leaves any other long number whole."""
    return f"{match[1]} {match[2]}" if str(int(match[1]) + 1).endswith(match[2]) else match[0]


def _month_in_name(year: int, before: str, after: str) -> int | None:
    if number := re.match(r" (0[1-9]|1[0-2])\b( [0-3]\d\b)?", after):
        fiscal = int(number[1]) == (year + 1) % 100 and not number[2]
        return None if fiscal else int(number[1])
    named = re.search(rf"{_MONTH} ?(\d\d? )?$", before) or re.match(rf" ?{_MONTH}", after)
    return _MONTHS[named["month"]] if named else None


def _printed_dates(page: Sequence[str]) -> Iterator[_Date]:
    lines = [line.lower().strip("*#_()[] ") for line in page if line]
    # A cover may break a date over two lines.
    lines = re.sub(rf"(?m)^{_MONTH}\n(?=\d{{4}}$)", r"\1 ", "\n".join(lines)).split("\n")
    if len(lines) < 12 and any(map(_STAMP.match, lines)):
        return
    dates = []
    for previous, line in zip(["", *lines], lines, strict=False):
        if len(line) > 100 or _OTHER_EVENT.search(line) or _runs_on(previous):
            continue
        if date := _dateline(line):
            dates.append(date)
        elif imprint := next(filter(None, (form.search(line) for form in _IMPRINTS)), None):
            dates.append(_Date(int(imprint["year"])))
    # Many dates on one page are a table's rows, or a timeline.
    if len({date for date in dates if date.month}) <= 3:
        yield from sorted(dates, key=lambda date: date.month is None)


def _runs_on(line: str) -> bool:
    return bool(re.search(r"\b(in|on|of|by|to|and|end(ed|ing)|from|until|since|after)$", line))


def _dateline(line: str) -> _Date | None:
    for form in _DATES:
        match = form.search(line)
        if match and _INTRODUCES.search(line[: match.start()].strip()):
            month = match.groupdict().get("month") or "0"
            return _Date(int(match["year"]), _MONTHS.get(month) or int(month) or None)
    return None
