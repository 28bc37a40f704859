"""The series: its chart, the shocks behind each bar, and its coverage."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from extraction.access import CorpusRequest, corpus_view
from extraction.errors import Refused
from extraction.models import Corpus, Role
from extraction.spreadsheets.writer import available_formats
from review.acts.evidence import citations
from review.coding.citations import CitationIndex, Cited, page_label
from review.coding.forms import CoverageForm
from review.coding.settings import set_coverage
from review.screens.parameters import text_in
from review.series.chart import chart
from review.series.current import SCOPES, Dataset
from review.series.rows import TAXES, ShockRow


@corpus_view(post=Role.ADMINISTRATOR)
def series_page(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    form = CoverageForm(request.POST or None)
    if form.is_valid():
        start, end = form.cleaned_data["coverage_start"], form.cleaned_data["coverage_end"]
        try:
            decision = set_coverage(corpus=corpus, start=start, end=end, by=request.user)
            messages.success(request, f"{decision.summary}.")
            return redirect("dataset", corpus.slug)
        except Refused as refusal:
            form.add_error("coverage_end", str(refusal))
    dataset = Dataset(corpus)
    form.initial = {name: getattr(dataset.protocol, name) for name in form.fields}
    scopes = {
        scope: label
        for scope, label in SCOPES.items()
        if any(one.within(scope) for one in dataset.lines)
    }
    scope = text_in(request.GET, "instrument")
    scope = scope if scope in SCOPES else next(iter(scopes), TAXES)
    rows = [row for row in dataset.lines if row.within(scope)]
    quarter = text_in(request.GET, "quarter")
    context: dict[str, Any] = {
        "quarter": quarter,
        "in_quarter": _with_pages(corpus, [row for row in rows if _shows_in(row, quarter)]),
    }
    percent = bool(dataset.gdp) and request.GET.get("unit") != "billions"
    retroactive = "retroactive" in request.GET
    try:
        context["chart"] = chart(dataset.points(scope), percent=percent, retroactive=retroactive)
        context["currency"] = dataset.currency
    except Refused as refusal:
        context["refusal"] = refusal
    kept = {name: request.GET[name] for name in ("unit", "retroactive") if name in request.GET}
    context |= {
        "scope": scope,
        "scope_label": SCOPES[scope],
        "scopes": scopes,
        "percent": percent,
        "retroactive": retroactive,
        "query": urlencode({"instrument": scope, **kept}),
        "shock_count": len(rows),
        "act_count": len({row.act for row in rows}),
        "has_unclear": any(row.change.motivation.exogenous is None for row in rows),
        "coverage": dataset.coverage(scope),
        "gdp": (min(dataset.gdp), max(dataset.gdp)) if dataset.gdp else None,
        "warnings": dataset.warnings(scope),
        "formats": available_formats(),
        "form": form,
    }
    return render(request, "series/series.html", context, status=422 if form.errors else 200)


def _shows_in(row: ShockRow, quarter: str) -> bool:
    """Returns whether the row is in this quarter's bar. A retroactive part is in the next too."""
    change = row.change
    return quarter in (str(change.quarter), str(change.quarter + bool(change.retroactive)))


def _with_pages(corpus: Corpus, rows: list[ShockRow]) -> list[tuple[ShockRow, list[Cited]]]:
    """Pairs each row with its sources, adding its act's evidence if it cites no page."""
    if not rows:
        return []
    citation_index, evidence = CitationIndex(corpus), citations({row.act for row in rows})
    with_sources = []
    for row in rows:
        cited = citation_index.cite(row.shock.sources)
        if not any(one.url for one in cited):
            quotes = [one.quote for one in evidence[row.act.pk] if one.counts][:3]
            cited += [
                Cited("", f"Evidence: {page_label(q.document, q.page, q.page_label)}", q.url)
                for q in quotes
            ]
        with_sources.append((row, cited))
    return with_sources


urlpatterns = [path("dataset/", series_page, name="dataset")]
