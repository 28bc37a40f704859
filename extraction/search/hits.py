"""Answers a query with a screenful of pages, in the order of their documents' years."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_

from django.db import connection
from django.db.models import Q

from extraction.models import Corpus, Document, Page, Reading
from extraction.parsing.cleaned_text import CleanedText, flatten
from extraction.passages import with_pages
from extraction.search.engines import engine
from extraction.search.index import LAST_YEAR, IndexKey
from extraction.search.query import Query, SearchTerm

SCREENFUL = 20
CONTEXT = 110
"""Characters on each side of a snippet's matches."""
REACH = 160
"""Matches within this many characters of the first share a snippet."""


@dataclass(frozen=True)
class Hit:
    page: Page
    snippet: list[tuple[str, bool]]
    """Pieces of the page's cleaned text, and whether each is a match."""


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    more: int | None
    """What to pass as `start` for the next screenful, if there is one."""


def search(
    corpus: Corpus,
    query: Query,
    *,
    first_year: int | None = None,
    last_year: int | None = None,
    start: int = 0,
) -> Results:
    """Returns a screenful of hits. They are not ranked or counted, which would mean reading all."""
    if not query.terms:
        return Results([], None)
    # Documents with no year are filed under 0, and any filter by year leaves them out.
    low = IndexKey(corpus.pk, first_year or (1 if last_year else 0))
    high = IndexKey(corpus.pk, last_year + 1 if last_year else LAST_YEAR)
    sql = engine()
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT {sql.key} FROM extraction_search"
            f" WHERE {sql.matches} AND {sql.key} >= %s AND {sql.key} < %s"
            f" AND (SELECT corpus_id = %s AND status <> %s FROM {Document._meta.db_table}"
            "  WHERE id = extraction_search.document)"
            f" ORDER BY {sql.key} LIMIT {SCREENFUL + 1}",
            [
                sql.expression(query),
                min(max(int(low), start), int(high)),
                int(high),
                corpus.pk,
                Document.Status.WITHDRAWN.value,
            ],
        )
        keys = [key for (key,) in cursor.fetchall()]
    hits = [_hit(reading, query) for reading in _readings(keys[:SCREENFUL])]
    return Results(hits, keys[SCREENFUL] if len(keys) > SCREENFUL else None)


def pages_with(corpus: Corpus, word: str, years: range) -> list[tuple[int, int]]:
    """Returns the document's id and the number of each page of some years that has a word.

    Removed documents are among them, and perhaps another corpus's: check each document.
    """
    low, high = (int(IndexKey(corpus.pk, year)) for year in (years.start, years.stop))
    sql, query = engine(), Query((SearchTerm((word,), open=False),))
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT {sql.key} FROM extraction_search"
            f" WHERE {sql.matches} AND {sql.key} >= %s AND {sql.key} < %s",
            [sql.expression(query), low, high],
        )
        return [IndexKey.unpack(key)[2:] for (key,) in cursor.fetchall()]


def _readings(keys: list[int]) -> list[Reading]:
    places = [(key.document, key.page) for key in map(IndexKey.unpack, keys)]
    if not places:
        return []
    pages = Page.objects.filter(reduce(or_, (Q(document=d, number=n) for d, n in places)))
    readings = with_pages().select_related("page__document").filter(current=True, page__in=pages)
    return sorted(readings, key=lambda r: places.index((r.page.document_id, r.page.number)))


def _hit(reading: Reading, query: Query) -> Hit:
    text = flatten(CleanedText([reading.page_text()]).text)
    spans = query.spans(text)
    return Hit(reading.page, list(_snippet(text, _best(text, spans[:200]))))


def _best(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Returns the first group of nearby matches that shows the most of the query's words."""
    groups = ([s for s in spans if 0 <= s[0] - start <= REACH] for start, _ in spans)
    return max(
        groups,
        key=lambda group: len({word for a, b in group for word in text[a:b].lower().split()}),
        default=[(0, 0)],
    )


def _snippet(text: str, spans: list[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    position, last = max(spans[0][0] - CONTEXT, 0), spans[-1][1]
    if position:
        position = max(position, text.find(" ", position, spans[0][0]) + 1)
        yield "… ", False
    for start, end in spans:
        yield text[position:start], False
        yield text[start:end], True
        position = end
    after = text[last : last + CONTEXT]
    yield (after if last + CONTEXT >= len(text) else f"{after.rsplit(' ', 1)[0]} …"), False
