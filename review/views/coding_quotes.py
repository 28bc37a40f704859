"""What the coding screen fetches to code from: ranked quotes, a search's, and a selection."""

import re
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from extraction.access import CorpusRequest, corpus_view, document_in
from extraction.models import Corpus, Role
from extraction.passages import Anchor, quotes_at
from review.method.terms import Question
from review.quotes.lists import ranked_quotes
from review.quotes.sentences import LONGEST_QUOTE
from review.screens.coding_evidence import (
    PASSAGES,
    OfferedQuote,
    own_passages,
    question_lists,
)
from review.screens.coding_pane import Coder
from review.screens.coding_search import find_sentences
from review.screens.parameters import text_in


@never_cache
@require_safe
@corpus_view()
def quotes(request: CorpusRequest, corpus: Corpus, act_id: str) -> HttpResponse:
    """Gives the three short lists or, with `more`, the rest of one list."""
    act = get_object_or_404(corpus.acts.live(), pk=act_id)
    more = text_in(request.GET, "more")
    if more == PASSAGES:
        return render(request, "coding/quotes.html", {"quotes": own_passages(act).rest})
    if more and more not in list(Question):
        raise Http404
    lists = question_lists(act, ranked_quotes(act))
    if more:
        rest = next(one.rest for one in lists if one.name == more)
        return render(request, "coding/quotes.html", {"quotes": rest})
    return render(request, "coding/quote_lists.html", {"act": act, "lists": lists})


@never_cache
@require_safe
@corpus_view(Role.REVIEWER)
def prepare_next(request: CorpusRequest, corpus: Corpus, act_id: str) -> HttpResponse:
    """Finds the next act's quotes while this one is being coded, so that it opens on them."""
    act = get_object_or_404(corpus.acts, pk=act_id)
    coder = Coder(act, request.user, administrator=request.role == Role.ADMINISTRATOR)
    if coder.next_act:
        ranked_quotes(coder.next_act)
    return HttpResponse(status=204)


@never_cache
@require_safe
@corpus_view()
def search(request: CorpusRequest, corpus: Corpus, act_id: str) -> HttpResponse:
    act = get_object_or_404(corpus.acts, pk=act_id)
    typed, key = text_in(request.GET, "q"), text_in(request.GET, "start")
    start = int(key) if re.fullmatch("[0-9]{1,19}", key) else 0
    all_years = "all_years" in request.GET or not act.year
    found = find_sentences(act, typed, all_years=all_years, start=start)
    context = {"act": act, "typed": typed, "all_years": all_years, "found": found}
    return render(request, f"coding/{'found_more' if start else 'found'}.html", context)


@never_cache
@require_safe
@corpus_view(Role.REVIEWER)
def selected(request: CorpusRequest, corpus: Corpus, act_id: str) -> HttpResponse:
    """Gives the buttons for words that are selected on a page."""
    act = get_object_or_404(corpus.acts, pk=act_id)
    document = document_in(corpus, text_in(request.GET, "document"))
    anchor = Anchor.parse(text_in(request.GET, "at"))
    quote = quotes_at([(document, anchor)])[0] if anchor else None
    context: dict[str, Any] = {}
    if quote is None:
        context["problem"] = "A quotation lies on one page, or runs on to the next."
    elif len(quote.text) > LONGEST_QUOTE:
        context["problem"] = (
            f"This has {len(quote.text):,} characters. To quote it, select at most {LONGEST_QUOTE}."
        )
    else:
        context["offered"] = OfferedQuote(quote, act)
    return render(request, "coding/selected.html", context)


urlpatterns = [
    path("coding/<slug:act_id>/quotes/", quotes, name="coding_quotes"),
    path("coding/<slug:act_id>/quotes/next/", prepare_next, name="prepare_next_quotes"),
    path("coding/<slug:act_id>/search/", search, name="coding_search"),
    path("coding/<slug:act_id>/selection/", selected, name="coding_selection"),
]
