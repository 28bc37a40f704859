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

from extraction.access import Request, corpus_view, document_in
from extraction.errors import Refused
from extraction.importing import changes, limits
from extraction.importing.forms import DetailsForm, OcrForm, YearForm
from extraction.importing.states import LABELS, State, page_states, page_troubles, states_of
from extraction.models import Corpus, Document, Role
from extraction.reading.language import LANGUAGES

A_PAGE = 100
BUSY = ("reading", "extracting")


@corpus_view()
def documents(request: Request, corpus: Corpus) -> HttpResponse:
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
    context = {
        "page": Paginator(rows, A_PAGE).get_page(request.GET.get("page")),
        "counts": dict(counts),
        "filters": [(key, label, counts[key]) for key, label in LABELS.items() if counts[key]],
        "shown": shown,
        "total": len(kept),
        "page_total": sum(state.document.page_count for state in kept),
        "unread": sum(state.unread for state in unread),
        "to_extract": counts["unextracted"] + counts["outdated"],
        "filing": filing,
        "live": filing or any(counts[key] for key in BUSY) or _sample_waits(corpus),
        "largest_mb": limits.FILE_BYTES // limits.MB,
    }
    template = "documents/listing.html" if request.htmx else "documents/documents.html"
    return render(request, template, context)


def _sample_waits(corpus: Corpus) -> bool:
    return corpus.invented and corpus.jobs.exists()


def _findable(state: State) -> str:
    document = state.document
    return f"{document.title} {document.place} {document.year} {document.kind}".casefold()


@corpus_view(Role.ADMINISTRATOR)
@require_POST
def give_year(request: Request, corpus: Corpus, key: str) -> HttpResponse:
    document, form = document_in(corpus, key), YearForm(request.POST)
    if form.is_valid():
        changes.set_details(document=document, details=form.cleaned_data)
        messages.success(request, f"{document.name} is dated {form.cleaned_data['year']}.")
    else:
        messages.error(request, f"{document.name}: {form.errors['year'][0]}")
    return redirect(reverse("documents", args=[corpus.slug], query=request.GET))


@corpus_view(Role.ADMINISTRATOR)
@require_POST
def retry_all(request: Request, corpus: Corpus) -> HttpResponse:
    for state in states_of(corpus.documents.all()):
        if state.unread or state.key == Document.Status.FAILED:
            changes.retry_reading(document=state.document)
    return redirect("documents", corpus.slug)


@corpus_view(Role.VIEWER, post=Role.ADMINISTRATOR)
def one_document(request: Request, corpus: Corpus, key: str) -> HttpResponse:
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
        "troubles": page_troubles(document),
    }
    template = "documents/state.html" if request.htmx else "documents/document.html"
    response = render(request, template, context, status=422 if form.errors or ocr.errors else 200)
    if request.htmx and state.key != request.GET.get("was", state.key):
        trigger_client_event(response, "outdated")
    return response


def _act(
    request: Request, document: Document, action: str, form: DetailsForm, ocr: OcrForm
) -> None:
    match action:
        case "save":
            saved = changes.set_details(document=document, details=form.changes)
            messages.success(request, "Saved.")
            if form.cleaned_data["month"] and not saved.month:
                messages.warning(
                    request,
                    "The month was inferred with the old year. Choose it again if you know it.",
                )
        case "ocr":
            changes.force_ocr(document=document, numbers=ocr.cleaned_data["pages"])
        case "stop":
            changes.stop_ocr(document=document)
        case "retry":
            changes.retry_reading(document=document)
        case "restore":
            changes.restore(document=document)
            messages.success(request, "The document and its evidence are back.")
        case _:
            raise Http404


urlpatterns = [
    path("documents/", documents, name="documents"),
    path("documents/retry/", retry_all, name="retry_documents"),
    path("documents/<key>/", one_document, name="document"),
    path("documents/<key>/year/", give_year, name="document_year"),
]
