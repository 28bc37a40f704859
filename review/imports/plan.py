"""Plans what a file of shocks would do to each act, and finds its faults. It writes nothing."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Max, Q

from extraction.models import Corpus
from extraction.spreadsheets.reader import TableError
from review.coding import decisions
from review.coding.citations import CitationIndex
from review.coding.status import CodingStatus, coding_statuses
from review.exports.shock_tables import SHOCKS, shock_row
from review.imports.match_acts import Matcher, by_act
from review.imports.read_shocks import BadRows, Incoming, read_shocks
from review.method.terms import Instrument, Term
from review.models import Act
from review.models.shocks import Coding, Shock
from review.series import double_counting
from review.series.current import count, rows_of
from review.series.rows import ShockRow

_NOT_COMPARED = ("shock_id", "act_id", "act_name", "coded_by", "status")


class StepOutcome(Term):
    NEW = "new", "New act"
    MATCHED = "matched", "Added to an existing act"
    REPLACED = "replaced", "Replaces its shocks"
    UNCHANGED = "unchanged", "Already there"


@dataclass
class ImportStep:
    """What the import does to one act."""

    coding_status: CodingStatus
    rows: list[Incoming] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)
    outcome: StepOutcome = StepOutcome.NEW

    @property
    def act(self) -> Act:
        return self.coding_status.act

    @property
    def lines(self) -> list[ShockRow]:
        return _shock_rows(self.act, (one.shock for one in self.rows))

    @property
    def outgoing(self) -> list[ShockRow]:
        """The existing rows that the file's rows would replace."""
        return _shock_rows(self.act, self.rivals(self.coding_status.counted))

    def rivals(self, held: Coding | None) -> list[Shock]:
        """Returns the shocks in `held` that the file would replace.

        A file replaces an act's taxes, its spending or both, according to which it has rows for.
        """
        sides = {Instrument(one.shock.instrument).is_tax for one in self.rows}
        shocks = held.loaded if held else ()
        return [shock for shock in shocks if Instrument(shock.instrument).is_tax in sides]


@dataclass
class ImportPlan:
    steps: list[ImportStep]
    remarks: list[str]

    @property
    def changing(self) -> list[ImportStep]:
        return [step for step in self.steps if step.outcome is not StepOutcome.UNCHANGED]

    @property
    def summary(self) -> str:
        shocks = sum(len(step.rows) for step in self.changing)
        acts = Counter(step.outcome for step in self.steps)
        parts = ", ".join(f"{acts[outcome]} {outcome}" for outcome in StepOutcome if acts[outcome])
        return f"{count(shocks, 'shock')} (acts: {parts})"


def plan_import(corpus: Corpus, data: bytes, name: str, *, replace: bool = False) -> ImportPlan:
    """Returns the plan, or raises BadRows. `replace` lets the file overrule coding done here."""
    citation_index = CitationIndex(corpus)
    sheet, rows = read_shocks(data, name, citation_index)
    groups = [(rows_digest(group), group) for group in by_act(rows)]
    faults = _settle_currency(corpus, rows)
    matcher = Matcher(corpus)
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
            act = known.get(digest) or matcher.find(group) or matcher.draft(group)
        except TableError as error:
            faults.append(str(error))
            continue
        step = steps.setdefault(
            act.pk, ImportStep(held.get(act.pk) or CodingStatus(act, {}, False))
        )
        step.rows += group
        step.digests.append(digest)
    columns = [c.name for c in SHOCKS if c.name in sheet.columns and c.name not in _NOT_COMPARED]
    for step in steps.values():
        if known.keys() >= set(step.digests) or _already_there(step, columns, citation_index):
            step.outcome = StepOutcome.UNCHANGED
        elif cause := _obstacle(step, replace):
            faults.append(str(step.rows[0].row.error("act_name", cause)))
        elif not step.act._state.adding:
            replaces = step.rivals(step.coding_status.counted)
            step.outcome = StepOutcome.REPLACED if replaces else StepOutcome.MATCHED
    if faults:
        raise BadRows(faults)
    plan = ImportPlan(list(steps.values()), _remarks(rows, len(sheet.rows), sheet.columns))
    plan.remarks += _possible_doubles(plan, [s for pk, s in held.items() if pk not in steps])
    return plan


def rows_digest(rows: Sequence[Incoming]) -> str:
    """Returns a hash of the rows' contents, whatever their order, format or separator."""
    contents = (
        json.dumps([one.name, one.row.text("act_id"), one.shock.content()], sort_keys=True)
        for one in rows
    )
    return hashlib.sha256("\n".join(sorted(contents)).encode()).hexdigest()[:24]


def _settle_currency(corpus: Corpus, rows: Sequence[Incoming]) -> list[str]:
    """Fills in missing currencies, and returns a fault for each row in a different one."""
    given = [one.shock.currency for one in rows if one.shock.currency]
    currency = min(decisions.currencies(corpus) or given[:1] or [decisions.usual_currency(corpus)])
    for one in rows:
        one.shock.currency = one.shock.currency or currency
    cause = f"is not {currency}, like the other shocks; a series cannot mix currencies"
    return [str(one.row.error("currency", cause)) for one in rows if one.shock.currency != currency]


def _shock_rows(act: Act, shocks: Iterable[Shock]) -> list[ShockRow]:
    return [ShockRow(act, shock, change) for shock in shocks for change in shock.changes()]


def _already_there(step: ImportStep, columns: Sequence[str], citation_index: CitationIndex) -> bool:
    def cells(shock_rows: list[ShockRow]) -> Counter[tuple[object, ...]]:
        rows = (shock_row(row, citation_index) for row in shock_rows)
        return Counter(tuple(row[column] for column in columns) for row in rows)

    return step.act.status == Act.Status.ACCEPTED and cells(step.outgoing) == cells(step.lines)


def _obstacle(step: ImportStep, replace: bool) -> str:
    """Returns why the act's rows cannot be imported, or "" if they can."""
    act, held = step.act, step.coding_status.counted
    if act.status == Act.Status.REJECTED:
        return f"is the rejected act “{act}”; accept that at Checkpoint 1, or remove the row"
    if act.review_state in (Act.ReviewState.AWAITING_SECOND, Act.ReviewState.DISPUTED):
        return f"is “{act}”, whose second review is not settled"
    if held is None:
        coded_here = bool(step.coding_status.codings)
    else:
        coded_here = bool(held.no_shock) or any(not one.imported for one in step.rivals(held))
    if coded_here and not replace:
        return (
            "was coded differently in Shockbook; remove its rows, or choose to replace that "
            "coding (--replace)"
        )
    if held and not replace and _rearranged(step, held):
        return (
            f"is “{act}”, whose imported shocks have since been moved, merged or removed in "
            "Shockbook; remove its rows, or choose to replace all of its shocks (--replace)"
        )
    return ""


def _rearranged(step: ImportStep, held: Coding) -> bool:
    """Returns whether a person has moved, merged or removed the act's shocks since the import."""
    on_act = Q(acts=step.act) | Q(acts__merged_into=step.act)
    log = step.act.corpus.decisions.in_effect().filter(on_act)
    imported = log.filter(kind="import").aggregate(last=Max("pk"))["last"]
    if imported is None and not any(one.imported for one in step.rivals(held)):
        return False
    later = log.filter(kind__in=("code", "merge"), pk__gt=imported or 0)
    for kind, changes in later.values_list("kind", "changes"):
        for change in changes:
            if change["model"] != Shock._meta.label_lower:
                continue
            before, after = change["before"] or {}, change["after"] or {}
            if kind == "merge":
                # A file that still has the rows of both acts loses nothing.
                if after.get("imported") and len(step.digests) < len(held.imports):
                    return True
            elif "act_id" in before and (after or before["imported"]):
                return True
    return False


def _possible_doubles(plan: ImportPlan, others: Iterable[CodingStatus]) -> list[str]:
    """Returns a remark for each new shock that may repeat another act's.

    A file may call an act by a name that matches nothing here, and so add it a second time.
    """
    held = rows_of(one for one in others if one.act.status == Act.Status.ACCEPTED)
    new = (row for step in plan.changing for row in step.lines)
    return [
        f"“{row.act}” has {row.amount} in {row.change.quarter}, where “{other.act}” already has "
        f"{other.amount}. Both count: if they are one change, merge the acts and keep one."
        for row, other in double_counting.neighbours(new, held)
    ]


def _remarks(rows: Sequence[Incoming], total: int, columns: Sequence[str]) -> list[str]:
    remarks = []
    if unused := [name for name in columns if name not in {column.name for column in SHOCKS}]:
        remarks.append(f"Columns that are not read: {', '.join(unused)}.")
    if total > len(rows):
        remarks.append(f"Passed over, as not accepted: {count(total - len(rows), 'row')}.")
    seen: dict[str, int] = {}
    for one in rows:
        first = seen.setdefault(rows_digest([one]), one.row.number)
        if first != one.row.number:
            remarks.append(f"Row {one.row.number} repeats row {first}; both count.")
    return remarks
