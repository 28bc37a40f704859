"""The decisions made at Checkpoint 1. Each one answers with the redrawn desk."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from django.db import OperationalError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.views.decorators.http import require_POST

from extraction.access import CorpusRequest, corpus_view
from extraction.errors import Refused
from extraction.models import Corpus, Role
from review.acts import decisions, evidence
from review.decisions.log import Conflict
from review.models import Act, Decision, Verdict
from review.quotes.lists import find_quotes
from review.screens.checkpoint import draw_desk, queue_of, survivor_id
from review.screens.checkpoint_forms import (
    DeskForm,
    MergeForm,
    MoveForm,
    NameAndYearForm,
    PassagesForm,
    RedrawForm,
    RestForm,
    SplitForm,
    UndoForm,
    VerdictForm,
)
from review.screens.history import undo_for
from review.screens.queue import UNDECIDED, Queue, with_status_for_user


class ActionOutcome(NamedTuple):
    decision: Decision
    show: str | None
    """The id of the act to show next."""
    queue: Queue | None = None


def _judge(value: str) -> Callable[[CorpusRequest, Act], ActionOutcome]:
    def judge(request: CorpusRequest, act: Any) -> ActionOutcome:
        values = VerdictForm(request).checked()
        acts = values.pop("selected") or [act]
        revised = act in acts and act.status_for_user != UNDECIDED
        made = decisions.judge_acts(acts=acts, value=value, by=request.user, **values)
        if act not in acts and (act.status == Act.Status.PROPOSED or act.doubtful):
            return ActionOutcome(made, act.pk)
        queue = queue_of(request)
        following = queue.after(act, {each.pk for each in acts}, revised=revised)
        return ActionOutcome(made, following, queue)

    return judge


def _judge_rest(request: CorpusRequest, act: Act) -> ActionOutcome:
    """Accepts the rest of the act's package or, given a reason, rejects it."""
    values, queue = RestForm(request).checked(), queue_of(request)
    value = Verdict.Value.REJECTED if "reason" in request.POST else Verdict.Value.ACCEPTED
    made = queue.judge_rest(act.in_package, value=value, **values)
    return ActionOutcome(made, queue.after(act, set(), revised=False), queue)


def _rename(request: CorpusRequest, act: Act) -> ActionOutcome:
    values = NameAndYearForm(request).checked()
    return ActionOutcome(decisions.rename_act(act=act, by=request.user, **values), act.pk)


def _merge(request: CorpusRequest, act: Act) -> ActionOutcome:
    values = MergeForm(request).checked()
    made = decisions.merge_acts(absorb=values.pop("merged"), by=request.user, **values)
    return ActionOutcome(made, values["keep"].pk)


def _split(request: CorpusRequest, act: Act) -> ActionOutcome:
    values = SplitForm(request).checked()
    part = evidence.split_act(act=act, link_ids=values.pop("link"), by=request.user, **values)
    return ActionOutcome(part.decisions.earliest("pk"), act.pk)


def _move(request: CorpusRequest, act: Act) -> ActionOutcome:
    values = MoveForm(request).checked()
    links, to = values.pop("link"), values.pop("other")
    made = evidence.move_passages(act=act, link_ids=links, to=to, by=request.user, **values)
    return ActionOutcome(made, act.pk)


def _rule(service: Callable[..., Decision]) -> Callable[[CorpusRequest, Act], ActionOutcome]:
    def rule(request: CorpusRequest, act: Act) -> ActionOutcome:
        values = PassagesForm(request).checked()
        made = service(act=act, link_ids=values.pop("link"), by=request.user, **values)
        return ActionOutcome(made, act.pk)

    return rule


def _rescue(request: CorpusRequest, act: Act) -> ActionOutcome:
    """Rescues the passages that are given or, with none, a doubtful act as a whole."""
    if "link" in request.POST:
        return _rule(evidence.rescue_passages)(request, act)
    made = evidence.rescue_act(act=act, by=request.user, **DeskForm(request).checked())
    queue = queue_of(request)
    shown = queue.after(act, {act.pk}, revised=False) if queue.filters.doubtful else act.pk
    return ActionOutcome(made, shown, queue)


def _comment(request: CorpusRequest, act: Act) -> ActionOutcome:
    text = DeskForm(request).checked()["note"]
    return ActionOutcome(decisions.comment_on(act=act, text=text, by=request.user), act.pk)


def _acknowledge(request: CorpusRequest, act: Act) -> ActionOutcome:
    seen = DeskForm(request).checked()["seen"]
    made = decisions.acknowledge_evidence(act=act, by=request.user, seen=seen)
    return ActionOutcome(made, act.pk)


ACTIONS = {
    "accept": _judge(Verdict.Value.ACCEPTED),
    "reject": _judge(Verdict.Value.REJECTED),
    "defer": _judge(Verdict.Value.DEFERRED),
    "rest": _judge_rest,
    "rename": _rename,
    "merge": _merge,
    "split": _split,
    "move": _move,
    "drop": _rule(evidence.drop_passages),
    "rescue": _rescue,
    "comment": _comment,
    "acknowledge": _acknowledge,
}


@require_POST
@corpus_view(Role.REVIEWER)
def decide(request: CorpusRequest, corpus: Corpus, act_id: str, action: str) -> HttpResponse:
    if action not in ACTIONS:
        raise Http404
    act = get_object_or_404(with_status_for_user(corpus.acts.all(), request.user), pk=act_id)
    kept = RedrawForm(request).checked()
    passage = kept["passage"]
    try:
        outcome = ACTIONS[action](request, act)
    except Refused as refusal:
        typed: dict[str, Any] = {**request.POST.dict(), "links": kept["link"]}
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
            unsaved=f"{kept['name']} {kept['note']}".strip(),
        )
    if outcome.decision.acts.filter(status=Act.Status.ACCEPTED).exists():
        with suppress(OperationalError):  # the decision is saved, and must not seem to have failed
            find_quotes.enqueue(corpus, [outcome.decision.pk])
    return draw_desk(
        request,
        outcome.show,
        queue=outcome.queue,
        passage=passage,
        made=outcome.decision,
        finished=act.in_package if action == "rest" else None,
    )


@require_POST
@corpus_view(Role.REVIEWER)
def undo(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    values = UndoForm(request).checked()
    here = values["here"] or None
    try:
        made = undo_for(request, values["decision"])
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
