"""Keeps the search index in step with the cleaned text of each page's current reading."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db import connection, transaction

from extraction.models import Document, Reading
from extraction.parsing.cleaned_text import CleanedText
from extraction.search.engines import engine
from extraction.search.query import words

BATCH = 200
PAGE_BITS, DOCUMENT_BITS, YEAR_BITS, CORPUS_BITS = 17, 22, 12, 12
LAST_YEAR = (1 << YEAR_BITS) - 1


class IndexKey(NamedTuple):
    """A page's key in the index, packed into one integer that sorts by these fields.

    A search therefore reads hits by year and stops at a screenful, however many more there are.
    """

    corpus: int
    year: int
    document: int = 0
    page: int = 0

    def __int__(self) -> int:
        # Corpora may share a number here: a search checks each hit's document as well.
        number = self.corpus % (1 << CORPUS_BITS) << YEAR_BITS | min(self.year, LAST_YEAR)
        return (number << DOCUMENT_BITS | self.document) << PAGE_BITS | self.page

    @classmethod
    def unpack(cls, number: int) -> "IndexKey":
        number, page = divmod(number, 2**PAGE_BITS)
        number, document = divmod(number, 2**DOCUMENT_BITS)
        corpus, year = divmod(number, 2**YEAR_BITS)
        return cls(corpus, year, document, page)


@transaction.atomic
def index_document(document: Document, pages: Iterable[int] | None = None) -> None:
    """Indexes a document's pages. Call it after saving its readings, their cuts or its year.

    `pages` limits it to those numbers. After a change of year, every page must be indexed.
    """
    sql = engine()
    stored = Document.objects.select_for_update(no_key=True).filter(pk=document.pk)
    corpus, year = stored.values_list("corpus", "year").get()
    first = int(IndexKey(corpus, year or 0, document.pk))
    with connection.cursor() as cursor:
        if pages is None:
            forget_document(document)
            numbers = sorted(document.pages.values_list("number", flat=True))
        else:
            numbers = sorted(set(pages))
            keys = [(first + number,) for number in numbers]
            cursor.executemany(f"DELETE FROM extraction_search WHERE {sql.key} = %s", keys)
        for start in range(0, len(numbers), BATCH):
            readings = Reading.objects.current_of(document)
            some = readings.filter(page__number__in=numbers[start : start + BATCH]).texts()
            rows = [
                (
                    first + page.number,
                    document.pk,
                    _indexed(CleanedText([page]).text, sql.page_bytes),
                )
                for page in some
            ]
            cursor.executemany(sql.insert, rows)


def forget_document(document: Document) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM extraction_search WHERE {engine().of_document}", [document.pk])


def _indexed(text: str, most_bytes: int | None) -> str:
    return " ".join(words(text)).encode()[:most_bytes].decode(errors="ignore")


@transaction.atomic
def rebuild_index() -> None:
    """Make the whole index anew from the stored pages."""
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM extraction_search")
        for document in Document.objects.order_by("corpus", "year", "pk"):
            index_document(document)
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE extraction_search")
