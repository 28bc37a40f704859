"""What a reviewer can decide about whole acts. Each call is one decision, in one transaction."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from extraction.access import User
from extraction.errors import Refused
from extraction.grouping.names import same_act
from extraction.models import Corpus, ExtractedAct, Passage
from review.coding.on_merge import carry_coding
from review.decisions.blinding import is_blind
from review.decisions.bulk_sql import among
from review.decisions.derived_columns import outcome
from review.decisions.draft import Draft
from review.decisions.log import VERDICT_KINDS, deciding
from review.models import Act, Decision, Evidence, Protocol, Verdict
from review.models.acts import NAME_LENGTH

UNSETTLED = (Act.ReviewState.AWAITING_SECOND, Act.ReviewState.DISPUTED)
YEARS = range(1600, 2201)


class AlreadyListed(Refused):
    def __init__(self, act: Act) -> None:
        self.act = act
        super().__init__(
            f"{_titled(act.name, act.year)} is already listed. Attach the passage to it or, if "
            "this is another act, add it under a name that tells the two apart."
        )


def judge_acts(
    *,
    acts: Sequence[Act],
    value: str,
    by: User | None,
    reason: str = "",
    note: str = "",
    adjudicating: bool = False,
    seen: int | None = None,
    rest_of: str = "",
) -> Decision:
    """Accepts, rejects or defers acts. Only an administrator's view may pass `adjudicating`.

    `rest_of` names the package of which they are the undecided rest.
    """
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
        verdicts = give_verdicts(
            draft, acts, by=by, value=value, capacity=capacity, reason=reason, note=note
        )
        for act in acts:
            # A first verdict must change nothing that the second reviewer can see.
            if _status(verdicts[act.pk], act, protocol) == Act.Status.ACCEPTED:
                _rescue_all(draft, act)
        # A verdict on a selection is given without the passages in view.
        if len(acts) == 1:
            _mark_read(draft, acts[0])
        what = f"“{acts[0]}”" if len(acts) == 1 else f"{len(acts)} acts"
        if rest_of and len(acts) > 1:
            what = f"the rest of “{rest_of}” ({len(acts)} measures)"
        why = f": {Verdict.Reason(reason).label.lower()}" if reason else ""
        draft.summary = f"{value.capitalize()} {what}{' on adjudication' * adjudicating}{why}"
    return draft.decision


def give_verdicts(
    draft: Draft,
    acts: Sequence[Act],
    *,
    by: User | None,
    value: str,
    capacity: str = Verdict.Capacity.REVIEW,
    reason: str = "",
    note: str = "",
) -> dict[str, list[Verdict]]:
    """Records a verdict on each act within a larger decision, and returns all their verdicts."""
    fields: dict[str, Any] = {"value": value, "reason": reason, "note": note, "at": timezone.now()}
    held = list(Verdict.objects.filter(act__in=among(act.pk for act in acts)))
    own = {one.act_id: one for one in held if (one.by_id, one.capacity) == (by and by.pk, capacity)}
    fresh = (act for act in dict.fromkeys(acts) if act.pk not in own)
    new = [Verdict(act=act, by=by, capacity=capacity, **fields) for act in fresh]
    draft.update_all([(earlier, fields) for earlier in own.values()])
    draft.create_all(new)
    verdicts = defaultdict(list)
    for verdict in (*held, *new):
        verdicts[verdict.act_id].append(verdict)
    return verdicts


def _status(verdicts: Sequence[Verdict], act: Act, protocol: Protocol) -> str | None:
    return outcome(verdicts, needs_second=protocol.needs_second_review(act))[0]


def _rescue_all(draft: Draft, act: Act) -> None:
    """To accept an act that was set aside is to say that its passages are evidence after all.

    If some are doubtful, those are what the reviewer judged, and the rest stay its context.
    """
    if not act.passage_count and not act.evidence.counted().exists():
        aside = list(act.evidence.set_aside().filter(ruling=""))
        for link in [link for link in aside if link.doubtful] or aside:
            draft.update(link, ruling=Evidence.Ruling.RESCUED)


def _mark_read(draft: Draft, act: Act) -> None:
    for link in act.evidence.filter(unread=True):
        draft.update(link, unread=False)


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

    If `keep` is undecided, it takes over the verdicts of an accepted or unsettled act among them.
    A merge that would drop an acceptance or a dispute is refused.
    """
    absorb = [act for act in dict.fromkeys(absorb) if act != keep]
    if not absorb:
        raise Refused("Choose another act to merge with.")
    acts = [keep, *absorb]
    with deciding(keep.corpus, kind="merge", by=by, note=note, acts=acts, seen=seen) as draft:
        _carry_verdicts(draft, keep, absorb, by)
        carry_coding(draft, keep=keep, absorb=absorb)
        for act in absorb:
            draft.update(act, merged_into=keep)
        draft.summary = f"Merged {', '.join(f'“{act}”' for act in absorb)} into “{keep}”"
    return draft.decision


def _carry_verdicts(draft: Draft, keep: Act, absorb: Sequence[Act], by: User) -> None:
    """Nothing here may depend on a verdict that is hidden from `by`, or a refusal would tell it."""
    protocol, verdicts = Protocol.of(keep.corpus), list(keep.verdicts.all())
    accepted = [act for act in absorb if act.status == Act.Status.ACCEPTED]
    unsettled = [act for act in absorb if act.review_state in UNSETTLED]
    undecided = all(verdict.value == Verdict.Value.DEFERRED for verdict in verdicts)
    in_sample = protocol.needs_second_review(keep)
    if undecided and (accepted or (unsettled and in_sample)):
        for deferral in verdicts:
            draft.delete(deferral)
        source = (accepted or unsettled).pop(0)
        ruled = source.review_state == Act.ReviewState.ADJUDICATED
        if ruled and protocol.needs_second_review(source) and not in_sample:
            raise Refused(f"This would drop the ruling on “{source}”. Merge the other way round.")
        verdicts = list(source.verdicts.all())
        for verdict in verdicts:
            draft.update(verdict, act=keep)
    stays = _status(verdicts, keep, protocol) == Act.Status.ACCEPTED
    for act in absorb:
        if act.status == Act.Status.ACCEPTED and not stays:
            raise Refused(
                f"“{act}” is accepted and “{keep}” would not be, so this would take an act out of "
                "the dataset. Merge the other way round, or reject it first."
            )
    for act in unsettled:
        if cause := _dropped_review(act, by, upheld=stays or _accepts(verdicts, by)):
            other_way = "Merge the other way round, or" if undecided else "Before merging,"
            raise Refused(f"This would drop {cause[0]} on “{act}”. {other_way} {cause[1]}.")


def _dropped_review(act: Act, by: User, *, upheld: bool) -> tuple[str, str] | None:
    """Returns what would be lost with an unsettled act and what to do about it, or None."""
    if act.review_state == Act.ReviewState.DISPUTED:
        return "the open dispute", "have an administrator rule on it"
    if is_blind(act, by):
        return "a colleague's hidden verdict", "give your own verdict on it"
    if not upheld and _accepts(act.verdicts.all(), by):
        return "your acceptance", "give both acts the same verdict"
    return None


def _accepts(verdicts: Iterable[Verdict], by: User) -> bool:
    return any((one.by_id, one.value) == (by.pk, Verdict.Value.ACCEPTED) for one in verdicts)


def add_act(
    *,
    corpus: Corpus,
    name: str,
    year: int | None,
    passages: Sequence[Passage],
    by: User,
    note: str = "",
) -> Act:
    """Adds an act that was missed, accepted by the person who adds it.

    Raises `AlreadyListed` if the corpus has an act of that name and year.
    """
    name = checked_name(name, year)
    if not passages:
        raise Refused("Select the passage that shows this act.")
    with deciding(corpus, kind="add", by=by, summary=f"Added “{name}”", note=note) as draft:
        if listed := _namesake(corpus, name, year):
            raise AlreadyListed(listed)
        package = _package_of(passages[0])
        act = draft.create(Act(corpus=corpus, name=name, year=year, package=package))
        for passage in dict.fromkeys(passages):
            link_passage(draft, act, passage)
        give_verdicts(draft, [act], by=by, value=Verdict.Value.ACCEPTED)
    act.refresh_from_db()
    return act


def _package_of(passage: Passage) -> str:
    """Returns the package that most of the mentions in the passage's document belong to, if any."""
    mentions = ExtractedAct.objects.filter(document=passage.document_id).exclude(evidence=None)
    packages = Counter(mentions.values_list("package", flat=True))
    return next((name for name, count in packages.items() if 2 * count > packages.total()), "")


def _namesake(corpus: Corpus, name: str, year: int | None) -> Act | None:
    """Returns the act that has this name and year, or took them over in a merge."""
    acts = corpus.acts.filter(Q(year=year) | Q(year=None)) if year else corpus.acts.all()
    acts = acts.filter(
        ~Q(status=Act.Status.GONE) | Q(merged_into__isnull=False, last_decision__gt=0)
    )
    found = (act.survivor() for act in acts if same_act(act.name, act.year, name, year))
    return min(
        (act for act in found if act.status != Act.Status.GONE),
        key=lambda act: (act.status != Act.Status.ACCEPTED, act.status not in Act.OFFERED, act.pk),
        default=None,
    )


def link_passage(draft: Draft, act: Act, passage: Passage) -> Evidence:
    document = passage.document
    if document.corpus_id != act.corpus_id or document.status == document.Status.WITHDRAWN:
        raise Refused("That passage is in no document of this corpus.")
    return draft.create(Evidence(home=act, act=act, document=document, passage=passage))


@transaction.atomic
def comment_on(*, act: Act, text: str, by: User) -> Decision:
    """Logs a comment, unless it repeats the person's last word on the act, as when sent twice."""
    if not text.strip():
        raise Refused("The comment is empty.")
    act.corpus.lock()
    last = act.decisions.filter(by=by).order_by("pk").last()
    if last and (last.kind, last.note) == ("comment", text):
        return last
    summary = f"Commented on “{act}”"
    with deciding(
        act.corpus, kind="comment", by=by, summary=summary, note=text, acts=[act]
    ) as draft:
        pass
    return draft.decision


def acknowledge_evidence(*, act: Act, by: User, seen: int | None = None) -> Decision:
    """Records that a person has read an act's new evidence, which clears its flag."""
    summary = f"Read the new evidence for “{act}”"
    with deciding(
        act.corpus, kind="acknowledge", by=by, summary=summary, acts=[act], seen=seen
    ) as draft:
        _mark_read(draft, act)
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
