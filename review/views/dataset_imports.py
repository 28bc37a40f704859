"""Importing shocks or GDP, and comparing a table with the corpus, each from a preview.

The browser keeps the file, and sends it again with each correction of how it is to be read, and at
last with the digest of what was previewed.
"""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django_htmx.http import HttpResponseClientRedirect

from extraction.access import CorpusRequest, corpus_view
from extraction.errors import Refused
from extraction.models import Corpus, Role
from extraction.spreadsheets.grids import MOST_BYTES
from review.comparison.report import compare
from review.imports.apply import NotAsPreviewed, import_shocks
from review.imports.faults import BadRows
from review.imports.gdp import import_gdp, plan_gdp
from review.imports.mapping_form import gdp_posted, shocks_posted
from review.imports.plan import ImportPlan, plan_import
from review.imports.read_gdp import by_year
from review.imports.shock_table import ShockTable

MOST_SHOWN = 500

Context = dict[str, Any]


def _table_page(
    request: CorpusRequest, corpus: Corpus, name: str, read: Callable[[bytes, str, Context], bool]
) -> HttpResponse:
    """`read` fills in the context, and returns whether the work is done."""
    context: Context = {"outcome": f"imports/{name}_outcome.html", "most_shown": MOST_SHOWN}
    if request.method != "POST":
        return render(request, f"imports/{name}.html", context)
    try:
        if not (file := request.FILES.get("file")):
            raise BadRows(["Choose a CSV file or an .xlsx workbook."])
        if read(file.read(MOST_BYTES + 1), file.name or "The file", context):
            url = reverse("dataset", args=[corpus.slug])
            return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
        status = 200
    except NotAsPreviewed as changed:
        context, status = context | _preview(changed.plan) | {"changed": True}, 409
    except BadRows as error:
        context |= {"faults": error.faults[:MOST_SHOWN], "error": error}
        status = 422
    except Refused as refusal:
        context["refusal"], status = refusal, 409
    template = "imports/preview.html" if request.htmx else f"imports/{name}.html"
    return render(request, template, context, status=status)


def _shocks(request: CorpusRequest, data: bytes, name: str, context: Context) -> ShockTable:
    table, context["mapping"] = shocks_posted(request.POST, data, name)
    context["table"] = table
    return table


def _preview(plan: ImportPlan) -> Context:
    steps = [*plan.changing, *plan.kept] or plan.steps
    return {"plan": plan, "steps": steps[:MOST_SHOWN], "total": len(steps), "digest": plan.digest}


@corpus_view(Role.ADMINISTRATOR)
def import_shocks_page(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    def read(data: bytes, name: str, context: Context) -> bool:
        table, replace = _shocks(request, data, name, context), "replace" in request.POST
        if not (previewed := request.POST.get("previewed")):
            context |= _preview(plan_import(corpus, table, replace=replace))
            return False
        plan = import_shocks(
            corpus=corpus, table=table, by=request.user, replace=replace, previewed=previewed
        )
        messages.success(request, plan.report)
        return True

    return _table_page(request, corpus, "shocks", read)


@corpus_view(Role.ADMINISTRATOR)
def import_gdp_page(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    def read(data: bytes, name: str, context: Context) -> bool:
        file, context["mapping"] = gdp_posted(request.POST, data, name)
        context["gdp"] = file
        if not (previewed := request.POST.get("previewed")):
            context["plan"] = plan = plan_gdp(corpus, file)
            years = by_year(plan.reading.values).items()
            context["years"] = [(year, plan.reading.in_words(value)) for year, value in years]
            return False
        report, _ = import_gdp(corpus=corpus, file=file, by=request.user, previewed=previewed)
        messages.success(request, report)
        return True

    return _table_page(request, corpus, "gdp", read)


@corpus_view(post=Role.VIEWER)
def compare_page(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    def read(data: bytes, name: str, context: Context) -> bool:
        context["comparison"] = compare(corpus, _shocks(request, data, name, context))
        return False

    return _table_page(request, corpus, "compare", read)


urlpatterns = [
    path("dataset/import/", import_shocks_page, name="import_shocks"),
    path("dataset/gdp/", import_gdp_page, name="import_gdp"),
    path("compare/", compare_page, name="compare"),
]
