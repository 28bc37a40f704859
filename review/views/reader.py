"""The page reader: a page of its own at a permanent URL, or a pane of another screen."""

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from extraction.access import CorpusRequest, corpus_view, document_in
from extraction.models import Corpus, Document
from extraction.passages import Anchor
from review.screens.parameters import as_number, number_in, text_in
from review.screens.reader import open_reader


@never_cache
@require_safe
@corpus_view()
def page(request: CorpusRequest, corpus: Corpus, key: str, number: int) -> HttpResponse:
    document = document_in(corpus, key)
    at, wanted = text_in(request.GET, "at"), text_in(request.GET, "go")
    anchor, found = Anchor.parse(at), _page_called(document, wanted) if wanted else number
    through = number_in(request.GET, "through") or 0
    reader = open_reader(document, found or number, anchor, text_in(request.GET, "q"), through)
    if not found:
        reader.problem = f"There is no page {wanted}. This document has {document.page_count}."
    elif wanted and not request.htmx:
        return redirect(reader.url)
    elif at and not anchor:
        reader.problem = "This link is cut short or mistyped, so no passage is highlighted."
    template = "reader/pane.html" if request.htmx else "reader/page.html"
    return render(request, template, {"reader": reader})


def _page_called(document: Document, wanted: str) -> int | None:
    """Returns the number of the page that was asked for, or None.

    A bare number counts pages of the file; "p. 66" or "xii" is what is printed on one.
    """
    if (number := as_number(wanted)) is not None:
        return number if 1 <= number <= document.page_count else None
    label = wanted.lower().removeprefix("p").lstrip(". ")
    labelled = document.pages.filter(label__iexact=label or wanted).order_by("number")
    return labelled.values_list("number", flat=True).first()


@require_safe
@corpus_view()
def other_documents(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    """Lists the documents that the reader can turn to."""
    documents = corpus.documents.exclude(status=Document.Status.WITHDRAWN).filter(page_count__gt=0)
    for word in text_in(request.GET, "find").split()[:8]:
        documents = documents.filter(
            Q(title__icontains=word) | Q(name__icontains=word) | Q(year__contains=word)
        )
    return render(
        request, "reader/documents.html", {"documents": documents.order_by("year", "name")[:8]}
    )


urlpatterns = [
    path("documents/<key>/pages/<int:number>/", page, name="page"),
    path("reader/documents/", other_documents, name="reader_documents"),
]
