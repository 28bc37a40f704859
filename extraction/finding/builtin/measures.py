"""Finds a change of a tax or a programme that a sentence describes, and words a name for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from extraction.finding.builtin.nouns import noun_phrase
from extraction.finding.builtin.prose import Sentence
from extraction.finding.countries import Language

_BREAK = re.compile(r"[,;:—]")


class Form(Enum):
    DONE = auto()
    """Someone did it: "Congress cut taxes", "the credit was suspended"."""
    NOUN = auto()
    """It is spoken of as a thing: "the tax cut", "an increase in excises"."""
    MOVED = auto()
    """It may have been policy or the economy: "payroll taxes rose"."""
    LAW = auto()
    """Only a law and its subject: "tax legislation"."""


@dataclass(frozen=True, slots=True)
class Measure:
    topic: str
    """A row of the language's topics, or plain "tax" or "spending"."""
    change: str
    form: Form
    start: int
    end: int
    is_tax: bool
    words: str = ""
    """The sentence's own, where `topic` is too broad to make a name: "tax credit"."""

    @property
    def is_distinctive(self) -> bool:
        """Only policy suspends or repeals a tax, and a year seldom sees it done twice."""
        return self.change in ("suspension", "restoration", "repeal")


def find_measures(sentence: Sentence) -> list[Measure]:
    """The best-formed first, and then in the sentence's order."""
    found = [
        measure
        for topic, hit, is_tax in subjects(sentence)
        if (measure := _measure(sentence, topic, hit, is_tax))
    ]
    found = found or _outlay(sentence)
    return sorted(found, key=lambda measure: (measure.form is Form.LAW, measure.start))


def _outlay(sentence: Sentence) -> list[Measure]:
    """Money voted for a purpose that is none of the topics: "$2 billion for flood control"."""
    if sentence.has("enacted") and sentence.has("spending", "spends"):
        for amount in sentence.find("amount"):
            for link in sentence.find("spent_on"):
                near = (
                    link.start() > amount.end()
                    and sentence.words_between(amount.end(), link.start()) <= 5
                )
                if near and (words := noun_phrase(sentence, link.end(), len(sentence.text))):
                    return [
                        Measure(
                            "spending",
                            "outlay",
                            Form.DONE,
                            amount.start(),
                            link.end(),
                            False,
                            words,
                        )
                    ]
    return []


def subjects(sentence: Sentence) -> Iterator[tuple[str, re.Match[str], bool]]:
    """Each tax or programme in the sentence, and whether it is a tax."""
    language = sentence.language
    for topic, hit in sentence.topics:
        yield topic, hit, is_tax_topic(topic, language)
    for hit in sentence.find("tax"):
        if not any(t.start() < hit.end() and hit.start() < t.end() for _, t in sentence.topics):
            yield "tax", hit, True


def is_tax_topic(topic: str, language: Language) -> bool:
    return topic == "tax" or bool(language.pattern("tax").search(label(topic, language).lower()))


def _measure(
    sentence: Sentence, topic: str, subject: re.Match[str], is_tax: bool
) -> Measure | None:
    text, language = sentence.plain, sentence.language
    is_outcome = bool(language.pattern("outcome").match(text, subject.end() + 1))

    def near(cue: str, before: int, after: int) -> re.Match[str] | None:
        """The closest cue within so many words, in the same clause."""
        options = []
        for hit in sentence.find(cue):
            leads = hit.end() <= subject.start()
            gap = text[hit.end() : subject.start()] if leads else text[subject.end() : hit.start()]
            if len(gap.split()) <= (before if leads else after) and not _BREAK.search(gap):
                options.append((len(gap), hit.start(), hit))
        return min(options, key=lambda option: option[:2])[2] if options else None

    def made(hit: re.Match[str], form: Form) -> Measure:
        kinds = language.rows_in("changes", hit[0])
        start, end = min(hit.start(), subject.start()), max(hit.end(), subject.end())
        kind = language.pattern("concession").match(text, subject.end() + 1)
        words = f"{subject[0]} {kind[0]}" if kind and topic == "tax" else ""
        return Measure(topic, kinds[0][0] if kinds else "", form, start, end, is_tax, words)

    if sentence.language.pattern("complete_name").search(subject[0]):
        return Measure(topic, "", Form.NOUN if is_tax else Form.LAW, *subject.span(), is_tax)
    if verb := near("expired", -1, 4):
        return made(verb, Form.MOVED)
    if (noun := near("change", -1, 1)) and not is_outcome:
        return made(noun, Form.NOUN)
    if (noun := near("change", 6, -1)) and not is_outcome:
        if language.pattern("change_of").match(text, noun.end() + 1):
            return made(noun, Form.NOUN)
    if (verb := near("changed", -1, 7)) and not is_outcome:
        if any(0 <= verb.start() - aux.end() <= 16 for aux in sentence.find("passive")):
            return made(verb, Form.DONE)
    if (verb := near("changed", 5, -1)) and not is_outcome:
        if verb.start() == 0 or any(who.end() < verb.start() for who in sentence.find("authority")):
            return made(verb, Form.DONE)
        if sentence.words_between(verb.end(), subject.start()) <= 1:
            return made(verb, Form.MOVED)
    if (verb := near("changing", 4, -1)) and not is_outcome:
        if any(0 < verb.start() - law.end() < 10 for law in sentence.find("law", "scheduled")):
            return made(verb, Form.DONE)
    if (verb := near("moved", -1, 7)) and (not is_outcome or sentence.has("rate_change")):
        return made(verb, Form.MOVED)
    law = near("law", -1, 0)
    if law or sentence.has("enacted", "enactment"):
        is_new = topic != "tax" and any(
            word.end() < subject.start()
            and sentence.words_between(word.end(), subject.start()) <= 2
            for word in sentence.find("indefinite")
        )
        change = "law" if law else "introduction" if is_new and is_tax else ""
        return Measure(topic, change, Form.LAW, subject.start(), (law or subject).end(), is_tax)
    return None


def label(topic: str, language: Language) -> str:
    phrases = language.topics.get(topic)
    return phrases[0].replace("*", "") if phrases else language.wording.get(topic, topic)


def worded(key: str, topic: str, language: Language, year: int | None = None) -> str:
    """Fills one of the language's templates. A long form falls back on the short one."""
    wording = {"dated": "{year} {topic}", "other": "{topic}"} | language.wording
    template = wording.get(key) or wording.get(key.removeprefix("long_")) or wording["other"]
    return template.format(topic=topic, year=year)


def describe(measure: Measure, year: int, language: Language, *, proposed: bool = False) -> str:
    """A name such as "1966 suspension of the investment tax credit"."""
    words = label(measure.topic, language)
    change = measure.change
    if measure.words and (measure.is_distinctive or not measure.is_tax):
        words = measure.words
    elif measure.topic == "tax" and change not in ("cut", "increase", "reform", "law"):
        change = "other"
    if not language.pattern("complete_name").search(words.lower()):
        words = worded(("" if measure.is_tax else "long_") + (change or "other"), words, language)
    if proposed:
        words = worded("proposed", words, language)
    return worded("dated", words, language, year)
