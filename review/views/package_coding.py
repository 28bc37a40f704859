"""The grid that codes a whole package on one screen."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.cache import never_cache

from extraction.access import CorpusRequest, corpus_view
from extraction.errors import Refused
from extraction.models import Corpus, Role
from review.coding import grid_forms
from review.coding.own_steps import AlreadyDone
from review.coding.package_decisions import RowsRefused, save_package
from review.coding.package_status import PackageStatus
from review.method.packages import Package
from review.method.terms import Instrument
from review.screens.history import undo_for
from review.screens.package_grid import Grid
from review.screens.parameters import number_in, text_in


@never_cache
@corpus_view(post=Role.REVIEWER)
def code_package(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    package = Package.of(text_in(request.GET, "package"), number_in(request.GET, "year"))
    if not package.name or not corpus.acts.of_package(package).exists():
        raise Http404

    def grid(*, as_typed: bool) -> Grid:
        return Grid(
            PackageStatus(corpus, package, request.user), request.POST if as_typed else None
        )

    if request.method != "POST":
        return _screen(request, grid(as_typed=False))
    action, typed = text_in(request.POST, "do"), grid(as_typed=True)
    if action == "preview":
        return render(request, "coding/package_totals.html", {"grid": typed, "previewing": True})
    if action != "undo" and typed.faults:
        return _screen(request, typed, 422, refusal="Nothing was saved. See the marked rows.")
    try:
        if action == "undo":
            made = undo_for(request, number_in(request.POST, "decision") or 0)
        else:
            edit, finish = typed.edit(), action == "finish"
            lender = text_in(request.POST, "lender") if action == "lend" else ""
            made = save_package(
                corpus=corpus,
                package=package,
                edit=edit,
                by=request.user,
                finish=finish,
                lender=lender,
            )
        done = f"{made.summary}."
    except AlreadyDone:
        done = "Everything here is saved already."
    except Refused as refusal:
        typed = grid(as_typed=True)
        typed.causes = refusal.causes if isinstance(refusal, RowsRefused) else {}
        return _screen(request, typed, 409, refusal=refusal)
    return _screen(request, grid(as_typed=False), done=done)


def _screen(request: CorpusRequest, grid: Grid, status: int = 200, **given: Any) -> HttpResponse:
    context = {
        "grid": grid,
        "package": grid.status.package,
        "hows": grid_forms.HOWS,
        "net_hows": grid_forms.NET_HOWS,
        "changes": grid_forms.CHANGES,
        "motives": grid_forms.MOTIVES,
        "instruments": Instrument.choices(),
        **given,
    }
    template = "coding/package_grid.html" if request.htmx else "coding/package.html"
    return render(request, template, context, status=status)


urlpatterns = [path("coding/by/package/", code_package, name="code_package")]
