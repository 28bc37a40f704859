"""Signing a dataset off, and downloading its releases."""

import io

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_safe

from extraction.access import CorpusRequest, corpus_view
from extraction.errors import Refused
from extraction.models import Corpus, Role
from review.coding.forms import ReleaseForm
from review.exports.releases import AlreadySigned, digest_of, release_warnings, sign_off
from review.series.current import Dataset


class SignOffForm(ReleaseForm):
    number = forms.IntegerField(required=False)


@corpus_view(post=Role.ADMINISTRATOR)
def releases_page(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    form = SignOffForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            release = sign_off(corpus=corpus, by=request.user, **form.cleaned_data)
            messages.success(request, f"Release {release.number} is frozen.")
            return redirect("releases", corpus.slug)
        except AlreadySigned as signed:
            if (signed.release.by, signed.release.note) == (
                request.user,
                form.cleaned_data["note"],
            ):
                messages.info(request, str(signed))
                return redirect("releases", corpus.slug)
            form.add_error(None, str(signed))
        except Refused as refusal:
            form.add_error(None, str(refusal))
    dataset = Dataset(corpus)
    warnings = release_warnings(dataset)
    context = {
        "form": form,
        "dataset": dataset,
        "warnings": warnings,
        "digest": digest_of(warnings),
        "releases": corpus.releases.defer("content").select_related("by").order_by("-number"),
    }
    return render(request, "exports/releases.html", context, status=422 if form.errors else 200)


@require_safe
@corpus_view()
def download_release(request: CorpusRequest, corpus: Corpus, number: int) -> FileResponse:
    release = get_object_or_404(corpus.releases, number=number)
    return FileResponse(io.BytesIO(release.content), as_attachment=True, filename=release.file_name)


urlpatterns = [
    path("releases/", releases_page, name="releases"),
    path("releases/<int:number>/", download_release, name="release"),
]
