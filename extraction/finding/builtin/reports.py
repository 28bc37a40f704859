"""Reads a report sentence by sentence, keeping track of which act is being spoken of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from extraction.finding.builtin.catalogue import Catalogue, Entry
from extraction.finding.builtin.criteria import grounds, judge_law, strength
from extraction.finding.builtin.dates import nearest, year_under_review
from extraction.finding.builtin.descriptions import Description, describe_act
from extraction.finding.builtin.findings import Act, Finding
from extraction.finding.builtin.measures import Form, find_measures, worded
from extraction.finding.builtin.prose import Sentence, Shape
from extraction.finding.builtin.setting import Setting, enactment
from extraction.finding.builtin.titles import YEAR, Title
from extraction.finding.interface import SetAside

_REACH = 20
"""For how many sentences "the act" can go on meaning the same one."""


@dataclass(slots=True)
class Focus:
    """The act that "it" or "the legislation" would now mean."""

    act: Act | None
    """None for a proposal or a law that has no name here."""
    set_aside: SetAside | None
    index: int
    entry: Entry | None = None


class ReportReader:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.catalogue = Catalogue(setting)
        self.focus: Focus | None = None
        self._offered: dict[str, int] = {}
        """The page on which each act was last offered."""

    def findings(self) -> Iterator[Finding]:
        gate = self.setting.language.pattern("tax", "spending", "law", "enacted", "amount")
        for index, sentence in enumerate(self.setting.sentences):
            if self.focus and (
                index - self.focus.index > _REACH
                or sentence.is_aside != self.setting.sentences[self.focus.index].is_aside
            ):
                self.focus = None
            laws = self.catalogue.laws_in(index)
            follows = self.focus and index - self.focus.index <= 2
            if laws or follows or gate.search(sentence.low):
                yield from self._read(index, sentence, laws)

    def _read(
        self, index: int, sentence: Sentence, laws: list[tuple[Title, Entry]]
    ) -> list[Finding]:
        found = [
            self._amendment(index, title, entry)
            or self._law(index, entry, (title.start, title.end))
            for title, entry in laws
        ]
        if found:
            best = min(range(len(found)), key=lambda at: bool(found[at].set_aside))
            entry = laws[best][1] if found[best].act.name == laws[best][1].act.name else None
            self.focus = Focus(found[best].act, found[best].set_aside, index, entry)
            if found[best].set_aside in (None, SetAside.PROPOSAL) or not enactment(sentence):
                return found
        if sentence.shape is not Shape.PROSE:
            return found
        if not found and (back := self._back_reference(index, sentence)) is not None:
            return back
        description = describe_act(self.setting, index)
        if not found and (finding := self._continuation(index, sentence, description)):
            return [finding]
        if description and not (
            found and (description.verdict.set_aside or not description.is_dated)
        ):
            self.focus = Focus(description.act, description.verdict.set_aside, index)
            return [*found, Finding(description.act, index, *description.verdict)]
        if not found and sentence.has("law") and not sentence.has("same_law"):
            proposed = sentence.has("proposal", "not_enacted") and not enactment(sentence)
            if proposed or enactment(sentence):
                self.focus = Focus(None, SetAside.PROPOSAL if proposed else None, index)
        return found

    def _law(self, index: int, entry: Entry, span: tuple[int, int]) -> Finding:
        page = self.setting.sentences[index].page
        known = page - self._offered.get(entry.title.name, -9) <= 3
        verdict = judge_law(self.setting, index, entry, span, known_fiscal=known)
        if not verdict.set_aside and (
            not known or self.setting.sentences[index].has("tax", "spending")
        ):
            self._offered[entry.title.name] = page
        return Finding(entry.act, index, *verdict)

    def _amendment(self, index: int, title: Title, entry: Entry) -> Finding | None:
        """ "The Pensions Act was amended last July" speaks of a new law by way of an old one."""
        setting, sentence = self.setting, self.setting.sentences[index]
        if entry.year and not setting.is_old(entry.year):
            return None
        for cue in sentence.find("amended"):
            if 0 <= title.start - cue.end() <= 1 or 0 <= cue.start() - title.end <= 2:
                date = nearest(setting.dates(index), *cue.span(), 70)
                if not date or date.year > setting.source.year or sentence.has("proposal", "would"):
                    return None
                words = worded("amendments", title.name, setting.language)
                name = worded("dated", words, setting.language, date.year)
                amendment = Entry(replace(title, name=name), date.year, is_enacted=True)
                return self._law(index, amendment, (title.start, title.end))
        return None

    def _back_reference(self, index: int, sentence: Sentence) -> list[Finding] | None:
        """None when the sentence does not refer back to a law, or it is not known to which."""
        for cue in sentence.find("dated_law"):
            year = re.match(YEAR, cue[0]) or re.search(YEAR, cue[0])
            if year and (entry := self.catalogue.of_year(int(year[0]), index)):
                self.focus = Focus(entry.act, None, index, entry)
                return self._refer(index, cue.span(), self.focus)
        focus = self.focus
        if not focus:
            return None
        cues = sentence.find("same_law")
        if not cues and index - focus.index == 1:
            subjects = sentence.find("same_subject")
            cues = [
                cue
                for cue in subjects
                if sentence.words_between(0, cue.start()) <= 2
                and sentence.has("provides", "changed")
            ]
        if not cues:
            return None
        if focus.act is None or (focus.set_aside is SetAside.PROPOSAL and enactment(sentence)):
            if enactment(sentence):
                focus.set_aside, focus.act = None, None
            focus.index = index
            return [] if focus.set_aside else self._unnamed_law(index, sentence)
        return self._refer(index, cues[0].span(), focus)

    def _refer(self, index: int, span: tuple[int, int], focus: Focus) -> list[Finding]:
        assert focus.act
        sentence = self.setting.sentences[index]
        leans, focus.index = index - focus.index == 1, index
        fiscal = sentence.has("tax", "spending", "amount") or (
            sentence.has("fiscal_hint") and sentence.has("provides", "changed")
        )
        if focus.set_aside in (
            SetAside.PROPOSAL,
            SetAside.OTHER_GOVERNMENT,
            SetAside.RETROSPECTIVE,
        ):
            reason = "It goes on about the same measure."
            return (
                [Finding(focus.act, index, focus.set_aside, 0.05, reason, leans)] if fiscal else []
            )
        if focus.entry:
            finding = self._law(index, focus.entry, span)
            if finding.set_aside:
                return []
            focus.set_aside = None
            return [replace(finding, confidence=finding.confidence - 0.08, leans_back=leans)]
        if not fiscal or sentence.has("proposal", "would"):
            return []
        reason = "The text goes on about the same measure" + grounds(sentence)
        return [Finding(focus.act, index, None, 0.35 + strength(sentence), reason, leans)]

    def _unnamed_law(self, index: int, sentence: Sentence) -> list[Finding] | None:
        """ "The legislation raises the exemption", where an enactment was just reported."""
        if not (sentence.has("provides", "changed") and (sentence.topics or sentence.has("tax"))):
            return None
        if sentence.has("proposal", "would") or self.setting.other_government(index, 0):
            return None
        language, latest = self.setting.language, year_under_review(self.setting.source)
        year = min(self.setting.year_before(index) or latest, latest)
        if self.setting.is_old(year):
            return None
        from extraction.finding.builtin.measures import label

        topic = sentence.topics[0][0] if sentence.topics else "tax"
        name = worded("dated", worded("law", label(topic, language), language), language, year)
        act = Act(name, year, named=False, topics=(topic,) if sentence.topics else ())
        self.focus = Focus(act, None, index)
        reason = f"A law, probably of {year}, is described but not named" + grounds(sentence)
        return [Finding(act, index, None, 0.35 + strength(sentence), reason, True)]

    def _continuation(
        self, index: int, sentence: Sentence, description: Description | None
    ) -> Finding | None:
        """A sentence that gives more of the terms of the act just offered."""
        focus = self.focus
        if not focus or not focus.act or focus.set_aside not in (None, SetAside.NO_CHANGE):
            return None
        if sentence.has("proposal", "would") and not (
            description and not description.verdict.set_aside
        ):
            return None
        act, distance = focus.act, index - focus.index
        if description:
            if description.verdict.set_aside or not _fits(
                description, act, distance, self.setting, focus
            ):
                return None
            confidence = description.verdict.confidence
        else:
            years = [date.year for date in self.setting.dates(index) if date.is_when]
            if distance > 2 or any(year < (act.year or 0) for year in years):
                return None
            measures = [m for m in find_measures(sentence) if m.form is not Form.MOVED]
            terms = sentence.has("rate_change") or (
                measures and sentence.has("amount", "rate", "provides")
            )
            if (
                not terms
                or not sentence.has("tax", "fiscal_hint")
                or sentence.has("hypothetical")
                or self.setting.other_government(index, 80)
            ):
                return None
            if not sentence.has("changed", "change"):
                return None
            confidence = 0.3 + strength(sentence)
        focus.index, focus.set_aside = index, None
        reason = "The text goes on about the same measure" + grounds(sentence)
        return Finding(act, index, None, confidence, reason, distance == 1)


def _fits(
    description: Description, act: Act, distance: int, setting: Setting, focus: Focus
) -> bool:
    """Whether a described measure is the act in focus rather than another one."""
    year, topics = description.act.year, description.act.topics
    if description.is_dated and act.year and year != act.year:
        return False
    if distance > 8 or (act.year and year and year < act.year and distance > 1):
        return False
    about = setting.language.topics_in(act.name) or act.topics
    if not act.named:
        return not topics or topics == about or (not about and distance <= 2)
    is_tax_law = bool(setting.language.pattern("tax", "tax_title").search(act.name.lower()))
    if about:
        return bool(set(topics) & set(about)) or (not topics and distance == 1)
    return distance <= 2 or (is_tax_law and not topics)
