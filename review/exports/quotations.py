"""Shocks' sources with the words that they cite, and the cells of the export that hold them."""

from collections.abc import Iterable
from dataclasses import dataclass

from extraction.models import Document
from review.coding.citations import CitationIndex, CitedSource, page_citation
from review.method.terms import Question
from review.models.shocks import Shock

OUTSIDE = "outside source: "
"""Marks, in a cell, what the coder wrote and no document of the corpus vouches for."""


@dataclass(frozen=True)
class Quotation:
    """Words of a document, a whole page of one, or an outside work."""

    document: Document | None = None
    page: int = 0
    last_page: int = 0
    printed: str = ""
    last_printed: str = ""
    words: str = ""
    outside: str = ""

    @property
    def pages(self) -> str:
        """Its printed pages, or else those of the file."""
        if self.page == self.last_page:
            return f"p. {self.printed}" if self.printed else f"page {self.page} of the file"
        if self.printed and self.last_printed:
            return f"pp. {self.printed}–{self.last_printed}"
        return f"pages {self.page}–{self.last_page} of the file"

    @property
    def in_cell(self) -> str:
        if not self.document:
            return f"[{OUTSIDE}{self.outside}]"
        cited = page_citation(self.document, self.page) + f", p. {self.printed}" * bool(
            self.printed
        )
        return f"“{self.words}” [{cited}]" if self.words else f"[{cited}]"


class Quotations:
    """The sources of many shocks, read in a few queries for each document that they cite."""

    def __init__(self, index: CitationIndex, shocks: Iterable[Shock]) -> None:
        self.index = index
        places = {_place(one): one for shock in shocks for one in shock.sources if "page" in one}
        self._quotes = dict(zip(places, index.quotes(list(places.values())), strict=True))

    def of(self, shock: Shock, question: Question | None) -> list[Quotation]:
        """Returns the shock's sources for a question or, for None, its general sources."""
        return list(dict.fromkeys(map(self._quotation, shock.sources_for(question))))

    def cell(self, shock: Shock, question: Question) -> str:
        return "; ".join(one.in_cell for one in self.of(shock, question))

    def _quotation(self, source: CitedSource) -> Quotation:
        if "citation" in source:
            return Quotation(outside=source["citation"])
        document, quote = self.index.document(source), self._quotes[_place(source)]
        first, last = (quote.page, quote.last_page) if quote else (source["page"], source["page"])
        printed = self.index.printed(document, first), self.index.printed(document, last)
        return Quotation(document, first, last, *printed, words=quote.text if quote else "")


def _place(source: CitedSource) -> tuple[str, int, str]:
    return source["document"], source["page"], source["at"]
