"""Turns words selected in the reader into a new act, or evidence for one that exists."""

from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django_htmx.http import trigger_client_event

from extraction.access import CorpusRequest, User, corpus_view, document_in
from extraction.errors import Refused
from extraction.extractors.base import Excerpt
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.models import Corpus, Document, Passage, Reading, Role
from extraction.parsing.cleaned_text import PageText, flatten, stored_at, words_at
from extraction.passages import Anchor, passages_at
from extraction.runs.planning import info_of
from review.acts.decisions import AlreadyListed, add_act
from review.acts.evidence import attach_passage
from review.models import Act, Decision
from review.screens.act_lookup import choices
from review.screens.checkpoint_forms import NameAndYearForm, OtherActForm
from review.screens.parameters import number_in, text_in
from review.screens.reader_pages import holds, readings_for

EVENT = "shockbook:evidence"


@corpus_view(Role.REVIEWER)
def selection(request: CorpusRequest, corpus: Corpus, key: str) -> HttpResponse:
    document = document_in(corpus, key)
    values = request.POST if request.method == "POST" else request.GET
    context: dict[str, Any] = {"document": document, "typed": values.dict()}
    try:
        anchor, readings = _selected(document, text_in(values, "at"))
        pages = [reading.page_text() for reading in readings]
        context["words"] = words_at(pages, anchor.place) or flatten(stored_at(pages, anchor.place))
        if request.method == "POST":
            return _save(request, document, anchor, readings)
        context["typed"] |= _suggestion(document, context["words"])
    except AlreadyListed as refusal:
        context |= {"problem": str(refusal), "listed": refusal.act}
    except Refused as refusal:
        context["problem"] = str(refusal)
    if values.get("do") == "attach":
        context["choices"] = choices(corpus, text_in(values, "find"), year=document.year)
    return render(
        request, "reader/selection.html", context, status=422 if "problem" in context else 200
    )


def _selected(document: Document, at: str) -> tuple[Anchor, list[Reading]]:
    if not (anchor := Anchor.parse(at)):
        raise Refused("Select some words on the page first.")
    page, _, last_page, _ = anchor.place
    if last_page - page > 1:
        raise Refused("A passage lies on one page, or runs on to the next.")
    readings = readings_for(document, [page, last_page], anchor)
    if not readings or not holds(readings, anchor):
        raise Refused("That passage is not on the page.")
    return anchor, readings


def _suggestion(document: Document, words: str) -> dict[str, Any]:
    """Returns the name and year of the act that the words mention, to save typing."""
    if not document.year:
        return {}
    excerpt = Excerpt(info_of(document), (PageText(1, words),))
    mentions = BuiltinExtractor().extract(excerpt).mentions
    best = max(mentions, key=lambda mention: (mention.named, mention.confidence), default=None)
    return {"name": best.name, "year": best.year or ""} if best else {}


def _save(
    request: CorpusRequest, document: Document, anchor: Anchor, readings: list[Reading]
) -> HttpResponse:
    corpus, by, created = request.corpus, request.user, request.POST.get("do") != "attach"
    values = (NameAndYearForm if created else OtherActForm)(request).checked()
    with transaction.atomic():
        passage = passages_at(document, [anchor.place], readings)[anchor.place]
        if created:
            act, decision = _add(corpus, passage, values, by)
        else:
            act = values["other"].survivor()
            decision = attach_passage(act=act, passage=passage, by=by, note=values["note"])
    detail = {
        "act": act.pk,
        "name": act.name,
        "url": act.get_absolute_url(),
        "created": created,
        "decision": decision.pk,
        "link": act.evidence.filter(passage=passage).latest("pk").pk,
        "document": document.key,
        "page": passage.page,
        "last_page": passage.last_page,
    }
    response = render(request, "reader/saved.html", {"act": act, "decision": decision})
    return trigger_client_event(response, EVENT, detail)


def _add(
    corpus: Corpus, passage: Passage, values: dict[str, Any], by: User
) -> tuple[Act, Decision]:
    """Adds the act. If the same form has done so already, it returns what that made."""
    name, year, note = values["name"], values["year"], values["note"]
    try:
        act = add_act(corpus=corpus, name=name, year=year, passages=[passage], by=by, note=note)
    except AlreadyListed as refusal:
        act = refusal.act
        added = act.decisions.filter(kind="add", by=by)
        if not (added.exists() and act.evidence.counted().filter(passage=passage).exists()):
            raise
    return act, act.decisions.filter(kind="add").latest("pk")


@corpus_view(Role.REVIEWER)
def act_choices(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    """Lists the acts that match what a person has typed in a picker."""
    besides = corpus.acts.filter(pk=text_in(request.GET, "besides")).first()
    year = besides.year if besides else min(number_in(request.GET, "near") or 0, 9999)
    found = choices(corpus, text_in(request.GET, "find"), year=year, besides=besides)
    return render(request, "reader/choices.html", {"choices": found})


urlpatterns = [
    path("documents/<key>/selection/", selection, name="selection"),
    path("reader/acts/", act_choices, name="act_choices"),
]
