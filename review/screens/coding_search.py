"""The coding screen's search, which answers with sentences that can be cited."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from django.db.models import Q

from extraction.models import Page, Reading
from extraction.passages import Anchor, Quote, with_pages
from extraction.search.hits import search
from extraction.search.query import Query
from review.models import Act
from review.quotes.archive import source_of
from review.quotes.search import REACH_YEARS
from review.quotes.sentences import sentences_on
from review.screens.coding_evidence import OfferedQuote

_MOST_ON_A_PAGE = 3

Readings = dict[tuple[int, int], Reading]
"""By the id of the document and the number of the page."""
Match = tuple[frozenset[int], Quote]
"""A sentence, with the places in the query of the terms that it holds."""


@dataclass(frozen=True)
class Found:
    quotes: list[OfferedQuote]
    more: int | None
    """What to pass as `start` for the next pages, if there are any."""


def near_years(act: Act) -> tuple[int, int] | None:
    return (act.year - REACH_YEARS, act.year + REACH_YEARS) if act.year else None


def find_sentences(act: Act, typed: str, *, all_years: bool, start: int = 0) -> Found:
    """Returns the best sentences of a screenful of pages, first those with the most terms."""
    query = Query.parse(typed)
    first, last = (None if all_years else near_years(act)) or (None, None)
    results = search(act.corpus, query, first_year=first, last_year=last, start=start)
    pages = [hit.page for hit in results.hits]
    readings = _around(pages)
    found: dict[tuple[int, Anchor], tuple[int, Quote]] = {}
    for page in pages:
        page.document.corpus = act.corpus
        for terms, quote in _best(list(_matches(page, readings, query)), query):
            found[page.document_id, quote.anchor] = len(terms), quote
    ranked = (quote for _, quote in sorted(found.values(), key=lambda match: -match[0]))
    offered = [OfferedQuote(quote, act, hits=query.spans(quote.text)) for quote in ranked]
    return Found(offered, results.more)


def _best(matches: list[Match], query: Query) -> list[Match]:
    """Returns a page's sentences with the most terms or, if none has all, one for each set."""
    most = max((len(terms) for terms, _ in matches), default=0)
    best = [match for match in matches if len(match[0]) == most]
    if most < len(query.terms):
        first: dict[frozenset[int], Quote] = {}
        for terms, quote in best:
            first.setdefault(terms, quote)
        best = list(first.items())
    return best[:_MOST_ON_A_PAGE]


def _around(pages: Sequence[Page]) -> Readings:
    """Loads these pages and their neighbours, to which a sentence may run on."""
    if not pages:
        return {}
    near = (Q(document=p.document_id, number__range=(p.number - 1, p.number + 1)) for p in pages)
    rows = with_pages().filter(current=True, page__in=Page.objects.filter(reduce(or_, near)))
    return {(one.page.document_id, one.page.number): one for one in rows}


def _matches(page: Page, readings: Readings, query: Query) -> Iterator[Match]:
    """Yields each of the page's sentences that holds a term."""
    numbers = range(page.number - 1, page.number + 2)
    near = {n: reading for n in numbers if (reading := readings.get((page.document_id, n)))}
    document, each = page.document, [Query((term,)) for term in query.terms]
    texts = [reading.page_text() for reading in near.values()]
    for sentence in sentences_on(document.pk, source_of(document), texts, fewest_words=1):
        place = sentence.place
        if page.number in (place.page, place.last_page) and (
            terms := frozenset(n for n, one in enumerate(each) if one.spans(sentence.text))
        ):
            first, last = near[place.page], near[place.last_page]
            anchor = Anchor(place, first.number, last.number)
            yield terms, Quote(document, anchor, sentence.text, first.page.label)
