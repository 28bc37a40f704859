"""Importing shocks, with a preview, and GDP."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from extraction.access import CorpusRequest, corpus_view
from extraction.errors import Refused
from extraction.models import Corpus, Role
from extraction.spreadsheets.grids import MOST_BYTES
from review.imports.apply import NotAsPreviewed, import_shocks
from review.imports.gdp import import_gdp
from review.imports.plan import ImportPlan, plan_import
from review.imports.read_shocks import BadRows
from review.method.terms import Unit

MOST_SHOWN = 500


def _upload(request: CorpusRequest) -> tuple[bytes, str]:
    if not (file := request.FILES.get("file")):
        raise BadRows(["Choose a CSV file or an .xlsx workbook."])
    return file.read(MOST_BYTES + 1), file.name or "The file"


def _preview(plan: ImportPlan) -> dict[str, object]:
    steps = [*plan.changing, *plan.kept] or plan.steps
    return {"plan": plan, "steps": steps[:MOST_SHOWN], "total": len(steps), "digest": plan.digest}


@corpus_view(Role.ADMINISTRATOR)
def import_shocks_page(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    """Previews a file of shocks, and then imports it.

    The browser keeps the file, and sends it again with the digest of what was previewed.
    """
    if request.method != "POST":
        return render(request, "imports/shocks.html")
    template = "imports/preview.html" if request.htmx else "imports/shocks.html"
    replace = "replace" in request.POST
    try:
        data, name = _upload(request)
        if not (previewed := request.POST.get("previewed")):
            plan = plan_import(corpus, data, name, replace=replace)
            return render(request, template, _preview(plan))
        plan = import_shocks(
            corpus=corpus,
            data=data,
            name=name,
            by=request.user,
            replace=replace,
            previewed=previewed,
        )
    except NotAsPreviewed as changed:
        return render(request, template, _preview(changed.plan) | {"changed": True}, status=409)
    except BadRows as error:
        context = {"faults": error.faults[:MOST_SHOWN], "fault_count": len(error.faults)}
        return render(request, template, context, status=422)
    except Refused as refusal:
        return render(request, template, {"refusal": refusal}, status=409)
    messages.success(request, plan.report)
    url = reverse("dataset", args=[corpus.slug])
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)


@require_POST
@corpus_view(Role.ADMINISTRATOR)
def import_gdp_page(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    unit = Unit.MILLIONS if request.POST.get("unit") == Unit.MILLIONS else Unit.BILLIONS
    try:
        data, name = _upload(request)
        outcome = import_gdp(corpus=corpus, data=data, name=name, by=request.user, unit=unit)
        messages.success(request, outcome)
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("dataset", corpus.slug)


urlpatterns = [
    path("dataset/import/", import_shocks_page, name="import_shocks"),
    path("dataset/gdp/", import_gdp_page, name="import_gdp"),
]
