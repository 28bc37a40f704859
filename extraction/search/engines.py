"""The SQL of the `extraction_search` table: FTS5 on SQLite, a tsvector on PostgreSQL."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import connection

from extraction.search.query import Query


@dataclass(frozen=True)
class Engine:
    key: str
    insert: str
    """SQL that takes a key, a document's id and the page's words."""
    of_document: str
    matches: str
    expression: Callable[[Query], str]
    page_bytes: int | None = None


def _fts5(query: Query) -> str:
    terms = (f'"{" ".join(term.words)}"{"*" * term.open}' for term in query.terms)
    return f"words: ({' AND '.join(terms)})"


def _tsquery(query: Query) -> str:
    return " & ".join(
        " <-> ".join(f"'{word}'" for word in term.words) + ":*" * term.open for term in query.terms
    )


_ENGINES = {
    "sqlite": Engine(
        key="rowid",
        insert="INSERT INTO extraction_search (rowid, document, words) VALUES (%s, %s, %s)",
        of_document="extraction_search MATCH 'document: ' || %s",
        matches="extraction_search MATCH %s",
        expression=_fts5,
    ),
    "postgresql": Engine(
        key="key",
        insert="INSERT INTO extraction_search VALUES (%s, %s, to_tsvector('simple', %s))"
        " ON CONFLICT (key) DO UPDATE SET words = excluded.words",
        of_document="document = %s",
        matches="words @@ to_tsquery('simple', %s)",
        expression=_tsquery,
        # A tsvector holds a megabyte, and can take over twice the room of its text.
        page_bytes=300_000,
    ),
}


def engine() -> Engine:
    return _ENGINES[connection.vendor]
