"""Ties a sentence to the act that it speaks of, before either is judged."""

from dataclasses import dataclass

from extraction.extractors.builtin.candidates import ActName, Bar
from extraction.extractors.builtin.descriptions import Description
from extraction.extractors.builtin.law_index import KnownLaw
from extraction.extractors.builtin.law_titles import Title


@dataclass(frozen=True, slots=True)
class Link:
    act: ActName
    sentence: int
    bar: Bar | None = None
    law: KnownLaw | None = None
    title: Title | None = None
    """Where the sentence itself names the law."""
    description: Description | None = None
    """The sentence's own measure, where the act is named after it."""
    leans_back: bool = False
    is_inferred: bool = False
    """Nothing in the sentence refers to the act: it only follows on, or tells of the same tax."""
    is_passing: bool = False
    """The sentence tells what another law changed, and only cites this one."""
