"""Extracts and groups documents with no database."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from extraction.extractors.base import DocumentInfo, Mention
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.grouping.resolve import Group, MentionRecord, group
from extraction.parsing.cleaned_text import PageText
from training.reports import excerpts, pages_of

Found = tuple[str, DocumentInfo, list[PageText], Mention]
"""A mention, after its file's name, source and pages."""


def extract(path: Path, country: str = "US", language: str = "en") -> Iterator[Found]:
    pages = pages_of(path)
    for excerpt in excerpts(path, pages, country, language):
        for mention in BuiltinExtractor().extract(excerpt).mentions:
            yield path.name, excerpt.source, pages, mention


def filed(found: Sequence[Found]) -> Iterator[tuple[Group, list[Found]]]:
    """Yields each act, with what `extract` found for it and the corpus's rulings on that."""
    records = [
        MentionRecord(
            *(at, m.name, m.year, m.named, m.aliases, m.topics, m.package, not m.set_aside),
            *(m.confidence, name, source.year, tuple(p.place for p in m.passages)),
            *(m.set_aside or "", m.year_stated, m.loose_title),
            *(id(source), m.direction, m.costing),
        )
        for at, (name, source, _, m) in enumerate(found)
    ]
    for act in group(records, found[0][1].country, found[0][1].window) if found else ():
        yield (
            act,
            [
                (*found[at][:3], replace(m, set_aside=act.rulings.get(at, m.set_aside)))
                for at in act.members
                for m in found[at][3:]
            ],
        )
