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
    # A law is usually signed before it takes effect, so a bare year of signing yields to that.
    if signed and effective and signed.only_year and signed.year <= effective.year:
        signed = None
    dates = [one for one in (effective, signed) if one]
    if not dates:
        return None
    later = max(dates, key=lambda one: one.first)
    if any(one.only_year and one.year >= later.year for one in dates):
        return None
    return later if quarter_of(later.first) == quarter_of(max(one.last for one in dates)) else None


def retroactive_quarters(
    signed: LooseDate | None, effective: LooseDate | None, quarter: Quarter
) -> int:
    """Returns the number of quarters before `quarter` that a retroactive change applies to."""
    if not (signed and effective) or effective.only_year or effective.last >= signed.first:
        return 0
    return max(quarter - quarter_of(effective.first), 0)


def lag_days(signed: LooseDate | None, effective: LooseDate | None, quarter: Quarter) -> int | None:
    """Returns the days from signing to taking effect, or None if the day of signing is unknown.

    The quarter's first day stands in for an unknown day of effect, but not for a known month's.
    A retroactive lag is negative.
    """
    if not (signed and signed.day) or (effective and effective.month):
        return None
    return (((effective and effective.day) or quarter.first_day) - signed.day).days


def anticipated(
    signed: LooseDate | None, effective: LooseDate | None, quarter: Quarter
) -> bool | None:
    """Returns None unless all the days that the dates allow give the same answer."""
    if not signed:
        return None
    if not effective or effective.only_year:
        effective = LooseDate.on(quarter.first_day)
    lags = effective.first - signed.last, effective.last - signed.first
    answers = {lag.days > ANTICIPATED_AFTER_DAYS for lag in lags}
    return answers.pop() if len(answers) == 1 else None


def explain(signed: LooseDate | None, effective: LooseDate | None) -> str:
    """Returns a sentence on how these dates give the quarter, or "" if they do not."""
    when = deciding_date(signed, effective)
    if when is None:
        return ""
    event = "Takes effect" if when == effective else "Signed"
    side = "before the midpoint of" if before_midpoint(when.first) else "in the second half of"
    return (
        f"{event} {'on' if when.day else 'in'} {when.in_words}, "
        f"{side} {Quarter.containing(when.first)}, so it is dated {quarter_of(when.first)}."
    )
