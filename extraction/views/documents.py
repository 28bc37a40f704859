"""The list of a corpus's documents, and the page of each."""

from collections import Counter

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from extraction.access import CorpusRequest, corpus_view, document_in
from extraction.errors import Refused
from extraction.ingest import document_actions, limits
from extraction.ingest.forms import DetailsForm, OcrForm, YearForm
from extraction.ingest.progress import (
    LABELS,
    DocumentState,
    page_states,
    page_troubles,
    partly_read_pages,
    states_of,
)
from extraction.models import Corpus, Document, ExtractedAct, Role
from extraction.parsing.language import LANGUAGES
from extraction.parsing.pages import MB
from extraction.runs.editions import redoable
from extraction.runs.unsupported_languages import language_warnings
from extraction.set_aside import SetAside

A_PAGE = 100
REFUSED_YEARS = "refused_years"
BUSY = ("reading", "extracting")


@corpus_view()
def documents(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    order = F("year").asc(nulls_first=True), F("month").asc(nulls_first=True), "name", "pk"
    states = states_of(corpus.documents.order_by(*order))
    counts = Counter(state.key for state in states)
    kept = [state for state in states if state.key != Document.Status.WITHDRAWN]
    shown, words = request.GET.get("show", ""), request.GET.get("q", "").casefold().split()
    unread = [state for state in kept if state.unread]
    if shown == "unread":
        rows = unread
    else:
        rows = [state for state in states if state.key == shown] if shown in LABELS else kept
    rows = [state for state in rows if all(word in _findable(state) for word in words)]
    filing = corpus.jobs.filter(task=settings.FILING_TASK).exists()
    page = Paginator(rows, A_PAGE).get_page(request.GET.get("page"))
    # A redraw keeps the fields as they are, so only a whole page shows the years that were refused.
    refused = {} if request.htmx else request.session.pop(REFUSED_YEARS, {})
    context = {
        "page": page,
        "rows": [(state, refused.get(state.document.key, "")) for state in page],
        "counts": dict(counts),
        "filters": [(key, label, counts[key]) for key, label in LABELS.items() if counts[key]],
        "shown": shown,
        "total": len(kept),
        "page_total": sum(state.document.page_count for state in kept),
        "unread": sum(state.unread for state in unread),
        "to_extract": counts["unextracted"] + counts["outdated"],
        "redoable": redoable(corpus).count(),
        "language_warnings": language_warnings(corpus.documents.all()),
        "found_any": ExtractedAct.objects.filter(
            chunk__run_document__run__corpus=corpus, set_aside__in=("", SetAside.DOUBTFUL)
        ).exists(),
        "filing": filing,
        "live": filing or any(counts[key] for key in BUSY) or _sample_waits(corpus),
        "largest_mb": limits.FILE_BYTES // MB,
    }
    template = "documents/listing.html" if request.htmx else "documents/documents.html"
    return render(request, template, context)


def _sample_waits(corpus: Corpus) -> bool:
    return corpus.invented and corpus.jobs.exists()


def _findable(state: DocumentState) -> str:
    document = state.document
    return f"{document.title} {document.place} {document.year} {document.kind}".casefold()


@corpus_view(Role.ADMINISTRATOR)
@require_POST
def give_year(request: CorpusRequest, corpus: Corpus, key: str) -> HttpResponse:
    """Saves this document's `year`, and each `year-KEY` that was typed in another row."""
    dated, refused = [], {}
    for document, text in _typed_years(request, corpus, key).items():
        form = YearForm({"year": text})
        if form.is_valid():
            dated.append(document_actions.set_details(document=document, details=form.cleaned_data))
        else:
            refused[document.key] = text
            cause = form.errors["year"][0]
            messages.error(request, f"{document.name} is not dated yet. {cause}")
    if len(dated) == 1:
        messages.success(request, f"{dated[0].name} is dated {dated[0].year}.")
    elif dated:
        messages.success(request, f"{len(dated)} documents are dated.")
    request.session[REFUSED_YEARS] = refused
    return redirect(reverse("documents", args=[corpus.slug], query=request.GET))


def _typed_years(request: CorpusRequest, corpus: Corpus, key: str) -> dict[Document, str]:
    """Returns the year typed for each document.

    If there is none, the saved row's document is returned with "", which the form then refuses.
    """
    saved = document_in(corpus, key)
    typed = {
        document_in(corpus, name.removeprefix("year-")) if name != "year" else saved: text
        for name in request.POST
        if name.partition("-")[0] == "year" and (text := request.POST.get(name, "").strip())
    }
    return typed or {saved: ""}


@corpus_view(Role.ADMINISTRATOR)
@require_POST
def retry_all(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    for state in states_of(corpus.documents.all()):
        if state.unread or state.key == Document.Status.FAILED:
            document_actions.retry_reading(document=state.document)
    return redirect("documents", corpus.slug)


@corpus_view(Role.VIEWER, post=Role.ADMINISTRATOR)
def one_document(request: CorpusRequest, corpus: Corpus, key: str) -> HttpResponse:
    document, action = document_in(corpus, key), request.POST.get("action", "save")
    posted = request.POST if request.method == "POST" else None
    # The form writes to its instance even when it is not valid.
    form = DetailsForm(posted if action == "save" else None, instance=document_in(corpus, key))
    ocr = OcrForm(posted if action == "ocr" else None, last=document.page_count)
    if posted is not None and not form.errors and not ocr.errors:
        try:
            _act(request, document, action, form, ocr)
        except Refused as refusal:
            messages.error(request, str(refusal))
        return redirect(document)
    (state,) = states_of(corpus.documents.filter(pk=document.pk))
    context = {
        "document": document,
        "state": state,
        "live": state.key in BUSY,
        "form": form,
        "ocr": ocr,
        "language": LANGUAGES.get(document.language, document.language),
        "pages": page_states(document),
        "partly_read": partly_read_pages([document]).order_by("number"),
        "troubles": page_troubles(document),
    }
    template = "documents/state.html" if request.htmx else "documents/document.html"
    response = render(request, template, context, status=422 if form.errors or ocr.errors else 200)
    if request.htmx and state.key != request.GET.get("was", state.key):
        trigger_client_event(response, "outdated")
    return response


def _act(
    request: CorpusRequest, document: Document, action: str, form: DetailsForm, ocr: OcrForm
) -> None:
    match action:
        case "save":
            saved = document_actions.set_details(document=document, details=form.changes)
            messages.success(request, "Saved.")
            if warning := form.month_warning(saved):
                messages.warning(request, warning)
        case "ocr":
            document_actions.force_ocr(document=document, numbers=ocr.cleaned_data["pages"])
        case "stop":
            document_actions.stop_ocr(document=document)
        case "retry":
            document_actions.retry_reading(document=document)
        case "restore":
            document_actions.restore(document=document)
            messages.success(request, "The document and its evidence are back.")
        case _:
            raise Http404


urlpatterns = [
    path("documents/", documents, name="documents"),
    path("documents/retry/", retry_all, name="retry_documents"),
    path("documents/<key>/", one_document, name="document"),
    path("documents/<key>/year/", give_year, name="document_year"),
]
