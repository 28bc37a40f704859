"""The search screen."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from extraction.access import CorpusRequest, corpus_view
from extraction.models import Corpus, Document, Page
from extraction.search.hits import search
from extraction.search.query import LENGTH, Query


class SearchForm(forms.Form):
    q = forms.CharField(label="Words", required=False, max_length=LENGTH)
    first_year = forms.IntegerField(label="From", required=False, min_value=1000, max_value=3000)
    last_year = forms.IntegerField(label="To", required=False, min_value=1000, max_value=3000)
    start = forms.IntegerField(required=False, min_value=0)

    def clean(self) -> dict[str, Any]:
        first, last = self.cleaned_data.get("first_year"), self.cleaned_data.get("last_year")
        if first and last and first > last:
            self.add_error("last_year", "The last year comes before the first.")
        return self.cleaned_data


@corpus_view()
def search_pages(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    form = SearchForm(request.GET, label_suffix="")
    context: dict[str, Any] = {"form": form, "empty": not corpus.documents.exists()}
    if form.is_valid() and (typed := form.cleaned_data["q"]):
        results = search(
            corpus,
            Query.parse(typed),
            first_year=form.cleaned_data["first_year"],
            last_year=form.cleaned_data["last_year"],
            start=form.cleaned_data["start"] or 0,
        )
        context |= {"typed": typed, "results": results}
        if not results.hits:
            documents = corpus.documents.exclude(status=Document.Status.WITHDRAWN)
            unread = Page.objects.filter(
                document__in=documents, state__in=[Page.State.UNREAD, Page.State.AWAITING_OCR]
            )
            context["unread"] = unread.count()
    return render(request, "search/search.html", context)


urlpatterns = [path("search/", search_pages, name="search")]
