"""The coverage screen."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from extraction.access import CorpusRequest, corpus_view
from extraction.models import Corpus
from review.audit.coverage import coverage


@corpus_view()
def coverage_page(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    years = coverage(corpus)
    context = {
        "years": years,
        "most": max((year.acts for year in years), default=0),
        "missing": sum(year.span for year in years if year.warnings and not year.documents),
        "troubled": len({problem.document for year in years for problem in year.problems}),
        "thin": sum(bool(year.warnings and year.documents) for year in years),
    }
    return render(request, "audit/coverage.html", context)


urlpatterns = [path("coverage/", coverage_page, name="coverage")]
