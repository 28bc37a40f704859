"""Resolves references to an act that do not name it: "the act", "it also", "the 1977 law"."""

import re
from typing import NamedTuple

from extraction.extractors.builtin.candidates import ActName, Candidate
from extraction.extractors.builtin.classify.confidence import grounds, strength
from extraction.extractors.builtin.classify.named import Laws, is_fiscal
from extraction.extractors.builtin.context import Context, enactment
from extraction.extractors.builtin.coreference.antecedents import Antecedent, Antecedents
from extraction.extractors.builtin.law_index import LawIndex
from extraction.extractors.builtin.law_titles import YEAR
from extraction.extractors.builtin.sentence import SentenceShape
from extraction.extractors.builtin.spans.dates import year_under_review
from extraction.extractors.builtin.spans.measures import (
    Measure,
    MeasureForm,
    describe,
    find_measures,
    subjects,
)
from extraction.set_aside import SetAside

_GOES_ON = "The text goes on about the same measure"
_REACH = 8
"""For how many sentences "the legislation" can mean the last one spoken of."""


class Reference(NamedTuple):
    cue: re.Match[str]
    antecedent: Antecedent | None
    """None when no recent sentence has the law that the cue refers to."""


class References:
    def __init__(self, context: Context, law_index: LawIndex, laws: Laws, antecedents: Antecedents):
        self.context, self.law_index, self.laws, self.antecedents = (
            context,
            law_index,
            laws,
            antecedents,
        )

    def find(self, index: int) -> Reference | None:
        sentence, recent = self.context.sentences[index], self.antecedents.recent(index)
        for cue in sentence.find("dated_law"):
            digits = re.search(YEAR, cue[0])
            if digits and (law := self.law_index.of_year(int(digits[0]), index)):
                self.antecedents.open(dated := Antecedent(law.act, None, index, law))
                return Reference(cue, dated)
        latest = recent[0] if recent else None
        for cue in sentence.find("same_law"):
            # With a capital, "the Act" means one that has a title.
            is_title = sentence.quote(cue).split()[-1][0].isupper()
            for antecedent in recent:
                if antecedent.law and (
                    is_title or (antecedent.has_section and antecedent is latest)
                ):
                    return Reference(cue, antecedent)
            return Reference(cue, latest if latest and index - latest.index <= _REACH else None)
        for cue in sentence.find("same_subject") if latest and index - latest.index == 1 else ():
            if sentence.words_between(0, cue.start()) <= 2 and sentence.has("provides", "changed"):
                return Reference(cue, latest)
        return None

    def follow(
        self, index: int, cue: re.Match[str], antecedent: Antecedent, act: ActName
    ) -> list[Candidate]:
        """Returns the candidate, if any, that a sentence adds to the act that it refers to."""
        sentence, leans = self.context.sentences[index], index - antecedent.index == 1
        hinted = sentence.has("fiscal_hint") and sentence.has("provides", "changed")
        fiscal = hinted or sentence.has("tax", "spending", "amount")
        failed = antecedent.set_aside in (SetAside.PROPOSAL, SetAside.OTHER_GOVERNMENT)
        if failed or self.context.is_old(act.year):
            self.antecedents.touch(antecedent, index)
            reason = antecedent.set_aside if failed else SetAside.RETROSPECTIVE
            return [Candidate(act, index, reason, 0.05, f"{_GOES_ON}.", leans)] if fiscal else []
        if sentence.has("would") and not enactment(sentence):
            return []
        if antecedent.law:
            judgement = self.laws.judge(
                index, antecedent.law, cue.span(), is_offered=antecedent.is_live
            )
            if not judgement.set_aside:
                return [self.extend(index, antecedent, act, judgement.confidence - 0.08)]
        elif fiscal and not sentence.has("proposal"):
            return [self.extend(index, antecedent, act, 0.35 + strength(sentence))]
        if sentence.has("same_law"):
            self.antecedents.touch(antecedent, index)
        return []

    def extend(
        self, index: int, antecedent: Antecedent, act: ActName, confidence: float
    ) -> Candidate:
        """Returns a sentence as further evidence of an antecedent, which is then not set aside."""
        leans = index - antecedent.index == 1
        self.antecedents.touch(antecedent, index)
        antecedent.set_aside = None
        reason = _GOES_ON + grounds(self.context.sentences[index])
        return Candidate(act, index, None, confidence, reason, leans)

    def more_terms(self, index: int) -> list[Candidate]:
        """Returns a candidate if a sentence with no reference goes on with the last act's terms."""
        sentence, antecedent = self.context.sentences[index], self.antecedents.latest(index)
        if not (
            antecedent and antecedent.is_live and antecedent.act and index - antecedent.index <= 2
        ):
            return []
        if sentence.has("proposal", "hypothetical") or self.context.other_government(index, 80):
            return []
        if min(self.context.years(index), default=9999) < (antecedent.act.year or 0):
            return []
        measures = [
            m for m in find_measures(sentence) if m.form in (MeasureForm.DONE, MeasureForm.NOUN)
        ]
        if any(m.topic not in antecedent.topics for m in measures) and sentence.has(
            "social_insurance"
        ):
            return []
        restates = sentence.has("rate_change") and sentence.has("changed")
        if (measures and sentence.has("amount", "rate", "provides")) or (
            restates and sentence.has("tax", "fiscal_hint")
        ):
            return [self.extend(index, antecedent, antecedent.act, 0.3 + strength(sentence))]
        return []

    def nameless_law(self, index: int) -> list[Candidate]:
        """Returns a candidate for a law that is referred to but has no name.

        An example is "The legislation raises the exemption", just after an enactment is reported.
        """
        context, sentence = self.context, self.context.sentences[index]
        if not sentence.has("provides", "changed") or context.other_government(index, 0):
            return []
        facts = [s for s in context.sentences[index : index + 2] if not s.has("proposal", "would")]
        if sentence not in facts or not (sentence.topics or any(map(is_fiscal, facts))):
            return []
        latest = year_under_review(context.source)
        year = min(*context.years(index), context.year_before(index) or latest, latest)
        if context.is_old(year):
            return []
        # Name the law after what was said to be enacted, rather than after a further provision.
        before = [s for s in context.before(index, 1) if s.topics and enactment(s)]
        topic, _, is_tax = next(subjects((*before, sentence)[0]), ("spending", None, False))
        measure = Measure(topic, "law", MeasureForm.LAW, 0, 0, is_tax, self._heading(index, topic))
        topics = (topic,) if before or sentence.topics else ()
        name = describe(measure, year, context.language)
        act = ActName(name, year, named=False, topics=topics, year_is_given=False)
        self.antecedents.open(Antecedent(act, None, index, is_tax=is_tax))
        reason = f"A law, probably of {year}, is described but not named" + grounds(sentence)
        return [Candidate(act, index, None, 0.35 + strength(sentence), reason, leans_back=True)]

    def _heading(self, index: int, topic: str) -> str:
        """Returns the heading above a spending law, which names it better than "spending" does."""
        above = self.context.before(index, 6)[-1:]
        if topic == "spending" and above and above[0].shape is SentenceShape.HEADING:
            is_plain = re.fullmatch(r"[^\d:$]{8,60}", above[0].text)
            return above[0].text.lower() if is_plain else ""
        return ""
