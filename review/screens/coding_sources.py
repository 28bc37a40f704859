"""A shock's sources with their words, under the question that each answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from review.coding.citations import CitationIndex, Cited, CitedSource
from review.method.terms import Question
from review.models import Act
from review.screens.coding_evidence import OfferedQuote

GENERAL = "general"


@dataclass(frozen=True)
class Source:
    cited: Cited
    quoted: OfferedQuote | None
    """None for a whole page or an outside work."""


@dataclass(frozen=True)
class SourceList:
    answers: str
    title: str
    sources: list[Source]


def by_question(
    sources: Sequence[CitedSource], citation_index: CitationIndex, act: Act | None = None
) -> dict[str, SourceList]:
    """Returns a list for each question, and then the general sources."""
    lists = {one.value: SourceList(one.value, one.label, []) for one in Question}
    lists[GENERAL] = SourceList("", "In general", [])
    quotes = citation_index.quotes(sources)
    for cited, quote in zip(citation_index.cite(sources), quotes, strict=True):
        source = Source(cited, OfferedQuote(quote, act) if quote else None)
        lists[cited.answers or GENERAL].sources.append(source)
    return lists
