"""Saves a package's grid as one decision, whose summary reveals no figure, date or motive."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils import timezone

from extraction.access import User
from extraction.errors import Refused
from extraction.models import Corpus
from review.coding import decisions
from review.coding.citations import CitedSource
from review.coding.decisions import ACT_DATES
from review.coding.inheritance import Defaults, following, handed_down
from review.coding.net_amounts import amount_in
from review.coding.own_steps import AlreadyDone
from review.coding.package_status import ELSEWHERE, NETTED, PackageStatus, Row, digest
from review.coding.status import CodingSlot, CodingStatus
from review.decisions.draft import Draft
from review.decisions.log import deciding
from review.method.entries import EntryError
from review.method.packages import Package
from review.method.terms import Question, Side, Unit
from review.models import Act, Decision
from review.models.shocks import Coding, PackageDefaults, Shock

DEFAULTS = "defaults"
"""Stands for the package's dates and motive, where a row's key would."""
CHANGED_SINCE = "This has changed since you opened it, in another tab or by a colleague."


class RowEdit(NamedTuple):
    row: Row
    was: str
    """The digest of the row as it was saved when the form was drawn."""


@dataclass
class GridEdit:
    """What a form sends. Only what differs from the form as it was drawn is written."""

    unit: Unit
    currency: str
    rows: dict[str, RowEdit]
    defaults: Defaults | None = None
    defaults_were: str = ""
    sources: Mapping[str, list[CitedSource]] = field(default_factory=dict)
    """What each row's new shocks cite."""


class RowsRefused(Refused):
    def __init__(self, causes: dict[str, str]) -> None:
        self.causes = causes
        super().__init__(f"Nothing was saved. {' '.join(dict.fromkeys(causes.values()))}")


def save_package(
    *,
    corpus: Corpus,
    package: Package,
    edit: GridEdit,
    by: User,
    finish: bool = False,
    lender: str = "",
) -> Decision:
    """Saves all of the edit or none of it. `finish` also ends the person's blind codings.

    `lender` is the id of a measure whose sources for its motive go to the others that have none.
    """
    with deciding(corpus, kind="code", by=by, summary=f"Coded measures of “{package}”") as draft:
        status = PackageStatus(corpus, package, by)
        if not status.measures:
            raise Refused("Accept some of this package's measures first.")
        defaults, rows = _changes(status, edit, finish)
        if defaults is not None:
            _set_defaults(draft, status, defaults, rewritten=rows)
            status = PackageStatus(corpus, package, by)
        if rows:
            _write_rows(draft, status, rows, edit)
        if lender:
            _lend_sources(draft, PackageStatus(corpus, package, by), lender)
        for unfinished in PackageStatus(corpus, package, by).unfinished if finish else ():
            draft.update(unfinished.codings[_own_slot(unfinished, by)], finished=True)
        if not draft.changes:
            raise AlreadyDone
        if finish:
            draft.summary = f"Finished coding in “{package}”"
        elif len(draft.act_ids) == 1 and defaults is None and len(rows) == 1:
            draft.summary = f"Coded “{status.rows[min(rows)].act}”"
    return draft.decision


def _lend_sources(draft: Draft, package: PackageStatus, lender: str) -> None:
    if not (lent := package.motive_sources(lender)):
        raise Refused("That measure cites no source for its motive. Open it, and cite one.")
    for key, status in package.rows.items():
        coding = status.shown_to(package.user)
        # What two coders have settled is not one person's to change in passing.
        if not coding or status.pair or package.closed(key):
            continue
        changes = [
            (shock, {"sources": [*shock.sources, *lent[shock.motivation]]})
            for shock in coding.loaded
            if shock.motivation in lent and not shock.sources_for(Question.MOTIVE)
        ]
        if changes:
            draft.update_all(changes)
            draft.update(coding, finished=coding.finished and not status.blind)


def _own_slot(status: CodingStatus, by: User) -> str:
    return next(slot for slot, coding in status.codings.items() if coding.by_id == by.pk)


def _changes(
    status: PackageStatus, edit: GridEdit, finish: bool
) -> tuple[Defaults | None, dict[str, Row]]:
    """Returns what the person changed and is not yet saved, or refuses to write over later work.

    Finishing cannot be taken back, so it needs the whole form to be up to date.
    """
    causes, rows, defaults = {}, {}, None
    if edit.defaults is not None and edit.defaults != status.defaults:
        touched = digest(edit.defaults) != edit.defaults_were
        if digest(status.defaults) == edit.defaults_were:
            defaults = edit.defaults
        elif touched or finish:
            causes[DEFAULTS] = CHANGED_SINCE
    for key, (row, was) in edit.rows.items():
        touched = row.digest != was
        if key not in status.rows:
            if touched:
                causes[key] = "A measure that you coded is no longer accepted in this package."
            continue
        saved = status.saved(key, edit.unit)
        if saved.digest == row.digest or not (touched or (finish and status.rows[key].blind)):
            continue
        if closed := status.closed(key):
            causes[key] = closed
        elif saved.digest != was:
            causes[key] = CHANGED_SINCE
        elif ELSEWHERE in (saved.how, row.how):
            causes[key] = "Change this one on its own screen."
        else:
            rows[key] = row
    unseen = (one for one in status.unfinished if (one.act.net or one.act.pk) not in edit.rows)
    causes |= {one.act.net or one.act.pk: CHANGED_SINCE for one in unseen if finish}
    if causes := causes or _without_net(status, rows, edit.unit):
        raise RowsRefused(causes)
    return defaults, rows


def _without_net(status: PackageStatus, rows: dict[str, Row], unit: Unit) -> dict[str, str]:
    """Finds the sides on which this edit would leave measures in a net amount that is not there."""
    after = {key: rows.get(key) or status.saved(key, unit) for key in status.rows}
    netted = {key: Side.of(row.instrument) for key, row in after.items() if row.how == NETTED}
    return {
        side.value: f"Some {side.label} measures are in the net amount, so it needs its total."
        for key, side in netted.items()
        if not (after[side].how or status.closed(side)) and (key in rows or side in rows)
    }


def _set_defaults(
    draft: Draft, status: PackageStatus, defaults: Defaults, rewritten: Mapping[str, Row]
) -> None:
    whose = {"corpus": status.corpus, "package": str(status.package), "by": status.user}
    if own := PackageDefaults.objects.filter(**whose).first():
        draft.update(own, at=timezone.now(), **defaults)
    else:
        draft.create(PackageDefaults(**whose, **defaults))
    # Blinding and undo both go by a decision's acts, and any of these may come to inherit from it.
    draft.touch(*(one.act for one in status.measures))
    causes = {}
    for one in (*status.members, *(status.rows[side] for side in Side)):
        coding, key = one.shown_to(status.user), one.act.net or one.act.pk
        # One coder's defaults must not alter what two have settled.
        if coding and (one.blind or not status.second_coding):
            upset = _hand_down(draft, one, coding, status.defaults, defaults)
            if upset and key not in rewritten:
                causes[key if key in status.rows else DEFAULTS] = f"“{one.act}”: {upset}"
    if causes:
        raise RowsRefused(causes)


def _hand_down(
    draft: Draft, status: CodingStatus, coding: Coding, old: Defaults, new: Defaults
) -> str:
    """Updates what a coding inherits. Returns why one of its shocks is then unsound, if one is."""

    def changed(shock: Shock) -> dict[str, str]:
        values = handed_down(new, shock.fiscal_year)
        inherited = following(shock, old)
        return {name: values[name] for name in inherited if values[name] != getattr(shock, name)}

    reached = {name for shock in coding.loaded for name in changed(shock)}
    dates = {
        name: new[name]
        for name in ACT_DATES
        if getattr(coding, name) == old[name] != new[name] and (name in reached or coding.no_shock)
    }
    if not (reached or dates):
        return ""
    if status.pair and coding.slot != CodingSlot.FINAL:
        coding = decisions.copy_to_final(draft, coding)
    changes = [(shock, changed(shock)) for shock in coding.loaded]
    for shock, values in changes:
        values["alternative_motivation"] = _alternative(shock, values.get("motivation", ""))
    draft.update_all(changes)
    draft.update(coding, finished=coding.finished and not status.blind, **dates)
    return next(filter(None, map(_fault, coding.loaded)), "")


def _alternative(old: Shock, motivation: str) -> str:
    """A borderline shock given its alternative motive stays borderline, with its old one."""
    takes_it = motivation and motivation == old.alternative_motivation
    return old.motivation if takes_it else old.alternative_motivation


def _fault(shock: Shock) -> str:
    if not shock.motivation:
        return "It needs a motive: the package's, or one of its own."
    undated = "It needs the day on which it takes effect: the package's, or one of its own."
    try:
        start = shock.changes()[0]
    except EntryError as error:
        return undated if error.field == "quarter" else str(error)
    # A calendar year does not say in which fiscal year a step falls.
    return undated if start.year_only and shock.fiscal_year else ""


def _write_rows(draft: Draft, status: PackageStatus, rows: dict[str, Row], edit: GridEdit) -> None:
    used = decisions.currencies(status.corpus, by=status.user)
    if edit.currency and used and edit.currency not in used:
        raise Refused(f"The other shocks are in {min(used)}, and a series cannot mix currencies.")
    causes = {}
    for key, row in rows.items():
        if fault := _write_row(draft, status, key, row, edit):
            causes[key] = fault
    if causes:
        raise RowsRefused(causes)
    # So that a net amount cannot be undone from under the measures that were put in it later.
    nets = {Side.of(row.instrument) for row in rows.values() if row.how == NETTED}
    draft.touch(*(status.rows[side].act for side in nets))


def _write_row(draft: Draft, package: PackageStatus, key: str, row: Row, edit: GridEdit) -> str:
    """Writes one row, or returns what is wrong with it."""
    status, by, defaults = package.rows[key], package.user, package.defaults
    act = status.act
    wanted = row.shocks(defaults, edit.unit, total=bool(act.net))
    if act._state.adding:
        # Made outside the log, as undoing one blind coder's net amount must leave the other's.
        Act.objects.bulk_create([act])
    coding = decisions.open_coding(draft, status, by)
    held = sorted(coding.shocks.all(), key=lambda shock: shock.fiscal_year)
    dates = {name: getattr(coding, name) or defaults[name] for name in ACT_DATES}
    by_year, new = {shock.fiscal_year: shock for shock in held}, []
    for shock in wanted:
        old = by_year.pop(shock.fiscal_year, None)
        if kin := old or next(iter(held), None):
            keeps_date = old is not None and old != held[0] and shock is not wanted[0]
            _take_over(shock, kin, edit.unit, with_date=keeps_date)
        else:
            shock.currency, shock.package = edit.currency, str(package.package)
            shock.sources = edit.sources.get(key, [])
            dates = {name: defaults[name] for name in ACT_DATES}
        if fault := _fault(shock):
            return fault
        if old:
            values = _entered(shock)
            if values != _entered(old):
                draft.update(old, **values, coded_by=by.get_username(), imported=False)
        else:
            shock.act, shock.coding, shock.coded_by = act, coding, by.get_username()
            new.append(shock)
    draft.delete_all(list(by_year.values()))
    draft.create_all(new)
    if not row.how:
        draft.update(coding, no_shock="")
        decisions.close_if_empty(draft, coding)
        return ""
    reason = "" if wanted else Side.of(row.instrument).reason if row.how == NETTED else row.how
    note = coding.note if reason == coding.no_shock else ""
    if held and wanted:
        dates = {}
    draft.update(coding, finished=not status.blind, no_shock=reason, note=note, **dates)
    return ""


def _take_over(shock: Shock, kin: Shock, unit: Unit, *, with_date: bool) -> None:
    """Gives a row's shock what the grid does not show, from the one that it replaces or joins."""
    own = [*ACT_DATES, *["date_effective"] * with_date]
    kept = [
        *own,
        "currency",
        "package",
        "sources",
        "note",
        "rationale",
        "rate_before",
        "rate_after",
        "rate_unit",
    ]
    if shock.fiscal_year == kin.fiscal_year and amount_in(shock, unit) == amount_in(kin, unit):
        kept += ["figures", "unit", "basis", "retroactive"]
    for name in kept:
        setattr(shock, name, getattr(kin, name))
    shock.alternative_motivation = _alternative(kin, shock.motivation)
    shock.inherits = [
        name for name in PackageDefaults.FIELDS if name in (kin if name in own else shock).inherits
    ]


def _entered(shock: Shock) -> dict[str, Any]:
    return shock.content() | shock.lineage()
