"""Stores what an extractor found in a chunk, and tells filing that there is something new."""

from collections.abc import Sequence

from django.conf import settings

from extraction.extractors.base import Mention
from extraction.extractors.vetting import vetted
from extraction.jobs.queue import task_named
from extraction.models import Chunk, Corpus, ExtractedAct, ExtractedPassage, Reading
from extraction.passages import passages_at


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
