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
from review.screens.forms import text_in
from review.screens.series_chart import chart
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
    lines = [line for line in dataset.lines if line.within(scope)]
    quarter = text_in(request.GET, "quarter")
    context: dict[str, Any] = {
        "quarter": quarter,
        "in_quarter": _with_pages(corpus, [line for line in lines if _shows_in(line, quarter)]),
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
        "shock_count": len(lines),
        "act_count": len({line.act for line in lines}),
        "has_unclear": any(line.change.motivation.exogenous is None for line in lines),
        "coverage": dataset.coverage(scope),
        "gdp": (min(dataset.gdp), max(dataset.gdp)) if dataset.gdp else None,
        "warnings": dataset.warnings(scope),
        "formats": available_formats(),
        "form": form,
    }
    return render(request, "series/series.html", context, status=422 if form.errors else 200)


def _shows_in(line: ShockRow, quarter: str) -> bool:
    """A retroactive part also draws a bar in the next quarter, when it is taken away."""
    change = line.change
    return quarter in (str(change.quarter), str(change.quarter + bool(change.retroactive)))


def _with_pages(corpus: Corpus, lines: list[ShockRow]) -> list[tuple[ShockRow, list[Cited]]]:
    """A shock that cites no page leads to its act's evidence."""
    if not lines:
        return []
    citation_index, evidence = CitationIndex(corpus), citations({line.act for line in lines})
    rows = []
    for line in lines:
        cited = citation_index.cite(line.shock.sources)
        if not any(one.url for one in cited):
            quotes = [one.quote for one in evidence[line.act.pk] if one.counts][:3]
            cited += [
                Cited("", f"Evidence: {page_label(q.document, q.page, q.page_label)}", q.url)
                for q in quotes
            ]
        rows.append((line, cited))
    return rows


urlpatterns = [path("dataset/", series_page, name="dataset")]
