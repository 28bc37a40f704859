"""Makes a mention of each row of a costing table: a measure, a total, or neither."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from extraction.costings import Costing, Yield
from extraction.extractors.base import Located, Mention
from extraction.extractors.builtin.budgets.costings.headers import is_general
from extraction.extractors.builtin.budgets.costings.lines import MILLIONS
from extraction.extractors.builtin.budgets.costings.measures import (
    CostedRow,
    Role,
    is_bare_tax,
    worded_direction,
)
from extraction.extractors.builtin.budgets.costings.names import short_name
from extraction.extractors.builtin.context import Context
from extraction.lexicon.effects import ANY_TAX, effect_of
from extraction.lexicon.languages import Language
from extraction.set_aside import SetAside

LARGE_SPENDING = Decimal("0.01")
"""The least share of all of a table's measures, by size, at which spending is offered."""
MAJOR_SHARE = 0.03
"""The share of its side of the table at which a measure is as likely major as not."""
CONFIDENCE = 0.95
_CURRENCIES = {"£": "GBP", "€": "EUR", "₹": "INR"}
_NO_MEASURE = {
    Role.SUBTOTAL: "This row adds up other rows of the table.",
    Role.MEMO: "This row is a memorandum, outside the table's total.",
    Role.PART: "This row is a part of the row above it.",
    Role.OFFSET: "This row offsets the row above it.",
    Role.LEVEL: "This row is a level of revenue or spending, and not a change.",
}


def mentions_of(
    rows: Sequence[CostedRow], context: Context, package: str
) -> Iterator[tuple[CostedRow, Mention]]:
    language = context.language
    sizes: defaultdict[str, Decimal] = defaultdict(Decimal)
    measures = [row for row in rows if row.role is Role.MEASURE]
    for row in measures:
        sizes[row.side] += row.size
    # A table that only sums up the changes to each tax lists no measures.
    listing = {row.table for row in measures if not is_bare_tax(row.row.label, language)}
    for row in rows:
        set_aside, reason = _standing(row, sum(sizes.values(), Decimal(0)), language)
        if not set_aside and row.table not in listing:
            set_aside, reason = SetAside.DOUBTFUL, "This row sums up the changes to a whole tax."
        is_measure = row.role is Role.MEASURE
        is_costed = row.size and (is_measure or row.role is Role.TOTAL)
        label = _full_label(row, language) if is_measure else row.row.label
        share = float(row.size / (sizes[row.side] or 1)) if is_measure else 0
        net = sum(row.path.values()) or next(filter(None, row.path.values()), 0)
        direction = (1 if net > 0 else -1) if net else worded_direction(row, language)
        if is_costed and not row.sign_is_known:
            reason += " The table does not say which sign a yield has, so check the direction."
        confidence = 0.3 if set_aside is SetAside.DOUBTFUL else CONFIDENCE
        yield (
            row,
            Mention(
                name=short_name(label, direction, language),
                year=context.source.year,
                passages=tuple(Located(place, confidence) for place in row.row.places),
                confidence=confidence,
                reasoning=reason,
                set_aside=set_aside,
                named=False,
                topics=language.topics_in(label)[:1] if is_measure else (),
                package=package,
                announced=True,
                instrument=_instrument(row, label, language),
                direction=direction if is_measure or is_costed else None,
                costing=_costing(row, context) if is_costed else None,
                breadth=round(share / (share + MAJOR_SHARE), 3) if is_measure else None,
            ),
        )


def _standing(row: CostedRow, gross: Decimal, language: Language) -> tuple[SetAside | None, str]:
    if row.role is Role.TOTAL:
        return SetAside.TOTAL, "This row is a total of the budget's costing table."
    if row.role is Role.EARLIER:
        return SetAside.RETROSPECTIVE, "Its table lists the measures of earlier budgets."
    if row.role is not Role.MEASURE:
        return SetAside.NO_CHANGE, _NO_MEASURE[row.role]
    if language.count(row.row.remark, "counted_elsewhere"):
        return SetAside.DOUBTFUL, "The budget counts it as a part of another measure."
    if row.side == ANY_TAX:
        return None, "The budget's costing table lists this change of tax."
    if language.count(" ".join([row.row.label, *row.row.headings[-1:]]), "welfare_row"):
        return SetAside.WELFARE, "The budget's costing table lists this change of benefits."
    if row.size and row.size >= LARGE_SPENDING * gross:
        return None, "The budget's costing table lists this large change of spending."
    return SetAside.DOUBTFUL, "This change of spending is small beside the table's other rows."


def _full_label(row: CostedRow, language: Language) -> str:
    """Returns a label, after the tax that its heading names if it names none itself."""
    label, heading = row.row.label, "".join(row.row.headings[-1:]).rstrip(":")
    taxes = "tax", "tax_row"
    is_tax = language.count(heading, *taxes) and not is_general(heading, language, "tax_class")
    if is_tax and len(heading.split()) < 6 and not (row.row.note or language.count(label, *taxes)):
        return f"{heading}: {label}" if row.side == ANY_TAX and ":" not in label else label
    return label


def _instrument(row: CostedRow, label: str, language: Language) -> str:
    if row.role is not Role.MEASURE or row.side != ANY_TAX:
        return row.side if row.role in (Role.MEASURE, Role.TOTAL) else ""
    texts = label.partition(":")[0], label, *row.row.headings[-1:]
    kinds = (effect_of(f"{text} {language.cues['tax'][0]}", language).instrument for text in texts)
    return next((kind for kind in kinds if kind != ANY_TAX), ANY_TAX)


def _costing(row: CostedRow, context: Context) -> Costing:
    table, billion = row.table, MILLIONS["in_billions"]
    in_billions = (table.millions or 0) >= billion
    yields = tuple(
        Yield(period, Decimal(f"{(amount / billion if in_billions else amount).normalize():f}"))
        for period, amount in row.path.items()
    )
    printed = f"{table.caption} {table.header} {table.printed}"
    signed = (code for sign, code in _CURRENCIES.items() if sign in printed)
    currency = next(signed, context.country.currency)
    return Costing(yields, "billions" if in_billions else "millions", currency)
