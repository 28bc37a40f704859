"""The page reader's state: which pages it shows, and where its controls lead."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.http import Http404
from django.urls import reverse

from extraction.models import Document, Page
from extraction.passages import Anchor
from review.screens.reader_pages import ReaderPage, holds, reader_pages, readings_for

MOST_PAGES = 4
"""The most pages that the reader shows at once."""


@dataclass
class Reader:
    document: Document
    sheets: list[ReaderPage]
    anchor: Anchor | None
    query: str
    problem: str = ""

    @property
    def page(self) -> Page:
        return self.sheets[0].page

    @property
    def url(self) -> str:
        return self._url(self.page.number)

    @property
    def previous_url(self) -> str:
        return self._url(self.page.number - 1)

    @property
    def next_url(self) -> str:
        return self._url(self.page.number + 1)

    @property
    def longer_url(self) -> str:
        """The URL of the same pages with one more below, so that a selection can run on."""
        through = self.sheets[-1].page.number + 1
        if through > self.document.page_count or len(self.sheets) == MOST_PAGES:
            return ""
        return self._url(self.page.number, through=through)

    @property
    def passage_url(self) -> str:
        """The URL of the passage's page, or "" while the passage is shown."""
        if not self.anchor or any(shown.passage for shown in self.sheets):
            return ""
        return self._url(self.anchor.place.page)

    def _url(self, number: int, **more: int) -> str:
        if not 1 <= number <= self.document.page_count:
            return ""
        path = reverse("page", args=[self.document.corpus.slug, self.document.key, number])
        values = {"at": self.anchor, "q": self.query, **more}
        return f"{path}?{urlencode({k: v for k, v in values.items() if v})}".rstrip("?")


def open_reader(
    document: Document, number: int, anchor: Anchor | None = None, query: str = "", through: int = 0
) -> Reader:
    if not 1 <= number <= document.page_count:
        raise Http404
    if anchor and anchor.place.page == number:
        through = max(through, anchor.place.last_page)
    numbers = range(number, min(max(through, number), number + MOST_PAGES - 1) + 1)
    pages = list(document.pages.filter(number__in=numbers).order_by("number"))
    if not pages or pages[0].number != number:
        raise Http404
    readings, problem = readings_for(document, numbers, anchor), ""
    if anchor and not holds(readings, anchor):
        anchor, problem = None, "This link names a passage that is not on the page."
    drawn = reader_pages(
        pages, readings, anchor.place if anchor else None, query, document.language
    )
    return Reader(document, drawn, anchor, query, problem)
