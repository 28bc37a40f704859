"""The rules that date a change to a quarter."""

from datetime import date

from extraction.spreadsheets.periods import LooseDate, Quarter

ANTICIPATED_AFTER_DAYS = 90
"""The longest lag from signing of a change that counts as a surprise (Mertens and Ravn)."""


def before_midpoint(day: date) -> bool:
    """Returns whether the day is in the first half of its quarter.

    The last such days are 14 February, 15 May, 15 August and 15 November.
    """
    quarter = Quarter.containing(day)
    length = ((quarter + 1).first_day - quarter.first_day).days
    return 2 * (day - quarter.first_day).days + 1 < length


def quarter_of(day: date) -> Quarter:
    return Quarter.containing(day) + (0 if before_midpoint(day) else 1)


def first_day(iso: str) -> str:
    """Returns the day on which a stored day or month begins, or "" for a bare year."""
    known = LooseDate.from_iso(iso)
    return known.first.isoformat() if known and not known.only_year else ""


def deciding_date(signed: LooseDate | None, effective: LooseDate | None) -> LooseDate | None:
    """Returns the later of signing and taking effect, or None if they leave the quarter open."""
    dates = _telling(signed, effective)
    if not dates or _bare_last_year(dates):
        return None
    later = max(dates, key=lambda one: one.first)
    return later if quarter_of(later.first) == quarter_of(max(one.last for one in dates)) else None


def deciding_year(signed: LooseDate | None, effective: LooseDate | None) -> int | None:
    """Returns the year of a change whose date of effect is only a year, unless signing dates it."""
    is_bare = effective and effective.only_year
    return _bare_last_year(_telling(signed, effective)) if is_bare else None


def _telling(signed: LooseDate | None, effective: LooseDate | None) -> list[LooseDate]:
    # A law is usually signed before it takes effect, so a bare year of signing yields to that.
    if signed and effective and signed.only_year and signed.year <= effective.year:
        signed = None
    # One that is signed at the end of its year of effect falls in the next, whatever the day.
    if signed and effective and effective.only_year and not signed.only_year:
        effective = effective if quarter_of(signed.first).year <= effective.year else None
    return [one for one in (effective, signed) if one]


def _bare_last_year(dates: list[LooseDate]) -> int | None:
    last = max(one.year for one in dates)
    return last if any(one.only_year and one.year == last for one in dates) else None


def retroactive_quarters(
    signed: LooseDate | None, effective: LooseDate | None, quarter: Quarter
) -> int:
    """Returns the number of quarters before `quarter` that a retroactive change applies to."""
    if not (signed and effective) or effective.only_year or effective.last >= signed.first:
        return 0
    return max(quarter - quarter_of(effective.first), 0)


def lag_days(
    signed: LooseDate | None, effective: LooseDate | None, quarter: Quarter | None
) -> int | None:
    """Returns the days from signing to taking effect, or None if the day of signing is unknown.

    The quarter's first day stands in for an unknown day of effect, but not for a known month's.
    A retroactive lag is negative.
    """
    start = _start(effective, quarter)
    return (start.day - signed.day).days if signed and signed.day and start and start.day else None


def anticipated(
    signed: LooseDate | None, effective: LooseDate | None, quarter: Quarter | None
) -> bool | None:
    """Returns None unless all the days that the dates allow give the same answer."""
    if not (signed and (start := _start(effective, quarter))):
        return None
    lags = start.first - signed.last, start.last - signed.first
    answers = {lag.days > ANTICIPATED_AFTER_DAYS for lag in lags}
    return answers.pop() if len(answers) == 1 else None


def _start(effective: LooseDate | None, quarter: Quarter | None) -> LooseDate | None:
    if quarter and (not effective or effective.only_year):
        return LooseDate.on(quarter.first_day)
    return effective


def explain(signed: LooseDate | None, effective: LooseDate | None) -> str:
    """Returns a sentence on how these dates give the quarter or the year, or "" if they do not."""
    when = deciding_date(signed, effective)
    if when is None:
        year = deciding_year(signed, effective)
        return f"Only the year is known, so it counts in {year} and in no quarter." if year else ""
    event = "Takes effect" if when == effective else "Signed"
    side = "before the midpoint of" if before_midpoint(when.first) else "in the second half of"
    return (
        f"{event} {'on' if when.day else 'in'} {when.in_words}, "
        f"{side} {Quarter.containing(when.first)}, so it is dated {quarter_of(when.first)}."
    )
