"""Stores what an extractor found in a chunk, and gives it back in the form that grouping takes."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.conf import settings

from extraction.costings import Costing
from extraction.extractors.base import Mention
from extraction.extractors.vetting import vetted
from extraction.grouping.resolve import MentionRecord
from extraction.jobs.queue import task_named
from extraction.models import Chunk, Corpus, ExtractedAct, ExtractedPassage, Reading
from extraction.parsing.cleaned_text import Place
from extraction.passages import passages_at

RECORD_COLUMNS = (
    *("pk", "name", "year", "named", "aliases", "topics", "package", "set_aside", "confidence"),
    *("year_stated", "loose_title", "chunk", "direction", "costing"),
)


def record_of(row: Any, document: str, year: int | None, places: Iterable[Place]) -> MentionRecord:
    """Returns the record for a mention's `RECORD_COLUMNS`, and its document's key and year."""
    return MentionRecord(
        id=row.pk,
        name=row.name,
        year=row.year,
        named=row.named,
        aliases=tuple(row.aliases),
        topics=tuple(row.topics),
        package=row.package,
        offered=not row.set_aside,
        confidence=row.confidence,
        document=document,
        document_year=year or 0,
        places=tuple(places),
        set_aside=row.set_aside,
        year_stated=row.year_stated,
        loose_title=row.loose_title,
        chunk=row.chunk,
        direction=row.direction,
        costing=Costing.from_json(row.costing),
    )


def store_mentions(chunk: Chunk, readings: Sequence[Reading], mentions: Sequence[Mention]) -> None:
    """Stores a chunk's mentions. Call it once, in the transaction that marks the chunk as done."""
    document = chunk.run_document.document
    mentions = vetted(mentions, [reading.page_text() for reading in readings])
    places = [located.place for mention in mentions for located in mention.passages]
    passages = passages_at(document, places, readings)
    rows = ExtractedAct.objects.bulk_create(
        ExtractedAct(
            chunk=chunk,
            document=document,
            name=mention.name,
            year=mention.year,
            year_stated=mention.year_stated,
            named=mention.named,
            loose_title=mention.loose_title,
            aliases=list(mention.aliases),
            topics=list(mention.topics),
            package=mention.package,
            announced=mention.announced,
            instrument=mention.instrument,
            direction=mention.direction,
            costing=mention.costing.as_json() if mention.costing else None,
            breadth=mention.breadth,
            reasoning=mention.reasoning,
            confidence=mention.confidence,
            votes=mention.votes,
            samples=mention.samples,
            set_aside=mention.set_aside or "",
            unlocated=list(mention.unlocated),
        )
        for mention in mentions
    )
    ExtractedPassage.objects.bulk_create(
        ExtractedPassage(mention=row, passage=passages[place], confidence=confidence)
        for row, mention in zip(rows, mentions, strict=True)
        for place, confidence in {at.place: at.confidence for at in mention.passages}.items()
    )
    queue_filing(document.corpus)


def queue_filing(corpus: Corpus) -> None:
    task_named(settings.FILING_TASK).enqueue(corpus, [corpus.pk])
