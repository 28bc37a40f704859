"""Draws audits, shows their figures, and takes a reviewer through their pages."""

import secrets

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache

from extraction.access import CorpusRequest, corpus_view
from extraction.errors import Refused
from extraction.models import Corpus, Role
from review.audit.draw import SEEDS, SIZES, next_number, start_audit
from review.audit.results import Report, last_mark, mark_page, report, reports_of, undo_last_mark
from review.models.audits import Audit, AuditPage
from review.screens.parameters import number_in
from review.screens.reader import open_reader


class DrawForm(forms.Form):
    size = forms.IntegerField(label="Pages", initial=100, min_value=SIZES[0], max_value=SIZES[-1])
    seed = forms.IntegerField(
        initial=lambda: secrets.randbelow(100_000), min_value=SEEDS[0], max_value=SEEDS[-1]
    )


@corpus_view(post=Role.REVIEWER)
def audits_page(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    form = DrawForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.cleaned_data["number"] = number_in(request.POST, "number")
        try:
            return redirect(start_audit(corpus=corpus, by=request.user, **form.cleaned_data))
        except Refused as refusal:
            messages.error(request, str(refusal))
    context = {
        "form": form,
        "number": next_number(corpus),
        "reports": reports_of(corpus),
        "undrawn": corpus.audits.exclude(state=Audit.State.DRAWN).order_by("number"),
    }
    return render(request, "audit/list.html", context)


@never_cache
@corpus_view()
def audit_page(request: CorpusRequest, corpus: Corpus, number: int) -> HttpResponse:
    audit = get_object_or_404(corpus.audits, number=number)
    found = report(audit)
    context = {"audit": audit, "report": found, "next": _next_open(found, after=0)}
    return render(request, "audit/audit.html", context)


@never_cache
@corpus_view(post=Role.REVIEWER)
def drawn_page(request: CorpusRequest, corpus: Corpus, number: int, position: int) -> HttpResponse:
    audit = get_object_or_404(corpus.audits, number=number)
    drawn = get_object_or_404(audit.pages, position=position)
    if request.method == "POST":
        try:
            return _decide(request, audit, drawn)
        except Refused as refusal:
            messages.error(request, str(refusal))
            return redirect(request.path)
    found = report(audit)
    context = {
        "audit": audit,
        "report": found,
        "finding": found.findings[position - 1],
        "last_mark": last_mark(audit, request.user),
        "earliest": (drawn.page.document.year or 0) - corpus.window,
        "reader": open_reader(drawn.page.document, drawn.page.number),
    }
    return render(request, "audit/page.html", context)


def _decide(request: CorpusRequest, audit: Audit, drawn: AuditPage) -> HttpResponse:
    if "undo" in request.POST:
        meant = number_in(request.POST, "last_mark")
        position: int | None = undo_last_mark(audit=audit, by=request.user, seen=meant).position
        messages.success(request, "Your mark on this page is undone.")
    else:
        mark, seen = request.POST.get("mark", ""), request.POST.get("seen")
        if not mark or mark != report(audit).findings[drawn.position - 1].mark:
            mark_page(drawn=drawn, mark=mark, by=request.user, seen=seen)
        position = _next_open(report(audit), after=drawn.position)
    if position is None:
        return redirect(audit)
    return redirect("audit_page", request.corpus.slug, audit.number, position)


def _next_open(found: Report, after: int) -> int | None:
    """Returns the position of the next unmarked page, wrapping round, or None."""
    positions = [page.drawn.position for page in found.findings if not page.mark]
    return min(positions, key=lambda position: (position <= after, position), default=None)


urlpatterns = [
    path("audits/", audits_page, name="audits"),
    path("audits/<int:number>/", audit_page, name="audit"),
    path("audits/<int:number>/<int:position>/", drawn_page, name="audit_page"),
]
