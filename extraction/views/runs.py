"""The Extract page, and the pages of a run."""

from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from extraction.access import CorpusRequest, corpus_view, require
from extraction.errors import Refused
from extraction.extractors.claude.extractor import SAMPLES
from extraction.llm.prices import dollars
from extraction.llm.settings import why_unavailable
from extraction.mentions import queue_filing
from extraction.models import Corpus, Document, Role, Run
from extraction.models.replies import Budget
from extraction.runs import lifecycle, options, progress, screen_loss
from extraction.runs.editions import redoable
from extraction.runs.estimates import estimate
from extraction.runs.unsupported_languages import language_warnings_of

RUNS_A_PAGE = 25


class BudgetForm(forms.Form):
    budget = forms.CharField(
        label="Budget in US dollars",
        required=False,
        help_text="The run pauses before it can cost more than this in all.",
        widget=forms.TextInput(attrs={"inputmode": "decimal", "placeholder": "No limit"}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # An empty field leaves the cap as it is.
        if cap := self.initial.get("budget"):
            self.fields["budget"].widget.attrs["placeholder"] = cap

    def clean_budget(self) -> Decimal | None:
        text = self.cleaned_data["budget"]
        try:
            return options.parse_budget(text) if text else None
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class ClaudeForm(BudgetForm):
    samples = forms.IntegerField(
        label="Samples",
        min_value=1,
        max_value=options.MOST_SAMPLES,
        help_text="Independent readings that vote on each act. Fewer are taken when they agree.",
    )
    screen = forms.BooleanField(label="Skip pages that are unlikely to hold an act", required=False)
    batch = forms.BooleanField(label="Use batches: half the price, but slower", required=False)
    again = forms.BooleanField(label="Also redo the documents that are done", required=False)


def _initial(run: Run | None, account: Budget | None = None) -> dict[str, Any]:
    cap = account.cap if account else None
    budget = "" if cap is None else f"{cap.quantize(Decimal('0.01'), 'ROUND_DOWN')}"
    return {"samples": SAMPLES, "screen": True, **(run.options if run else {}), "budget": budget}


@corpus_view(Role.VIEWER, post=Role.ADMINISTRATOR)
def extract(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    unfinished = options.unfinished_run(corpus, Run.Extractor.CLAUDE)
    claude = request.POST.get("extractor") == Run.Extractor.CLAUDE
    account = options.account_of(corpus, Run.Extractor.CLAUDE)
    form = ClaudeForm(request.POST if claude else None, initial=_initial(unfinished, account))
    if request.method == "POST" and (not claude or form.is_valid()):
        asked = form.cleaned_data if claude else _asked_of_builtin(request, corpus)
        extractor = request.POST.get("extractor", Run.Extractor.BUILTIN)
        try:
            if run := _start(request, corpus, extractor, asked):
                return redirect(run)
            queue_filing(corpus)  # in case the last one failed
            messages.info(request, "Nothing is left for that extractor to do.")
        except Refused as refusal:
            messages.error(request, str(refusal))
    listed = corpus.runs.defer("prompts", "examples")
    page = Paginator(listed.order_by("-pk"), RUNS_A_PAGE).get_page(request.GET.get("page"))
    spent, counts = progress.by_run(list(page)), progress.document_counts(list(page))
    last_paid = options.last_run(corpus, Run.Extractor.CLAUDE)
    context = {
        "form": form,
        "ended": {name: _ended(corpus, name).count() for name in Run.Extractor.values},
        "missing": why_unavailable(),
        "unfinished": unfinished,
        "used": dollars(used) if account and (used := account.used) else "",
        "cancelled": last_paid if last_paid and last_paid.state == Run.State.CANCELLED else None,
        "ready": options.ready(corpus).count(),
        "undone": options.undone(corpus, Run.Extractor.BUILTIN).count(),
        "redoable": redoable(corpus).count(),
        "yearless": corpus.documents.filter(status=Document.Status.NEEDS_YEAR).count(),
        "reading": corpus.documents.filter(status=Document.Status.READING).count(),
        "page": page,
        "runs": [(run, spent[run.pk], *counts[run.pk]) for run in page],
        "live": any(run.is_running for run in page),
    }
    return render(request, "runs/extract.html", context, status=422 if form.errors else 200)


def _asked_of_builtin(request: CorpusRequest, corpus: Corpus) -> dict[str, Any]:
    if "redo" in request.POST:
        return {"again": True, "documents": redoable(corpus)}
    return {"again": "again" in request.POST}


def _ended(corpus: Corpus, extractor: str) -> QuerySet[Run]:
    return corpus.runs.filter(extractor=extractor).exclude(state__in=Run.UNFINISHED)


@transaction.atomic
def _start(
    request: CorpusRequest, corpus: Corpus, extractor: str, asked: dict[str, Any]
) -> Run | None:
    """Starts a run, unless one has ended since the form was drawn: the form may have started it.

    While that run is unfinished, a form that is sent again only joins it.
    """
    corpus.lock()
    ended = _ended(corpus, extractor)
    seen = request.POST.get("ended")
    if seen and seen != str(ended.count()) and (run := ended.order_by("ended_at", "pk").last()):
        messages.info(request, f"{run} ended after that page was opened. Nothing more was started.")
        return run
    return lifecycle.start_run(corpus=corpus, by=request.user, extractor=extractor, **asked)


@corpus_view(Role.ADMINISTRATOR)
def estimated(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    form = ClaudeForm(request.GET if "samples" in request.GET else _initial(None))
    context: dict[str, Any] = {"problem": "Correct the settings to see an estimate."}
    if form.is_valid():
        try:
            run_options = options.RunOptions(Run.Extractor.CLAUDE, **form.cleaned_data)
            context = {"estimate": estimate(corpus, run_options)}
        except Refused as refusal:
            context = {"problem": str(refusal)}
    return render(request, "runs/estimate.html", context)


@corpus_view(Role.VIEWER, post=Role.ADMINISTRATOR)
def one_run(request: CorpusRequest, corpus: Corpus, number: int) -> HttpResponse:
    run = get_object_or_404(corpus.runs.select_related("budget", "started_by"), pk=number)
    form = BudgetForm(request.POST or None, initial=_initial(run, run.budget))
    if request.POST.get("action") == "cancel":
        lifecycle.cancel_run(run=run, why=f"Cancelled by {request.user.get_username()}.")
        return redirect(run)
    try:
        if request.POST.get("action") == "consolidate":
            return redirect(lifecycle.retry_spans(run=run, by=request.user))
        if request.POST.get("action") == "resume" and form.is_valid():
            cap = form.cleaned_data["budget"]
            return redirect(lifecycle.resume_run(run=run, budget=cap, by=request.user))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(run)
    context = _progress_of(run) | {
        "form": form,
        "waiting": progress.waiting_for(run),
        "language_warnings": language_warnings_of(run),
        "troubled": run.troubled_chunks,
        "spans": list(run.present_spans),
        "screen_loss": screen_loss.report(run),
    }
    return render(request, "runs/run.html", context, status=422 if form.errors else 200)


def _progress_of(run: Run) -> dict[str, Any]:
    rows = progress.by_document(run)
    return {
        "run": run,
        "rows": rows,
        "done": sum(row.part.state == "done" for row in rows),
        "spend": progress.by_run([run])[run.pk],
    }


@corpus_view(Role.ADMINISTRATOR)
def confirm_cancel(request: CorpusRequest, corpus: Corpus, number: int) -> HttpResponse:
    run = get_object_or_404(corpus.runs, pk=number)
    if not run.is_unfinished:
        return redirect(run)
    held = run.budget.held if run.budget else 0
    context = _progress_of(run) | {"held": dollars(held) if held else ""}
    return render(request, "runs/cancel.html", context)


@corpus_view(Role.VIEWER)
def run_document(request: CorpusRequest, corpus: Corpus, number: int, part: int) -> HttpResponse:
    run = get_object_or_404(corpus.runs, pk=number)
    found = get_object_or_404(run.documents.select_related("document"), pk=part)
    context = {
        "run": run,
        "part": found,
        "screened": progress.screened_ranges(found),
        "chunks": found.chunks.prefetch_related("mentions").order_by("first_page", "-last_page"),
    }
    return render(request, "runs/document.html", context)


@corpus_view(Role.REVIEWER)
@require_POST
def chunk_action(request: CorpusRequest, corpus: Corpus, number: int, chunk: int) -> HttpResponse:
    run = get_object_or_404(corpus.runs, pk=number)
    found = get_object_or_404(run.chunks, pk=chunk)
    try:
        match request.POST.get("action"):
            case "read":
                lifecycle.mark_as_read(chunk=found, by=request.user)
            case "retry":
                require(request, Role.ADMINISTRATOR)
                lifecycle.retry_chunk(chunk=found)
            case _:
                raise Http404
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect(run)


urlpatterns = [
    path("runs/", extract, name="runs"),
    path("runs/estimate/", estimated, name="estimate"),
    path("runs/<int:number>/", one_run, name="run"),
    path("runs/<int:number>/cancel/", confirm_cancel, name="cancel_run"),
    path("runs/<int:number>/documents/<int:part>/", run_document, name="run_document"),
    path("runs/<int:number>/chunks/<int:chunk>/", chunk_action, name="run_chunk"),
]
