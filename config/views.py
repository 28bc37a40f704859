"""The way into review from outside any corpus."""

from django.http import HttpResponse
from django.shortcuts import redirect

from extraction.access import CorpusRequest, corpora_of


def review(request: CorpusRequest) -> HttpResponse:
    """Checkpoint 1 of the corpus last used, or of the only one."""
    corpora = list(corpora_of(request.user))
    if len(corpora) > 1:
        corpora = [corpus for corpus in corpora if corpus.slug == request.user.last_corpus]
    return redirect("review", corpora[0].slug) if corpora else redirect("home")
