"""Plans what a file of shocks would do to each act, and finds its faults. It writes nothing."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from extraction.db_snapshot import snapshot
from extraction.models import Corpus
from extraction.spreadsheets.grids import as_read
from extraction.spreadsheets.reader import TableError
from review.coding import decisions
from review.coding.citations import CitationIndex
from review.coding.status import CodingState, CodingStatus, coding_statuses, with_net_amounts
from review.exports.quotations import Quotations
from review.exports.shock_tables import QUOTES, SHOCKS, shock_row
from review.imports.faults import BadRows, by_cause, rows_named
from review.imports.later_edits import LaterEdits
from review.imports.match_acts import Matcher, by_act, draft_act
from review.imports.queries import queries
from review.imports.read_shocks import Incoming, read_shocks
from review.imports.shock_table import ShockTable
from review.method.terms import Instrument, Term
from review.models import Act, Ledger, Protocol
from review.models.shocks import Gdp, Shock
from review.series import double_counting
from review.series.current import implausible_shares, rows_of
from review.series.rows import ShockRow
from review.series.wording import count

ACT_COLUMNS = ("name", "year", "aliases", "status", "review_state", "merged_into_id")
"""The columns of an act that a plan depends on."""
MOST_ALIKE = 5
"""How many remarks of one kind are spelt out."""
_NOT_COMPARED = (
    *("shock_id", "act_id", "act_name", "coded_by", "status", "package"),
    *("lag_days", "anticipated"),
)
_CITING = ("sources", *(column.name for column in QUOTES))
_ALWAYS_DIGESTED = (
    *("date_announced", "date_signed", "date_effective", "quarter", "direction", "figures"),
    *("unit", "basis", "months", "currency", "retroactive", "temporary", "date_end"),
    *("temporary_figures", "motivation", "second_motivation", "second_percent", "instrument"),
    *("rate_before", "rate_after", "rate_unit", "note", "sources"),
)
"""The first release's fields. Later ones count only when filled, so stored digests still match."""


class StepOutcome(Term):
    NEW = "new", "New act"
    MATCHED = "matched", "Added to an existing act"
    REPLACED = "replaced", "Replaces its shocks"
    UNCHANGED = "unchanged", "Already there"
    KEPT = "kept", "Changed since; left as it is"


@dataclass
class ImportStep:
    """What the import does to one act."""

    coding_status: CodingStatus
    groups: dict[str, list[Incoming]] = field(default_factory=dict)
    """Its rows by their digest: a group for each of the file's acts that is this one here."""
    outcome: StepOutcome = StepOutcome.NEW

    @property
    def act(self) -> Act:
        return self.coding_status.act

    @property
    def rows(self) -> list[Incoming]:
        return [one for group in self.groups.values() for one in group]

    @cached_property
    def keyed_shocks(self) -> dict[str, Shock]:
        """The file's shocks, by keys that follow from their contents and not from their order."""
        digests = [(rows_digest([one]), one.shock) for one in self.rows]
        return {
            shock_key(f"{self.act.pk} {digest} {number}"): shock
            for number, (digest, shock) in enumerate(sorted(digests, key=lambda pair: pair[0]))
        }

    @cached_property
    def lines(self) -> list[ShockRow]:
        return _shock_rows(self.act, (one.shock for one in self.rows))

    @property
    def outgoing(self) -> list[ShockRow]:
        """The existing rows that the file's rows would replace."""
        return _shock_rows(self.act, self.rivals)

    @cached_property
    def rivals(self) -> list[Shock]:
        """The shocks that the file would replace, and never those of a hidden coding.

        A file replaces an act's taxes, its spending or both, according to which it has rows for,
        and any shock of its own that a person has changed from the one to the other.
        """
        held = self.coding_status.counted
        sides = {Instrument(one.shock.instrument).is_tax for one in self.rows}
        keys = {*self.keyed_shocks, *(one.row.text("shock_id") for one in self.rows)}
        return [
            shock
            for shock in (held.loaded if held else ())
            if Instrument(shock.instrument).is_tax in sides or shock.key in keys
        ]


@dataclass(frozen=True)
class Basis:
    """The corpus as it stood when the plan was made."""

    moment: int
    second_coding: bool
    currency: str
    acts: dict[str, list[object]]
    """The `ACT_COLUMNS` of each act, by its id."""


@dataclass
class ImportPlan:
    steps: list[ImportStep]
    remarks: list[str]
    basis: Basis

    @property
    def changing(self) -> list[ImportStep]:
        idle = (StepOutcome.UNCHANGED, StepOutcome.KEPT)
        return [step for step in self.steps if step.outcome not in idle]

    @property
    def kept(self) -> list[ImportStep]:
        return [step for step in self.steps if step.outcome is StepOutcome.KEPT]

    @property
    def summary(self) -> str:
        shocks = sum(len(step.rows) for step in self.changing)
        acts = Counter(step.outcome for step in self.steps)
        parts = ", ".join(f"{acts[outcome]} {outcome}" for outcome in StepOutcome if acts[outcome])
        return f"{count(shocks, 'shock')} (acts: {parts})"

    @property
    def left_alone(self) -> str:
        """Says why the plan does less than the file asks, or nothing at all."""
        if kept := len(self.kept):
            return (
                f"{count(kept, 'act')} {'has' if kept == 1 else 'have'} been changed in Shockbook "
                "since these rows were imported, and those changes stay. To bring the file's rows "
                "back, choose to replace them (--replace)."
            )
        return "" if self.changing else "All of this file is already there."

    @property
    def report(self) -> str:
        """Says what was done, once the plan has been carried out."""
        done = f"Imported {self.summary}." if self.changing else "Nothing more was imported."
        return f"{done} {self.left_alone}".strip()

    @property
    def digest(self) -> str:
        """A hash of what it would write, and of what it would write over."""
        steps = [
            [step.act.pk, step.outcome, list(step.groups), [one.content() for one in step.rivals]]
            for step in self.changing
        ]
        return hashlib.sha256(json.dumps(steps).encode()).hexdigest()


@snapshot()
def plan_import(corpus: Corpus, table: ShockTable, *, replace: bool = False) -> ImportPlan:
    """Returns the plan, or raises BadRows. `replace` lets the file overrule coding done here."""
    table.check()
    citation_index, sheet = CitationIndex(corpus), table.sheet
    rows, remarks = read_shocks(table, citation_index)
    groups = [(rows_digest(group), group) for group in by_act(rows)]
    faults = _settle_currency(corpus, rows)
    changes = [change for one in rows for change in one.shock.changes()]
    acts = corpus.acts.in_bulk()
    basis = Basis(
        moment=Ledger.now(corpus),
        second_coding=Protocol.of(corpus).second_coding,
        currency=rows[0].shock.currency,
        acts={pk: [getattr(act, column) for column in ACT_COLUMNS] for pk, act in acts.items()},
    )
    matcher = Matcher(acts, (group for _, group in groups))
    taken = set(Act.objects.values_list("pk", flat=True))
    held = {
        status.act.pk: status
        for status in coding_statuses(
            corpus, corpus.acts.live().filter(codings__isnull=False).distinct()
        )
    }
    known = {d: s.act for s in held.values() for c in s.codings.values() for d in c.imports}
    steps: dict[str, ImportStep] = {}
    for digest, group in groups:
        try:
            act = known.get(digest) or matcher.find(group) or draft_act(corpus, group, taken)
        except TableError as error:
            faults.append(str(error))
            continue
        step = steps.setdefault(
            act.pk, ImportStep(held.get(act.pk) or CodingStatus(act, {}, False))
        )
        step.groups.setdefault(digest, []).extend(group)
    # Other columns than their own may give a row its period, its direction and its tax.
    read = {
        *sheet.columns,
        "quarter",
        "direction",
        *(one for one in table.codes if table.codes[one]),
    }
    read |= {"date_effective"} if any(one.year_only for one in changes) else set()
    columns = [c.name for c in SHOCKS if c.name in read and c.name not in _NOT_COMPARED]
    edits = LaterEdits(corpus)
    compared = [step for step in steps.values() if step.rivals]
    quotations = Quotations(
        citation_index, (row.shock for step in compared for row in (*step.outgoing, *step.lines))
    )
    for step in steps.values():
        again = known.keys() >= step.groups.keys()
        if step.act.net:
            step.outcome = StepOutcome.UNCHANGED
        # This comes next, as every other outcome would tell something of what is hidden.
        elif (cause := _unsettled(step)) and again and not replace:
            step.outcome = StepOutcome.KEPT
        elif cause:
            faults.append(str(step.rows[0].row.error("act_name", cause)))
        elif _already_there(step, again, columns, quotations):
            step.outcome = StepOutcome.UNCHANGED
        elif again and not replace:
            step.outcome = StepOutcome.KEPT
        elif cause := _obstacle(step, replace, edits):
            faults.append(str(step.rows[0].row.error("act_name", cause)))
        elif not step.act._state.adding:
            step.outcome = StepOutcome.REPLACED if step.rivals else StepOutcome.MATCHED
    if faults:
        raise BadRows(faults)
    plan = ImportPlan(
        list(steps.values()), [*remarks, *queries(table, rows), *_repeats(rows)], basis
    )
    plan.remarks[:0] = implausible_shares(changes, Gdp.of(corpus))
    plan.remarks += _unverified([one for step in plan.changing for one in step.rows])
    plan.remarks += [
        f"“{step.act}” is worked out from its package's total, so its rows are passed over."
        for step in plan.steps
        if step.act.net
    ]
    with_net_amounts(list(held.values()))
    plan.remarks += _possible_doubles(plan, [s for pk, s in held.items() if pk not in steps])
    return plan


def shock_key(seed: str) -> str:
    return "s" + hashlib.sha256(seed.encode()).hexdigest()[:12]


def rows_digest(rows: Sequence[Incoming]) -> str:
    """Returns a hash of the rows' contents, whatever their order, format or separator."""
    contents = (
        json.dumps([one.name, one.row.text("act_id"), _digested(one.shock)], sort_keys=True)
        for one in rows
    )
    return hashlib.sha256("\n".join(sorted(contents)).encode()).hexdigest()[:24]


def _digested(shock: Shock) -> dict[str, object]:
    content = shock.content()
    return {name: value for name, value in content.items() if value or name in _ALWAYS_DIGESTED}


def _settle_currency(corpus: Corpus, rows: Sequence[Incoming]) -> list[str]:
    """Fills in missing currencies, and returns a fault for each row in a different one."""
    given = [one.shock.currency for one in rows if one.shock.currency]
    currency = min(decisions.currencies(corpus) or given[:1] or [decisions.usual_currency(corpus)])
    for one in rows:
        one.shock.currency = one.shock.currency or currency
    cause = f"is not {currency}, like the other shocks; a series cannot mix currencies"
    return by_cause(
        one.row.error("currency", cause) for one in rows if one.shock.currency != currency
    )


def _shock_rows(act: Act, shocks: Iterable[Shock]) -> list[ShockRow]:
    return [ShockRow(act, shock, change) for shock in shocks for change in shock.changes()]


def _already_there(
    step: ImportStep, again: bool, columns: Sequence[str], quotations: Quotations
) -> bool:
    def cells(row: ShockRow, **written: str) -> tuple[object, ...]:
        exported = shock_row(row, quotations) | written
        values = (exported[column] for column in columns)
        return tuple(as_read(value) if isinstance(value, str) else value for value in values)

    def versions() -> Iterator[Iterable[tuple[object, ...]]]:
        # Our own export is recognised as it is written, even if a quotation cannot be found again.
        yield (
            cells(row, **{column: one.row.text(column) for column in _CITING})
            for one in step.rows
            for row in _shock_rows(step.act, [one.shock])
        )
        yield map(cells, step.lines)

    if step.act.status != Act.Status.ACCEPTED or not step.rivals:
        return False
    ours, theirs = Counter(map(cells, step.outgoing)), map(Counter, versions())
    if not again:
        return ours in theirs
    # An edit may be to a column that the file lacks, and a merge may have put another act's
    # imported shocks beside those of the file.
    return all(one.imported for one in step.rivals) and any(ours >= one for one in theirs)


def _unsettled(step: ImportStep) -> str:
    """Returns what blind work must be finished or ruled on before any import, or ""."""
    act, status = step.act, step.coding_status
    if act.review_state in (Act.ReviewState.AWAITING_SECOND, Act.ReviewState.DISPUTED):
        return f"is “{act}”, whose second review is not settled; settle it, or remove its rows"
    if status.state is CodingState.DISPUTED:
        return f"is “{act}”, whose two codings disagree; rule on them first, or remove its rows"
    # An imported coding would end the blindness, and open the coders' steps to view in the log.
    if status.codings and status.blind:
        return f"is “{act}”, whose second coding is not finished; wait for it, or remove its rows"
    return ""


def _obstacle(step: ImportStep, replace: bool, edits: LaterEdits) -> str:
    """Returns why the act's rows cannot be imported, or "" if they can."""
    act, held = step.act, step.coding_status.counted
    if act.status == Act.Status.REJECTED:
        return f"is the rejected act “{act}”; accept that at Checkpoint 1, or remove the row"
    if replace:
        return ""
    way_out = "remove its rows, or choose to replace"
    if held and (held.no_shock or not all(one.imported for one in step.rivals)):
        return f"was coded differently in Shockbook; {way_out} that coding (--replace)"
    # A file that still has the rows of both merged acts loses nothing.
    partial = act.pk in edits.merged and held and len(step.groups) < len(held.imports)
    if (step.rivals or act.pk in edits.imported) and (partial or act.pk in edits.moved_or_removed):
        return (
            f"is “{act}”, whose imported shocks have since been moved, merged or removed in "
            f"Shockbook; {way_out} all of its shocks (--replace)"
        )
    return ""


def _possible_doubles(plan: ImportPlan, others: Iterable[CodingStatus]) -> list[str]:
    """Returns a remark for each of the first few new shocks that may repeat another act's.

    A file may call an act by a name that matches nothing here, and so add it a second time.
    """
    held = rows_of(one for one in others if one.act.status == Act.Status.ACCEPTED)
    new = [row for step in plan.changing for row in step.lines]
    return _first_few(
        [
            f"“{row.act}” has {row.amount} in {row.change.period}, where “{other.act}” already has "
            f"{other.amount}. Both count: if they are one change, merge the acts and keep one."
            for row, other in double_counting.neighbours(new, held)
        ],
        "may repeat another act's. Compare, under Dataset, sets the file beside the corpus",
    )


def _unverified(rows: Sequence[Incoming]) -> list[str]:
    if not (numbers := [one.row.number for one in rows if one.unverified]):
        return []
    return [
        "Not found on the cited page of a document here, so kept only as an outside source: "
        f"{count(sum(one.unverified for one in rows), 'quotation')}, in {rows_named(numbers)}."
    ]


def _repeats(rows: Sequence[Incoming]) -> list[str]:
    remarks = []
    seen: dict[str, int] = {}
    for one in rows:
        first = seen.setdefault(rows_digest([one]), one.row.number)
        if first != one.row.number:
            remarks.append(f"Row {one.row.number} repeats row {first}; both count.")
    return _first_few(remarks, "repeat an earlier row")


def _first_few(remarks: list[str], what_others_do: str) -> list[str]:
    if len(remarks) <= MOST_ALIKE + 1:
        return remarks
    return [*remarks[:MOST_ALIKE], f"Another {len(remarks) - MOST_ALIKE:,} rows {what_others_do}."]
