"""The coding screen: one act's quotes, the form, and the source page."""

import json
from typing import Any

from django.forms import Form
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from extraction.access import CorpusRequest, corpus_view, require
from extraction.errors import Refused
from extraction.llm.settings import why_unavailable
from extraction.models import Corpus, Role
from review.coding import decisions, own_steps
from review.coding.forms import NoShockForm, ShockForm, SuggestionBudgetForm
from review.coding.status import coding_status_of
from review.decisions.log import Conflict
from review.method.terms import Motivation
from review.models import Act, Decision, Ledger
from review.quotes.lists import QuoteLists, ranked_quotes, ready_quotes
from review.screens import coding_clashes, shock_preview
from review.screens.coding_evidence import own_passages, question_lists
from review.screens.coding_pane import Card, Coder
from review.screens.coding_search import near_years
from review.screens.coding_sources import by_question
from review.screens.history import undo_for
from review.screens.parameters import number_in, text_in
from review.suggestions import tasks


def _coder(request: CorpusRequest, act: Act) -> Coder:
    return Coder(act, request.user, administrator=request.role == Role.ADMINISTRATOR)


@never_cache
@corpus_view(post=Role.REVIEWER)
def code_act(request: CorpusRequest, corpus: Corpus, act_id: str) -> HttpResponse:
    act = get_object_or_404(corpus.acts, pk=act_id)
    if request.method != "POST":
        if act.status != Act.Status.GONE:
            return _screen(request, act, {})
        if act.survivor().status == Act.Status.GONE:
            raise Http404
        return redirect("code_act", corpus.slug, act.survivor().pk)
    action = text_in(request.POST, "do")
    typed: dict[str, Any] = {}
    form = _coder(request, act).form(request.POST)
    no_shock_form = NoShockForm(request.POST)
    if action in ("save", "another"):
        typed = {"form": form, "replacing": text_in(request.POST, "replacing")}
    elif action == "no_shock":
        typed = {"no_shock_form": no_shock_form}
    elif action == "adjudicate":
        typed = {"ruling": text_in(request.POST, "note")}
    version = {name: number_in(request.POST, name) for name in ("seen", "steps")}
    if any(isinstance(one, Form) and not one.is_valid() for one in typed.values()):
        return _screen(request, act, {**typed, "version": json.dumps(version)}, status=422)
    try:
        done = f"{_decide(request, act, action, form, no_shock_form).summary}."
    except own_steps.AlreadyDone as repeat:
        done = str(repeat)
    except Refused as refusal:
        return _screen(request, act, {**typed, "refusal": refusal}, status=409)
    if not request.htmx:
        return redirect("code_act", corpus.slug, act.pk)
    return _screen(request, act, {"done": done, "adding": action == "another"})


def _decide(
    request: CorpusRequest, act: Act, action: str, form: ShockForm, no_shock_form: NoShockForm
) -> Decision:
    post, corpus = request.POST, request.corpus
    seen, steps = number_in(post, "seen"), number_in(post, "steps")
    if steps is not None:
        seen = own_steps.moment_after(act, request.user, steps)
    common: dict[str, Any] = {"act": act, "by": request.user, "seen": seen}
    match action:
        case "save" | "another":
            replacing, finished = text_in(post, "replacing"), action == "save"
            return decisions.save_shock(
                shock=form.shock,
                later=form.shocks[1:],
                replacing=replacing,
                finished=finished,
                **common,
            )
        case "no_shock":
            return decisions.code_no_shock(**no_shock_form.cleaned_data, **common)
        case "remove":
            return decisions.remove_shock(key=text_in(post, "key"), **common)
        case "move":
            to = get_object_or_404(corpus.acts, pk=text_in(post, "to"))
            return decisions.move_shock(key=text_in(post, "key"), to=to, **common)
        case "finish":
            return decisions.finish_coding(**common)
        case "adjudicate":
            require(request, Role.ADMINISTRATOR)
            slot, note = text_in(post, "slot"), text_in(post, "note")
            return decisions.adjudicate_coding(slot=slot, note=note, **common)
        case "undo":
            number = number_in(post, "decision")
            status = coding_status_of(act)
            return undo_for(request, number or own_steps.to_undo(status, request.user, seen).pk)
    raise Refused("That is not something that can be done here.")


def _screen(
    request: CorpusRequest, act: Act, given: dict[str, Any], status: int = 200
) -> HttpResponse:
    # Read first, so that a decision made while the rest is read counts as unseen.
    seen = Ledger.now(request.corpus)
    coder = _coder(request, act)
    editing = coder.shock(given.get("replacing") or text_in(request.GET, "edit"))
    offered = coder.suggested.shocks if coder.suggested else []
    number = number_in(request.GET, "suggested") or 0
    suggested = offered[number - 1] if 0 < number <= len(offered) else None
    initial = coder.initial(editing, suggested.initial if suggested else {})
    dates = {name: getattr(coder.coding, name, "") for name in decisions.ACT_DATES}
    none = {name: day or coder.defaults[name] for name, day in dates.items()}
    if coder.coding and coder.coding.no_shock:
        none = dates | {"reason": coder.coding.no_shock, "note": coder.coding.note}
    context: dict[str, Any] = {
        "act": act,
        "coder": coder,
        "version": json.dumps(coder.version(seen)),
        "editing": editing,
        "suggested": suggested,
        "motivations": list(Motivation),
        "form": ShockForm(citation_index=coder.citation_index, initial=initial),
        "no_shock_form": NoShockForm(initial=none),
    } | given
    if isinstance(given.get("refusal"), Conflict | own_steps.Stale):
        for name, saved in (("form", initial if editing else dates), ("no_shock_form", none)):
            if name in given:
                context["clashes"] = coding_clashes.catch_up(
                    given[name], saved, coder.citation_index
                )
    context["cited"] = by_question(context["form"].pages(), coder.citation_index, act)
    asked = editing or suggested or "form" in given or given.get("adding") or "add" in request.GET
    context["show_form"] = asked or not (coder.coding and (coder.cards or coder.coding.no_shock))
    if request.htmx.target == "coder":
        return render(request, "coding/pane.html", context, status=status)
    context |= _quote_context(request, coder) | _suggestion_context()
    return render(request, "coding/act.html", context, status=status)


def _quote_context(request: CorpusRequest, coder: Coder) -> dict[str, Any]:
    """The screen never waits for a search, unless a browser with no scripts asks for `quotes`."""
    act, whole = coder.act, text_in(request.GET, "quotes") == "all"
    if "quotes" in request.GET:
        ranked: QuoteLists | None = ranked_quotes(act)
    else:
        # That the lists are ready would show that a colleague has been to the act.
        ranked = None if coder.works_blind else ready_quotes(act)
    return {
        "lists": None if ranked is None else question_lists(act, ranked, whole=whole),
        "passages": own_passages(act, whole=whole),
        "near_years": near_years(act),
    }


def _suggestion_context() -> dict[str, Any]:
    return {
        "no_model": why_unavailable(),
        "budget_form": SuggestionBudgetForm(initial={"limit": 1}),
    }


@require_POST
@corpus_view(Role.REVIEWER)
def preview(request: CorpusRequest, corpus: Corpus, act_id: str) -> HttpResponse:
    """Shows the quarters that saving the form would give. It saves nothing."""
    coder = _coder(request, get_object_or_404(corpus.acts, pk=act_id))
    form = coder.form(request.POST)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        editing = coder.shock(text_in(request.POST, "replacing"))
        context |= {
            "card": Card.of(form.shock, coder.citation_index, form.shocks[1:]),
            "reasoning": shock_preview.reasoning(form.shock),
            "moved": coder.moved_by(form.shock, editing),
            "repeated": coder.repeated_by(form.shocks, editing),
            "alongside": coder.alongside(form.shocks),
        }
    return render(request, "coding/shock_preview.html", context)


@never_cache
@require_safe
@corpus_view(Role.REVIEWER)
def destinations(request: CorpusRequest, corpus: Corpus, act_id: str) -> HttpResponse:
    """Lists the acts that a shock can be moved to."""
    acts = _coder(request, get_object_or_404(corpus.acts, pk=act_id)).neighbours
    choices = acts.order_by("year", "name").values_list("pk", "name")
    return render(request, "coding/options.html", {"choices": choices, "chosen": ""})


@never_cache
@corpus_view(post=Role.ADMINISTRATOR)
def suggestion(request: CorpusRequest, corpus: Corpus, act_id: str) -> HttpResponse:
    act = get_object_or_404(corpus.acts.live(), pk=act_id)
    context = _suggestion_context()
    if request.method == "POST":
        form = context["budget_form"] = SuggestionBudgetForm(request.POST)
        try:
            if form.is_valid():
                tasks.ask_for_suggestions(corpus=corpus, acts=[act], **form.cleaned_data)
        except Refused as refusal:
            form.add_error("limit", str(refusal))
    return render(
        request,
        "suggestions/suggestion.html",
        context | {"act": act, "coder": _coder(request, act)},
    )


urlpatterns = [
    path("coding/<slug:act_id>/", code_act, name="code_act"),
    path("coding/<slug:act_id>/preview/", preview, name="preview_shock"),
    path("coding/<slug:act_id>/destinations/", destinations, name="shock_destinations"),
    path("coding/<slug:act_id>/suggestion/", suggestion, name="suggestion"),
]
