"""Runs the built-in extractor: picks the reader for a document, and classifies single passages."""

from extraction.extractors.base import Classification, DocumentInfo, Excerpt, Mention, Result
from extraction.extractors.builtin.assemble import gather
from extraction.extractors.builtin.candidates import Candidate
from extraction.extractors.builtin.context import Context
from extraction.extractors.builtin.genres.bills import own_act, read_bill
from extraction.extractors.builtin.genres.budget_speeches import BudgetReader
from extraction.extractors.builtin.genres.reports import ReportReader
from extraction.extractors.builtin.sentence import read_prose
from extraction.lexicon.countries import load_country, load_language
from extraction.parsing.cleaned_text import CleanedText, PageText
from extraction.set_aside import SetAside

CLEAR = 0.8
"""The least confidence of a mention that no extractor should miss."""


class BuiltinExtractor:
    def extract(self, excerpt: Excerpt) -> Result:
        return Result(_mentions(excerpt, alone=False))

    def classify(self, text: str, source: DocumentInfo) -> Classification:
        mentions = _mentions(Excerpt(source, (PageText(1, text),)), alone=True)
        if not mentions:
            return Classification(False, None, 0.85, "It speaks of no specific fiscal act.")
        best = max(mentions, key=lambda mention: (not mention.set_aside, mention.confidence))
        if best.set_aside:
            reason = f"{best.name}: {best.reasoning}"
            return Classification(False, None, round(1 - best.confidence, 2), reason)
        return Classification(True, best.name, best.confidence, best.reasoning)


def clear_mentions(excerpt: Excerpt) -> tuple[Mention, ...]:
    """Returns the recent fiscal acts that an excerpt plainly names. No extractor may miss them."""
    return tuple(
        mention
        for mention in _mentions(excerpt, alone=False)
        if mention.named and mention.year and not mention.set_aside and mention.confidence >= CLEAR
    )


def _mentions(excerpt: Excerpt, *, alone: bool) -> tuple[Mention, ...]:
    source, cleaned = excerpt.source, CleanedText(excerpt.pages)
    country = load_country(source.country)
    language = load_language(source.language or country.languages[0])
    sentences = read_prose(excerpt, cleaned, language)
    candidates = _candidates(Context(sentences, source, country, language), alone=alone)
    return tuple(gather(candidates, sentences, cleaned))


def _candidates(context: Context, *, alone: bool) -> list[Candidate]:
    if bill := own_act(context):
        return list(read_bill(context, *bill))
    reported = list(ReportReader(context, alone=alone).candidates())
    if not context.country.announcements_count:
        return reported
    budget = BudgetReader(context)
    announced = list(budget.candidates())
    taken = {candidate.sentence for candidate in announced}
    return announced + [
        candidate
        for candidate in reported
        if candidate.sentence not in taken
        and not (budget.is_speech and _is_noise_in_a_speech(candidate))
    ]


def _is_noise_in_a_speech(candidate: Candidate) -> bool:
    """Returns whether to drop a candidate that the report reader found in a budget speech.

    There an unnamed proposal is really an announcement, and an act with no year is existing law.
    """
    act = candidate.act
    if candidate.set_aside:
        return candidate.set_aside is SetAside.PROPOSAL and not act.named
    return not (act.year and act.year_is_given)
