"""Builds the sample corpus from an invented country's reports, which are typeset to PDF."""

import io
import threading
from functools import partial
from importlib.resources import files
from itertools import count

from django.db import transaction
from django.db.models import QuerySet

from extraction.access import User
from extraction.corpora import create_corpus, slug_of
from extraction.db_locks import lock_site
from extraction.ingest.discovery import InputFile
from extraction.ingest.intake import take_in
from extraction.jobs import queue
from extraction.lexicon.countries import GENERIC
from extraction.models import Corpus, Document
from extraction.runs.lifecycle import start_run

NAME = "Sample"
FOOTER = "Invented for Shockbook's sample. No such country, law or figure exists."
_PAGE, _BODY = (0, 0, 499, 709), (62, 64, 437, 640)
_pymupdf_lock = threading.Lock()
"""PyMuPDF is not thread-safe."""


def typeset() -> dict[str, bytes]:
    """Returns each report's PDF by name. The bytes never vary, so a second import adds nothing."""
    style = (files(__name__) / "reports.css").read_text("utf-8")
    with _pymupdf_lock:
        return {name: _pdf(html.split("<hr>"), style) for name, html in _reports().items()}


def _reports() -> dict[str, str]:
    """Returns the HTML of each report, by the name of its PDF."""
    found = sorted((f.name, f) for f in files(__name__).iterdir() if f.name.endswith(".html"))
    return {name.replace(".html", ".pdf"): file.read_text("utf-8") for name, file in found}


def foreign_documents(sample: Corpus) -> QuerySet[Document]:
    """Returns the documents besides the sample's own, which an earlier release let people add."""
    return sample.documents.exclude(name__in=_reports()).order_by("name")


def _pdf(pages: list[str], style: str) -> bytes:
    # Users' files are read in a child process, so nothing else needs the library loaded here.
    import pymupdf

    with pymupdf.open() as pdf:
        for number, html in enumerate(pages, 1):
            page = pdf.new_page(width=_PAGE[2], height=_PAGE[3])
            page.insert_htmlbox(_BODY, html, css=style)
            page.insert_text((_BODY[0], 672), FOOTER, fontname="tiit", fontsize=8)
            page.insert_text((_BODY[2] - 5, 672), str(number), fontname="tiro", fontsize=9)
        pdf.subset_fonts()
        return bytes(pdf.tobytes(garbage=4, deflate=True, no_new_id=True))


def open_sample(*, by: User | None = None) -> Corpus:
    """Returns the sample corpus, creating it if need be, and queues its reading and extraction."""
    corpus = _corpus(by)
    reports = [
        InputFile(name, len(pdf), partial(io.BytesIO, pdf)) for name, pdf in typeset().items()
    ]
    take_in(corpus=corpus, sources=reports, invented=True)
    extract_sample.enqueue(corpus, [corpus.pk])
    return corpus


@transaction.atomic
def _corpus(by: User | None) -> Corpus:
    lock_site()
    if corpus := Corpus.objects.filter(invented=True).first():
        return corpus
    names = (NAME if n == 1 else f"{NAME} {n}" for n in count(1))
    name = next(name for name in names if not Corpus.objects.filter(slug=slug_of(name)).exists())
    corpus = create_corpus(name=name, country=GENERIC, by=by)
    corpus.invented = True
    corpus.save(update_fields=["invented"])
    return corpus


@queue.task("extract_sample", queue.Priority.EXTRACT)
def extract_sample(corpus_id: int) -> None:
    corpus = Corpus.objects.get(pk=corpus_id)
    if corpus.documents.filter(status=Document.Status.READING).exists():
        raise queue.Later(0.5)
    start_run(corpus=corpus)
