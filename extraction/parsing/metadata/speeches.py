"""Finds where a speech begins, and which year's budget it presents."""

import re
from collections.abc import Iterator, Sequence

_OPENING = re.compile(
    r"\bI (?:now )?(?:(?:rise|beg)(?: leave)? to (?:present|move|introduce)|move,? that)\b"
    r"|^(?:Mr|Madam|Mdm)\.? (?:Deputy )?Speaker(?:,| Sir)"
)
_PRESENTS = (
    r"(?:\bi (?:now |(?:rise|beg|have the \w+)(?: leave)? to )?(?:present|introduce|move)\b"
    r"|\bspeech (?:of|by) .{0,120}?\b(?:presenting|introducing)\b)"
)
# A fiscal year that begins in January is often budgeted for in the year before, but not always.
_LATER_MONTH = "(?:april|july|october)"
_FOR_A_YEAR = (
    r"\bfor (?:the )?(?:(?:fiscal|financial) )?(?:year |fy ?)?"
    r"(?:(?P<first>\d{4}) ?[-–—‑/] ?(?P<last>\d{4}|\d\d)"
    rf"|(?:from |beginning |starting )?(?:1(?:st)? {_LATER_MONTH}|{_LATER_MONTH} 1),? "
    r"(?P<begins>\d{4}))\b"
)
_PRESENTED = re.compile(
    rf"{_PRESENTS}[^.]{{0,80}}?\b(?:budget|estimate[sd]|financial policy)\b[^.\d]{{0,90}}?"
    + _FOR_A_YEAR
)
_MENTIONED = re.compile(rf"[^.]{{0,60}}\bbudget {_FOR_A_YEAR}(?: (?:was|had)\b)?")
_ANOTHER_YEAR = re.compile(r"\b(?:revised|supplementary|presented|last|previous|was|had|in my)\b")


def front_matter(pages: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    """Returns the lines above a speech's opening, by page. Any other document is returned whole."""
    for number, page in enumerate(pages):
        for index, line in enumerate(page):
            if _OPENING.search(line):
                return [*pages[:number], page[:index]]
    return list(pages)


def year_presented(pages: Sequence[Sequence[str]]) -> int | None:
    """Returns 2009 for a speech that says "I rise to present the Budget for 2009-10"."""
    return next(_first_years(_PRESENTED, pages), None)


def year_mentioned(pages: Sequence[Sequence[str]]) -> int | None:
    """Returns 2009 for a speech that speaks of the "Budget for 2009-10", and of no other."""
    is_speech = any(_OPENING.search(line) for page in pages for line in page)
    years = set(_first_years(_MENTIONED, pages)) if is_speech else set()
    return years.pop() if len(years) == 1 else None


def _first_years(form: re.Pattern[str], pages: Sequence[Sequence[str]]) -> Iterator[int]:
    text = " ".join(line for page in pages for line in page if line).lower()
    for match in form.finditer(text):
        if _ANOTHER_YEAR.search(match[0]):
            continue
        if match["begins"]:
            yield int(match["begins"])
        elif str(int(match["first"]) + 1).endswith(match["last"]):
            yield int(match["first"])
