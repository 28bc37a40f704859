"""Carries coding over when acts are merged, so that no shock is lost or doubled."""

from collections.abc import Sequence

from extraction.errors import Refused
from review.coding.decisions import ACT_DATES, copy_shock, copy_to_final
from review.coding.status import CodingSlot, CodingStatus, coding_status_of
from review.decisions.draft import Draft
from review.method.entries import Change
from review.method.terms import Instrument, Motivation, Side
from review.models import Act
from review.models.shocks import Coding, Shock


def carry_coding(draft: Draft, *, keep: Act, absorb: Sequence[Act]) -> None:
    """Gives the act that is kept the absorbed acts' shocks, each once."""
    # A rejected act's shocks are out of the series, and a merge must not bring them back.
    acts = [act for act in absorb if act.status != Act.Status.REJECTED]
    _check_netted([keep, *acts])
    for act in Act.objects.filter(
        pk__in=[act.pk for act in acts], codings__isnull=False
    ).distinct():
        source, target = coding_status_of(act), coding_status_of(keep)
        if target.codings:
            _combine(draft, source, target)
        else:
            for coding in source.codings.values():
                for shock in coding.shocks.all():
                    draft.update(shock, act=keep, package=shock.package or str(act.in_package))
                draft.update(coding, act=keep)


def _check_netted(acts: Sequence[Act]) -> None:
    """A measure that left its package would stay in the net amount there, and count twice."""
    if len({act.in_package for act in acts if act.package}) < 2:
        return
    for act in acts:
        if (coding := coding_status_of(act).counted) and Side.netted_by(coding.no_shock):
            raise Refused(
                f"“{act}” is counted in the net amount of {act.in_package}, and this merge joins "
                "two packages. Code it on its own first."
            )


def _combine(draft: Draft, source: CodingStatus, target: CodingStatus) -> None:
    """Copies the absorbed act's shocks into the kept act's coding.

    The absorbed act keeps its own rows, which are not exported once it is merged away.
    """
    theirs, ours = _settled(source), _settled(target)
    if target.pair and ours.slot != CodingSlot.FINAL:
        ours = copy_to_final(draft, ours)
    own = list(Shock.objects.filter(coding=ours))
    quarters = {one for shock in own for change in shock.changes() for one in _where(change)}
    overlaps = {*ours.overlaps, *theirs.overlaps}
    for shock in theirs.shocks.all():
        shock.package = shock.package or str(source.act.in_package)
        if twin := next((other for other in own if _are_twins(shock, other)), None):
            own.remove(twin)
            _fold(draft, shock, twin)
        else:
            copy_shock(draft, shock, ours)
            overlaps |= {one.period for one in shock.changes() if _where(one) & quarters}
    has_shocks = Shock.objects.filter(coding=ours).exists()
    draft.update(
        ours,
        no_shock="" if has_shocks else ours.no_shock or theirs.no_shock,
        finished=ours.finished and theirs.finished,
        overlaps=sorted(overlaps),
        imports=[*ours.imports, *theirs.imports],
        **{name: getattr(ours, name) or getattr(theirs, name) for name in ACT_DATES},
    )


def _settled(status: CodingStatus) -> Coding:
    if coding := status.counted:
        return coding
    raise Refused(
        f"Both acts have been coded, and the second coding of “{status.act}” is not settled. "
        "Settle it first, so that no shock is lost or doubled."
    )


def _where(change: Change) -> set[tuple[object, bool]]:
    return {(quarter, change.instrument.is_tax) for quarter in change.quarters}


def _are_twins(one: Shock, other: Shock) -> bool:
    """Returns whether two shocks are one change: the same known amounts, quarters and motives."""
    first, second = (
        [(_where(c), c.amount, c.retroactive, c.motivation) for c in shock.changes()]
        for shock in (one, other)
    )
    named = {one.instrument, other.instrument} - {Instrument.UNSPECIFIED_TAX}
    return bool(one.figures) and first == second and len(named) <= 1


def _fold(draft: Draft, shock: Shock, twin: Shock) -> None:
    """Adds to `twin` the sources, words, instrument, rates and doubt that only `shock` has."""
    alternative = twin.alternative_motivation or shock.alternative_motivation
    notes = [twin.note, shock.note]
    if shock.alternative_motivation not in ("", alternative):
        notes.append(f"Also borderline with: {Motivation(shock.alternative_motivation).label}.")
    unspecified = twin.instrument == Instrument.UNSPECIFIED_TAX
    rates = ("rate_before", "rate_after", "rate_unit")
    has_rates = any(getattr(twin, name) for name in rates)
    draft.update(
        twin,
        # The kept act's own package counts in any case.
        package=shock.package or twin.package,
        sources=twin.sources + [source for source in shock.sources if source not in twin.sources],
        note=" ".join(dict.fromkeys(filter(None, notes))),
        rationale="\n\n".join(dict.fromkeys(filter(None, (twin.rationale, shock.rationale)))),
        alternative_motivation=alternative,
        instrument=shock.instrument if unspecified else twin.instrument,
        **{name: getattr(twin if has_rates else shock, name) for name in rates},
    )
