"""Judges each law that a sentence names, in the light of the pages around it."""

from collections import defaultdict
from dataclasses import replace

from extraction.extractors.builtin.candidates import ActName, Candidate
from extraction.extractors.builtin.classify.confidence import Judgement, grounds, strength
from extraction.extractors.builtin.context import Context, enactment
from extraction.extractors.builtin.law_index import KnownLaw, LawIndex, amends
from extraction.extractors.builtin.law_titles import Title
from extraction.extractors.builtin.sentence import Sentence, SentenceShape
from extraction.extractors.builtin.spans.dates import nearest, year_under_review
from extraction.extractors.builtin.spans.measures import MeasureForm, find_measures, worded
from extraction.set_aside import SetAside

BARE_MENTION = Judgement(SetAside.NO_CHANGE, 0.3, "The law is mentioned, but not what it changes.")
_PAGES = 4
"""How many pages away a sentence can vouch that a law is recent and fiscal."""
_BY_ITS_TITLE = Judgement(
    None, 0.45, "A recent tax law is named, though its changes are not given."
)
_SHARED = Judgement(
    SetAside.NO_CHANGE,
    0.35,
    "The sentence speaks of several laws, and not of this one's own change.",
)


def judge_law(
    context: Context, index: int, law: KnownLaw, span: tuple[int, int], *, vouched: bool
) -> Judgement:
    """Returns whether a sentence is evidence of the law that it refers to at `span`, and why.

    `vouched` says that a sentence nearby has shown the law to be both recent and fiscal.
    """
    sentence = context.sentences[index]
    if sentence.shape is SentenceShape.CONTENTS:
        return Judgement(SetAside.CONTENTS, 0.05, "It is listed on a contents page.")
    if context.is_old(year := law.year or law.latest_year):
        reason = f"It dates from {year}, too long before this {context.source.year} document."
        return Judgement(SetAside.RETROSPECTIVE, 0.1, reason)
    if words := context.other_owner(index, *span):
        return Judgement(SetAside.OTHER_GOVERNMENT, 0.1, f"It is another government's (“{words}”).")
    if words := _proposed(context, index, law, span):
        return Judgement(SetAside.PROPOSAL, 0.25, f"It is spoken of as a proposal (“{words}”).")
    fiscal_title = bool(context.language.pattern("fiscal_title").search(law.title.stem))
    fiscal_next = _next_sentence_is_fiscal(context, index)
    if not (fiscal_title or vouched or fiscal_next or is_fiscal(sentence)):
        return Judgement(SetAside.NOT_FISCAL, 0.1, "Nothing is said of taxes or public spending.")
    if not year and not _reads_as_recent(context, index, law, span, vouched):
        reason = "The title has no year, and nothing shows that the law is recent."
        return Judgement(SetAside.RETROSPECTIVE, 0.25, reason)
    if _serves_a_proposal(sentence, span):
        return Judgement(SetAside.NO_CHANGE, 0.2, "The law is cited in support of a proposal.")
    if not (fiscal_next or _shows_change(sentence, fiscal_title=fiscal_title)):
        return BARE_MENTION
    confidence = 0.5 + 0.14 * fiscal_title + 0.08 * bool(law.year) + strength(sentence)
    return Judgement(None, confidence, "A recent law is named" + grounds(sentence))


def _next_sentence_is_fiscal(context: Context, index: int) -> bool:
    """Whether the next sentence gives the taxes or spending of a law that this one introduces."""
    sentence, following = context.sentences[index], context.sentences[index + 1 : index + 2]
    if not following or len(sentence.titles) != 1 or not sentence.has("provides", "enacted"):
        return False
    after = following[0]
    if after.block != sentence.block or after.titles or after.has("proposal", "would"):
        return False
    return after.has("provides") and after.has("tax", "spending") and is_fiscal(after)


def is_fiscal(sentence: Sentence) -> bool:
    """Whether the sentence by itself shows that a law taxes or spends."""
    if any(m.form is not MeasureForm.LAW for m in find_measures(sentence)):
        return True
    if sentence.topics and sentence.has("provides", "changed"):
        return True
    if sentence.has("tax"):
        return sentence.has("provides", "enacted") and not sentence.has("regulation")
    if sentence.has("regulation"):
        return False
    if sentence.has("amount"):
        return sentence.has("spending", "spends")
    return sentence.has("spending") and sentence.has("changed")


def _shows_change(sentence: Sentence, *, fiscal_title: bool) -> bool:
    if sentence.shape is not SentenceShape.PROSE:
        return fiscal_title and bool(enactment(sentence))
    if sentence.has("tax", "spending", "amount") or enactment(sentence):
        return True
    if fiscal_title and sentence.has("provides", "change", "changed", "in_force"):
        return True
    return sentence.has("fiscal_hint") and sentence.has("provides", "changed", "change")


def _proposed(context: Context, index: int, law: KnownLaw, span: tuple[int, int]) -> str:
    """Returns the words that make the law itself a proposal, if any.

    A proposal to extend a real law does not make that law a proposal.
    """
    sentence, (start, end) = context.sentences[index], span
    if enactment(sentence) or is_cited(sentence, start):
        return ""
    doubts = sentence.find("proposal", "not_enacted")
    for cue in doubts:
        if cue.end() <= start and sentence.words_between(cue.end(), start) <= 3:
            return sentence.quote(cue)
    if law.is_enacted:
        return ""
    if hit := sentence.language.pattern("would").search(sentence.plain, end, end + 22):
        return sentence.quote(hit)
    is_bill = law.title.is_bill
    if law.latest_year or (law.year and law.year < context.source.year and not is_bill):
        return ""
    for cue in doubts:
        if law.year or is_bill or 0 <= cue.start() - end <= 30:
            return sentence.quote(cue)
    return law.title.name if is_bill and not context.country.announcements_count else ""


def _serves_a_proposal(sentence: Sentence, span: tuple[int, int]) -> bool:
    """Returns whether the law is only cited in support of a proposal.

    "I recommend more funds for the X Act" tells nothing of what the law did.
    """
    if enactment(sentence) or not sentence.preceded_by("proposal", span[0], len(sentence.text)):
        return False
    return not (
        _law_does_something(sentence, span) or sentence.preceded_by("by_new_law", span[0], 5)
    )


def is_cited(sentence: Sentence, start: int) -> bool:
    """Returns whether "under", "provided by" or the like cites the law at `start` as existing."""
    return sentence.preceded_by("by_law", start, 5)


def _law_does_something(sentence: Sentence, span: tuple[int, int]) -> bool:
    return any(sentence.followed_by(cue, span[1], 18) for cue in ("changed", "provided"))


def _reads_as_recent(
    context: Context, index: int, law: KnownLaw, span: tuple[int, int], vouched: bool
) -> bool:
    """Returns whether a law whose title has no year is spoken of as a recent one.

    An old law is cited or amended, whereas a new one is said to change something.
    """
    sentence, years, (start, end) = context.sentences[index], context.years(index), span
    if sentence.has("long_ago") or (years and all(map(context.is_old, years))):
        return False
    if vouched or law.is_enacted:
        return True
    if (
        (not years and context.is_old(context.year_before(index)))
        or sentence.has("would")
        or law.title.is_number
        or sentence.preceded_by("standing_law", start, 5)
        or sentence.followed_by("passive", end, 2)
        or (sentence.followed_by("tax", end, 2) and not sentence.followed_by("law_money", end, 2))
    ):
        return False
    has_figures = sentence.has("tax") and sentence.has("amount", "rate")
    changes = any(measure.form is not MeasureForm.MOVED for measure in find_measures(sentence))
    return (
        _law_does_something(sentence, span)
        or (bool(years) and sentence.followed_by("took_effect", end, 10))
        or (has_figures and sentence.followed_by("past", end, 2))
        or sentence.followed_by("law_money", end, 2)
        or sentence.preceded_by("by_new_law", start, 5)
        or (changes and is_cited(sentence, start))
    )


class Laws:
    def __init__(self, context: Context, law_index: LawIndex) -> None:
        self._context = context
        self._named = [law_index.laws_in(index) for index in range(len(context.sentences))]
        self._offered: defaultdict[str, set[int]] = defaultdict(set)
        """By title, the pages with a sentence that alone shows the law to be recent and fiscal."""
        self._own_sentences: defaultdict[str, set[int]] = defaultdict(set)
        """By title, the sentences that tell of the law's own changes."""
        for index, named in enumerate(self._named):
            for title, law in named:
                span = title.start, title.end
                if not judge_law(context, index, law, span, vouched=False).set_aside:
                    self._offered[law.title.name].add(context.sentences[index].page)
                    if len({id(other) for _, other in named}) == 1 or _changes_something(
                        context.sentences[index], title
                    ):
                        self._own_sentences[law.title.name].add(index)

    def named_in(self, index: int) -> list[tuple[Candidate, KnownLaw, bool]]:
        """Returns each law in a sentence, evidence first, and whether it is only cited."""
        if not self._named[index]:
            return []
        sentence = self._context.sentences[index]
        found = []
        for title, listed in self._named[index]:
            law, act = self._amendment(index, title, listed) or (listed, listed.act)
            judgement = self.judge(index, law, (title.start, title.end))
            found.append((title, law, act, judgement))
        is_shared = len({act for _, _, act, judgement in found if not judgement.set_aside}) > 1
        results = []
        for title, law, act, judgement in found:
            # A law with neither a year nor a sentence of its own is only being cited.
            is_vague = not (law.year or law.is_enacted)
            has_more = is_vague or not self._own_sentences[law.title.name] <= {index}
            is_passing = is_shared and has_more and not _changes_something(sentence, title)
            candidate = Candidate(
                act, index, *(_SHARED if is_passing and not judgement.set_aside else judgement)
            )
            results.append((candidate, law, is_cited(sentence, title.start)))
        return sorted(results, key=lambda result: bool(result[0].set_aside))

    def is_shared(self, candidate: Candidate) -> bool:
        return candidate.reason == _SHARED.reason

    def judge(
        self, index: int, law: KnownLaw, span: tuple[int, int], *, is_offered: bool = False
    ) -> Judgement:
        sentences = self._context.sentences
        vouched = is_offered or any(
            abs(page - sentences[index].page) <= _PAGES for page in self._offered[law.title.name]
        )
        judgement = judge_law(self._context, index, law, span, vouched=vouched)
        is_titled = any(title.start == span[0] for title in sentences[index].titles)
        if judgement is BARE_MENTION and not vouched and is_titled and self._is_unmistakable(law):
            return _BY_ITS_TITLE
        return judgement

    def _is_unmistakable(self, law: KnownLaw) -> bool:
        """Returns whether the title alone shows a recent tax law.

        Such a law must reach the reviewer even if only a table or a heading names it.
        """
        context, year = self._context, law.title.year
        is_fiscal = context.language.count(law.title.stem, "tax", "tax_title")
        return bool(year and year <= year_under_review(context.source) and is_fiscal)

    def _amendment(
        self, index: int, title: Title, law: KnownLaw
    ) -> tuple[KnownLaw, ActName] | None:
        """Returns the new law in "the Pensions Act was amended last July", named after the old."""
        context, sentence = self._context, self._context.sentences[index]
        if (title.year and not context.is_old(title.year)) or sentence.has("would", "not_enacted"):
            return None
        cue = amends(sentence, title)
        if not cue or (cue.start() < title.start and sentence.has("proposal")):
            return None
        date = nearest(context.dates(index), *cue.span(), 70 + title.end - title.start)
        if not date and not enactment(sentence):
            return None
        source, language = context.source, context.language
        year = date.year if date else context.year_before(index) or year_under_review(source)
        year = min(year, source.year)
        name = worded("dated", worded("amendments", title.name, language), language, year)
        act = ActName(
            name, year, bool(date), topics=language.topics_in(name), year_is_given=bool(date)
        )
        return KnownLaw(replace(title, name=name), year, is_enacted=True), act


def _changes_something(sentence: Sentence, title: Title) -> bool:
    """Whether the law is the subject of a verb, as against cited in passing."""
    return any(
        verb.start() > title.end
        and sentence.words_between(title.end, verb.start()) <= 2
        and not sentence.language.pattern("enacted").fullmatch(verb[0])
        for verb in sentence.find("changed", "provided")
    )
