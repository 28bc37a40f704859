"""Finds the shocks that a referee could not check: no source for a field, or a removed one."""

from collections.abc import Sequence

from extraction.models import Corpus, Document
from review.method.terms import Question
from review.series.rows import ShockRow
from review.series.wording import count, listed


class Sourcing:
    """Rows of the shocks table, by what their sources leave open."""

    def __init__(self, corpus: Corpus, rows: Sequence[ShockRow]) -> None:
        withdrawn = corpus.documents.filter(status=Document.Status.WITHDRAWN)
        removed = {document.key for document in withdrawn.only("sha256", "corpus")}
        self.problems = {
            f"No source for the {question}": [
                row for row in rows if row.shock.lacks_source(question)
            ]
            for question in (Question.MOTIVE, Question.SIZE)
        }
        self.problems["Citing a removed document"] = [
            row for row in rows if any(one.get("document") in removed for one in row.shock.sources)
        ]
        self.bare = sum(not row.shock.sources for row in rows)
        self.only_general = sum(
            not any(map(row.shock.sources_for, Question)) for row in rows if row.shock.sources
        )

    def warnings(self) -> list[str]:
        return [
            f"{problem}: {count(len(rows), 'shock')} of {listed([*{row.act: 0 for row in rows}])}."
            for problem, rows in self.problems.items()
            if rows
        ]

    def counts(self) -> str:
        """Returns the warnings' numbers, with any zeros, and how many shocks cite for no field."""
        counted = (f"{what}: {count(len(rows), 'shock')}." for what, rows in self.problems.items())
        unfielded = (
            f" Of those with no source for the motive, {self.bare:,} had no source at all, and "
            f"{self.only_general:,} only general sources, which are tied to no one field."
        )
        return (
            f"{' '.join(counted)}{unfielded * bool(self.bare or self.only_general)} "
            "A shock with neither an amount nor a rate needs no source for its size."
        )
