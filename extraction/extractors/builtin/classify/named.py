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


def judge_law(
    setting: Context, index: int, entry: KnownLaw, span: tuple[int, int], *, vouched: bool
) -> Judgement:
    """`span` is where the sentence refers to the law.

    `vouched` says that a sentence nearby has shown the law to be both recent and fiscal.
    """
    sentence = setting.sentences[index]
    if sentence.shape is SentenceShape.CONTENTS:
        return Judgement(SetAside.CONTENTS, 0.05, "It is listed on a contents page.")
    if setting.is_old(year := entry.year or entry.latest_year):
        reason = f"It dates from {year}, too long before this {setting.source.year} document."
        return Judgement(SetAside.RETROSPECTIVE, 0.1, reason)
    if words := setting.other_owner(index, *span):
        return Judgement(SetAside.OTHER_GOVERNMENT, 0.1, f"It is another government's (“{words}”).")
    if words := _proposed(setting, index, entry, span):
        return Judgement(SetAside.PROPOSAL, 0.25, f"It is spoken of as a proposal (“{words}”).")
    fiscal_title = bool(setting.language.pattern("fiscal_title").search(entry.title.stem))
    sequel = _sequel(setting, index)
    if not (fiscal_title or vouched or sequel or is_fiscal(sentence)):
        return Judgement(SetAside.NOT_FISCAL, 0.1, "Nothing is said of taxes or public spending.")
    if not year and not _reads_as_recent(setting, index, entry, span, vouched):
        reason = "The title has no year, and nothing shows that the law is recent."
        return Judgement(SetAside.RETROSPECTIVE, 0.25, reason)
    if _serves_a_proposal(sentence, span):
        return Judgement(SetAside.NO_CHANGE, 0.2, "The law is cited in support of a proposal.")
    if not (sequel or _shows_change(sentence, fiscal_title=fiscal_title)):
        return BARE_MENTION
    confidence = 0.5 + 0.14 * fiscal_title + 0.08 * bool(entry.year) + strength(sentence)
    return Judgement(None, confidence, "A recent law is named" + grounds(sentence))


def _sequel(setting: Context, index: int) -> bool:
    """Whether the next sentence gives the taxes or spending of a law that this one sets going."""
    sentence, following = setting.sentences[index], setting.sentences[index + 1 : index + 2]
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


def _proposed(setting: Context, index: int, entry: KnownLaw, span: tuple[int, int]) -> str:
    """The words that make the law itself a proposal. One can propose to extend a real law."""
    sentence, (start, end) = setting.sentences[index], span
    if enactment(sentence) or is_cited(sentence, start):
        return ""
    doubts = sentence.find("proposal", "not_enacted")
    for cue in doubts:
        if cue.end() <= start and sentence.words_between(cue.end(), start) <= 3:
            return sentence.quote(cue)
    if entry.is_enacted:
        return ""
    if hit := sentence.language.pattern("would").search(sentence.plain, end, end + 22):
        return sentence.quote(hit)
    is_bill = entry.title.is_bill
    if entry.latest_year or (entry.year and entry.year < setting.source.year and not is_bill):
        return ""
    for cue in doubts:
        if entry.year or is_bill or 0 <= cue.start() - end <= 30:
            return sentence.quote(cue)
    return entry.title.name if is_bill and not setting.country.announcements_count else ""


def _serves_a_proposal(sentence: Sentence, span: tuple[int, int]) -> bool:
    """As in "I recommend more funds for the X Act", which tells nothing of what the law did."""
    if enactment(sentence) or not sentence.preceded_by("proposal", span[0], len(sentence.text)):
        return False
    return not (_acts(sentence, span) or sentence.preceded_by("by_new_law", span[0], 5))


def is_cited(sentence: Sentence, start: int) -> bool:
    """Words such as "under" or "provided by" take the law that follows for granted."""
    return sentence.preceded_by("by_law", start, 5)


def _acts(sentence: Sentence, span: tuple[int, int]) -> bool:
    return any(sentence.followed_by(cue, span[1], 18) for cue in ("changed", "provided"))


def _reads_as_recent(
    setting: Context, index: int, entry: KnownLaw, span: tuple[int, int], vouched: bool
) -> bool:
    """For a title with no year. A standing law is cited or amended; a new one does things."""
    sentence, years, (start, end) = setting.sentences[index], setting.years(index), span
    if sentence.has("long_ago") or (years and all(map(setting.is_old, years))):
        return False
    if vouched or entry.is_enacted:
        return True
    if (
        (not years and setting.is_old(setting.year_before(index)))
        or sentence.has("would")
        or entry.title.is_number
        or sentence.preceded_by("standing_law", start, 5)
        or sentence.followed_by("passive", end, 2)
        or (sentence.followed_by("tax", end, 2) and not sentence.followed_by("law_money", end, 2))
    ):
        return False
    has_figures = sentence.has("tax") and sentence.has("amount", "rate")
    changes = any(measure.form is not MeasureForm.MOVED for measure in find_measures(sentence))
    return (
        _acts(sentence, span)
        or (bool(years) and sentence.followed_by("took_effect", end, 10))
        or (has_figures and sentence.followed_by("past", end, 2))
        or sentence.followed_by("law_money", end, 2)
        or sentence.preceded_by("by_new_law", start, 5)
        or (changes and is_cited(sentence, start))
    )


_PAGES = 4
_BY_ITS_TITLE = Judgement(
    None, 0.45, "A recent tax law is named, though its changes are not given."
)
_SHARED = Judgement(
    SetAside.NO_CHANGE,
    0.35,
    "The sentence speaks of several laws, and not of this one's own change.",
)


class Laws:
    def __init__(self, setting: Context, catalogue: LawIndex) -> None:
        self._setting = setting
        self._named = [catalogue.laws_in(index) for index in range(len(setting.sentences))]
        self._offered: defaultdict[str, set[int]] = defaultdict(set)
        """The pages with a sentence that by itself shows a law to be recent and fiscal."""
        self._own_sentences: defaultdict[str, set[int]] = defaultdict(set)
        """The sentences that tell of its own changes."""
        for index, named in enumerate(self._named):
            for title, entry in named:
                span = title.start, title.end
                if not judge_law(setting, index, entry, span, vouched=False).set_aside:
                    self._offered[entry.title.name].add(setting.sentences[index].page)
                    if len({id(other) for _, other in named}) == 1 or _changes_something(
                        setting.sentences[index], title
                    ):
                        self._own_sentences[entry.title.name].add(index)

    def named_in(self, index: int) -> list[tuple[Candidate, KnownLaw, bool]]:
        """Each law in a sentence, evidence first, and whether it is only cited."""
        if not self._named[index]:
            return []
        sentence = self._setting.sentences[index]
        found = []
        for title, listed in self._named[index]:
            entry, act = self._amendment(index, title, listed) or (listed, listed.act)
            verdict = self.judge(index, entry, (title.start, title.end))
            found.append((title, entry, act, verdict))
        is_shared = len({act for _, _, act, verdict in found if not verdict.set_aside}) > 1
        results = []
        for title, entry, act, verdict in found:
            # A law with neither a year nor a sentence of its own is only being cited.
            is_vague = not (entry.year or entry.is_enacted)
            has_more = is_vague or not self._own_sentences[entry.title.name] <= {index}
            is_passing = is_shared and has_more and not _changes_something(sentence, title)
            finding = Candidate(
                act, index, *(_SHARED if is_passing and not verdict.set_aside else verdict)
            )
            results.append((finding, entry, is_cited(sentence, title.start)))
        return sorted(results, key=lambda result: bool(result[0].set_aside))

    def is_shared(self, finding: Candidate) -> bool:
        return finding.reason == _SHARED.reason

    def judge(
        self, index: int, entry: KnownLaw, span: tuple[int, int], *, is_offered: bool = False
    ) -> Judgement:
        sentences = self._setting.sentences
        vouched = is_offered or any(
            abs(page - sentences[index].page) <= _PAGES for page in self._offered[entry.title.name]
        )
        verdict = judge_law(self._setting, index, entry, span, vouched=vouched)
        is_titled = any(title.start == span[0] for title in sentences[index].titles)
        if verdict is BARE_MENTION and not vouched and is_titled and self._is_unmistakable(entry):
            return _BY_ITS_TITLE
        return verdict

    def _is_unmistakable(self, entry: KnownLaw) -> bool:
        """A recent tax law must reach the reviewer even if only a table or a heading names it."""
        setting, year = self._setting, entry.title.year
        is_fiscal = setting.language.count(entry.title.stem, "tax", "tax_title")
        return bool(year and year <= year_under_review(setting.source) and is_fiscal)

    def _amendment(
        self, index: int, title: Title, entry: KnownLaw
    ) -> tuple[KnownLaw, ActName] | None:
        """In "the Pensions Act was amended last July", a new law is known by an old one."""
        setting, sentence = self._setting, self._setting.sentences[index]
        if (title.year and not setting.is_old(title.year)) or sentence.has("would", "not_enacted"):
            return None
        cue = amends(sentence, title)
        if not cue or (cue.start() < title.start and sentence.has("proposal")):
            return None
        date = nearest(setting.dates(index), *cue.span(), 70 + title.end - title.start)
        if not date and not enactment(sentence):
            return None
        source, language = setting.source, setting.language
        year = date.year if date else setting.year_before(index) or year_under_review(source)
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
