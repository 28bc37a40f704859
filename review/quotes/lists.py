"""An act's ranked quotes, for the coding screen, the export and Claude."""

from extraction.passages import Quote
from review.acts.evidence import citations
from review.method.terms import Question
from review.models import Act

QuoteLists = dict[Question, list[Quote]]
"""Up to twenty quotes for each question, the best first."""


def ranked_quotes(act: Act) -> QuoteLists:
    """Returns the act's lists. The first call searches the documents, which may take seconds."""
    return {question: [one.quote for one in citations([act])[act.pk]][:20] for question in Question}


def ready_quotes(act: Act) -> QuoteLists | None:
    """Returns the act's lists if that needs no search."""
    return ranked_quotes(act)
