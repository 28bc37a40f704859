"""The exports of the series: by quarter, by year, by tax and by act."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.spreadsheets.writer import Cell, Column, Table
from review.exports.evidence_tables import ACT_ID, ACT_NAME
from review.exports.shock_tables import RATE
from review.method.entries import Change
from review.method.terms import Motivation, Side
from review.method.timing import ANTICIPATED_AFTER_DAYS
from review.models import Act
from review.series import quarterly
from review.series.current import Dataset
from review.series.quarterly import Point
from review.series.variants import Timing, Variant

_GROUPS = ("exogenous", "endogenous")
_TIMINGS = (Timing.UNANTICIPATED, Timing.ANTICIPATED, Timing.SIGNING)


def _by_timing(timing: Timing, meaning: str) -> tuple[Column, Column]:
    return (
        Column(f"exogenous_{timing}", "number", f"{meaning}, {RATE}."),
        Column(f"exogenous_{timing}_pct_gdp", "number", f"{meaning}, in percent of GDP."),
    )


QUARTERLY = (
    Column("quarter", "string", "Quarter, as 1964Q2. Outside the coverage only gdp is filled in."),
    Column("exogenous", "number", f"Deficit-driven plus long-run, {RATE}."),
    Column("endogenous", "number", f"Spending-driven plus countercyclical, {RATE}."),
    Column("deficit_driven", "number", f"Deficit-driven shocks, {RATE}."),
    Column("long_run", "number", f"Long-run shocks, {RATE}."),
    Column("spending_driven", "number", f"Spending-driven shocks, {RATE}."),
    Column("countercyclical", "number", f"Countercyclical shocks, {RATE}."),
    Column("gdp", "number", f"Nominal GDP, {RATE}."),
    Column("exogenous_pct_gdp", "number", "Exogenous shocks in percent of GDP."),
    Column("endogenous_pct_gdp", "number", "Endogenous shocks in percent of GDP."),
    Column("exogenous_with_retroactive", "number", f"Exogenous with retroactive parts, {RATE}."),
    Column(
        "exogenous_sign",
        "integer",
        "Sign of the exogenous shocks: 1, 0 or -1. It is that of the known sum or, if that is "
        "zero, of most unknown amounts. Empty if those are evenly divided.",
    ),
    Column(
        "unknown_amounts",
        "integer",
        "Number of shocks of unknown size, whatever their motivation. The sums leave them out.",
    ),
    Column("endogenous_with_retroactive", "number", f"Endogenous with retroactive parts, {RATE}."),
    Column("endogenous_sign", "integer", "Sign of the endogenous shocks, by the same rule."),
    Column("unclear", "number", f"Shocks of unclear motivation, {RATE}."),
    Column("unclear_sign", "integer", "Sign of the unclear shocks, by the same rule."),
    *_by_timing(Timing.UNANTICIPATED, f"Exogenous within {ANTICIPATED_AFTER_DAYS} days of signing"),
    *_by_timing(Timing.ANTICIPATED, f"Exogenous over {ANTICIPATED_AFTER_DAYS} days after signing"),
    *_by_timing(Timing.SIGNING, "Exogenous, with each step dated by its signing"),
    *(
        Column(
            f"{group}_rate_change",
            "number",
            f"{group.capitalize()} changes of rate, in percentage points. Only for one tax.",
        )
        for group in _GROUPS
    ),
    Column(
        "undated",
        "integer",
        "Number of shocks known only to fall in that year. They count in the year and in no "
        "quarter, whose sums are then empty in place of zero.",
    ),
)
ANNUAL = (
    Column("year", "integer", "Calendar year. An amount is the sum of its changes."),
    *QUARTERLY[1:],
    Column("quarters_covered", "integer", "How many of the year's quarters are covered and count."),
)
_TAX = Column("instrument", "string", "The tax, as in shocks.")
_OF_AN_ACT = (
    *("exogenous", "endogenous", "unclear", "exogenous_pct_gdp", "endogenous_pct_gdp"),
    *("exogenous_with_retroactive", "endogenous_with_retroactive", "unknown_amounts"),
)
ACTS_BY_QUARTER = (
    ACT_ID,
    ACT_NAME,
    Column("side", "string", "The series that it is part of: taxes or spending."),
    Column("year", "integer", "Calendar year."),
    Column("quarter", "string", "Quarter, as 1964Q2. Empty if only the year is known."),
    *(column for name in _OF_AN_ACT for column in QUARTERLY if column.name == name),
)


def _cells(point: Point) -> dict[str, Cell]:
    cells: dict[str, Cell] = {
        "year": point.quarter.year,
        "quarter": "" if point.is_year else point.period,
        "gdp": point.gdp,
        "unknown_amounts": point.unknown_amounts,
        "undated": point.year_only,
        "quarters_covered": point.covered,
    }
    for motive in (*_GROUPS, *Motivation):
        cells[motive] = point.total(motive)
    for group in _GROUPS:
        cells[f"{group}_pct_gdp"] = point.percent(point.total(group))
        cells[f"{group}_with_retroactive"] = point.with_retroactive(group)
    return cells | {f"{group}_sign": point.sign(group) for group in (*_GROUPS, "unclear")}


def series_table(dataset: Dataset, variant: Variant, *, annual: bool = False) -> Table:
    def points(wanted: Variant) -> list[Point]:
        found = dataset.points(wanted)
        return quarterly.by_year(found) if annual else found

    rows = [_cells(point) for point in points(variant)]
    signed, unsigned = replace(variant, timing=Timing.SIGNING).select(dataset.lines)
    # With no date of signing at all, nothing says in which periods no act was signed.
    for timing in _TIMINGS[:-1] if unsigned and not signed else _TIMINGS:
        for cells, point in zip(rows, points(replace(variant, timing=timing)), strict=True):
            cells[f"exogenous_{timing}"] = point.total("exogenous")
            cells[f"exogenous_{timing}_pct_gdp"] = point.percent(point.total("exogenous"))
    if variant.has_rates:
        for cells, point in zip(rows, points(replace(variant, rates=True)), strict=True):
            cells |= {f"{group}_rate_change": point.total(group) for group in _GROUPS}
    name, columns = ("annual", ANNUAL) if annual else ("quarterly", QUARTERLY)
    return Table(name, columns, [[cells.get(one.name) for one in columns] for cells in rows])


def by_tax_table(dataset: Dataset, *, annual: bool = False) -> Table:
    """Returns each tax's series, one under another."""
    rows = [
        [tax, *row]
        for tax in dataset.taxes
        for row in series_table(dataset, Variant(tax), annual=annual).rows
    ]
    name, columns = ("annual", ANNUAL) if annual else ("quarterly", QUARTERLY)
    return Table(f"{name}_by_tax", (_TAX, *columns), rows)


def acts_by_quarter_table(dataset: Dataset) -> Table:
    """Returns what each act adds to the series, so that one can be taken out again."""
    by_act: dict[tuple[Act, Side], list[Change]] = defaultdict(list)
    for row in dataset.lines:
        by_act[row.act, Side.of(row.change.instrument)].append(row.change)
    covered = {side: dataset.coverage(side) for side in Side}

    def rows() -> Iterator[Sequence[Cell]]:
        for (act, side), changes in by_act.items():
            quarters = {one for change in changes for one in change.quarters}
            quarters |= {change.quarter + 1 for change in changes if change.retroactive}
            points = quarterly.series(changes, covered[side], dataset.gdp, sorted(quarters))
            dated = (replace(one, undated=()) for one in points if one.covered)
            for point in (*quarterly.undated_years(points), *dated):
                if point.changes or any(change.retroactive for change in point.before):
                    cells = _cells(point)
                    own = (cells[column.name] for column in ACTS_BY_QUARTER[3:])
                    yield act.pk, act.name, side.value, *own

    return Table("acts_by_quarter", ACTS_BY_QUARTER, list(rows()))
