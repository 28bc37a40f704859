"""Works out a package's net amount: its stated total, less what is coded separately.

Only the total is stored. The rest is subtracted whenever the amount is read, so no later decision
on a measure can leave it counted twice.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

from extraction.spreadsheets.writer import plain_number
from review.method import sizes, timing
from review.method.packages import FULL_YEAR, Levels, convert, steps, year_after, year_label
from review.method.terms import Basis, Side, Unit
from review.models import Act
from review.models.shocks import Shock


def separately(coded: Iterable[tuple[Act, Sequence[Shock]]]) -> dict[tuple[str, Side], list[Shock]]:
    """Sorts measures' shocks by package and side. One that has changed package is under both."""
    found = defaultdict(list)
    for act, shocks in coded:
        for shock in () if act.net else shocks:
            for package in {shock.package, str(act.in_package)} - {""}:
                found[package, Side.of(shock.instrument)].append(shock)
    return found


def coded_levels(shocks: Sequence[Shock], years: Iterable[str], unit: Unit) -> Levels:
    """Returns what the shocks of known size yield together in each of these years."""
    found = dict.fromkeys(years, Decimal(0))
    for shock in shocks:
        for year, billions in _yields(shock, found).items():
            found[year] += convert(sizes.rounded(billions), Unit.BILLIONS, unit)
    return found


def _yields(shock: Shock, years: Iterable[str]) -> Levels:
    changes = shock.changes()
    whole = sum((one.amount for one in changes if one.amount and not one.reversal), Decimal(0))
    ending = sum((one.amount for one in changes if one.amount and one.reversal), Decimal(0))
    effective = timing.first_day(shock.date_effective)
    began = shock.fiscal_year or effective or changes[0].quarter.first_day.isoformat()
    found: Levels = {}
    for year in years:
        start = began if year == FULL_YEAR else year
        if began >= year_after(start):
            continue
        if shock.basis == Basis.ONE_OFF:
            found[year] = whole / 4 if began >= start else Decimal(0)
        elif shock.date_end and shock.date_end < year_after(start):
            since = timing.quarter_of(date.fromisoformat(max(began, start)))
            in_force = max(changes[-1].quarter - since, 0)
            found[year] = whole + ending * (4 - min(in_force, 4)) / 4
        else:
            first_year = year != FULL_YEAR and began >= start
            found[year] = whole * shock.months / 12 if first_year else whole
    return found


def amount_in(shock: Shock, unit: Unit) -> Decimal:
    return shock.direction * convert(sizes.total(shock.figures) or Decimal(0), shock.unit, unit)


def net_shocks(total: Sequence[Shock], separate: Sequence[Shock]) -> list[Shock]:
    """Returns the net amount's steps as unsaved shocks. `total` has a shock for each year."""
    if not total:
        return []
    unit, by_year = Unit(total[0].unit), {shock.fiscal_year: shock for shock in total}
    stated = {year: amount_in(shock, unit) for year, shock in by_year.items()}
    coded = coded_levels(separate, stated, unit)
    found = []
    for year, step in steps({year: stated[year] - coded[year] for year in stated}).items():
        entered = by_year[year]
        working = (
            f"{year_label(year)}: stated total {plain_number(stated[year])} {unit.label}, less "
            f"{plain_number(coded[year])} coded separately."
        )
        # A size typed in the wrong unit must show in the series, not stop it from being read.
        written = unit if abs(step) < sizes.LARGEST else Unit.BILLIONS
        values = entered.content() | {
            "direction": 1 if step > 0 else -1,
            "figures": plain_number(abs(convert(step, unit, written))),
            "unit": written.value,
            "basis": Basis.ANNUAL_RATE.value,
            "note": working,
        }
        found.append(
            Shock(key=entered.key, coded_by=entered.coded_by, **entered.lineage(), **values)
        )
    return found
