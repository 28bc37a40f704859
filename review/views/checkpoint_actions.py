"""The decisions made at the desk. Each answers with the desk as it then stands."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypedDict

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.views.decorators.http import require_POST

from extraction.access import CorpusRequest, User, corpus_view
from extraction.errors import Refused
from extraction.models import Corpus, Role
from review.acts import decisions, evidence
from review.decisions.log import Conflict
from review.models import Act, Decision, Verdict
from review.screens.act_lookup import act_in, acts_in
from review.screens.checkpoint import draw_desk, queue_of, survivor_id
from review.screens.forms import number_in, numbers_in, text_in, year_in
from review.screens.history import undo_for
from review.screens.queue import Queue


class ActionOutcome(NamedTuple):
    decision: Decision
    show: str | None
    queue: Queue | None = None


class Signature(TypedDict):
    by: User
    note: str
    seen: int | None


def _signature(request: CorpusRequest) -> Signature:
    # Acts that were selected earlier were seen earlier, and the form then says so itself.
    seen = number_in(request.POST if "seen" in request.POST else request.GET, "seen")
    return {"by": request.user, "note": text_in(request.POST, "note"), "seen": seen}


def _judge(value: str) -> Callable[[CorpusRequest, Act], ActionOutcome]:
    def judge(request: CorpusRequest, act: Act) -> ActionOutcome:
        acts = acts_in(request.corpus, request.POST.getlist("selected")) or [act]
        queue, ids = queue_of(request), {each.pk for each in acts}
        following = queue.after(act, ids)
        reason = text_in(request.POST, "reason")
        made = decisions.judge_acts(acts=acts, value=value, reason=reason, **_signature(request))
        queue.reread(ids)
        undecided = act not in acts and act.status == Act.Status.PROPOSED
        return ActionOutcome(made, act.pk if undecided else following, queue)

    return judge


def _rename(request: CorpusRequest, act: Act) -> ActionOutcome:
    name, year = text_in(request.POST, "name"), year_in(request.POST)
    return ActionOutcome(
        decisions.rename_act(act=act, name=name, year=year, **_signature(request)), act.pk
    )


def _merge(request: CorpusRequest, act: Act) -> ActionOutcome:
    keep = act_in(request.corpus, text_in(request.POST, "keep"))
    absorb = acts_in(request.corpus, request.POST.getlist("merged"))
    return ActionOutcome(
        decisions.merge_acts(keep=keep, absorb=absorb, **_signature(request)), keep.pk
    )


def _split(request: CorpusRequest, act: Act) -> ActionOutcome:
    part = evidence.split_act(
        act=act,
        link_ids=numbers_in(request.POST, "link"),
        name=text_in(request.POST, "name"),
        year=year_in(request.POST),
        **_signature(request),
    )
    return ActionOutcome(part.decisions.earliest("pk"), act.pk)


def _move(request: CorpusRequest, act: Act) -> ActionOutcome:
    links, to = (
        numbers_in(request.POST, "link"),
        act_in(request.corpus, text_in(request.POST, "other")),
    )
    return ActionOutcome(
        evidence.move_passages(act=act, link_ids=links, to=to, **_signature(request)), act.pk
    )


def _rule(service: Callable[..., Decision]) -> Callable[[CorpusRequest, Act], ActionOutcome]:
    def rule(request: CorpusRequest, act: Act) -> ActionOutcome:
        made = service(act=act, link_ids=numbers_in(request.POST, "link"), **_signature(request))
        return ActionOutcome(made, act.pk)

    return rule


def _comment(request: CorpusRequest, act: Act) -> ActionOutcome:
    text = text_in(request.POST, "note")
    return ActionOutcome(decisions.comment_on(act=act, text=text, by=request.user), act.pk)


def _acknowledge(request: CorpusRequest, act: Act) -> ActionOutcome:
    return ActionOutcome(decisions.acknowledge_evidence(act=act, by=request.user), act.pk)


ACTIONS = {
    "accept": _judge(Verdict.Value.ACCEPTED),
    "reject": _judge(Verdict.Value.REJECTED),
    "defer": _judge(Verdict.Value.DEFERRED),
    "rename": _rename,
    "merge": _merge,
    "split": _split,
    "move": _move,
    "drop": _rule(evidence.drop_passages),
    "rescue": _rule(evidence.rescue_passages),
    "comment": _comment,
    "acknowledge": _acknowledge,
}


@require_POST
@corpus_view(Role.REVIEWER)
def decide(request: CorpusRequest, corpus: Corpus, act_id: str, action: str) -> HttpResponse:
    if action not in ACTIONS:
        raise Http404
    act = get_object_or_404(corpus.acts, pk=act_id)
    passage = number_in(request.POST, "passage")
    try:
        outcome = ACTIONS[action](request, act)
    except Refused as refusal:
        typed: dict[str, Any] = {**request.POST.dict(), "links": numbers_in(request.POST, "link")}
        conflict = refusal.decisions if isinstance(refusal, Conflict) else None
        return draw_desk(
            request,
            survivor_id(corpus.acts.get(pk=act_id)),
            passage=passage,
            status=409 if conflict else 422,
            problem=str(refusal),
            conflict=conflict,
            form=action,
            typed={action: typed},
            unsaved=" ".join(text_in(request.POST, name) for name in ("name", "note")).strip(),
        )
    return draw_desk(
        request, outcome.show, queue=outcome.queue, passage=passage, made=outcome.decision
    )


@require_POST
@corpus_view(Role.REVIEWER)
def undo(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    here = text_in(request.POST, "here") or None
    try:
        made = undo_for(request, number_in(request.POST, "decision"))
    except Refused as refusal:
        return draw_desk(request, here, status=422, problem=str(refusal))
    touched = list(made.acts.live().order_by("year", "name").values_list("pk", flat=True))
    queue = queue_of(request)
    shown = here if here in touched else next(iter(touched), None) or queue.opening()
    return draw_desk(request, shown, queue=queue, made=made)


urlpatterns = [
    path("review/<slug:act_id>/decide/<action>/", decide, name="decide"),
    path("decisions/undo-at-desk/", undo, name="desk_undo"),
]
