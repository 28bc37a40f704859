"""Receives files from the browser: a few at a time from our script, or all at once without it."""

from dataclasses import asdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from extraction.access import CorpusRequest, corpus_view
from extraction.ingest.discovery import uploaded
from extraction.ingest.intake import Intake, take_in
from extraction.ingest.receipts import Receipt
from extraction.models import Corpus, Role

MESSAGES_SHOWN = 12


def by_script(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def receive(request: HttpRequest, corpus: Corpus) -> Intake:
    files = uploaded(request.FILES.getlist("files"), request.POST.getlist("paths"))
    return take_in(corpus=corpus, sources=files)


def tell(request: HttpRequest, intake: Intake) -> None:
    if intake.files or intake.described:
        # The files have yet to be read, and this message cannot change when one fails.
        pointer = " The list shows which could be read." * bool(intake.files)
        messages.info(request, intake.receipt.summary + pointer)
    for level, lines in ((messages.ERROR, intake.refusals), (messages.WARNING, intake.warnings)):
        more = len(lines) - MESSAGES_SHOWN
        for line in lines[:MESSAGES_SHOWN] + [f"And {more:,} more."] * (more > 0):
            messages.add_message(request, level, line)


@corpus_view(Role.ADMINISTRATOR)
@require_POST
def upload(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    intake = receive(request, corpus)
    if by_script(request):
        parts = ("added", "known", "described", "refusals", "warnings")
        answer = {part: getattr(intake, part) for part in parts}
        receipt = intake.receipt
        return JsonResponse(answer | {"new_ids": receipt.new, "known_ids": receipt.known})
    tell(request, intake)
    return redirect("documents", corpus.slug)


@corpus_view(Role.ADMINISTRATOR)
@require_POST
def upload_outcome(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    """Reports the present state of an upload's files. It is a POST since the lists can be long."""
    try:
        new, known = ([*map(int, request.POST.get(k, "").split())] for k in ("new", "known"))
        receipt = Receipt(new, known, int(request.POST.get("described", "0")))
    except ValueError:
        return HttpResponseBadRequest("Documents are named by their numbers.")
    return JsonResponse(asdict(receipt.outcome(corpus)))


urlpatterns = [
    path("upload/", upload, name="upload"),
    path("upload/outcome/", upload_outcome, name="upload_outcome"),
]
