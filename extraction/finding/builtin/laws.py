"""Judges each law that a sentence names, in the light of the pages around it."""

from collections import defaultdict
from dataclasses import replace

from extraction.finding.builtin.catalogue import Catalogue, Entry, amends
from extraction.finding.builtin.criteria import BARE_MENTION, is_cited, judge_law
from extraction.finding.builtin.dates import nearest, year_under_review
from extraction.finding.builtin.findings import Act, Finding
from extraction.finding.builtin.measures import worded
from extraction.finding.builtin.prose import Sentence
from extraction.finding.builtin.reasons import Verdict
from extraction.finding.builtin.setting import Setting, enactment
from extraction.finding.builtin.titles import Title
from extraction.finding.interface import SetAside

_PAGES = 4
_BY_ITS_TITLE = Verdict(None, 0.45, "A recent tax law is named, though its changes are not given.")
_SHARED = Verdict(
    SetAside.NO_CHANGE,
    0.35,
    "The sentence speaks of several laws, and not of this one's own change.",
)


class Laws:
    def __init__(self, setting: Setting, catalogue: Catalogue) -> None:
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

    def named_in(self, index: int) -> list[tuple[Finding, Entry, bool]]:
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
            finding = Finding(
                act, index, *(_SHARED if is_passing and not verdict.set_aside else verdict)
            )
            results.append((finding, entry, is_cited(sentence, title.start)))
        return sorted(results, key=lambda result: bool(result[0].set_aside))

    def is_shared(self, finding: Finding) -> bool:
        return finding.reason == _SHARED.reason

    def judge(
        self, index: int, entry: Entry, span: tuple[int, int], *, is_offered: bool = False
    ) -> Verdict:
        sentences = self._setting.sentences
        vouched = is_offered or any(
            abs(page - sentences[index].page) <= _PAGES for page in self._offered[entry.title.name]
        )
        verdict = judge_law(self._setting, index, entry, span, vouched=vouched)
        is_titled = any(title.start == span[0] for title in sentences[index].titles)
        if verdict is BARE_MENTION and not vouched and is_titled and self._is_unmistakable(entry):
            return _BY_ITS_TITLE
        return verdict

    def _is_unmistakable(self, entry: Entry) -> bool:
        """A recent tax law must reach the reviewer even if only a table or a heading names it."""
        setting, year = self._setting, entry.title.year
        is_fiscal = setting.language.count(entry.title.stem, "tax", "tax_title")
        return bool(year and year <= year_under_review(setting.source) and is_fiscal)

    def _amendment(self, index: int, title: Title, entry: Entry) -> tuple[Entry, Act] | None:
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
        act = Act(name, year, bool(date), topics=language.topics_in(name), year_is_given=bool(date))
        return Entry(replace(title, name=name), year, is_enacted=True), act


def _changes_something(sentence: Sentence, title: Title) -> bool:
    """Whether the law is the subject of a verb, as against cited in passing."""
    return any(
        verb.start() > title.end
        and sentence.words_between(title.end, verb.start()) <= 2
        and not sentence.language.pattern("enacted").fullmatch(verb[0])
        for verb in sentence.find("changed", "provided")
    )
