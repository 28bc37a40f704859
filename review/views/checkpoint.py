"""Checkpoint 1: the queue, an act, and its source page."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_safe

from extraction.access import CorpusRequest, corpus_view
from extraction.models import Corpus
from review.screens.checkpoint import draw_desk, queue_of, survivor_id
from review.screens.parameters import number_in, text_in


@require_safe
@corpus_view()
def review(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    queue = queue_of(request)
    return draw_desk(request, queue.opening(), queue=queue)


@require_safe
@corpus_view()
def act(request: CorpusRequest, corpus: Corpus, act_id: str) -> HttpResponse:
    asked = get_object_or_404(corpus.acts, pk=act_id)
    shown = survivor_id(asked)
    if shown is None:
        problem = f"“{asked}” is no longer listed: its evidence was removed or filed elsewhere."
        return draw_desk(request, None, problem=problem)
    if shown != act_id and not request.htmx:
        query = f"?{request.GET.urlencode()}".rstrip("?")
        return redirect(asked.survivor().get_absolute_url() + query)
    number = number_in(request.GET, "made")
    made = corpus.decisions.filter(pk=number, by=request.user).first() if number else None
    passage, form = number_in(request.GET, "passage"), text_in(request.GET, "form")
    keep_page = request.htmx and "keep_page" in request.GET
    return draw_desk(request, shown, passage=passage, made=made, form=form, keep_page=keep_page)


urlpatterns = [
    path("review/", review, name="review"),
    path("review/<slug:act_id>/", act, name="act"),
]
