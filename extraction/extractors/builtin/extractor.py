"""Runs the built-in extractor: picks the reader for a document, and classifies single passages."""

from collections.abc import Sequence

from extraction.extractors.base import Classification, DocumentInfo, Excerpt, Mention, Result
from extraction.extractors.builtin.assemble import gather
from extraction.extractors.builtin.budgets import model as budget_model
from extraction.extractors.builtin.budgets.costings.prose import with_costing_tables
from extraction.extractors.builtin.budgets.packages import is_budget, package_of
from extraction.extractors.builtin.budgets.reader import BudgetReader, named_packages
from extraction.extractors.builtin.candidates import Candidate
from extraction.extractors.builtin.context import Context
from extraction.extractors.builtin.genres.bills import is_bill, own_act, read_bill
from extraction.extractors.builtin.genres.reports import ReportReader, candidate_sentences
from extraction.extractors.builtin.judge.cues import CueJudge
from extraction.extractors.builtin.judge.features import Describer
from extraction.extractors.builtin.judge.model import LearnedJudge, Model, shipped
from extraction.extractors.builtin.judge.verdicts import DOUBTFUL, Judge, verdicts
from extraction.extractors.builtin.law_index import LawIndex
from extraction.extractors.builtin.sentence import read_prose
from extraction.lexicon.countries import load_country, load_language
from extraction.parsing.cleaned_text import CleanedText, PageText
from extraction.set_aside import SetAside, is_claimed

CLEAR = 0.95
"""The least confidence of a mention that no extractor should miss."""
MOST_PAGES_WHOLE = 400


class BuiltinExtractor:
    def __init__(self, model: Model | None = None) -> None:
        self._model = model or shipped()

    def extract(self, excerpt: Excerpt) -> Result:
        cleaned = CleanedText(excerpt.pages)
        context = context_of(excerpt, cleaned)
        package = package_of(context) if context.country.announcements_count else ""
        mentions = gather(self._candidates(context, package), context.sentences, cleaned)
        if context.country.announcements_count:
            mentions = with_costing_tables(mentions, context, excerpt, cleaned, package)
        return Result(tuple(mentions))

    def classify(self, text: str, source: DocumentInfo) -> Classification:
        """With no queue to keep short, an act that would be doubtful counts."""
        mentions = self.extract(Excerpt(source, (PageText(1, text),))).mentions
        if not mentions:
            return Classification(False, None, 1 - DOUBTFUL, "It speaks of no specific fiscal act.")
        best = max(
            mentions, key=lambda mention: (is_claimed(mention.set_aside), mention.confidence)
        )
        if is_claimed(best.set_aside):
            return Classification(True, best.name, best.confidence, best.reasoning)
        sureness = round(1 - max(best.confidence, 0.05), 2)
        return Classification(False, None, sureness, f"{best.name}: {best.reasoning}")

    def _candidates(self, context: Context, package: str) -> list[Candidate]:
        if bill := own_act(context):
            return list(read_bill(context, *bill))
        reported = self._reported(context)
        if not context.country.announcements_count:
            return reported
        announced: list[Candidate] = []
        if package:
            announced = BudgetReader(context, budget_model.shipped()).candidates(package)
        elif packages := named_packages(context):
            announced = list(BudgetReader(context, budget_model.shipped()).reported(packages))
        taken = {candidate.sentence for candidate in announced}
        return announced + [
            candidate
            for candidate in reported
            if candidate.sentence not in taken
            and not (package and _is_noise_in_a_speech(candidate))
        ]

    def _reported(self, context: Context) -> list[Candidate]:
        law_index = LawIndex(context)
        sentences = candidate_sentences(context, law_index)
        judge: Judge = (
            LearnedJudge(Describer(context, law_index, sentences), self._model)
            if context.language.code == "en"
            else CueJudge(context, law_index, sentences)
        )
        links = list(ReportReader(context, law_index, judge.chances).links())
        return list(verdicts(context, links, judge))


def is_read_whole(source: DocumentInfo, pages: Sequence[PageText]) -> bool:
    """Returns whether a document is a budget or a bill, whose far parts tell of one measure."""
    return is_budget(source, pages) or is_bill(source, pages)


def context_of(excerpt: Excerpt, cleaned: CleanedText) -> Context:
    source, country = excerpt.source, load_country(excerpt.source.country)
    language = load_language(source.language or country.languages[0])
    return Context(read_prose(excerpt, cleaned, language), source, country, language)


def clear_mentions(excerpt: Excerpt) -> tuple[Mention, ...]:
    """Returns the recent fiscal acts that an excerpt plainly names. No extractor may miss them."""
    return tuple(
        mention
        for mention in BuiltinExtractor().extract(excerpt).mentions
        if mention.named and mention.year and not mention.set_aside and mention.confidence >= CLEAR
    )


def _is_noise_in_a_speech(candidate: Candidate) -> bool:
    """Returns whether to drop a candidate that the report reader found in a budget speech.

    There an unnamed proposal is really an announcement, and an act with no year is existing law.
    """
    act = candidate.act
    if not is_claimed(candidate.set_aside):
        return candidate.set_aside is SetAside.PROPOSAL and not act.named
    return not (act.year and act.year_is_given)
