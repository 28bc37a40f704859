"""The tables that can be exported, for the command, the downloads and releases."""

from collections.abc import Callable
from dataclasses import dataclass

from extraction.models import Corpus
from extraction.spreadsheets.writing import Table
from review.dataset import evidence_tables


@dataclass(frozen=True)
class Export:
    description: str
    table: Callable[[Corpus, bool], Table]
    """Given the corpus, and whether to include every status."""


EXPORTS = {
    "acts": Export("One row for each act.", evidence_tables.acts_table),
    "passages": Export("The evidence, with its document and page.", evidence_tables.passages_table),
    "documents": Export("What was read, with each file's hash.", evidence_tables.documents_table),
    "pages": Export("The cleaned text of every page.", evidence_tables.pages_table),
}
