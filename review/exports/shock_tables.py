"""The exports of shocks and of the quarterly series, and the working behind the shocks."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from extraction.spreadsheets.periods import LooseDate
from extraction.spreadsheets.writer import Cell, Column, Table
from review.coding.citations import CitationIndex
from review.exports.evidence_tables import ACT_ID, ACT_NAME
from review.exports.quotations import Quotations
from review.method import timing
from review.method.terms import NO_SHOCK_REASONS, Basis, Instrument, Motivation, Question
from review.series.current import Dataset
from review.series.quarterly import Point
from review.series.rows import ShockRow

_RATE = "billions at an annual rate"
_LOOSE = "An ISO date, or only a month or a year."

SHOCK_ID = Column("shock_id", "string", "Identifier of the shock.")
ANNOUNCED = Column("date_announced", "string", f"When the act was announced. {_LOOSE}")
SIGNED = Column("date_signed", "string", f"When the act was signed. {_LOOSE}")
BORDERLINE = Column("borderline", "string", "The alternative motive, if the shock is borderline.")
RATIONALE = Column("rationale", "string", "Why it is classified so, in the coder's words.")
QUOTES = tuple(
    Column(
        f"{question}_quote",
        "string",
        f"Sources for the {question}. Each is a document's words in quotation marks, with its "
        "file and page in square brackets. An outside source is wholly in brackets, and says so.",
    )
    for question in Question
)
SHOCKS = (
    SHOCK_ID,
    ACT_ID,
    ACT_NAME,
    ANNOUNCED,
    SIGNED,
    Column("date_effective", "string", f"When the change took effect. {_LOOSE}"),
    Column("quarter", "string", "Quarter to which the shock is dated, as 1964Q2."),
    Column(
        "amount",
        "number",
        f"Change from the quarter before, {_RATE}. Positive when it raises the budget balance. "
        "Empty if unknown.",
    ),
    Column(
        "amount_retroactive",
        "number",
        f"Retroactive part, {_RATE}. It is not in amount; it is added in this quarter and taken "
        "away in the next. Empty if there is one of unknown size.",
    ),
    Column("direction", "integer", "1 if it raises the budget balance, -1 if it lowers it."),
    Column("currency", "string", "ISO 4217 code of the amounts."),
    Column("instrument", "string", f"What changed. One of {', '.join(Instrument)}."),
    Column("rate_before", "number", "Rate before the change."),
    Column("rate_after", "number", "Rate after the change."),
    Column("rate_unit", "string", "Unit of the two rates, such as percent."),
    Column("temporary", "boolean", "Whether it starts or ends a temporary or one-off measure."),
    Column("motivation", "string", f"Why it was made. One of {', '.join(Motivation)}."),
    Column("exogenous", "boolean", "1 if deficit-driven or long-run, empty if unclear."),
    Column("sources", "string", "Pages and outside works that the coder cited."),
    Column("note", "string", "The coder's note."),
    Column("coded_by", "string", "Who coded it."),
    Column("status", "string", "Status of the act. Only accepted acts enter the series."),
    Column(
        "lag_days",
        "integer",
        "Days from signing to taking effect. The first day of the quarter stands in for an unknown "
        "day of effect. Negative if retroactive. Empty if the day of signing is unknown, or only "
        "the month of effect is known.",
    ),
    Column(
        "anticipated",
        "boolean",
        f"Whether the lag exceeds {timing.ANTICIPATED_AFTER_DAYS} days. Empty if the date of "
        "signing is unknown, or if a month or a year leaves it open.",
    ),
    BORDERLINE,
    RATIONALE,
    *QUOTES,
    Column("package", "string", "Budget or other package that the act is part of."),
)
QUARTERLY = (
    Column("quarter", "string", "Quarter, as 1964Q2. Outside the coverage only gdp is filled in."),
    Column("exogenous", "number", f"Deficit-driven plus long-run, {_RATE}."),
    Column("endogenous", "number", f"Spending-driven plus countercyclical, {_RATE}."),
    Column("deficit_driven", "number", f"Deficit-driven shocks, {_RATE}."),
    Column("long_run", "number", f"Long-run shocks, {_RATE}."),
    Column("spending_driven", "number", f"Spending-driven shocks, {_RATE}."),
    Column("countercyclical", "number", f"Countercyclical shocks, {_RATE}."),
    Column("gdp", "number", f"Nominal GDP, {_RATE}."),
    Column("exogenous_pct_gdp", "number", "Exogenous shocks in percent of GDP."),
    Column("endogenous_pct_gdp", "number", "Endogenous shocks in percent of GDP."),
    Column("exogenous_with_retroactive", "number", f"Exogenous with retroactive parts, {_RATE}."),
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
    Column("endogenous_with_retroactive", "number", f"Endogenous with retroactive parts, {_RATE}."),
    Column("endogenous_sign", "integer", "Sign of the endogenous shocks, by the same rule."),
    Column("unclear", "number", f"Shocks of unclear motivation, {_RATE}."),
    Column("unclear_sign", "integer", "Sign of the unclear shocks, by the same rule."),
)
CODINGS = (
    ACT_ID,
    ACT_NAME,
    Column("coding_state", "string", "How far the act's coding has come."),
    ANNOUNCED,
    SIGNED,
    Column(
        "no_shock",
        "string",
        f"Why the act has no shock. One of {', '.join(NO_SHOCK_REASONS)}. "
        "The last two are counted in their package's net amount.",
    ),
    SHOCK_ID,
    Column("figures", "string", "The figures as entered, without their direction."),
    Column("unit", "string", "Unit of the figures: millions or billions."),
    Column("basis", "string", f"Basis of the figures. One of {', '.join(Basis)}."),
    Column("months", "integer", "Months that a calendar-year or fiscal-year figure covers."),
    Column("quarter_given", "boolean", "Whether the quarter was given, not derived from dates."),
    Column("date_end", "string", "When a temporary measure ends."),
    Column("imported", "boolean", "Whether the shock came from a file."),
    Column(
        "note", "string", "The coder's note or, for a net amount, its total and what was taken."
    ),
    Column(
        "net_amount", "boolean", "Whether it is a package's total less what is coded separately."
    ),
    Column("inherited", "string", "The shock's dates and motive that follow its package's."),
    RATIONALE,
    BORDERLINE,
)


def shock_row(row: ShockRow, quotations: Quotations) -> dict[str, Cell]:
    shock, change = row.shock, row.change
    rates = [Decimal(rate) if rate else None for rate in (shock.rate_before, shock.rate_after)]
    if change.reversal:
        rates = [None, None] if shock.temporary_figures else rates[::-1]
    signed, effective = map(LooseDate.from_iso, (shock.date_signed, row.date_effective))
    values: Sequence[Cell] = (
        *(row.id, row.act.pk, row.act.name, shock.date_announced, shock.date_signed),
        row.date_effective,
        *(str(change.quarter), change.amount, change.retroactive, change.direction),
        *(shock.currency, change.instrument.value, *rates, shock.rate_unit, change.temporary),
        *(change.motivation.value, change.motivation.exogenous),
        *(quotations.index.text(shock.sources), shock.note, shock.coded_by, row.act.status),
        timing.lag_days(signed, effective, change.quarter),
        timing.anticipated(signed, effective, change.quarter),
        *(row.alternative, shock.rationale),
        *(quotations.cell(shock, question) for question in Question),
        row.act.package,
    )
    return {column.name: value for column, value in zip(SHOCKS, values, strict=True)}


def shocks_table(dataset: Dataset, rows: Sequence[ShockRow]) -> Table:
    quotations = Quotations(CitationIndex(dataset.corpus), (row.shock for row in rows))
    return Table("shocks", SHOCKS, [list(shock_row(row, quotations).values()) for row in rows])


def _quarter_row(point: Point) -> Sequence[Cell]:
    exogenous, endogenous = point.total("exogenous"), point.total("endogenous")
    return (
        *(str(point.quarter), exogenous, endogenous),
        *(point.total(motive) for motive in Motivation if motive.exogenous is not None),
        *(point.gdp, point.percent(exogenous), point.percent(endogenous)),
        *(point.with_retroactive("exogenous"), point.sign("exogenous"), point.unknown_amounts),
        *(point.with_retroactive("endogenous"), point.sign("endogenous")),
        *(point.total("unclear"), point.sign("unclear")),
    )


def quarterly_table(dataset: Dataset, scope: str, name: str = "quarterly") -> Table:
    return Table(name, QUARTERLY, [_quarter_row(point) for point in dataset.points(scope)])


def codings_table(dataset: Dataset) -> Table:
    """Returns every accepted act's coding, so that a reader can see why one has no shock."""

    def rows() -> Iterator[Sequence[Cell]]:
        for status in dataset.coding_statuses:
            act = status.act.pk, status.act.name, status.state.value
            coding, net = status.counted, bool(status.act.net)
            shocks = coding.loaded if coding else []
            for s in shocks:
                yield (
                    *(*act, s.date_announced, s.date_signed, "", s.key, s.figures, s.unit),
                    *(s.basis, s.months, bool(s.quarter), s.date_end, s.imported, s.note),
                    *(net, "; ".join(s.inherits), s.rationale, s.alternative_motivation),
                )
            if coding and not shocks:
                dates = coding.date_announced, coding.date_signed
                yield (*act, *dates, coding.no_shock, *[None] * 8, coding.note, net, *[None] * 3)
            elif not coding:
                yield (*act, *[None] * 12, net, *[None] * 3)

    return Table("codings", CODINGS, list(rows()))
