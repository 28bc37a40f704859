"""Reads a report sentence by sentence, keeping track of which act is being spoken of."""

import re
from collections.abc import Iterator

from extraction.finding.builtin.catalogue import Catalogue, is_about
from extraction.finding.builtin.criteria import grounds, is_fiscal, strength
from extraction.finding.builtin.dates import year_under_review
from extraction.finding.builtin.descriptions import ASSUMED, DATED, Description, describe_acts
from extraction.finding.builtin.findings import Act, Finding
from extraction.finding.builtin.laws import Laws
from extraction.finding.builtin.measures import Form, Measure, describe, find_measures, subjects
from extraction.finding.builtin.prose import Sentence, Shape
from extraction.finding.builtin.setting import Setting, enactment
from extraction.finding.builtin.threads import Thread, Threads
from extraction.finding.builtin.titles import YEAR
from extraction.finding.interface import SetAside

_GOES_ON = "The text goes on about the same measure"


class ReportReader:
    def __init__(self, setting: Setting, *, alone: bool = False) -> None:
        """`alone` is for a passage taken out of its document, where "the act" was named before."""
        self.setting, self.alone = setting, alone
        self.catalogue = Catalogue(setting)
        self.laws = Laws(setting, self.catalogue)
        self.threads = Threads(setting.sentences)

    def findings(self) -> Iterator[Finding]:
        gate = self.setting.language.pattern("tax", "spending", "law", "enacted")
        for index, sentence in enumerate(self.setting.sentences):
            named = self._named(index)
            yield from named
            if sentence.shape is not Shape.PROSE:
                continue
            if named:
                cue = enactment(sentence)
                spent = cue and any(is_about(sentence, cue, t) and t.year for t in sentence.titles)
                if not spent and all(f.set_aside not in (None, SetAside.PROPOSAL) for f in named):
                    firm = [d for d in describe_acts(self.setting, index) if d.basis >= DATED]
                    yield from self._described(index, firm)
                continue
            latest = self.threads.latest(index)
            if (latest and index - latest.index <= 2) or gate.search(sentence.low):
                yield from self._unnamed(index, sentence, latest)

    def _named(self, index: int) -> list[Finding]:
        found = self.laws.named_in(index)
        # The thread opened last is the one that "it" will mean.
        for finding, entry in sorted(reversed(found), key=lambda pair: not pair[0].set_aside):
            self.threads.open(Thread(finding.act, finding.set_aside, index, entry))
        return [finding for finding, _ in found]

    def _unnamed(self, index: int, sentence: Sentence, latest: Thread | None) -> list[Finding]:
        described = describe_acts(self.setting, index)
        thread, cue = self._referred_to(index, sentence, latest)
        # "He proposed a cut, and the bill was enacted in June" brings in a law of its own.
        if cue and thread and described and enactment(sentence):
            is_new = sentence.has("proposal") or (
                described[0].year_is_given
                and thread.act
                and thread.act.year not in (None, described[0].act.year)
            )
            if is_new and index - thread.index > 1:
                cue = None
        if (
            cue
            and thread
            and thread.act
            and not (thread.set_aside is SetAside.PROPOSAL and enactment(sentence))
        ):
            return self._reference(index, thread, thread.act, cue)
        if cue and thread and thread.set_aside and not enactment(sentence):
            self.threads.touch(thread, index)
            return [self._own(index, d) for d in described[:1] if d.verdict.set_aside]
        if found := self._described(index, described):
            return found
        if cue and (thread or self.alone) and (found := self._nameless_law(index, sentence)):
            return found
        if latest and latest.act and self._gives_more_terms(index, sentence, latest):
            return [self._goes_on(index, latest, latest.act, 0.3 + strength(sentence))]
        if enactment(sentence):
            self.threads.open(Thread(None, None, index))
        elif sentence.has("law") and sentence.has("proposal", "not_enacted"):
            self.threads.open(Thread(None, SetAside.PROPOSAL, index))
        return []

    def _referred_to(
        self, index: int, sentence: Sentence, latest: Thread | None
    ) -> tuple[Thread | None, re.Match[str] | None]:
        """The words that point back to a law, if there are any, and its thread, if it is known."""
        for cue in sentence.find("dated_law"):
            digits = re.search(YEAR, cue[0])
            if digits and (entry := self.catalogue.of_year(int(digits[0]), index)):
                self.threads.open(thread := Thread(entry.act, None, index, entry))
                return thread, cue
        distance = index - latest.index if latest else 0
        for cue in sentence.find("same_law"):
            is_title = sentence.quote(cue).split()[-1][0].isupper()
            for thread in self.threads.recent(index):
                if thread.entry and (is_title or (thread.has_section and thread is latest)):
                    return thread, cue
            if latest and distance <= 8:
                return latest, cue
            return None, cue
        for cue in sentence.find("same_subject") if latest and distance == 1 else ():
            if sentence.words_between(0, cue.start()) <= 2 and sentence.has("provides", "changed"):
                return latest, cue
        return None, None

    def _reference(self, index: int, thread: Thread, act: Act, cue: re.Match[str]) -> list[Finding]:
        sentence, leans = self.setting.sentences[index], index - thread.index == 1
        hinted = sentence.has("fiscal_hint") and sentence.has("provides", "changed")
        fiscal = hinted or sentence.has("tax", "spending", "amount")
        if thread.set_aside in (
            SetAside.PROPOSAL,
            SetAside.OTHER_GOVERNMENT,
        ) or self.setting.is_old(act.year):
            self.threads.touch(thread, index)
            reason = thread.set_aside or SetAside.RETROSPECTIVE
            return [Finding(act, index, reason, 0.05, f"{_GOES_ON}.", leans)] if fiscal else []
        if sentence.has("would") and not enactment(sentence):
            return []
        if thread.entry:
            verdict = self.laws.judge(
                index, thread.entry, cue.span(), is_offered=not thread.set_aside
            )
            if not verdict.set_aside:
                return [self._goes_on(index, thread, act, verdict.confidence - 0.08)]
        elif fiscal and not sentence.has("proposal"):
            return [self._goes_on(index, thread, act, 0.35 + strength(sentence))]
        if sentence.has("same_law"):
            self.threads.touch(thread, index)
        return []

    def _goes_on(self, index: int, thread: Thread, act: Act, confidence: float) -> Finding:
        leans = index - thread.index == 1
        self.threads.touch(thread, index)
        thread.set_aside = None
        reason = _GOES_ON + grounds(self.setting.sentences[index])
        return Finding(act, index, None, confidence, reason, leans)

    def _described(self, index: int, described: list[Description]) -> list[Finding]:
        """One sentence is about one act, unless it lists measures that cannot be the same one."""
        found: list[Finding] = []
        for description in described:
            first = described[0]
            if found and (description.verdict.set_aside or not _is_apart(description, first)):
                continue
            thread = (
                None if description.verdict.set_aside else self.threads.meant_by(description, index)
            )
            if thread and thread.act and thread.index != index:
                if thread.is_live:
                    found.append(
                        self._goes_on(index, thread, thread.act, description.verdict.confidence)
                    )
            elif description.basis != ASSUMED or self._can_be_assumed(index, description):
                found.append(self._own(index, description))
        return found

    def _own(self, index: int, description: Description) -> Finding:
        measure, verdict = description.measure, description.verdict
        self.threads.open(
            Thread(
                description.act,
                verdict.set_aside,
                index,
                change=measure.change,
                is_tax=measure.is_tax,
            )
        )
        return Finding(description.act, index, *verdict)

    def _can_be_assumed(self, index: int, description: Description) -> bool:
        """With no date and no word of enactment, only a specific past change is taken as made."""
        sentence, measure = self.setting.sentences[index], description.measure
        if sentence.has("future") or self.setting.is_proposing(index, 2):
            return False
        if measure.is_distinctive:
            return measure.topic != "tax"
        return sentence.has("amount", "rate_change") and sentence.has("simple_past")

    def _nameless_law(self, index: int, sentence: Sentence) -> list[Finding]:
        """As in "The legislation raises the exemption", where an enactment was just reported."""
        setting = self.setting
        if sentence.has("proposal", "would") or setting.other_government(index, 0):
            return []
        following = setting.sentences[index + 1 : index + 2]
        fiscal = (
            is_fiscal(sentence)
            or bool(sentence.topics)
            or any(is_fiscal(s) and not s.has("proposal", "would") for s in following)
        )
        if not (sentence.has("provides", "changed") and fiscal):
            return []
        latest = year_under_review(setting.source)
        years = [date.year for date in setting.dates(index) if date.is_when]
        year = min(*years, setting.year_before(index) or latest, latest)
        if setting.is_old(year) or (
            self.alone and setting.is_proposing(index, 1) and not sentence.has("enacted")
        ):
            return []
        topic, _, is_tax = next(subjects(sentence), ("spending", None, False))
        name = describe(Measure(topic, "law", Form.LAW, 0, 0, is_tax), year, setting.language)
        act = Act(
            name, year, named=False, topics=(topic,) if sentence.topics else (), year_is_given=False
        )
        self.threads.open(Thread(act, None, index, is_tax=is_tax))
        reason = f"A law, probably of {year}, is described but not named" + grounds(sentence)
        return [Finding(act, index, None, 0.35 + strength(sentence), reason, leans_back=True)]

    def _gives_more_terms(self, index: int, sentence: Sentence, thread: Thread) -> bool:
        """Whether a sentence with no subject of its own carries on with the act's provisions."""
        if not thread.is_live or not thread.act or index - thread.index > 2:
            return False
        if sentence.has("proposal", "hypothetical") or self.setting.other_government(index, 80):
            return False
        if any(
            date.is_when and date.year < (thread.act.year or 0)
            for date in self.setting.dates(index)
        ):
            return False
        measures = [m for m in find_measures(sentence) if m.form in (Form.DONE, Form.NOUN)]
        if any(m.topic not in thread.topics for m in measures) and sentence.has("social_insurance"):
            return False
        if measures:
            return sentence.has("amount", "rate", "provides")
        return (
            sentence.has("rate_change")
            and sentence.has("tax", "fiscal_hint")
            and sentence.has("changed")
        )


def _is_apart(description: Description, first: Description) -> bool:
    if description.measure.topic in (first.measure.topic, "tax"):
        return False
    if description.year_is_given and first.year_is_given:
        return description.act.year != first.act.year
    return (
        description.measure.is_distinctive
        and first.basis < DATED
        and description.measure.change != first.measure.change
    )
