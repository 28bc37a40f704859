"""Chooses the pages that a paid model reads: by `builtin`'s learned model, and a seeded sample."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from extraction.extractors.base import DocumentInfo, Excerpt
from extraction.extractors.builtin.extractor import MOST_PAGES_WHOLE, context_of, is_read_whole
from extraction.extractors.builtin.genres.reports import candidate_sentences
from extraction.extractors.builtin.judge.features import Describer
from extraction.extractors.builtin.judge.model import LearnedJudge, Model, shipped
from extraction.extractors.builtin.law_index import LawIndex
from extraction.extractors.chunking import chunks
from extraction.extractors.screening import Screened, has_prose, screen
from extraction.lexicon.countries import load_country
from extraction.parsing.cleaned_text import CleanedText, PageText
from extraction.parsing.language import detect_language

LEARNED = "en"
"""The language that the learned model knows."""
LEAST_EXPECTED = 0.12
"""A page is sent if it is expected to hold this many sentences that tell of a recent act."""
TAX_MARGIN = 6
"""A sentence on taxes, which cost most to miss, sends its page at this many times less."""
LIKELY = 0.15
"""The probability at which one sentence sends even a table, or a page with no fiscal wording."""
FEWEST_PAGES = 26
"""A shorter document is no long report, and screening it further would save next to nothing."""
SAMPLED_ONE_IN = 50
FEWEST_SAMPLED_FROM = 10
"""A document with fewer screened-out pages than this gives none to the sample."""


@dataclass
class PageOdds:
    """What the learned model makes of a page's sentences."""

    expected: float = 0
    likeliest: float = 0
    likeliest_on_taxes: float = 0
    names_a_recent_law: bool = False

    def may_hold_an_act(self, least: float) -> bool:
        return self.names_a_recent_law or (
            max(self.expected, TAX_MARGIN * self.likeliest_on_taxes) >= least
        )


def screen_for_a_model(
    source: DocumentInfo,
    pages: Sequence[PageText],
    model: Model | None = None,
    least: float = LEAST_EXPECTED,
) -> dict[int, Screened]:
    """Returns why to leave pages out, by number.

    The learned model knows long English reports of what was enacted. It has no say on other
    languages, on bills, or where a budget's announcements count, which it takes for proposals.
    """
    if source.language != LEARNED:
        return screen(pages, "")
    screened = screen(pages, LEARNED)
    odds: Mapping[int, PageOdds] | None = None
    is_report = len(pages) >= FEWEST_PAGES and not is_read_whole(source, pages)
    if is_report and not load_country(source.country).announcements_count:
        odds = _odds(source, pages, model or shipped())
    for page in pages:
        is_table = screened.get(page.number) is Screened.TABLE
        if _is_strange(page, is_table) or (
            odds is not None and odds[page.number].likeliest >= LIKELY
        ):
            screened.pop(page.number, None)
        elif odds is not None and not odds[page.number].may_hold_an_act(least):
            screened.setdefault(page.number, Screened.UNLIKELY)
    return screened


def sample_of(screened: Mapping[int, str], seed: str) -> list[int]:
    """Returns the screened-out pages to send all the same, which show what the screen loses."""
    numbers = sorted(number for number, why in screened.items() if why != Screened.BLANK)
    count = (len(numbers) - FEWEST_SAMPLED_FROM) // SAMPLED_ONE_IN + 1
    return sorted(random.Random(seed).sample(numbers, count))


def _is_strange(page: PageText, is_table: bool) -> bool:
    """Whether a page has prose in another language, or too damaged to be known for English."""
    language = detect_language([page.text])
    return language != LEARNED and bool(language or not is_table) and has_prose(page.text)


def _odds(source: DocumentInfo, pages: Sequence[PageText], model: Model) -> dict[int, PageOdds]:
    found: defaultdict[int, PageOdds] = defaultdict(PageOdds)
    for indexes in chunks(range(len(pages)), size=MOST_PAGES_WHOLE, overlap=0):
        excerpt = Excerpt(source, tuple(pages[index] for index in indexes))
        for number, chance, on_taxes, is_recent_law in _sentences(excerpt, model):
            odds = found[number]
            odds.expected += chance
            odds.likeliest = max(odds.likeliest, chance)
            odds.likeliest_on_taxes = max(odds.likeliest_on_taxes, chance * on_taxes)
            odds.names_a_recent_law |= is_recent_law
    return found


def _sentences(excerpt: Excerpt, model: Model) -> Iterator[tuple[int, float, bool, bool]]:
    """Yields each judged sentence once for each page that it is on."""
    context, source = context_of(excerpt, CleanedText(excerpt.pages)), excerpt.source
    laws = LawIndex(context)
    judge = LearnedJudge(Describer(context, laws, candidate_sentences(context, laws)), model)
    for index, chance in judge.chances.items():
        sentence = context.sentences[index]
        is_recent = any(
            (law.year or 0) >= source.year - source.window for _, law in laws.laws_in(index)
        )
        for number in {sentence.page, sentence.last_page}:
            yield number, chance, sentence.has("tax"), is_recent
