"""The decisions made in coding. Their summaries reveal no figure or motive to a second coder."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from extraction.access import User, role_of
from extraction.errors import Refused
from extraction.lexicon.countries import load_country
from extraction.models import Corpus, Role
from review.coding import own_steps
from review.coding.inheritance import Defaults, defaults_for, handed_down, inherits_after
from review.coding.status import CodingSlot, CodingStatus, coding_status_of
from review.decisions.draft import Draft
from review.decisions.log import deciding
from review.method.entries import EntryError
from review.method.terms import NoShock
from review.models import Act, Decision, Protocol
from review.models.shocks import Coding, Shock

ACT_DATES = ("date_announced", "date_signed")


def currencies(corpus: Corpus, *, by: User | None = None, without: Iterable[int] = ()) -> set[str]:
    """Returns the currencies in use, leaving out codings that are overruled or hidden from `by`."""
    shocks = _with_currency(corpus, by).exclude(pk__in=list(without))
    return set(shocks.values_list("currency", flat=True).distinct())


def usual_currency(corpus: Corpus, by: User | None = None) -> str:
    """Returns the currency of any one shock, as a series has only one, or else the country's."""
    used = _with_currency(corpus, by).values_list("currency", flat=True)[:1]
    return next(iter(used), load_country(corpus.country).currency)


def _with_currency(corpus: Corpus, by: User | None) -> QuerySet[Shock]:
    codings = Coding.objects.filter(act=OuterRef("act"))
    standing = Q(~Exists(codings.filter(slot=CodingSlot.FINAL)))
    if Protocol.of(corpus).second_coding:
        first, second = (Exists(codings.filter(slot=s, finished=True)) for s in Coding.INDEPENDENT)
        standing &= Q(first, second) | Q(coding__by=by)
    shocks = Shock.objects.filter(act__corpus=corpus, act__status=Act.Status.ACCEPTED)
    return (
        shocks.filter(Q(coding__slot=CodingSlot.FINAL) | standing).exclude(currency="").order_by()
    )


def save_shock(
    *,
    act: Act,
    shock: Shock,
    by: User,
    later: Sequence[Shock] = (),
    replacing: str = "",
    finished: bool = True,
    seen: int | None = None,
) -> Decision:
    """Adds an unsaved `shock`, or puts it in the place of the one whose key is `replacing`.

    `later` has the further steps of a path, which are added with it.
    A blind coding is left unfinished whatever `finished` says: only `finish_coding` ends it.
    """

    def done(coding: Coding) -> bool:
        held = [one.content() for one in coding.loaded]
        twins = [one.key for one in coding.loaded if one.content() == shock.content()]
        has_first = replacing in twins if replacing else bool(twins)
        return has_first and all(step.content() in held for step in later)

    summary = f"{'Changed' if replacing else 'Coded'} a shock of “{act}”"
    with _coding(act, by, summary, seen, done) as (draft, status):
        coding = _open(draft, act, by)
        old = _shock(coding, replacing) if replacing else None
        others = [other for other in coding.shocks.all() if other != old]
        for step in (shock, *later):
            _check(step, act, by, others, old)
        defaults = defaults_for(act.corpus, act.in_package, by)
        _share_dates(draft, coding, shock, old, others, defaults)
        for step, replaced in ((shock, old), *((one, None) for one in later)):
            values = step.content()
            values.update(coded_by=by.get_username(), imported=False)
            if step.fiscal_year:
                values["fiscal_year"] = step.fiscal_year
            if act.package and step.fiscal_year:
                values["inherits"] = inherits_after(
                    None, values, handed_down(defaults, step.fiscal_year)
                )
            elif act.package:
                values["inherits"] = inherits_after(replaced, values, defaults)
            if replaced:
                draft.update(replaced, **values)
            else:
                draft.create(Shock(act=act, coding=coding, package=str(act.in_package), **values))
        draft.update(coding, finished=finished and not status.blind, no_shock="", note="")
    return draft.decision


def _check(shock: Shock, act: Act, by: User, others: list[Shock], old: Shock | None) -> None:
    try:
        shock.changes()
    except EntryError as error:
        raise Refused(str(error)) from None
    if any(other.content() == shock.content() for other in others):
        raise Refused("The act already has exactly this shock. If there are two, say so in a note.")
    used = currencies(act.corpus, by=by, without=[old.pk] if old else [])
    if shock.currency and used and shock.currency not in used:
        raise Refused(
            f"The other shocks are in {min(used)}, and a series cannot mix currencies. "
            f"Convert this one from {shock.currency}."
        )


def retimed(coding: Coding | None, shock: Shock, old: Shock | None) -> dict[str, str]:
    """Returns the act's dates that saving `shock` would change, by field name."""
    return {
        name: getattr(shock, name)
        for name in ACT_DATES
        if coding
        and getattr(shock, name) != getattr(coding, name)
        and (old is None or getattr(old, name) == getattr(coding, name))
    }


def inherited(coding: Coding, other: Shock, dates: dict[str, str]) -> dict[str, str]:
    """Returns those of the new `dates` that `other` takes, as it shared the coding's old ones."""
    return {
        name: new for name, new in dates.items() if getattr(other, name) == getattr(coding, name)
    }


def _share_dates(
    draft: Draft,
    coding: Coding,
    shock: Shock,
    old: Shock | None,
    others: list[Shock],
    defaults: Defaults,
) -> None:
    dates = retimed(coding, shock, old)
    for other in others:
        if values := inherited(coding, other, dates):
            inherits = inherits_after(other, values, defaults) if other.package else []
            draft.update(other, **values, inherits=inherits)
            try:
                other.changes()
            except EntryError as error:
                raise Refused(f"That date would upset another shock of this act. {error}") from None
    draft.update(coding, **dates)


def remove_shock(*, act: Act, key: str, by: User, seen: int | None = None) -> Decision:
    with _coding(act, by, f"Removed a shock of “{act}”", seen, _lacks(key)) as (draft, status):
        coding = _open(draft, act, by)
        draft.delete(_shock(coding, key))
        if status.blind:
            draft.update(coding, finished=False)
        close_if_empty(draft, coding)
    return draft.decision


@transaction.atomic
def move_shock(*, act: Act, key: str, to: Act, by: User, seen: int | None = None) -> Decision:
    """Moves a shock to another act, as after a split. The series stays as it was."""
    if to == act:
        raise Refused("Choose another act to move it to.")
    unsettled = Refused("A shock can move only between acts whose second coding is settled.")
    act.corpus.lock()
    # This comes before any conflict, which would list the steps of a blind coding.
    there = coding_status_of(to)
    if there.codings and not there.counted:
        raise unsettled

    def done(coding: Coding) -> bool:
        return _lacks(key)(coding) and there.counted is not None and not _lacks(key)(there.counted)

    summary = f"Moved a shock from “{act}” to “{to}”"
    with _coding(act, by, summary, seen, done, also=[to]) as (draft, here):
        if not here.counted:
            raise unsettled
        source = _open(draft, act, by)
        shock = _shock(source, key)
        target = _open(draft, to, by, empty_slot=CodingSlot.FINAL)
        if not target.shocks.exists():
            draft.update(target, **{name: getattr(shock, name) for name in ACT_DATES})
        key, package = free_key(target, shock.key), shock.package or str(act.in_package)
        draft.update(shock, act=to, coding=target, key=key, package=package)
        draft.update(target, no_shock="", note="")
        close_if_empty(draft, source)
    return draft.decision


def code_no_shock(
    *,
    act: Act,
    reason: NoShock,
    by: User,
    note: str = "",
    date_announced: str = "",
    date_signed: str = "",
    seen: int | None = None,
) -> Decision:
    """Records why the act has no shock. Like `save_shock`, it does not finish a blind coding."""
    dates = {"date_announced": date_announced, "date_signed": date_signed}
    values = {"no_shock": reason.value, "note": note, **dates}

    def done(coding: Coding) -> bool:
        return all(getattr(coding, name) == value for name, value in values.items())

    with _coding(act, by, f"Coded “{act}”", seen, done) as (draft, status):
        coding = _open(draft, act, by)
        if coding.shocks.exists():
            raise Refused("This act has shocks. Remove them first.")
        draft.update(coding, finished=not status.blind, **values)
    return draft.decision


def finish_coding(*, act: Act, by: User, seen: int | None = None) -> Decision:
    """Records that the act's shocks are all entered, and that none is there twice."""

    def done(coding: Coding) -> bool:
        return coding.finished and not coding.overlaps

    with _coding(act, by, f"Finished coding “{act}”", seen, done) as (draft, _):
        coding = _open(draft, act, by)
        if not (coding.no_shock or coding.shocks.exists()):
            raise Refused("Enter a shock first, or say why there is none.")
        draft.update(coding, finished=True, overlaps=[])
    return draft.decision


def adjudicate_coding(
    *, act: Act, slot: str, by: User, note: str = "", seen: int | None = None
) -> Decision:
    """Makes one of two disputed codings final. The administrator may then edit it."""
    if role_of(by, act.corpus) != Role.ADMINISTRATOR:
        raise Refused("Only an administrator can settle a disagreement.")

    def done(coding: Coding) -> bool:
        chosen = act.codings.filter(slot=slot).first()
        return coding.adjudicated and chosen is not None and _entered(chosen) == _entered(coding)

    summary = f"Adjudicated the coding of “{act}”"
    ruling = _coding(act, by, summary, seen, done, kind="adjudicate_coding", note=note)
    with ruling as (draft, status):
        if not status.pair or status.counted or slot not in status.codings:
            raise Refused("There is no disagreement to settle.")
        draft.update(copy_to_final(draft, status.codings[slot]), by=by, adjudicated=True)
    return draft.decision


def copy_to_final(draft: Draft, coding: Coding) -> Coding:
    """Returns a final copy of a coding. The original stays, so that agreement can be measured."""
    kept = (*ACT_DATES, "act_id", "by_id", "no_shock", "note", "overlaps", "imports")
    final = draft.create(
        Coding(slot=CodingSlot.FINAL, **{name: getattr(coding, name) for name in kept})
    )
    for shock in coding.shocks.all():
        copy_shock(draft, shock, final)
    return final


def copy_shock(draft: Draft, shock: Shock, to: Coding) -> Shock:
    identity = {
        "key": free_key(to, shock.key),
        "coded_by": shock.coded_by,
        "imported": shock.imported,
        **shock.lineage(),
    }
    return draft.create(Shock(act_id=to.act_id, coding=to, **identity, **shock.content()))


def free_key(coding: Coding, key: str) -> str:
    return Shock().key if Shock.objects.filter(coding=coding, key=key).exists() else key


@contextmanager
def _coding(
    act: Act,
    by: User,
    summary: str,
    seen: int | None,
    done: Callable[[Coding], bool],
    *,
    kind: str = "code",
    note: str = "",
    also: Iterable[Act] = (),
) -> Iterator[tuple[Draft, CodingStatus]]:
    """Makes a decision on the act's coding, and yields its draft and the status before it.

    It is refused if the person has taken another step since the moment `seen`. `done` says whether
    a coding already is as this decision would leave it, as when a form is sent twice.
    """
    with transaction.atomic():
        act.corpus.lock()
        status = coding_status_of(act)
        stale = seen is not None and own_steps.steps(act, by).filter(moment__gt=seen).exists()
        if stale and done(status.counted or status.own(by) or _no_coding()):
            raise own_steps.AlreadyDone
        with deciding(
            act.corpus,
            kind=kind,
            by=by,
            summary=summary,
            note=note,
            acts=[act, *also],
            # Blind coders write to separate codings, so neither can be in the other's way.
            seen=None if status.blind else seen,
        ) as draft:
            if stale:
                raise own_steps.Stale
            yield draft, status


def _no_coding() -> Coding:
    coding = Coding(finished=False)
    coding.loaded = []
    return coding


def _lacks(key: str) -> Callable[[Coding], bool]:
    return lambda coding: all(shock.key != key for shock in coding.loaded)


def _entered(coding: Coding) -> object:
    return coding.no_shock, [shock.content() for shock in coding.loaded]


def _open(draft: Draft, act: Act, by: User, empty_slot: str = "") -> Coding:
    """Returns the coding that this person's change goes into, creating it if need be."""
    status = coding_status_of(act)
    administrator = role_of(by, act.corpus) == Role.ADMINISTRATOR
    if reason := status.closed_to(by, administrator=administrator):
        raise Refused(reason)
    return open_coding(draft, status, by, empty_slot)


def open_coding(draft: Draft, status: CodingStatus, by: User, empty_slot: str = "") -> Coding:
    """Does as `_open`, for an act that is known to be open to the person."""
    act = status.act
    coding = status.shown_to(by)
    if coding is None:
        slot = empty_slot or _free_slot(status)
        return draft.create(Coding(act=act, slot=slot, by=by, finished=slot == CodingSlot.FINAL))
    if status.pair and coding.slot != CodingSlot.FINAL:
        coding = copy_to_final(draft, coding)
        draft.update(coding, by=by, adjudicated=True)
    return Coding.objects.get(pk=coding.pk)


def _free_slot(status: CodingStatus) -> str:
    return CodingSlot.SECOND if CodingSlot.FIRST in status.codings else CodingSlot.FIRST


def _shock(coding: Coding, key: str) -> Shock:
    if shock := coding.shocks.filter(key=key).first():
        return shock
    raise Refused("That shock has been removed or moved since.")


def close_if_empty(draft: Draft, coding: Coding) -> None:
    if coding.shocks.exists():
        return
    if coding.slot == CodingSlot.FINAL and coding.act.codings.count() > 1:
        # If it were deleted, the independent codings would count again and bring the shock back.
        draft.update(coding, finished=False, overlaps=[], imports=[])
    else:
        draft.delete(coding)
