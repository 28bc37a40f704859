"""The Export page, and the download of each table and of the appendix."""

import io
import tempfile

from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from extraction.access import CorpusRequest, corpus_view
from extraction.db_snapshot import snapshot
from extraction.errors import Refused
from extraction.models import Corpus
from extraction.spreadsheets.writer import (
    CONTENT_TYPES,
    INSTALL_STATA,
    WriteError,
    available_formats,
    write,
)
from review.exports.appendix import APPENDIX, appendix, dataset_warnings
from review.exports.registry import DESCRIPTIONS, SERIES, export, scope_named
from review.models import Act
from review.screens.parameters import term_in, text_in
from review.series.current import Dataset
from review.series.variants import Borderline


@require_safe
@corpus_view()
def exports_page(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    dataset = Dataset(corpus)
    context = {
        "tables": DESCRIPTIONS,
        "series": SERIES,
        "install_stata": INSTALL_STATA,
        "formats": available_formats(),
        "accepted": len(dataset.coding_statuses),
        "undecided": corpus.acts.filter(
            status__in=(Act.Status.PROPOSED, Act.Status.DEFERRED)
        ).count(),
        "has_spending": any(row.within("spending") for row in dataset.lines),
        "warnings": dataset_warnings(dataset) if dataset.coding_statuses else [],
    }
    return render(request, "exports/exports.html", context)


@never_cache
@require_safe
@corpus_view()
def download(request: CorpusRequest, corpus: Corpus, table: str, format: str) -> HttpResponseBase:
    if table not in DESCRIPTIONS or format not in CONTENT_TYPES:
        raise Http404
    everything, instrument = request.GET.get("all") == "1", text_in(request.GET, "instrument")
    borderline = term_in(request.GET, "borderline", Borderline.KEEP)
    # A whole archive's pages are too many to hold in memory. The response closes the file.
    file = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        with snapshot():
            made = export(
                corpus, table, everything=everything, instrument=instrument, borderline=borderline
            )
            write(made.table, format, file)
    except (Refused, WriteError) as refusal:
        file.close()
        messages.error(request, str(refusal))
        return redirect("exports", corpus.slug)
    file.seek(0)
    varied = "" if borderline is Borderline.KEEP else f"borderline-{borderline}"
    parts = corpus.slug, table, instrument and scope_named(instrument), varied, "all" * everything
    name = f"{'-'.join(filter(None, parts))}.{format}"
    return FileResponse(file, as_attachment=True, filename=name, content_type=CONTENT_TYPES[format])


@never_cache
@require_safe
@corpus_view()
def download_appendix(request: CorpusRequest, corpus: Corpus) -> HttpResponseBase:
    try:
        with snapshot():
            file = io.BytesIO(appendix(Dataset(corpus)))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("exports", corpus.slug)
    return FileResponse(file, as_attachment=True, filename=f"{corpus.slug}-{APPENDIX}.html")


urlpatterns = [
    path("exports/", exports_page, name="exports"),
    path(f"exports/{APPENDIX}.html", download_appendix, name="appendix"),
    path("exports/<slug:table>.<slug:format>", download, name="export"),
]
