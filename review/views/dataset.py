"""The series: its chart, the shocks behind each bar, and its coverage."""

from dataclasses import replace
from itertools import zip_longest
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import path

from extraction.access import CorpusRequest, corpus_view
from extraction.errors import Refused
from extraction.models import Corpus, Role
from extraction.spreadsheets.writer import available_formats
from review.acts.evidence import citations
from review.coding.citations import CitationIndex, Cited, page_label
from review.coding.forms import SpanForm
from review.coding.settings import declared_spans, set_coverage
from review.exports.registry import SERIES
from review.screens.parameters import term_in, text_in
from review.series.chart import Scale, chart
from review.series.current import SCOPES, Dataset
from review.series.rows import TAXES, ShockRow
from review.series.variants import Borderline, Timing, Variant, rate_change
from review.series.wording import spans_in_words


@corpus_view(post=Role.ADMINISTRATOR)
def series_page(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    ends = zip_longest(*map(request.POST.getlist, SpanForm.base_fields), fillvalue="")
    forms = [_span_form(number, span, bound=True) for number, span in enumerate(ends)]
    if forms and all(form.is_valid() for form in forms):
        spans = [tuple(form.cleaned_data.values()) for form in forms]
        try:
            decision = set_coverage(corpus=corpus, spans=list(filter(any, spans)), by=request.user)
            messages.success(request, f"{decision.summary}.")
            return redirect(request.get_full_path())
        except Refused as refusal:
            forms[-1].add_error(None, str(refusal))
    dataset = Dataset(corpus)
    declared = declared_spans(dataset.protocol)
    shown = [*declared, ("", "")]
    context = _drawn(request.GET, dataset) | {
        "gdp": (min(dataset.gdp), max(dataset.gdp)) if dataset.gdp else None,
        "formats": available_formats(),
        "series": SERIES,
        "forms": forms or [_span_form(number, span) for number, span in enumerate(shown)],
    }
    if [(str(first), str(last)) for first, last in dataset.supported] != declared:
        context |= {"supported": dataset.supported, "in_words": spans_in_words(dataset.supported)}
    return render(request, "series/series.html", context, status=422 if forms else 200)


def _span_form(number: int, span: tuple[str, ...], *, bound: bool = False) -> SpanForm:
    values = dict(zip(SpanForm.base_fields, span, strict=True))
    return SpanForm(values if bound else None, initial=values, auto_id=f"span{number}_%s")


def _drawn(asked: QueryDict, dataset: Dataset) -> dict[str, Any]:
    """Returns the chart that was asked for, the choices of others, and one bar's shocks."""
    scopes = {
        scope: label
        for scope, label in SCOPES.items()
        if any(one.within(scope) for one in dataset.lines)
    }
    scope = text_in(asked, "instrument")
    scope = scope if scope in SCOPES else next(iter(scopes), TAXES)
    rows = [row for row in dataset.lines if row.within(scope)]
    has_rates = any(rate_change(row) is not None for row in rows)
    offered = {
        Scale.PERCENT: bool(dataset.gdp),
        Scale.BILLIONS: True,
        Scale.RATE: has_rates and Variant(scope).has_rates,
    }
    # A list of rates with no amounts would otherwise open on an empty chart.
    sized = any(row.change.amount for row in rows) or not offered[Scale.RATE]
    scales = [one for one in Scale if offered[one] and (sized or one is Scale.RATE)]
    scale = term_in(asked, "unit", scales[0])
    scale = scale if scale in scales else scales[0]
    variant = Variant(
        scope,
        term_in(asked, "borderline", Borderline.KEEP),
        term_in(asked, "timing", Timing.EFFECT),
        rates=scale is Scale.RATE,
    )
    counted, doubtful = variant.select(rows)
    quarter, retroactive = text_in(asked, "quarter"), "retroactive" in asked
    # A doubtful row keeps its billions, which must not pass for percentage points.
    doubtful = [replace(row, change=replace(row.change, amount=None)) for row in doubtful]
    in_bar = [row for row in (*counted, *doubtful) if _shows_in(row, quarter)]
    kept = ("unit", "retroactive", "timing", "borderline")
    context: dict[str, Any] = {
        "variant": variant,
        "scope_label": SCOPES[scope],
        "scopes": scopes,
        "scale": scale,
        "scales": scales,
        "timings": list(Timing),
        "borderlines": list(Borderline) if any(row.alternative for row in rows) else [],
        "rates_by_tax": has_rates and scope == TAXES,
        "retroactive": retroactive,
        "query": urlencode({"instrument": scope} | {k: asked[k] for k in kept if k in asked}),
        "quarter": quarter,
        "in_quarter": _with_pages(dataset.corpus, in_bar),
        "has_shocks": bool(rows),
        "shock_count": len(counted) + len(doubtful),
        "act_count": len({row.act for row in (*counted, *doubtful)}),
        "has_unclear": any(row.change.motivation.exogenous is None for row in counted),
        "coverage": spans_in_words(dataset.coverage(scope)),
        "warnings": dataset.warnings(scope),
    }
    if variant.rates or variant.timing is not Timing.EFFECT:
        context["warnings"] += dataset.variant_warnings(scope)
    try:
        context["chart"] = chart(dataset.points(variant), scale, retroactive=retroactive)
        context["currency"] = dataset.currency
    except Refused as refusal:
        context["refusal"] = refusal
    return context


def _shows_in(row: ShockRow, period: str) -> bool:
    """Returns whether the row is in this period's bar. A retroactive part is in the next too."""
    change = row.change
    reaches_on = change.retroactive and not change.year_only
    return period == change.period or bool(reaches_on and period == str(change.quarter + 1))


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
