"""Which pages of a document a run reads, and in which chunks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from extraction.extractors.base import DocumentInfo
from extraction.extractors.builtin.extractor import MOST_PAGES_WHOLE, is_read_whole
from extraction.extractors.chunking import chunks
from extraction.extractors.learned_screen import sample_of, screen_for_a_model
from extraction.extractors.screening import Screened, blank_pages
from extraction.models import Document, Run
from extraction.parsing.cleaned_text import PageText


class ChunkPlan(NamedTuple):
    screened: dict[int, Screened]
    sampled: list[int]
    chunks: list[Sequence[int]]


def plan(run: Run, document: Document, pages: Sequence[PageText]) -> ChunkPlan:
    """Returns the pages left out, those spared as a sample, and the chunks of all that stay.

    A built-in run costs nothing, so it is not screened and leaves out only blank pages.
    """
    screened, sampled = blank_pages(pages), []
    if run.options.get("screen"):
        screened = screen_for_a_model(replace(info_of(document), language=document.language), pages)
        sampled = sample_of(screened, f"{run.seed} {document.sha256}")
        screened = {number: why for number, why in screened.items() if number not in sampled}
    kept = [page.number for page in pages if page.number not in screened]
    size, overlap = run.options["chunk_pages"], run.options["chunk_overlap"]
    if run.extractor == Run.Extractor.BUILTIN and is_read_whole(info_of(document), pages):
        size = max(size, MOST_PAGES_WHOLE)
    return ChunkPlan(screened, sampled, chunks(kept, size=size, overlap=overlap))


def info_of(document: Document) -> DocumentInfo:
    return DocumentInfo(
        title=document.title,
        year=document.year or 0,
        month=document.month,
        language=document.language or "en",
        kind=document.kind,
        country=document.corpus.country,
        window=document.corpus.window,
    )
