"""Reads from an act's name which tax or programme it changes, and how."""

from collections.abc import Iterable
from dataclasses import dataclass

from extraction.grouping.names import parse, vocabulary
from extraction.lexicon.countries import load_country, load_language
from extraction.lexicon.effects import effect_of
from extraction.lexicon.patterns import fold


@dataclass(frozen=True, slots=True)
class Subject:
    """What a name says that its act does, in the terms of the language files."""

    topics: frozenset[str]
    change: str
    details: frozenset[str]
    """The name's other distinguishing words: "tobacco" in "1983 rise in the tobacco excise"."""
    taxes: bool
    fiscal: bool
    """It has a word that marks a title as fiscal, such as "deficit" or "budget"."""
    goods: frozenset[str]
    direction: int
    """1 if it raises the budget balance, -1 if it lowers it, and 0 if the name does not say."""

    @property
    def is_particular(self) -> bool:
        """Whether it says which tax or programme."""
        return bool(self.topics or self.details - {"spending"})

    @property
    def is_social_insurance(self) -> bool:
        return not self.topics.isdisjoint(vocabulary().umbrellas)

    @property
    def covers(self) -> frozenset[str]:
        umbrellas = vocabulary().umbrellas
        return self.topics.union(*(umbrellas.get(topic, ()) for topic in self.topics))

    def agrees_with(self, other: "Subject") -> bool:
        return self.direction * other.direction >= 0


def kindred(topics: Iterable[str]) -> frozenset[str]:
    """Returns the topics, with those that tend to change together counted as one."""
    return frozenset(vocabulary().kin.get(topic, topic) for topic in topics)


class Subjects:
    """Reads names in any of a country's languages."""

    def __init__(self, country: str) -> None:
        self._languages = [load_language(code) for code in load_country(country).languages]
        self.has_budgets = load_country(country).announcements_count
        self._known: dict[tuple[str, str], Subject] = {}
        self._taxes = {
            topic
            for language in self._languages
            for topic, phrases in language.topics.items()
            if phrases and language.count(phrases[0], "tax")
        }

    def taxes(self, topics: Iterable[str]) -> bool:
        return not self._taxes.isdisjoint(topics)

    def instrument(self, name: str) -> str:
        """Returns what a name says that its act changes, as the `shocks` export has it, or ""."""
        effects = (effect_of(name, language).instrument for language in self._languages)
        return next(filter(None, effects), "")

    def of(self, name: str, topic: str = "") -> Subject:
        """Returns a name's subject. `topic`, the extractor's, is used if the name shows none."""
        if (name, topic) not in self._known:
            self._known[name, topic] = self._read(name, topic)
        return self._known[name, topic]

    def _read(self, name: str, topic: str) -> Subject:
        text = fold(" ".join(name.split()))
        topics, changes = set(), []
        spent: set[str] = set()
        for language in self._languages:
            for row, match in language.rows_in("topics", text):
                topics.add(row)
                spent.update(parse(match[0]).words)
            for row, match in language.rows_in("changes", text):
                changes.append(row)
                spent.update(parse(match[0]).words)
            if not topics and (scheme := language.pattern("social_insurance").search(text)):
                topics.add("social_security")
                spent.update(parse(scheme[0]).words)
        taxes = any(language.count(text, "tax") for language in self._languages)
        goods = {g for each in self._languages for g in each.pattern("goods").findall(text)}
        if taxes and goods and not topics:
            topics.add("excise")
        words = frozenset(parse(name).words)
        effects = (effect_of(name, language).direction for language in self._languages)
        change = changes[0] if changes else ""
        return Subject(
            kindred(topics or filter(None, [topic])),
            change,
            words - (spent - goods) - vocabulary().vague,
            taxes or not words.isdisjoint(vocabulary().taxing),
            any(language.count(text, "fiscal_title") for language in self._languages),
            frozenset(goods),
            next(filter(None, effects), 0) if change in ("cut", "increase") else 0,
        )
