"""The export of shocks, and the working behind them."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from extraction.spreadsheets.writer import Cell, Column, Table
from review.coding.citations import CitationIndex
from review.exports.evidence_tables import ACT_ID, ACT_NAME
from review.exports.quotations import Quotations
from review.method import timing
from review.method.terms import NO_SHOCK_REASONS, Basis, Instrument, Motivation, Question
from review.series.current import Dataset
from review.series.rows import ShockRow

RATE = "billions at an annual rate"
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
    Column(
        "quarter",
        "string",
        "Quarter to which the shock is dated, as 1964Q2. Empty if only the year is known.",
    ),
    Column(
        "amount",
        "number",
        f"Change from the quarter before, {RATE}. Positive when it raises the budget balance. "
        "Empty if unknown.",
    ),
    Column(
        "amount_retroactive",
        "number",
        f"Retroactive part, {RATE}. It is not in amount; it is added in this quarter and taken "
        "away in the next. Empty if there is one of unknown size.",
    ),
    Column(
        "direction",
        "integer",
        "1 if it raises the budget balance, -1 if it lowers it. 0 if it is neutral. Empty if an "
        "imported table does not say.",
    ),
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
    Column(
        "retroactive_given",
        "number",
        f"Retroactive part as entered, {RATE}. Empty if it follows from the dates.",
    ),
    Column("second_motivation", "string", "The second motive of a mixed shock."),
    Column("second_percent", "integer", "The second motive's share, in percent."),
    Column(
        "ending_figures",
        "string",
        "The part of the figures that ends on date_end, as entered. Empty if it all does.",
    ),
)


def shock_row(row: ShockRow, quotations: Quotations) -> dict[str, Cell]:
    shock, change = row.shock, row.change
    values: Sequence[Cell] = (
        *(row.id, row.act.pk, row.act.name, shock.date_announced, shock.date_signed),
        row.date_effective,
        "" if change.year_only else change.period,
        *(
            change.amount,
            change.retroactive,
            None if change.direction_unknown else change.direction,
        ),
        *(shock.currency, change.instrument.value, *row.rates, shock.rate_unit, change.temporary),
        *(change.motivation.value, change.motivation.exogenous),
        *(quotations.index.text(shock.sources), shock.note, shock.coded_by, row.act.status),
        *(row.lag_days, row.anticipated, row.alternative, shock.rationale),
        *(quotations.cell(shock, question) for question in Question),
        row.act.package,
    )
    return {column.name: value for column, value in zip(SHOCKS, values, strict=True)}


def shocks_table(dataset: Dataset, rows: Sequence[ShockRow]) -> Table:
    quotations = Quotations(CitationIndex(dataset.corpus), (row.shock for row in rows))
    return Table("shocks", SHOCKS, [list(shock_row(row, quotations).values()) for row in rows])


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
                    Decimal(s.retroactive) if s.retroactive else None,
                    *(s.second_motivation, s.second_percent or None, s.temporary_figures),
                )
            if coding and not shocks:
                dates = coding.date_announced, coding.date_signed
                yield (*act, *dates, coding.no_shock, *[None] * 8, coding.note, net, *[None] * 7)
            elif not coding:
                yield (*act, *[None] * 12, net, *[None] * 7)

    return Table("codings", CODINGS, list(rows()))
