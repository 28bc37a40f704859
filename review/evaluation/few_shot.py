"""Examples for a model's prompt, from a corpus's own decisions."""

import random
from typing import Any

from extraction.models import Corpus
from extraction.parsing.cleaned_text import CleanedText, flatten
from extraction.passages import Quote, with_pages
from review.acts.evidence import citations
from review.evaluation.precision import is_settled
from review.models import Act, Verdict

ACCEPTED = 5
REJECTED = 3
CONTEXT = 400
"""The most characters shown on each side of an example's passage."""
LONGEST_PASSAGE = 1500
"""The most characters in an example's passage."""


def build_examples(corpus: Corpus, seed: int) -> list[dict[str, Any]]:
    """Returns up to five accepted passages and three rejected ones, each of a different act.

    The same seed and the same decisions give the same examples.
    """
    chance = random.Random(seed)
    decided = corpus.acts.filter(status__in=(Act.Status.ACCEPTED, Act.Status.REJECTED))
    ordered = sorted(filter(is_settled, decided), key=lambda act: (act.year or 0, act.name, act.pk))
    chance.shuffle(ordered)
    wanted = {True: ACCEPTED, False: REJECTED}
    examples = []
    for act in ordered:
        accepted = act.status == Act.Status.ACCEPTED
        if not wanted[accepted]:
            continue
        reason = "" if accepted else _rejection_reason(act)
        if (accepted or reason) and (quotes := _quotes(act)):
            examples.append(_example(act, chance.choice(quotes), reason))
            wanted[accepted] -= 1
    return examples


def _rejection_reason(act: Act) -> str:
    """Returns why the act was rejected, or "" if it makes no example.

    A duplicate makes none, nor does a real act outside the study: its passage is good evidence, and
    would teach the opposite.
    """
    verdict = act.verdicts.filter(value=Verdict.Value.REJECTED).order_by("at").last()
    real = (Verdict.Reason.DUPLICATE, Verdict.Reason.OUTSIDE_STUDY)
    if verdict is None or verdict.reason in real:
        return ""
    if verdict.reason == Verdict.Reason.OTHER:
        return "does not meet the criteria"
    return verdict.get_reason_display().lower()


def _quotes(act: Act) -> list[Quote]:
    cited = (citation.quote for citation in citations([act])[act.pk] if citation.counts)
    return [quote for quote in cited if len(quote.text) <= LONGEST_PASSAGE]


def _example(act: Act, quote: Quote, reason: str) -> dict[str, Any]:
    ids = {pk for passage in quote.passages for pk in (passage.reading_id, passage.last_reading_id)}
    cleaned = CleanedText(with_pages().filter(pk__in=ids).texts())
    start, end = cleaned.locate(quote.anchor.place)
    # Footnotes follow the body in cleaned text, but neither is context for the other.
    first, last = (0, cleaned.body_length) if start < cleaned.body_length else (start, end)
    before, after = (cleaned.text[first:start], cleaned.text[end:last]) if end else ("", "")
    return {
        "act_id": act.pk,
        "act_name": act.name,
        "year": act.year,
        "accepted": not reason,
        "reason": reason,
        "document": str(quote.document),
        "document_year": quote.document.year,
        "page": quote.page,
        "before": _whole_words(flatten(before)[::-1])[::-1],
        "passage": quote.text,
        "after": _whole_words(flatten(after)),
    }


def _whole_words(text: str) -> str:
    return text if len(text) <= CONTEXT else text[: CONTEXT + 1].rpartition(" ")[0]
