"""Reads a report sentence by sentence, keeping track of which act is being spoken of."""

import re
from collections.abc import Iterator

from extraction.extractors.builtin.candidates import Candidate
from extraction.extractors.builtin.classify.named import Laws
from extraction.extractors.builtin.classify.unnamed import (
    ASSUMED,
    DATED,
    Description,
    describe_acts,
)
from extraction.extractors.builtin.classify.unnamed_fallback import infer_act
from extraction.extractors.builtin.context import Context, enactment
from extraction.extractors.builtin.coreference.anaphora import Reference, References
from extraction.extractors.builtin.coreference.antecedents import Antecedent, Antecedents
from extraction.extractors.builtin.law_index import LawIndex, is_about
from extraction.extractors.builtin.sentence import SentenceShape
from extraction.extractors.builtin.spans.measures import MeasureForm
from extraction.set_aside import SetAside


class ReportReader:
    def __init__(self, context: Context, *, alone: bool = False) -> None:
        """`alone` is for a passage taken out of its document, where "the act" was named before."""
        self.context, self.alone = context, alone
        law_index = LawIndex(context)
        self.laws = Laws(context, law_index)
        self.antecedents = Antecedents(context.sentences)
        self.references = References(context, law_index, self.laws, self.antecedents)

    def candidates(self) -> Iterator[Candidate]:
        gate = self.context.language.pattern("tax", "spending", "law", "enacted")
        for index, sentence in enumerate(self.context.sentences):
            yield from self._subject_before_titles(index)
            if named := self._named(index):
                yield from named
                yield from self._beside_old_laws(index, named)
            elif self._may_matter(index, gate) and sentence.shape is SentenceShape.PROSE:
                yield from self._unnamed(index)

    def _may_matter(self, index: int, gate: re.Pattern[str]) -> bool:
        if gate.search(self.context.sentences[index].low):
            return True
        latest = self.antecedents.latest(index)
        return latest is not None and index - latest.index <= 2

    def _subject_before_titles(self, index: int) -> list[Candidate]:
        """Returns the candidate for an opening "The Act" in a sentence that names another law.

        In "The Act adds to the funds of the Harbor Act", the first law is an earlier one.
        """
        sentence = self.context.sentences[index]
        if not sentence.titles or not any(cue.start() == 0 for cue in sentence.find("same_law")):
            return []
        reference = self.references.find(index)
        if reference and (antecedent := reference.antecedent) and antecedent.act:
            return self.references.follow(index, reference.cue, antecedent, antecedent.act)
        return []

    def _named(self, index: int) -> list[Candidate]:
        found = self.laws.named_in(index)
        # The antecedent opened last is the one that "it" will mean.
        for candidate, law, is_cited in reversed(found):
            if not (
                is_cited and candidate.set_aside in (SetAside.RETROSPECTIVE, SetAside.NOT_FISCAL)
            ):
                self.antecedents.open(Antecedent(candidate.act, candidate.set_aside, index, law))
        return [candidate for candidate, _, _ in found]

    def _beside_old_laws(self, index: int, named: list[Candidate]) -> list[Candidate]:
        """Returns the new measures in a sentence whose named laws all fail the criteria."""
        sentence = self.context.sentences[index]
        if any(candidate.set_aside in (None, SetAside.PROPOSAL) for candidate in named):
            return []
        cue = enactment(sentence)
        if cue and any(title.year and is_about(sentence, cue, title) for title in sentence.titles):
            return []
        if any(self.laws.is_shared(candidate) for candidate in named):
            return []
        firm = [found for found in describe_acts(self.context, index) if found.basis >= DATED]
        return self._described(index, firm)

    def _unnamed(self, index: int) -> list[Candidate]:
        sentence, described = self.context.sentences[index], describe_acts(self.context, index)
        is_enacted = enactment(sentence) is not None
        reference = self.references.find(index)
        if reference and described and self._is_new(index, reference, described[0]):
            reference = None
        if reference and (antecedent := reference.antecedent):
            was_proposed = antecedent.set_aside is SetAside.PROPOSAL
            if antecedent.act and not (was_proposed and is_enacted):
                return self.references.follow(index, reference.cue, antecedent, antecedent.act)
            if was_proposed and not is_enacted:
                self.antecedents.touch(antecedent, index)
                return [self._as_new_act(index, d) for d in described[:1] if d.judgement.set_aside]
        found = self._described(index, described)
        if not found and reference and (reference.antecedent or self._named_earlier(index)):
            found = self.references.nameless_law(index)
        found = found or self.references.more_terms(index)
        found = found or self._described(index, infer_act(self.context, index))
        if not found and is_enacted:
            self.antecedents.open(Antecedent(None, None, index))
        elif not found and sentence.has("law") and sentence.has("proposal", "not_enacted"):
            self.antecedents.open(Antecedent(None, SetAside.PROPOSAL, index))
        return found

    def _is_new(self, index: int, reference: Reference, description: Description) -> bool:
        """Returns whether a sentence that seems to refer back reports a new act instead.

        In "he proposed a cut, and the bill was enacted in June", "the bill" is that cut.
        """
        antecedent = reference.antecedent
        sentence = self.context.sentences[index]
        if antecedent is None:
            return False
        if not sentence.has("same_law", "dated_law"):
            # "These measures followed last year's payroll tax rise" moves on to another act.
            is_firm = description.basis >= DATED and description.date is not None
            return is_firm and self.antecedents.meant_by(description, index) is not antecedent
        if index - antecedent.index <= 1 or not enactment(sentence):
            return False
        year = antecedent.act.year if antecedent.act else None
        is_later = description.year_is_given and year not in (None, description.act.year)
        return is_later or sentence.has("proposal")

    def _named_earlier(self, index: int) -> bool:
        return self.alone and not self.context.is_proposing(index, 1)

    def _described(self, index: int, described: list[Description]) -> list[Candidate]:
        """Returns the candidates for a sentence's described measures.

        One sentence is about one act, unless it lists measures that cannot be the same one.
        """
        found: list[Candidate] = []
        if len(described) > 1 and self._is_misplaced(index, *described[:2]):
            described = described[1:]
        for description in described:
            set_aside, confidence, _ = description.judgement
            if found and (set_aside or not _is_apart(description, described[0])):
                continue
            antecedent = None if set_aside else self.antecedents.meant_by(description, index)
            if antecedent and antecedent.act and antecedent.index != index:
                if antecedent.is_live:
                    found.append(
                        self.references.extend(index, antecedent, antecedent.act, confidence)
                    )
            elif description.basis != ASSUMED or self._can_be_assumed(index, description):
                found.append(self._as_new_act(index, description))
        return found

    def _is_misplaced(self, index: int, package: Description, part: Description) -> bool:
        """Returns whether a package would put its tax part under a law that is not about tax.

        The tax cuts in a package do not belong to the law that gave its spending.
        """
        if not (package.measure.is_complete and part.measure.is_tax and part.basis >= DATED):
            return False
        antecedent = self.antecedents.meant_by(package, index)
        return antecedent is not None and antecedent.law is not None and not antecedent.is_tax

    def _as_new_act(self, index: int, description: Description) -> Candidate:
        act, measure, judgement = description.act, description.measure, description.judgement
        antecedent = Antecedent(
            act, judgement.set_aside, index, change=measure.change, is_tax=measure.is_tax
        )
        self.antecedents.open(antecedent)
        return Candidate(act, index, *judgement)

    def _can_be_assumed(self, index: int, description: Description) -> bool:
        """With no date and no word of enactment, only a specific past change is taken as made."""
        sentence, measure = self.context.sentences[index], description.measure
        if sentence.has("future") or self.context.is_proposing(index, 2):
            return False
        is_deed = measure.form is MeasureForm.DONE and sentence.preceded_by(
            "authority", measure.start, 12
        )
        if measure.topic != "tax" and (measure.is_distinctive or is_deed):
            return True
        return sentence.has("amount", "rate_change") and sentence.has("simple_past")


def _is_apart(description: Description, first: Description) -> bool:
    """Returns whether a measure must be another act than the sentence's first."""
    measure = description.measure
    if measure.topic in (first.measure.topic, "tax"):
        return False
    if description.year_is_given and first.year_is_given:
        return description.act.year != first.act.year
    return measure.is_distinctive and first.basis < DATED and measure.change != first.measure.change
