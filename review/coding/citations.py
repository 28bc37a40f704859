"""What a shock cites: pages of the corpus, and outside works."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote

from extraction.models import Corpus, Document
from extraction.passages import Anchor, Quote, quotes_at
from review.method.terms import Question

CitedSource = dict[str, Any]
"""A source as it is stored: {document: its key, page, at: an anchor or ""} or {citation}.

Either may have an `answers`, the value of a `Question`. Without one it is a general source.
"""

_DIGEST_LENGTH = 64
_PAGE_CITATION = re.compile(r"(.+) page ([0-9]{1,9})")
_TOKEN = re.compile(rf"([0-9a-f]+):([0-9]{{1,9}}):([^:]*)(?::({'|'.join(Question)}))?")


@dataclass(frozen=True)
class Cited:
    text: str
    """The citation as it is exported."""
    label: str
    url: str = ""
    token: str = ""
    """What a form sends back for it."""
    answers: str = ""


def page_token(document: Document, page: int, anchor: Anchor | str = "", answers: str = "") -> str:
    return answering_token(f"{document.key}:{page}:{anchor}", answers)


def answering_token(token: str, question: str) -> str:
    return f"{token}:{question}" if question else token


def page_citation(document: Document, page: int) -> str:
    """Cites a page for exports. "page" counts the file's pages; "p." is for printed numbers."""
    return f"{document.name} page {page}"


def page_label(document: Document, page: int, printed: str) -> str:
    """Cites a page for screens, with the year, since a series of reports shares one title."""
    year = "" if str(document.year or "") in str(document) else f" {document.year}"
    return f"{document}{year}, {f'p. {printed}' if printed else f'page {page}'}"


class CitationIndex:
    """A corpus's documents, loaded once, for reading and showing any number of sources."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self._slug = corpus, quote(corpus.slug)
        self._documents = corpus.documents.defer("metadata", "notes")
        self._printed: dict[str, dict[int, str]] = {}

    @cached_property
    def _by_key(self) -> dict[str, Document]:
        return {document.key: document for document in self._documents}

    @cached_property
    def _by_name(self) -> dict[str, list[Document]]:
        found: dict[str, list[Document]] = {}
        for document in self._by_key.values():
            found.setdefault(document.name, []).append(document)
        return found

    def _keyed(self, key: str) -> Document | None:
        return self._by_key.get(key)

    def cite(self, sources: Iterable[CitedSource]) -> list[Cited]:
        return [self._cite(source) for source in sources]

    def _cite(self, source: CitedSource) -> Cited:
        answers = source.get("answers", "")
        if "citation" in source:
            return Cited(source["citation"], source["citation"], answers=answers)
        document, page, at = self.document(source), source["page"], source["at"]
        url = f"/c/{self._slug}/documents/{document.key}/pages/{page}/"
        return Cited(
            self._text(source),
            page_label(document, page, self.printed(document, page)),
            f"{url}?at={at}" if at else url,
            page_token(document, page, at, answers),
            answers,
        )

    def quotes(self, sources: Sequence[CitedSource]) -> list[Quote | None]:
        """Returns the words that each source cites, or None for a whole page or an outside work."""
        places = {
            index: (self.document(source), anchor)
            for index, source in enumerate(sources)
            if (anchor := Anchor.parse(source.get("at", "")))
        }
        found = dict(zip(places, quotes_at(list(places.values())), strict=True))
        return [found.get(index) for index in range(len(sources))]

    def document(self, source: CitedSource) -> Document:
        if document := self._keyed(source["document"]):
            return document
        raise KeyError(source["document"])

    def named(self, name: str) -> list[Document]:
        return self._by_name.get(name, [])

    def printed(self, document: Document, page: int) -> str:
        if document.key not in self._printed:
            self._printed[document.key] = dict(document.pages.values_list("number", "label"))
        return self._printed[document.key].get(page, "")

    def text(self, sources: Sequence[CitedSource]) -> str:
        """Lists the general sources, then those of each field: the order in which they import."""
        answering = [
            self._text(one) for asked in Question for one in sources if one.get("answers") == asked
        ]
        general = [text for text in map(self._text, sources) if text not in answering]
        return "; ".join(dict.fromkeys(general + answering))

    def _text(self, source: CitedSource) -> str:
        if "citation" in source:
            return str(source["citation"])
        return page_citation(self.document(source), source["page"])

    def from_text(self, text: str) -> list[CitedSource]:
        """Parses an exported list. A part that names no one page here is an outside citation."""
        sources: list[CitedSource] = []
        for part in filter(None, text.split("; ")):
            match = _PAGE_CITATION.fullmatch(part)
            named = self.named(match[1]) if match else []
            page = self._page(named[0], int(match[2])) if match and len(named) == 1 else None
            sources.append(page or {"citation": part})
        return sources

    def from_token(self, token: str) -> CitedSource | None:
        match = _TOKEN.fullmatch(token)
        if not match or not (document := self._keyed(match[1])):
            return None
        source = self._page(document, int(match[2]), Anchor.parse(match[3]))
        return source | {"answers": match[4]} if source and match[4] else source

    def _page(
        self, document: Document, page: int, anchor: Anchor | None = None
    ) -> CitedSource | None:
        if not 1 <= page <= document.page_count:
            return None
        return {"document": document.key, "page": page, "at": str(anchor or "")}


class ActCitationIndex(CitationIndex):
    """Loads only the documents that are asked for, as one act cites few of a corpus's."""

    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus)
        self._asked: dict[str, Document | None] = {}

    def _keyed(self, key: str) -> Document | None:
        if key not in self._asked:
            # A range, unlike a prefix, uses the index on every database.
            digests = key.ljust(_DIGEST_LENGTH, "0"), key.ljust(_DIGEST_LENGTH, "f")
            found = self._documents.filter(sha256__range=digests).first()
            self._asked[key] = found if found and found.key == key else None
        return self._asked[key]
