"""Redirects /review/, which names no corpus, to Checkpoint 1."""

from django.http import HttpResponse
from django.shortcuts import redirect

from extraction.access import CorpusRequest, corpora_of


def review(request: CorpusRequest) -> HttpResponse:
    """Redirects to Checkpoint 1 of the only corpus or the last one used, or else to home."""
    corpora = list(corpora_of(request.user))
    if len(corpora) > 1:
        corpora = [corpus for corpus in corpora if corpus.slug == request.user.last_corpus]
    return redirect("review", corpora[0].slug) if corpora else redirect("home")
