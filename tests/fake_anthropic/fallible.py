"""A reader that errs at stated rates, so that samples disagree and results need correcting.

It takes the builtin extractor's findings for the truth. It says nothing of Claude's accuracy.
"""

import random
import re
import zlib
from dataclasses import dataclass
from functools import lru_cache

from extraction.extractors.base import DocumentInfo, Excerpt
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.parsing.cleaned_text import words_at
from tests.fake_anthropic.replies import act, entries_in, found, pages_in


@dataclass(frozen=True)
class Fallible:
    misses: float
    """The chance that a sample leaves out each act."""
    inventions: float
    """The chance that a sample adds an act that no other has."""
    misquotes: float
    """The chance that each quote has an invented ending."""
    bad_corrections: float
    """The chance that a correction makes things worse."""

    def __call__(self, asked):
        if entries := entries_in(asked):
            return self._consolidated(asked, entries)
        year = int(re.search(r"Published: \D*(\d+)", asked.text)[1])
        acts = _truth(tuple(pages_in(asked)), year)
        chance = random.Random(zlib.crc32(asked.text.encode()) + asked.repeat)
        invented = act(f"Imagined Act {asked.repeat}", "Nothing like this is printed.", year=year)
        if "<answer>" in asked.text:
            return found(invented) if chance.random() < self.bad_corrections else found(*acts)
        kept = [self._quoted(each, chance) for each in acts if chance.random() >= self.misses]
        return found(*kept, *[invented] * (chance.random() < self.inventions))

    def _consolidated(self, asked, entries):
        """Joins each fourth entry to the next, and misses joins as it misses acts."""
        chance = random.Random(zlib.crc32(asked.text.encode()) + asked.repeat)
        pairs = [(n, n + 1) for n in range(1, len(entries), 4) if chance.random() >= self.misses]
        return {"acts": [{"entries": pair, "sure": True} for pair in pairs]}

    def _quoted(self, entry, chance):
        passages = [
            quote
            | {"text": quote["text"] + " It cost $99 billion." * (chance.random() < self.misquotes)}
            for quote in entry["passages"]
        ]
        return entry | {"passages": passages}


@lru_cache(maxsize=1024)
def _truth(pages, year):
    acts = {}
    for mention in BuiltinExtractor().extract(Excerpt(DocumentInfo("", year), pages)).mentions:
        if not mention.set_aside:
            quotes = [words_at(pages, located.place) for located in mention.passages[:6]]
            entry = act(mention.name, *quotes, year=mention.year, named=mention.named)
            acts.setdefault(mention.name, entry)
    return tuple(acts.values())
