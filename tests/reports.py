"""Extracts and groups documents with no database."""

from dataclasses import replace

from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.grouping.resolve import MentionRecord, group
from training.reports import excerpts, pages_of


def extract(path, country="US", language="en"):
    """Each mention in a file, with the file's name, source and pages."""
    pages = pages_of(path)
    for excerpt in excerpts(path, pages, country, language):
        for mention in BuiltinExtractor().extract(excerpt).mentions:
            yield path.name, excerpt.source, pages, mention


def filed(found):
    """Each act, with what `extract` found for it and the corpus's rulings on that."""
    records = [
        MentionRecord(
            *(at, m.name, m.year, m.named, m.aliases, m.topics, m.package, not m.set_aside),
            *(m.confidence, name, source.year, tuple(p.place for p in m.passages)),
            *(m.set_aside or "", m.year_stated, m.loose_title),
            *(id(source), m.direction, m.costing),
        )
        for at, (name, source, _, m) in enumerate(found)
    ]
    source = found[0][1] if found else None
    for act in group(records, source.country, source.window) if source else ():
        yield (
            act,
            [
                (*found[at][:3], replace(m, set_aside=act.rulings.get(at, m.set_aside)))
                for at in act.members
                for m in found[at][3:]
            ],
        )
