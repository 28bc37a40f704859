"""Says what evidence would go with a document, and removes it."""

from django.contrib import messages
from django.db.models import Count, Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from extraction.access import CorpusRequest, corpus_view, document_in
from extraction.ingest.document_actions import withdraw
from extraction.models import Corpus, Document, Role
from review.models import Evidence


@corpus_view(Role.ADMINISTRATOR)
def remove_document(request: CorpusRequest, corpus: Corpus, key: str) -> HttpResponse:
    document = document_in(corpus, key)
    if request.method == "POST":
        withdraw(document=document, by=request.user)
        messages.success(request, f"{document.name} is removed. It can be restored under Removed.")
        return redirect("documents", corpus.slug)
    if document.status == Document.Status.WITHDRAWN:
        return redirect(document)
    here = Evidence.objects.filter(document=document)
    passages = dict(here.counted().values_list("act").annotate(Count("pk")))
    elsewhere = Evidence.objects.counted().filter(act=OuterRef("pk")).exclude(document=document)
    acts = (
        corpus.acts.live()
        .filter(pk__in=here.counted().values("act"))
        .annotate(cited_elsewhere=Exists(elsewhere))
        .order_by("cited_elsewhere", "-last_decision", "year", "name")
    )
    context = {
        "document": document,
        "acts": [(act, passages.get(act.pk, 0)) for act in acts],
        "passages": sum(passages.values()),
        "set_aside": here.set_aside().count(),
    }
    return render(request, "documents/remove.html", context)


urlpatterns = [path("documents/<key>/remove/", remove_document, name="remove_document")]
