"""Works out what each row of a costing table is, which side it is on, and the sign of its path."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto

from extraction.extractors.builtin.budgets.costings.headers import is_general, names_a_change
from extraction.extractors.builtin.budgets.costings.lines import plain
from extraction.extractors.builtin.budgets.costings.rows import Row
from extraction.extractors.builtin.budgets.costings.signs import implied_sign, stated_sign
from extraction.extractors.builtin.budgets.costings.tables import Table
from extraction.lexicon.effects import ANY_TAX, SPENDING, effect_of
from extraction.lexicon.languages import Language

ROUNDING = Decimal("0.03")
"""How far a total may be from the sum of its rows, as a share of their sizes."""
CAPTION_VOTES = 1.5
"""How many rows' words it takes to outweigh a caption that speaks only of costs or of yields."""
LONGEST_SECTION = 60
"""The most rows that a subtotal with no word for "total" is tried against."""

Path = dict[str, Decimal]
"""Amounts in millions, by period."""


class Role(Enum):
    MEASURE = auto()
    TOTAL = auto()
    SUBTOTAL = auto()
    MEMO = auto()
    PART = auto()
    OFFSET = auto()
    LEVEL = auto()
    EARLIER = auto()


@dataclass(eq=False)
class CostedRow:
    row: Row
    table: Table
    role: Role
    side: str
    """`ANY_TAX` or `SPENDING`, or empty for a total of both."""
    path: Path = field(default_factory=dict)
    """As printed, until `_sign` makes it positive where it raises the balance."""
    sign_is_known: bool = True

    @property
    def size(self) -> Decimal:
        return max(map(abs, self.path.values()), default=Decimal(0))


def costed_rows(table: Table, language: Language) -> list[CostedRow]:
    rows = [
        CostedRow(row, table, _role(row, language), _side(row, table, language), _path(row, table))
        for row in table.rows
    ]
    _find_subtotals(rows, language)
    _find_last_total(rows)
    measures = [row for row in rows if row.role is Role.MEASURE]
    # A row with no word for its side is spending, unless the table has none.
    usual = SPENDING if {row.side for row in measures} != {ANY_TAX, ""} else ANY_TAX
    if 2 * sum(not row.side for row in measures) > len(measures):
        usual = SPENDING
    for row in measures:
        row.side = row.side or usual
    covered: set[str] = set()
    for row in rows:
        if row.role is Role.MEASURE:
            covered.add(row.side)
        elif row.role is Role.TOTAL:
            sides = covered or {each.side for each in measures}
            named = _named_side(row.row.label, language)
            is_mixed = len(sides) != 1 or _adds_up(row, measures)
            only = {each.side for each in measures} if is_mixed else sides
            row.side, covered = named or (min(only) if len(only) == 1 else ""), set()
    _sign(rows, table, language)
    if language.count(table.caption, "earlier_measures"):
        for row in rows:
            row.role = Role.EARLIER
    return rows


def settle_totals(rows: Sequence[CostedRow], language: Language) -> set[str]:
    """Leaves the package one total for each side. Returns the sides whose rows add up to theirs."""
    whole: set[str] = set()
    for side in (ANY_TAX, SPENDING, ""):
        measures = [r for r in rows if r.role is Role.MEASURE and side in (r.side, "")]
        totals = [row for row in rows if row.role is Role.TOTAL and row.side == side]
        exact = [row for row in totals if _adds_up(row, measures + _offsets(rows, side))]
        general = [row for row in totals if is_general(row.row.label, language)]
        kept = exact[-1:] or (general if len(general) == 1 else [])
        for row in totals:
            row.role = Role.TOTAL if row in kept else Role.SUBTOTAL
        whole |= {row.side for row in measures if exact}
    return whole


def _role(row: Row, language: Language) -> Role:
    label = plain(row.label).lstrip("(")
    total = language.pattern("total_row")
    heading = plain(row.headings[-1]) if row.headings else ""
    if language.pattern("memo_row").match(label):
        return Role.MEMO
    if language.pattern("level_row").search(label) and not names_a_change(label[:12], language):
        return Role.LEVEL
    ends_so = any(hit.end() == len(label.rstrip(":")) for hit in total.finditer(label))
    if total.match(label) or ends_so or label == "net":
        is_part = label.startswith("sub") or language.pattern("memo_row").match(heading)
        return Role.SUBTOTAL if is_part else Role.TOTAL
    if language.pattern("memo_row").match(heading):
        return Role.MEMO
    if language.pattern("part_row").match(label):
        return Role.PART
    return Role.OFFSET if language.pattern("offset_row").match(label) else Role.MEASURE


def _path(row: Row, table: Table) -> Path:
    # An empty cell is a year with no effect, from which a step may follow.
    years = [column.period for column in table.columns if column.period and row.amounts]
    path: Path = dict.fromkeys(years, Decimal(0))
    usual = table.millions or next(filter(None, (amount.millions for amount in row.amounts)), 0)
    for column, printed, millions in row.amounts:
        amount = abs(printed) * column.sign if column.sign else printed
        period = column.period or ""
        path[period] = path.get(period, Decimal(0)) + amount * (millions or usual)
    return path


def _find_subtotals(rows: list[CostedRow], language: Language) -> None:
    """Finds the rows that others add up to, though their labels do not say so."""
    for at in reversed(range(len(rows))):
        row = rows[at]
        if row.role is not Role.MEASURE or not row.size or row.row.note:
            continue
        following = rows[at + 1 : at + LONGEST_SECTION]
        below = following[0].row if following else None
        heading = plain(below.headings[-1]) if below and below.opens_section else ""
        if language.pattern("part_row").match(heading):
            if is_bare_tax(row.row.label, language):
                row.role = Role.SUBTOTAL
                continue
            for part in _run_adding_up(row, following) or following[:1]:
                part.role = Role.PART
            continue
        if is_general(row.row.label, language) and not _names_a_move(row.row.label, language):
            row.role = Role.TOTAL
            continue
        # One figure is the sum of its neighbours by chance too often.
        is_telling = len(set(row.path.values()) - {0}) > 2
        is_heading = not names_a_change(row.row.label, language)
        parts = _run_adding_up(row, [r for r in following if r.role in (Role.MEASURE, Role.OFFSET)])
        is_bare = is_bare_tax(row.row.label, language)
        if parts and (
            is_bare or (len(parts) > 1 and (is_telling or (is_heading and len(parts) > 2)))
        ):
            row.role = Role.SUBTOTAL
            for part in parts:
                part.row.headings = [*part.row.headings, row.row.label]
                part.side = part.side or row.side


def _find_last_total(rows: list[CostedRow]) -> None:
    """A last row that all the measures add up to is their total, whatever it is called."""
    counted = [row for row in rows if row.role in (Role.MEASURE, Role.SUBTOTAL, Role.TOTAL)]
    measures = [row for row in counted[:-1] if row.role is Role.MEASURE]
    if len(measures) > 2 and counted[-1].size and not counted[-1].row.note:
        is_sum = _run_adding_up(counted[-1], measures) == measures
        counted[-1].role = Role.TOTAL if is_sum else counted[-1].role


def _names_a_move(label: str, language: Language) -> bool:
    return bool(language.rows_in("changes", plain(label)))


def _run_adding_up(total: CostedRow, rows: Iterable[CostedRow]) -> list[CostedRow]:
    """Returns the first rows, if they add up to the total but for the rounding of each."""
    step = min(Decimal(1).scaleb(int(a.printed.as_tuple().exponent)) for a in total.row.amounts)
    unit = total.size / (max(abs(amount.printed) for amount in total.row.amounts) or 1)
    rest, run = dict(total.path), []
    for row in rows:
        run.append(row)
        rest = {period: left - row.path.get(period, 0) for period, left in rest.items()}
        if max(map(abs, rest.values())) <= min(step * unit * (len(run) // 2), total.size / 100):
            return run
    return []


def _adds_up(total: CostedRow, rows: Sequence[CostedRow]) -> bool:
    gap = gross = Decimal(0)
    for period, stated in total.path.items():
        amounts = [row.path.get(period, Decimal(0)) for row in rows]
        gap += abs(sum(amounts) - stated)
        gross += sum(map(abs, amounts))
    return bool(gross) and gap <= ROUNDING * gross


def _offsets(rows: Sequence[CostedRow], side: str) -> list[CostedRow]:
    return [row for row in rows if row.role is Role.OFFSET and side in (row.side, "")]


def _named_side(text: str, language: Language) -> str:
    taxes, spends = language.count(text, "tax_side"), language.count(text, "spending_side")
    return "" if bool(taxes) == bool(spends) else ANY_TAX if taxes else SPENDING


def _side(row: Row, table: Table, language: Language) -> str:
    """Returns a row's side by the surest clue, or "" if there is none."""
    outright = (h for h in row.headings[::-1] if row.note or is_general(h, language, "row_change"))
    titles = (table.caption, "" if row.note else table.header)
    caption = next((text for text in titles if language.count(text, "costing_caption")), "")
    for text in (row.head, *outright, caption):
        if side := _named_side(text, language):
            return side
    label, heading = row.label, "".join(row.headings[-1:])
    clues = (
        (label, ANY_TAX, ("tax", "tax_row")),
        (label, SPENDING, ("welfare_row", "spending")),
        (heading, ANY_TAX, ("tax", "tax_row", "tax_side")),
        (heading, SPENDING, ("welfare_row", "spending", "spending_side")),
        (label, SPENDING, ("spending_side", "spending_row")),
        (label, ANY_TAX, ("relief",)),
    )
    sides = (side for text, side, cues in clues if language.count(text, *cues))
    return next(sides, SPENDING if row.note else "")


def worded_direction(row: CostedRow, language: Language) -> int | None:
    clause = plain(re.split("[;,] ", row.row.label)[0])
    changes = [hit for _, hit in language.rows_in("changes", clause)]
    if not changes or language.count(clause, "row_negation"):
        return None
    if row.side == ANY_TAX:
        return effect_of(f"{language.cues['tax'][0]} {clause}", language).direction
    # A programme's own name may hold any word, as "Flood Relief Fund" does.
    opening = (hit for hit in changes if clause[: hit.start()].rstrip()[-1:] in ("", ":", "-"))
    words = [*(hit[0] for hit in opening), language.cues["spending"][0]]
    return effect_of(" ".join(words), language).direction


def _sign(rows: list[CostedRow], table: Table, language: Language) -> None:
    """Signs each path so that it is positive where it raises the budget balance."""
    if any(column.sign for column in table.columns):
        return
    measures = [row for row in rows if row.role is Role.MEASURE and row.size]
    opening = ". ".join(rows[0].row.headings)
    texts = table.header, table.caption, opening, table.notes, table.introduction
    stated = next(filter(None, (stated_sign(text, language) for text in texts)), 0)
    votes: defaultdict[str, float] = defaultdict(float)
    for row in measures:
        # Most spending that a budget lists is new spending.
        said = worded_direction(row, language) or -0.4 * (row.side == SPENDING)
        votes[row.side] += said if sum(row.path.values()) > 0 else -said
    total_label = rows[-1].row.label if rows[-1].role is Role.TOTAL else ""
    titles = table.header, table.caption, total_label
    implied = next(filter(None, (implied_sign(text, language) for text in titles)), 0)
    of_revenue = bool(language.count(f"{table.caption} {table.header}", "yield_caption"))
    overall = votes[ANY_TAX] + votes[SPENDING] + CAPTION_VOTES * (implied or of_revenue)
    usual = stated or (-1 if overall < 0 else 1)
    signs = dict.fromkeys(("", ANY_TAX, SPENDING), usual)
    # Some tables show more revenue and more spending both as positive. No total then sums both.
    is_summed = any(r.role is Role.TOTAL and not r.side and _adds_up(r, measures) for r in rows)
    if not (stated or is_summed or implied) and votes[ANY_TAX] >= 0 > votes[SPENDING]:
        signs |= {ANY_TAX: 1, SPENDING: -1, "": 1}
    is_unsigned = all(amount >= 0 for row in measures for amount in row.path.values())
    for row in rows:
        headings = [h for h in row.row.headings if len(h.split()) < 5 and not row.row.note]
        if row.role is Role.TOTAL:
            headings = [row.row.label]
        section = next(filter(None, (implied_sign(h, language) for h in reversed(headings))), 0)
        sign = (section if is_unsigned and not stated else 0) or signs[row.side]
        row.path = {period: amount * sign + 0 for period, amount in row.path.items()}
        row.sign_is_known = bool(stated or section or overall)
    for total in (row for row in rows if row.role is Role.TOTAL and is_unsigned):
        # The net total of such sections has no heading to give it a sign.
        if not _adds_up(total, measures):
            path, total.path = total.path, {p: 0 - amount for p, amount in total.path.items()}
            total.path = total.path if _adds_up(total, measures) else path


def is_bare_tax(label: str, language: Language) -> bool:
    """Whether a label only names a tax, or a class of taxes."""
    text = plain(label)
    for _, topic in language.rows_in("topics", text):
        text = text.replace(topic[0], "")
    return is_general(text, language, "tax", "tax_class") and not _names_a_move(label, language)
