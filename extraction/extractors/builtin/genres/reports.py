"""Reads a report sentence by sentence, keeping track of which act is being spoken of."""

from collections.abc import Iterator, Mapping

from extraction.extractors.builtin.candidates import Bar
from extraction.extractors.builtin.context import Context, enactment
from extraction.extractors.builtin.coreference.anaphora import Reference, References
from extraction.extractors.builtin.coreference.antecedents import Antecedent, Antecedents
from extraction.extractors.builtin.descriptions import Description, descriptions
from extraction.extractors.builtin.judge.verdicts import DOUBTFUL, EVIDENCE
from extraction.extractors.builtin.law_index import LawIndex, is_about
from extraction.extractors.builtin.links import Link
from extraction.extractors.builtin.named_laws import is_cited, named_in
from extraction.extractors.builtin.sentence import SentenceShape
from extraction.extractors.builtin.spans.measures import MeasureForm
from extraction.set_aside import SetAside

_GOES_ON = 2
"""For how many sentences an account of an act can go on without referring to it."""


def candidate_sentences(context: Context, law_index: LawIndex) -> list[int]:
    """Returns the sentences worth judging: any that touches on money or law, or follows a law."""
    gate = context.language.pattern("tax", "spending", "law", "enacted")
    found, last_law = [], -_GOES_ON - 1
    for index, sentence in enumerate(context.sentences):
        if law_index.laws_in(index):
            found.append(last_law := index)
        elif sentence.shape is SentenceShape.PROSE and (
            index - last_law <= _GOES_ON or gate.search(sentence.low)
        ):
            found.append(index)
            last_law = index if sentence.has("law") else last_law
    return found


class ReportReader:
    def __init__(self, context: Context, law_index: LawIndex, chances: Mapping[int, float]) -> None:
        """`chances` says how likely each candidate sentence is to tell of a recent fiscal act."""
        self.context, self.law_index, self.chances = context, law_index, chances
        self.antecedents = Antecedents(context.sentences)
        self.references = References(context, law_index, self.antecedents)

    def links(self) -> Iterator[Link]:
        for index in self.chances:
            if self.law_index.laws_in(index):
                yield from self._subject_before_titles(index)
                yield from (named := self._named(index))
                yield from self._beside_old_laws(index, named)
            else:
                yield from self._unnamed(index)

    def _subject_before_titles(self, index: int) -> list[Link]:
        """Returns the link for an opening "The Act" in a sentence that names another law.

        In "The Act adds to the funds of the Harbor Act", the first law is an earlier one.
        """
        if not any(cue.start() == 0 for cue in self.context.sentences[index].find("same_law")):
            return []
        reference = self.references.find(index)
        return self._follow(index, reference.antecedent) if reference else []

    def _named(self, index: int) -> list[Link]:
        sentence = self.context.sentences[index]
        links = named_in(self.context, self.law_index, index)
        # The antecedent opened last is the one that "it" will mean.
        meant_first = sorted(links, key=lambda link: (bool(link.bar), link.is_passing))
        for link in reversed(meant_first):
            is_likely = self.chances[index] >= EVIDENCE or bool(
                link.act.year and self.context.language.count(link.act.name, "fiscal_title")
            )
            is_background = link.bar or not (link.act.year or is_likely)
            if not (link.title and is_background and is_cited(sentence, link.title)):
                self.antecedents.open(Antecedent(link.act, index, link.bar, link.law, is_likely))
        return links

    def _beside_old_laws(self, index: int, named: list[Link]) -> list[Link]:
        """Returns the new measures in a sentence that names no law known to be new."""
        sentence = self.context.sentences[index]
        is_cited_only = all(
            link.bar.set_aside is SetAside.RETROSPECTIVE
            if link.bar
            else link.title and not link.act.year and is_cited(sentence, link.title)
            for link in named
        )
        cue = enactment(sentence)
        if not is_cited_only or (cue and any(is_about(sentence, cue, t) for t in sentence.titles)):
            return []
        found = descriptions(self.context, index)
        return self._described(index, [d for d in found if d.act.year_stated and not d.bar])

    def _unnamed(self, index: int) -> list[Link]:
        sentence = self.context.sentences[index]
        described, is_enacted = descriptions(self.context, index), bool(enactment(sentence))
        reference = self.references.find(index)
        if reference and (antecedent := reference.antecedent):
            was_proposed = antecedent.bar and antecedent.bar.set_aside is SetAside.PROPOSAL
            is_new = described and self._is_new(index, reference, described[0])
            if not (is_new or (was_proposed and is_enacted)) and (antecedent.act or was_proposed):
                return self._follow(index, antecedent)
        if reference and reference.is_another_law:
            found = self._described(index, described, may_be_titled=False)
        else:
            found = self._described(index, described) or self._more_terms(index)
        if not found and is_enacted:
            self.antecedents.open(Antecedent(None, index))
        elif not found and sentence.has("law") and sentence.has("proposal", "not_enacted"):
            bar = Bar(SetAside.PROPOSAL, "It is spoken of as a proposal.")
            self.antecedents.open(Antecedent(None, index, bar))
        return found

    def _is_new(self, index: int, reference: Reference, description: Description) -> bool:
        """Returns whether a sentence that seems to refer back reports a new act instead.

        In "he proposed a cut, and the bill was enacted in June", "the bill" is that cut.
        """
        antecedent, sentence = reference.antecedent, self.context.sentences[index]
        if antecedent is None or not description.stands_alone:
            return False
        if reference.is_pronoun:
            # "These measures followed last year's payroll tax rise" moves on to another act.
            meant = self.antecedents.meant_by(description, index)
            return description.date is not None and meant is not antecedent
        if index - antecedent.index <= 1 or not description.is_enacted:
            return False
        year = antecedent.act.year if antecedent.act else None
        is_later = description.act.year_stated and year not in (None, description.act.year)
        return is_later or sentence.has("proposal")

    def _follow(
        self, index: int, antecedent: Antecedent | None, *, is_inferred: bool = False
    ) -> list[Link]:
        if antecedent is None:
            return []
        leans = index - antecedent.index == 1
        self.antecedents.touch(antecedent, index)
        antecedent.is_likely |= self.chances[index] >= EVIDENCE
        if antecedent.act is None:
            return []
        return [
            Link(
                antecedent.act,
                index,
                antecedent.bar,
                antecedent.law,
                leans_back=leans,
                is_inferred=is_inferred,
            )
        ]

    def _more_terms(self, index: int) -> list[Link]:
        """Returns a link if a sentence with no reference goes on with the last act's terms."""
        latest = self.antecedents.latest(index)
        if not (latest and latest.act and latest.is_likely) or latest.bar:
            return []
        is_earlier = min(self.context.years(index), default=9999) < (latest.act.year or 0)
        if is_earlier or index - latest.index > _GOES_ON or self.chances[index] < EVIDENCE:
            return []
        before, sentence = self.context.sentences[latest.index], self.context.sentences[index]
        has_terms = sentence.has("tax", "spending", "fiscal_hint", "amount", "rate")
        goes_on = has_terms and sentence.stretch == before.stretch
        return self._follow(index, latest, is_inferred=True) if goes_on else []

    def _described(
        self, index: int, described: list[Description], *, may_be_titled: bool = True
    ) -> list[Link]:
        """Returns the links for a sentence's described measures.

        One sentence is about one act, unless it lists measures that cannot be the same one.
        """
        found: list[Link] = []
        for description in described:
            if found and (description.bar or not _is_apart(description, described[0])):
                continue
            if description.bar:
                # General talk of programmes is not worth keeping, even as set aside.
                if description.measure.is_tax and description.measure.is_change:
                    found.append(self._as_new_act(index, description))
            elif self.chances[index] < DOUBTFUL and not description.stands_alone:
                break
            elif (antecedent := self.antecedents.meant_by(description, index)) and (
                may_be_titled or not antecedent.law
            ):
                found += self._follow(index, antecedent, is_inferred=True)
            elif description.is_definite:
                found.append(self._as_new_act(index, description))
        return found

    def _as_new_act(self, index: int, description: Description) -> Link:
        act, measure, bar = description.act, description.measure, description.bar
        is_likely = self.chances[index] >= EVIDENCE and measure.form is not MeasureForm.MENTIONED
        self.antecedents.open(
            Antecedent(
                act,
                index,
                bar,
                None,
                is_likely,
                measure.change,
                measure.goods,
                is_tax=measure.is_tax,
            )
        )
        return Link(act, index, bar, description=description)


def _is_apart(description: Description, first: Description) -> bool:
    """Returns whether a measure must be another act than the sentence's first."""
    measure = description.measure
    if measure.topic in (first.measure.topic, "tax"):
        return False
    if description.act.year_stated and first.act.year_stated:
        return description.act.year != first.act.year
    return (
        measure.is_distinctive and not first.is_enacted and measure.change != first.measure.change
    )
