"""Turns a size that is typed as a path of yearly levels into a shock for each step."""

from decimal import Decimal

from review.coding.inheritance import Defaults, handed_down
from review.method import sizes
from review.method.entries import EntryError
from review.method.packages import Levels, steps, year_after, year_label
from review.method.terms import Basis
from review.method.timing import first_day
from review.models.shocks import Shock

# What the form says of these is true of the change's start, and would count again at each step.
_FIRST_STEP_ONLY = ("quarter", "retroactive", "rate_before", "rate_after", "rate_unit")


def shocks_along(path: Levels, whole: Shock, package: Defaults | None) -> list[Shock]:
    """Returns a copy of `whole` for each step. Positive levels go the way of `whole`.

    `package` has the dates that the act inherits, if it is a budget's measure.
    """
    if whole.temporary or whole.basis == Basis.ONE_OFF:
        raise EntryError(
            "figures", "A path is not also temporary or one-off. End it with a year of 0 instead."
        )
    first = min(steps(path))
    # A first year in which it was in force for only some months understates the level.
    annual = path | {first: round(path[first] * 12 / whole.months, 6)}
    dates = {name: getattr(whole, name) for name in ("date_announced", "date_effective")}
    shocks = []
    for year, step in steps(annual).items():
        sign = 1 if step > 0 else -1
        values = whole.content() | {"direction": sign * whole.direction}
        if year == first:
            terms = [abs(path[year])]
            values["date_effective"] = _start(whole, year, package)
        else:
            terms = _working(sign * annual[year], sign * (annual[year] - step))
            values |= dict.fromkeys(_FIRST_STEP_ONLY, "") | {"months": 12}
            values["date_effective"] = handed_down(dates, year)["date_effective"]
        if values["months"] == 12:
            values["basis"] = Basis.ANNUAL_RATE.value
        if abs(step) >= sizes.LARGEST or max(map(abs, terms)) >= sizes.LARGEST:
            raise EntryError("figures", f"The step in {year_label(year)} is too large.")
        shocks.append(Shock(**values | {"figures": sizes.spell(terms)}, fiscal_year=year))
    return shocks


def _working(level: Decimal, before: Decimal) -> list[Decimal]:
    """Returns a step as the difference that gives it, so that a reader sees both levels."""
    return sorted(filter(None, (level, -before)), reverse=True)


def _start(whole: Shock, year: str, package: Defaults | None) -> str:
    """Returns the day of the first step: the coder's own, or else the start of its year."""
    day = whole.date_effective if first_day(whole.date_effective) else ""
    if package and day in ("", package["date_effective"]):
        return handed_down(whole.content(), year)["date_effective"]
    if first_day(day) >= year_after(year):
        raise EntryError(
            "date_effective",
            f"The path begins in {year_label(year)}, which ends before this takes effect.",
        )
    if not day and whole.date_signed > year:
        raise EntryError(
            "date_effective",
            f"{year_label(year)} began before the signing. Give the day of the first step.",
        )
    return day or year
