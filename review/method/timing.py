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


def deciding_day(signed: LooseDate | None, effective: LooseDate | None) -> date | None:
    """Returns the later of signing and taking effect, or None if the dates do not settle it."""
    if signed and effective and signed.day and effective.day:
        return max(signed.day, effective.day)
    # A law is usually signed before it takes effect, so a bare year of signing yields to a day.
    if effective and effective.day and (not signed or signed.year <= effective.year):
        return effective.day
    if signed and signed.day and (not effective or effective.year < signed.year):
        return signed.day
    return None


def retroactive_quarters(
    signed: LooseDate | None, effective: LooseDate | None, quarter: Quarter
) -> int:
    """Returns the number of quarters before `quarter` that a retroactive change applies to."""
    if not (signed and effective and effective.day):
        return 0
    if effective.day >= (signed.day or date(signed.year, 1, 1)):
        return 0
    return max(quarter - quarter_of(effective.day), 0)


def lag_days(signed: LooseDate | None, effective: LooseDate | None, quarter: Quarter) -> int | None:
    """Returns the days from signing to taking effect, or None if the day of signing is unknown.

    The quarter's first day stands in for an unknown day of effect. A retroactive lag is negative.
    """
    if not (signed and signed.day):
        return None
    return (((effective and effective.day) or quarter.first_day) - signed.day).days


def anticipated(
    signed: LooseDate | None, effective: LooseDate | None, quarter: Quarter
) -> bool | None:
    """Returns None unless every day on which it may have been signed gives the same answer."""
    if not signed:
        return None
    days = [signed.day] if signed.day else [date(signed.year, 1, 1), date(signed.year, 12, 31)]
    lags = (lag_days(LooseDate.on(day), effective, quarter) or 0 for day in days)
    answers = {lag > ANTICIPATED_AFTER_DAYS for lag in lags}
    return answers.pop() if len(answers) == 1 else None


def explain(signed: LooseDate | None, effective: LooseDate | None) -> str:
    """Returns a sentence on how these dates give the quarter, or "" if they do not."""
    day = deciding_day(signed, effective)
    if day is None:
        return ""
    event = "Takes effect" if effective and effective.day == day else "Signed"
    side = "before the midpoint of" if before_midpoint(day) else "in the second half of"
    return (
        f"{event} on {day.day} {day:%B %Y}, {side} {Quarter.containing(day)}, "
        f"so it is dated {quarter_of(day)}."
    )
