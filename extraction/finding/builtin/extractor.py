"""Applies the five criteria to the sentences of an excerpt."""

import re

from extraction.finding.countries import load_language
from extraction.finding.interface import (
    Classification,
    Excerpt,
    Located,
    Mention,
    Result,
    SetAside,
    Source,
)
from extraction.finding.sentences import split_sentences
from extraction.reading.view import PageText, View, flatten

_TITLE = re.compile(r"(?!The )(?:[A-Z][\w-]+ (?:and )?)+(?:Act|Amendments)(?: of)? (\d{4})")


class BuiltinExtractor:
    def extract(self, excerpt: Excerpt) -> Result:
        view, source = View(excerpt.pages), excerpt.source
        language = load_language(source.language)
        mentions = []
        for start, end in split_sentences(view.text, language):
            text = flatten(view.text[start:end])
            for title in _TITLE.finditer(text) if len(text) < 1500 else ():
                year, aside = int(title[1]), None
                if source.year - year > source.window:
                    aside = SetAside.RETROSPECTIVE
                elif language.count(text, "proposal"):
                    aside = SetAside.PROPOSAL
                elif not language.count(text, "tax", "spending"):
                    aside = SetAside.NOT_FISCAL
                passage = Located(view.place(start, end), 0.8)
                mentions.append(Mention(title[0], year, (passage,), 0.8, "Named.", aside))
        return Result(tuple(mentions))

    def classify(self, text: str, source: Source) -> Classification:
        found = clear_mentions(Excerpt(source, (PageText(1, text),)))
        if found:
            return Classification(True, found[0].name, found[0].confidence, found[0].reasoning)
        return Classification(False, None, 0.8, "No recent fiscal act is named.")


def clear_mentions(excerpt: Excerpt) -> tuple[Mention, ...]:
    """The recent fiscal acts that an excerpt plainly names, which no extractor should miss."""
    mentions = BuiltinExtractor().extract(excerpt).mentions
    return tuple(m for m in mentions if m.named and not m.set_aside and m.confidence >= 0.8)
