"""The acts that a text has lately spoken of, and which of them a later sentence means."""

from dataclasses import dataclass, field

from extraction.finding.builtin.catalogue import Entry
from extraction.finding.builtin.descriptions import ASSUMED, Description
from extraction.finding.builtin.findings import Act
from extraction.finding.builtin.measures import is_tax_topic
from extraction.finding.builtin.prose import Sentence, Shape
from extraction.finding.interface import SetAside

_PAGES = 3
"""How far back a thread is followed. Overlapping excerpts share more than this."""

_OPPOSITES = {"cut", "increase"}


@dataclass(slots=True, eq=False)
class Thread:
    act: Act | None
    """None for a proposal or a law that has no name here."""
    set_aside: SetAside | None
    index: int
    """The last sentence that spoke of it."""
    entry: Entry | None = None
    change: str = ""
    topics: set[str] = field(default_factory=set)
    is_tax: bool = False
    has_section: bool = False
    """A heading names it, so "the act" means it until the text names another."""

    @property
    def is_live(self) -> bool:
        return self.set_aside in (None, SetAside.NO_CHANGE)


class Threads:
    def __init__(self, sentences: list[Sentence]) -> None:
        self._sentences = sentences
        self._threads: list[Thread] = []

    def open(self, thread: Thread) -> None:
        sentence = self._sentences[thread.index]
        language = sentence.language
        for earlier in self.recent(thread.index):
            if thread.act and earlier.act == thread.act:
                thread.topics |= earlier.topics
                thread.is_tax |= earlier.is_tax
                thread.has_section |= earlier.has_section
                self._threads.remove(earlier)
        thread.has_section |= sentence.shape is Shape.HEADING
        if thread.act:
            thread.topics.update(thread.act.topics or language.topics_in(thread.act.name))
            thread.is_tax |= bool(language.count(thread.act.name, "tax", "tax_title"))
        self._threads.append(thread)
        if thread.entry and len(sentence.titles) == 1:
            self.touch(thread, thread.index)

    def touch(self, thread: Thread, index: int) -> None:
        """Notes that a sentence is about this act."""
        sentence = self._sentences[index]
        thread.index = index
        thread.topics.update(topic for topic, _ in sentence.topics)
        thread.is_tax |= sentence.has("tax")
        self._threads.remove(thread)
        self._threads.append(thread)

    def recent(self, index: int) -> list[Thread]:
        """The latest first. A footnote and the body do not refer to each other."""
        now, found = self._sentences[index], []
        for thread in reversed(self._threads[-40:]):
            then = self._sentences[thread.index]
            near = then.block == now.block if now.is_aside else now.page - then.page <= _PAGES
            if near and then.is_aside == now.is_aside:
                found.append(thread)
        return found

    def latest(self, index: int) -> Thread | None:
        return next(iter(self.recent(index)), None)

    def meant_by(self, description: Description, index: int) -> Thread | None:
        """The act, offered or not, of which a described measure is a part or a repetition."""
        for thread in self.recent(index):
            distance = index - thread.index
            if description.basis > ASSUMED and (
                (distance > 6 and not thread.entry) or not thread.is_live
            ):
                continue
            if thread.act and self._fits(description, thread, thread.act, distance):
                return thread
        return None

    def _fits(self, description: Description, thread: Thread, act: Act, distance: int) -> bool:
        measure, year = description.measure, description.act.year
        if thread.set_aside is SetAside.NOT_FISCAL:
            return False
        if act.year and year and description.date:
            # A law's changes go on taking effect for years, but are enacted once.
            slack = (
                0
                if description.year_is_given
                else 1
                if measure.topic in thread.topics or measure.topic == "tax"
                else 0
            )
            if not 0 <= year - act.year <= slack:
                return False
        if {measure.change, thread.change} == _OPPOSITES:
            return False
        if measure.is_distinctive and measure.change != thread.change and distance > 2:
            return False
        if measure.topic == "tax":
            return thread.is_tax and (distance <= 2 or not self._is_narrow(thread, act))
        if measure.topic in thread.topics:
            return True
        language = self._sentences[thread.index].language
        own_law = language.pattern("social_insurance").search(description.act.name.lower())
        if own_law:
            return bool(language.count(act.name, "social_insurance"))
        return (
            distance <= 2
            and thread.is_tax
            and is_tax_topic(measure.topic, language)
            and not self._is_narrow(thread, act)
        )

    def _is_narrow(self, thread: Thread, act: Act) -> bool:
        language = self._sentences[thread.index].language
        return bool(language.count(act.name, "social_insurance") or language.topics_in(act.name))
