"""A document's original file, and its pages as images."""

from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.urls import path
from django.views.decorators.http import require_safe

from extraction import page_images
from extraction.access import CorpusRequest, corpus_view, document_in
from extraction.models import Corpus, Document
from extraction.parsing.pages import ReadError

MISSING = "The stored file is missing. Import it again, or restore a backup."
# The URL holds the file's hash, so its content never changes.
KEEP = "private, max-age=86400, immutable"


@require_safe
@corpus_view()
def document_file(request: CorpusRequest, corpus: Corpus, key: str) -> HttpResponseBase:
    document = document_in(corpus, key)
    if not document.path.is_file():
        return _trouble(MISSING, 404)
    # Only what we have read as a PDF is opened in the browser: the rest could be anything.
    shown = document.format == Document.Format.PDF and document.page_count > 0
    return FileResponse(
        document.path.open("rb"),
        as_attachment=not shown,
        filename=document.name,
        content_type="application/pdf" if shown else "application/octet-stream",
        headers={"Cache-Control": KEEP},
    )


@require_safe
@corpus_view()
def page_image(request: CorpusRequest, corpus: Corpus, key: str, number: int) -> HttpResponse:
    document, size = document_in(corpus, key), request.GET.get("size", "normal")
    if document.format != Document.Format.PDF or not 1 <= number <= document.page_count:
        raise Http404
    if size not in page_images.DPI:
        return _trouble(f"The size must be one of: {', '.join(page_images.DPI)}.", 400)
    if not document.path.is_file():
        return _trouble(MISSING, 404)
    try:
        image = page_images.page_image(document, number, size)
    except ReadError as error:
        return _trouble(str(error), 422)
    return HttpResponse(image, content_type="image/png", headers={"Cache-Control": KEEP})


def _trouble(message: str, status: int) -> HttpResponse:
    return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")


urlpatterns = [
    path("documents/<key>/file/", document_file, name="document_file"),
    path("documents/<key>/pages/<int:number>/image/", page_image, name="page_image"),
]
