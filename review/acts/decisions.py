"""What a reviewer can decide about whole acts. Each call is one decision, in one transaction."""

from collections.abc import Sequence

from django.utils import timezone

from extraction.access import User
from extraction.errors import Refused
from extraction.models import Corpus, Passage
from review.coding.on_merge import carry_coding
from review.decisions.draft import Draft
from review.decisions.log import VERDICT_KINDS, deciding
from review.models import Act, Decision, Evidence, Protocol, Verdict
from review.models.acts import NAME_LENGTH

UNSETTLED = (Act.ReviewState.AWAITING_SECOND, Act.ReviewState.DISPUTED)
YEARS = range(1600, 2201)


def judge_acts(
    *,
    acts: Sequence[Act],
    value: str,
    by: User | None,
    reason: str = "",
    note: str = "",
    adjudicating: bool = False,
    seen: int | None = None,
) -> Decision:
    """Accepts, rejects or defers acts. Only an administrator's view may pass `adjudicating`."""
    if not acts:
        raise Refused("Choose at least one act.")
    if value not in VERDICT_KINDS:
        raise Refused("An act is accepted, rejected or deferred.")
    if value != Verdict.Value.REJECTED:
        reason = ""
    elif reason not in Verdict.Reason.values:
        raise Refused("Choose a reason for rejecting.")
    corpus, kind = acts[0].corpus, "adjudicate" if adjudicating else VERDICT_KINDS[value]
    capacity = Verdict.Capacity.ADJUDICATION if adjudicating else Verdict.Capacity.REVIEW
    with deciding(corpus, kind=kind, by=by, note=note, acts=acts, seen=seen) as draft:
        protocol = Protocol.of(corpus)
        for act in acts:
            settled = act.review_state == Act.ReviewState.ADJUDICATED
            if settled and not adjudicating and protocol.needs_second_review(act):
                raise Refused(f"“{act}” was settled by adjudication, and only that can change it.")
            give_verdict(
                draft, act, by=by, value=value, capacity=capacity, reason=reason, note=note
            )
        what = f"“{acts[0]}”" if len(acts) == 1 else f"{len(acts)} acts"
        why = f": {Verdict.Reason(reason).label.lower()}" if reason else ""
        draft.summary = f"{value.capitalize()} {what}{' on adjudication' * adjudicating}{why}"
    return draft.decision


def give_verdict(
    draft: Draft,
    act: Act,
    *,
    by: User | None,
    value: str,
    capacity: str = Verdict.Capacity.REVIEW,
    reason: str = "",
    note: str = "",
) -> None:
    """Records a verdict as part of a larger decision."""
    fields = {"value": value, "reason": reason, "note": note, "at": timezone.now()}
    if earlier := act.verdicts.filter(by=by, capacity=capacity).first():
        draft.update(earlier, **fields)
    else:
        draft.create(Verdict(act=act, by=by, capacity=capacity, **fields))
    read = capacity != Verdict.Capacity.IMPORT
    if read and value == Verdict.Value.ACCEPTED and not act.evidence.counted().exists():
        # To accept an act that was set aside is to say that its passages are evidence after all.
        for link in act.evidence.set_aside().filter(ruling=""):
            draft.update(link, ruling=Evidence.Ruling.RESCUED)


def rename_act(
    *, act: Act, name: str, year: int | None, by: User, note: str = "", seen: int | None = None
) -> Decision:
    name = checked_name(name, year)
    with deciding(act.corpus, kind="rename", by=by, note=note, acts=[act], seen=seen) as draft:
        if (name, year) == (act.name, act.year):
            raise Refused("The name and year are as they were.")
        draft.summary = f"Renamed {_titled(act.name, act.year)} to {_titled(name, year)}"
        draft.update(act, name=name, year=year)
    return draft.decision


def merge_acts(
    *, keep: Act, absorb: Sequence[Act], by: User, note: str = "", seen: int | None = None
) -> Decision:
    """Merges `absorb` into `keep`, which keeps its name and verdicts.

    If `keep` is undecided, it takes over the verdicts of an accepted act among them.
    """
    absorb = [act for act in dict.fromkeys(absorb) if act != keep]
    if not absorb:
        raise Refused("Choose another act to merge with.")
    acts = [keep, *absorb]
    with deciding(keep.corpus, kind="merge", by=by, note=note, acts=acts, seen=seen) as draft:
        accepted = [act for act in absorb if act.status == Act.Status.ACCEPTED]
        unsettled = [act for act in absorb if act.review_state in UNSETTLED]
        protocol = Protocol.of(keep.corpus)
        if accepted and keep.status != Act.Status.ACCEPTED:
            _take_over_acceptance(draft, keep, accepted[0])
        elif unsettled and not keep.verdicts.exists() and protocol.needs_second_review(keep):
            # Acceptances and rejections move alike, so that the merge reveals no hidden verdict.
            _take_over_verdicts(draft, keep, unsettled[0])
        carry_coding(draft, keep=keep, absorb=absorb)
        for act in absorb:
            draft.update(act, merged_into=keep)
        draft.summary = f"Merged {', '.join(f'“{act}”' for act in absorb)} into “{keep}”"
    return draft.decision


def _take_over_acceptance(draft: Draft, keep: Act, accepted: Act) -> None:
    if keep.verdicts.exclude(value=Verdict.Value.DEFERRED).exists():
        raise Refused(
            f"“{accepted}” is accepted and “{keep}” is not, so this would take an act out of "
            "the dataset. Merge the other way round, or reject it first."
        )
    for verdict in keep.verdicts.all():
        draft.delete(verdict)
    _take_over_verdicts(draft, keep, accepted)


def _take_over_verdicts(draft: Draft, keep: Act, other: Act) -> None:
    for verdict in other.verdicts.all():
        draft.update(verdict, act=keep)


def add_act(
    *,
    corpus: Corpus,
    name: str,
    year: int | None,
    passages: Sequence[Passage],
    by: User,
    note: str = "",
) -> Act:
    """Adds an act that was missed, accepted by the person who adds it."""
    name = checked_name(name, year)
    if not passages:
        raise Refused("Select the passage that shows this act.")
    with deciding(corpus, kind="add", by=by, summary=f"Added “{name}”", note=note) as draft:
        act = draft.create(Act(corpus=corpus, name=name, year=year))
        for passage in dict.fromkeys(passages):
            link_passage(draft, act, passage)
        give_verdict(draft, act, by=by, value=Verdict.Value.ACCEPTED)
    act.refresh_from_db()
    return act


def link_passage(draft: Draft, act: Act, passage: Passage) -> Evidence:
    document = passage.document
    if document.corpus_id != act.corpus_id or document.status == document.Status.WITHDRAWN:
        raise Refused("That passage is in no document of this corpus.")
    return draft.create(Evidence(home=act, act=act, document=document, passage=passage))


def comment_on(*, act: Act, text: str, by: User) -> Decision:
    if not text.strip():
        raise Refused("The comment is empty.")
    summary = f"Commented on “{act}”"
    with deciding(
        act.corpus, kind="comment", by=by, summary=summary, note=text, acts=[act]
    ) as draft:
        pass
    return draft.decision


def acknowledge_evidence(*, act: Act, by: User) -> Decision:
    """Records that a person has read an act's new evidence, which clears its flag."""
    summary = f"Read the new evidence for “{act}”"
    with deciding(act.corpus, kind="acknowledge", by=by, summary=summary, acts=[act]) as draft:
        pass
    return draft.decision


def checked_name(name: str, year: int | None) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= NAME_LENGTH:
        raise Refused(f"An act needs a name, of {NAME_LENGTH} characters at most.")
    if year is not None and year not in YEARS:
        raise Refused(f"The year must lie between {YEARS[0]} and {YEARS[-1]}, not {year}.")
    return name


def _titled(name: str, year: int | None) -> str:
    return f"“{name}” ({year or 'no year'})"
