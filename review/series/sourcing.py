"""Finds the shocks that a referee could not check: no source for a field, or a removed one."""

from collections.abc import Sequence

from extraction.models import Corpus, Document
from review.method.terms import Question
from review.series.current import count, listed
from review.series.rows import ShockRow


def lacks(row: ShockRow, question: Question) -> bool:
    """Returns whether it has no source for a field that needs one. An unknown size needs none."""
    needed = question is not Question.SIZE or row.change.amount is not None
    return needed and not row.shock.sources_for(question)


class Sourcing:
    """Rows of the shocks table, by what their sources leave open."""

    def __init__(self, corpus: Corpus, rows: Sequence[ShockRow]) -> None:
        withdrawn = corpus.documents.filter(status=Document.Status.WITHDRAWN).only(
            "sha256", "corpus"
        )
        removed = {document.key for document in withdrawn}
        self.no_motive = [row for row in rows if lacks(row, Question.MOTIVE)]
        self.no_size = [row for row in rows if lacks(row, Question.SIZE)]
        self.bare = [row for row in rows if not row.shock.sources]
        self.only_general = [row for row in rows if row.shock.sources and not _by_field(row)]
        self.citing_removed = [
            row for row in rows if any(one.get("document") in removed for one in row.shock.sources)
        ]

    def warnings(self) -> list[str]:
        problems = {
            "No source at all, for motive or size": self.bare,
            "Only general sources, and none for motive or size": self.only_general,
            "No source for the motive": list(filter(_by_field, self.no_motive)),
            "No source for the size": list(filter(_by_field, self.no_size)),
            "Citing a removed document": self.citing_removed,
        }
        return [
            f"{problem}: {count(len(rows), 'shock')} of {listed([*{row.act: 0 for row in rows}])}."
            for problem, rows in problems.items()
            if rows
        ]


def _by_field(row: ShockRow) -> bool:
    return any(map(row.shock.sources_for, Question))
