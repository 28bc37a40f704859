"""Tracks the acts that a text has lately spoken of, and finds which one a later sentence means."""

from dataclasses import dataclass, field

from extraction.extractors.builtin.candidates import ActName, Bar
from extraction.extractors.builtin.descriptions import Description
from extraction.extractors.builtin.law_index import KnownLaw
from extraction.extractors.builtin.sentence import Sentence, SentenceShape

_PAGES = 3
"""How many pages back an antecedent may be. Overlapping excerpts share more than this."""
_OPPOSITES = {"cut", "increase"}


@dataclass(slots=True, eq=False)
class Antecedent:
    """An act that a later sentence may refer back to."""

    act: ActName | None
    """None for a proposal or a law that has no name here."""
    index: int
    """The last sentence that spoke of it."""
    bar: Bar | None = None
    law: KnownLaw | None = None
    is_likely: bool = False
    """A sentence about it probably tells of a fiscal act, so a bare measure may be part of it."""
    change: str = ""
    goods: str = ""
    topics: set[str] = field(default_factory=set)
    is_tax: bool = False
    has_section: bool = False
    """A heading names it, so "the act" means it until the text names another."""


class Antecedents:
    def __init__(self, sentences: list[Sentence]) -> None:
        self._sentences = sentences
        self._antecedents: list[Antecedent] = []

    def open(self, antecedent: Antecedent) -> None:
        """Makes this the latest antecedent, absorbing any recent one for the same act."""
        sentence = self._sentences[antecedent.index]
        language = sentence.language
        for earlier in self.recent(antecedent.index):
            if antecedent.act and earlier.act == antecedent.act:
                antecedent.topics |= earlier.topics
                antecedent.is_tax |= earlier.is_tax
                antecedent.is_likely |= earlier.is_likely
                antecedent.has_section |= earlier.has_section
                self._antecedents.remove(earlier)
        antecedent.has_section |= sentence.shape is SentenceShape.HEADING
        if antecedent.act:
            antecedent.topics.update(
                antecedent.act.topics or language.topics_in(antecedent.act.name)
            )
            antecedent.is_tax |= bool(language.count(antecedent.act.name, "tax", "tax_title"))
        self._antecedents.append(antecedent)
        if antecedent.law and len(sentence.titles) <= 1:
            self.touch(antecedent, antecedent.index)

    def touch(self, antecedent: Antecedent, index: int) -> None:
        """Notes that a sentence is about this act."""
        sentence = self._sentences[index]
        antecedent.index = index
        antecedent.topics.update(topic for topic, _ in sentence.topics)
        antecedent.is_tax |= sentence.has("tax")
        self._antecedents.remove(antecedent)
        self._antecedents.append(antecedent)

    def recent(self, index: int) -> list[Antecedent]:
        """Returns the antecedents that a sentence can refer to, the latest first.

        A footnote and the body do not refer to each other.
        """
        now, found = self._sentences[index], []
        for antecedent in reversed(self._antecedents[-40:]):
            then = self._sentences[antecedent.index]
            near = then.block == now.block if now.is_aside else now.page - then.page <= _PAGES
            if near and then.is_aside == now.is_aside:
                found.append(antecedent)
        return found

    def latest(self, index: int) -> Antecedent | None:
        return next(iter(self.recent(index)), None)

    def meant_by(self, description: Description, index: int) -> Antecedent | None:
        """Returns the latest act that a described measure repeats or is part of."""
        fitting = (
            antecedent
            for antecedent in self.recent(index)
            if antecedent.act and antecedent.index != index
            if (not description.stands_alone if antecedent.bar else antecedent.is_likely)
            if index - antecedent.index <= 6 or (antecedent.law and not antecedent.bar)
            if _is_of_its_time(description, antecedent)
            and self._fits(description, antecedent, index - antecedent.index)
        )
        return next(fitting, None)

    def _fits(self, description: Description, antecedent: Antecedent, distance: int) -> bool:
        measure, language = description.measure, self._sentences[antecedent.index].language
        name = antecedent.act.name if antecedent.act else ""
        is_social = bool(language.count(name, "social_insurance"))
        is_narrow = is_social or bool(language.topics_in(name)) or bool(antecedent.goods)
        is_close = distance <= 2
        if {measure.change, antecedent.change} == _OPPOSITES:
            return False
        if measure.goods and not antecedent.law and measure.goods != antecedent.goods:
            return False
        if measure.is_distinctive and measure.change != antecedent.change and not is_close:
            return False
        if measure.topic == "tax":
            return antecedent.is_tax and (is_close or not is_narrow)
        if measure.topic in antecedent.topics:
            return True
        # Social insurance has laws of its own.
        if language.count(description.act.name, "social_insurance"):
            return is_social
        return is_close and antecedent.is_tax and measure.is_tax and not is_narrow


def _is_of_its_time(description: Description, antecedent: Antecedent) -> bool:
    """Returns whether the description's year fits the antecedent's.

    A law's changes go on taking effect for years, but are enacted once.
    """
    enacted, year = antecedent.act.year if antecedent.act else None, description.act.year
    if not (enacted and year and (description.date or description.is_enacted)):
        return True
    if antecedent.bar or (description.act.year_stated and not antecedent.law):
        return year == enacted
    return year == enacted or (0 < year - enacted <= 2 and not description.is_enacted)
