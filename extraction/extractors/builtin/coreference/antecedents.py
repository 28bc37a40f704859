"""Tracks the acts that a text has lately spoken of, and finds which one a later sentence means."""

from dataclasses import dataclass, field

from extraction.extractors.builtin.candidates import ActName
from extraction.extractors.builtin.classify.unnamed import ASSUMED, Description
from extraction.extractors.builtin.law_index import KnownLaw
from extraction.extractors.builtin.sentence import Sentence, SentenceShape
from extraction.set_aside import SetAside

_PAGES = 3
"""How many pages back an antecedent may be. Overlapping excerpts share more than this."""

_OPPOSITES = {"cut", "increase"}


@dataclass(slots=True, eq=False)
class Antecedent:
    """An act that a later sentence may refer back to."""

    act: ActName | None
    """None for a proposal or a law that has no name here."""
    set_aside: SetAside | None
    index: int
    """The last sentence that spoke of it."""
    law: KnownLaw | None = None
    change: str = ""
    topics: set[str] = field(default_factory=set)
    is_tax: bool = False
    has_section: bool = False
    """A heading names it, so "the act" means it until the text names another."""

    @property
    def is_live(self) -> bool:
        return self.set_aside in (None, SetAside.NO_CHANGE)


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
                antecedent.has_section |= earlier.has_section
                self._antecedents.remove(earlier)
        antecedent.has_section |= sentence.shape is SentenceShape.HEADING
        if antecedent.act:
            antecedent.topics.update(
                antecedent.act.topics or language.topics_in(antecedent.act.name)
            )
            antecedent.is_tax |= bool(language.count(antecedent.act.name, "tax", "tax_title"))
        self._antecedents.append(antecedent)
        if antecedent.law and len(sentence.titles) == 1:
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
        """Returns the act, offered or not, that a described measure repeats or is part of."""
        is_firm = description.basis > ASSUMED
        for antecedent in self.recent(index):
            distance = index - antecedent.index
            is_far = distance > 6 and not antecedent.law
            if not antecedent.act or antecedent.set_aside is SetAside.NOT_FISCAL:
                continue
            if is_firm and (is_far or not antecedent.is_live):
                continue
            if _is_of_its_time(description, antecedent) and self._fits(
                description, antecedent, distance
            ):
                return antecedent
        return None

    def _fits(self, description: Description, antecedent: Antecedent, distance: int) -> bool:
        measure, language = description.measure, self._sentences[antecedent.index].language
        name = antecedent.act.name if antecedent.act else ""
        is_social = bool(language.count(name, "social_insurance"))
        is_narrow = is_social or bool(language.topics_in(name))
        is_close = distance <= 2
        if {measure.change, antecedent.change} == _OPPOSITES:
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

    A law's changes go on taking effect for a year or so, but are enacted once.
    """
    enacted, year = antecedent.act.year if antecedent.act else None, description.act.year
    if not (enacted and year):
        return True
    if max(description.years, default=enacted) < enacted:
        return False
    is_its_own = description.measure.topic in (*antecedent.topics, "tax")
    slack = is_its_own and not description.year_is_given
    return not description.date or 0 <= year - enacted <= slack
