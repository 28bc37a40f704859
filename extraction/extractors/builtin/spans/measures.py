"""Finds a change of a tax or a programme that a sentence describes, and words a name for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from weakref import WeakKeyDictionary

from extraction.extractors.builtin.sentence import Sentence
from extraction.lexicon.countries import Language
from extraction.lexicon.effects import SIGNS

WORD = re.compile(r"[^\W_][\w'’/&-]*|\([^()]*\)|\S")
_PROPER_NAME = re.compile(r"\b[a-z]+ ((?:[A-Z][a-z]+ ){2,4}[A-Z][a-z]+)$")
_FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_BREAK = re.compile(r"[,;:—]")
_INSERTED = re.compile(r"^, [^,;:—]+,(?=(?: \w+){1,2} $)")
_LONGEST_OBJECT = 8
"""The most words in a noun phrase."""
_LONGEST_PURPOSE = 3
"""The most words of what money is voted for that go into a name."""
_DISTINCTIVE = ("suspension", "restoration", "repeal", "expiry")
_OF_A_CHANGE = (*_DISTINCTIVE, "extension", "postponement")
"""What can be done to a tax cut as well as to a tax."""
_MANY_PARTS = ("tax", "income_tax", "corporate_tax", "payroll_tax", "excise", "depreciation")
"""The topics whose phrases may stand for a part only, as "withholding" does."""


def noun_phrase(sentence: Sentence, start: int, end: int) -> str:
    """Returns the noun phrase that opens `start:end`, or "" if it is unfit for a name."""
    language = sentence.language
    ends, vague = language.pattern("object_ends"), language.pattern("vague_object")
    skipped = language.pattern("filler", "definite")
    words: list[re.Match[str]] = []
    for word in WORD.finditer(sentence.plain, start, end):
        if word[0][0] == "(" or (not words and skipped.fullmatch(word[0])):
            continue
        if word[0] == ":" and len(words) == 1:
            words = []
            continue
        # "Companies" says too little without the clause that follows it.
        goes_on = 0 < len(words) < 3 and vague.fullmatch(words[0][0])
        if (
            not word[0][0].isalpha()
            or len(words) == _LONGEST_OBJECT
            or (ends.fullmatch(word[0]) and not goes_on)
        ):
            break
        words.append(word)
    loose = language.pattern("openers", "filler", "object_ends", "participle")
    while words and loose.fullmatch(words[-1][0]):
        words.pop()
    phrase = " ".join(map(sentence.quote, words))
    unfit = language.pattern(
        "not_an_object", "announces", "changed", "changing", "change", "tax", "concession"
    )
    is_verb = any(hit.start() == 0 for _, hit in language.rows_in("changes", phrase.lower()))
    return (
        "" if is_verb or unfit.match(phrase.lower()) or vague.fullmatch(phrase.lower()) else phrase
    )


class MeasureForm(Enum):
    DONE = auto()
    """Someone did it: "Congress cut taxes", "the credit was suspended"."""
    NOUN = auto()
    """It is spoken of as a thing: "the tax cut", "an increase in excises"."""
    MOVED = auto()
    """It may have been policy or the economy: "payroll taxes rose"."""
    LAW = auto()
    """Only a law and its subject: "tax legislation"."""
    MENTIONED = auto()
    """Only the tax or programme, with no change that can be tied to it."""


@dataclass(frozen=True, slots=True)
class Measure:
    topic: str
    """A row of the language's topics, or plain "tax" or "spending"."""
    change: str
    form: MeasureForm
    start: int
    end: int
    is_tax: bool
    words: str = ""
    """What is changed, where `topic` is too broad to make a name: "tax credit", "beer tax"."""
    is_complete: bool = False
    """Its topic is a name by itself, as "stimulus package" is."""
    goods: str = ""
    """What an excise falls on."""

    @property
    def is_change(self) -> bool:
        return bool(self.change) and self.form is not MeasureForm.LAW

    @property
    def is_distinctive(self) -> bool:
        """Whether the change marks out one act: only policy makes it, and seldom twice a year."""
        return self.change in _DISTINCTIVE


_found: WeakKeyDictionary[Sentence, list[Measure]] = WeakKeyDictionary()


def find_measures(sentence: Sentence) -> list[Measure]:
    """Returns a sentence's measures in order, with those of the form `LAW` last."""
    if sentence not in _found:
        _found[sentence] = _measures(sentence)
    return _found[sentence]


def _measures(sentence: Sentence) -> list[Measure]:
    found = [
        measure
        for topic, hit, is_tax in subjects(sentence)
        if (measure := _Subject(sentence, topic, hit, is_tax).measure())
    ]
    found = found or _outlay(sentence)
    return sorted(found, key=lambda measure: (measure.form is MeasureForm.LAW, measure.start))


def mentioned(sentence: Sentence) -> list[Measure]:
    """Returns the most particular tax or programme in a sentence that has no measure, if any."""
    if subject := next(subjects(sentence), None):
        return [_Subject(sentence, *subject).plain()]
    return [
        Measure("spending", "", MeasureForm.MENTIONED, *hit.span(), is_tax=False)
        for hit in sentence.find("spending")[:1]
    ]


def _outlay(sentence: Sentence) -> list[Measure]:
    """Returns money voted for a purpose that is no topic: "$2 billion for flood control"."""
    for amount in sentence.find("millions") if sentence.has("enacted") else ():
        for link in sentence.find("spent_on"):
            is_near = sentence.words_between(amount.end(), link.start()) <= 5
            if amount.end() < link.start() and is_near:
                span, words = (amount.start(), link.end()), _purpose(sentence, link.end())
                change = "outlay" if words else "increase"
                return [Measure("spending", change, MeasureForm.DONE, *span, False, words)]
    return []


def _purpose(sentence: Sentence, start: int) -> str:
    """Returns a short noun phrase that ends its clause, and so is no scrap of a longer one."""
    words = noun_phrase(sentence, start, len(sentence.text))
    after = sentence.text[start:].partition(words)[2] if words else ""
    is_whole = after[:1] in ".,;" and not sentence.language.count(words, "definite")
    return words if is_whole and len(words.split()) <= _LONGEST_PURPOSE else ""


def subjects(sentence: Sentence) -> Iterator[tuple[str, re.Match[str], bool]]:
    """Yields the topic and match of each tax or programme, and whether it is a tax."""
    language = sentence.language
    for topic, hit in sentence.topics:
        yield topic, hit, bool(language.count(label(topic, language), "tax"))
    for hit in sentence.find("tax"):
        if not any(t.start() < hit.end() and hit.start() < t.end() for _, t in sentence.topics):
            # A tax may go by the name of the law that levies it.
            laws = " ".join(title.name for title in sentence.titles if title.end + 1 == hit.start())
            topics = language.topics_in(laws) or _proper_name(sentence, hit)
            yield next(iter(topics), "tax"), hit, True


def _proper_name(sentence: Sentence, tax: re.Match[str]) -> tuple[str, ...]:
    """Returns the name of a tax that has capitals in running text: "the Harbor Maintenance Tax"."""
    name = _PROPER_NAME.search(sentence.text, max(tax.start() - 60, 0), tax.end())
    is_whole = not sentence.text[tax.end() : tax.end() + 2].strip().isupper()
    return (name[1],) if name and is_whole else ()


class _Subject:
    """A tax or programme in a sentence, and the words around it that may change it."""

    def __init__(self, sentence: Sentence, topic: str, hit: re.Match[str], is_tax: bool) -> None:
        self.sentence, self.topic, self.hit, self.is_tax = sentence, topic, hit, is_tax

    def measure(self) -> Measure | None:
        if self.sentence.language.pattern("complete_name").search(self.hit[0]):
            form = MeasureForm.NOUN if self.is_tax else MeasureForm.LAW
            return Measure(self.topic, "", form, *self.hit.span(), self.is_tax, is_complete=True)
        # Tax receipts rise and fall by themselves.
        is_outcome = self._next_is("outcome", self.hit) or self._before("outcome", 1)
        for change, form in () if is_outcome else self._changes():
            return self._changed_by(change, form)
        return self._law()

    def plain(self) -> Measure:
        """Returns the subject with the word of change that touches it, if one does."""
        word = self._before("compared", 0) or self._before("changing", 1)
        if word and not self._next_is("outcome", self.hit):
            return self._changed_by(word, MeasureForm.MENTIONED)
        return self._measure("", MeasureForm.MENTIONED, *self.hit.span())

    def _changes(self) -> Iterator[tuple[re.Match[str], MeasureForm]]:
        """Yields the ways in which the subject is said to change, the surest first."""
        sentence = self.sentence
        if verb := self._after("expired", 4):
            yield verb, MeasureForm.MOVED
        if inner := self._leading_change():
            # In "Congress postponed the cut in the tax", the news is the postponement.
            for cue, form in (("changed", MeasureForm.DONE), ("change", MeasureForm.NOUN)):
                for word in sentence.find(cue):
                    is_near = self._is_near(word.end(), inner.start(), 3, joined=False)
                    if word.end() < inner.start() and is_near and self._kind(word) in _OF_A_CHANGE:
                        yield word, form
        if noun := self._after("change", 1):
            # In "Congress extended the tax cut", the news is the extension.
            if (verb := self._before("changed", 5)) and self._kind(verb) in _OF_A_CHANGE:
                yield verb, MeasureForm.DONE
            if (outer := self._before("change", 4)) and self._kind(outer) in _OF_A_CHANGE:
                yield outer, MeasureForm.NOUN
            for verb in sentence.find("changed"):
                is_next = 0 < verb.start() - noun.end() < 16 and self._kind(verb) in _OF_A_CHANGE
                if is_next and sentence.preceded_by("passive", verb.start(), 8):
                    yield verb, MeasureForm.DONE
            yield noun, MeasureForm.NOUN
        if (noun := self._before("change", 6)) and self._next_is("change_of", noun):
            yield noun, MeasureForm.NOUN
        verb = self._after("changed", 7)
        # "The tax is levied on" states the law, and no change of it.
        is_standing = (
            verb
            and self._kind(verb) == "introduction"
            and not sentence.has("simple_past", "future", "in_force")
        )
        if verb and sentence.preceded_by("passive", verb.start(), 16) and not is_standing:
            yield verb, MeasureForm.DONE
        if verb := self._before("changed", 5):
            if verb.start() == 0 or sentence.preceded_by("authority", verb.start(), verb.start()):
                yield verb, MeasureForm.DONE
            if sentence.words_between(verb.end(), self.hit.start()) <= 1:
                yield verb, MeasureForm.MOVED
        verb = self._before("changing", 4)
        if verb and any(sentence.preceded_by(cue, verb.start(), 9) for cue in ("law", "scheduled")):
            yield verb, MeasureForm.DONE
        verb = self._after("moved", 7)
        if verb and not self._next_is("outcome", verb):
            yield verb, MeasureForm.MOVED

    def _leading_change(self) -> re.Match[str] | None:
        """Returns the first word of "cut in the tax" or "lower tax"."""
        noun = self._before("change", 6)
        found = noun if noun and self._next_is("change_of", noun) else self._before("compared", 3)
        return found if found and self._kind(found) in ("cut", "increase") else None

    def _kind(self, change: re.Match[str]) -> str:
        return next((row for row, _ in self.sentence.language.rows_in("changes", change[0])), "")

    def _by_figures(self, change: re.Match[str]) -> str:
        """Returns the kind of change that "went from 3 to 8 cents" shows, or ""."""
        for hit in self.sentence.find("rate_change"):
            figures = [float(n.replace(",", "")) for n in _FIGURE.findall(hit[0])]
            if change.start() < hit.start() < change.end() and len(figures) == 2:
                return "increase" if figures[1] > figures[0] else "cut"
        return ""

    def _changed_by(self, change: re.Match[str], form: MeasureForm) -> Measure:
        kind, language = self._kind(change) or self._by_figures(change), self.sentence.language
        start, end = min(change.start(), self.hit.start()), max(change.end(), self.hit.end())
        inner = self._after("change", 1) or (
            self._leading_change() if kind in _OF_A_CHANGE else None
        )
        inner = None if inner and inner.start() == change.start() else inner
        if inner and not kind:
            return self._changed_by(inner, MeasureForm.NOUN)
        measure = self._measure(kind or self._introduction(), form, start, end)
        subject = measure.words or label(self.topic, language)
        if inner and self._kind(inner) in ("cut", "increase"):
            if kind not in _OF_A_CHANGE or self._relief():
                return replace(measure, change="")
            return replace(measure, words=worded(self._kind(inner), subject, language))
        # To lift a cap may raise a tax or lower it.
        if measure.is_distinctive and any(
            start < cap.start() < end for cap in self.sentence.find("cap")
        ):
            return replace(measure, change="")
        relief, sign = self._relief(), SIGNS.get(measure.change, 0)
        if relief and self.topic == "tax" and kind in _OF_A_CHANGE and relief.start() > start:
            return replace(measure, words=f"{subject} {relief[0]}")
        # A higher exemption is a cut, and to repeal one part of a tax is not to repeal the tax.
        is_part = self.topic in _MANY_PARTS and self.hit[0] != subject and not measure.goods
        if sign and (relief or (is_part and kind not in ("extension", "postponement"))):
            return replace(measure, change="increase" if (sign > 0) != bool(relief) else "cut")
        return measure

    def _measure(self, kind: str, form: MeasureForm, start: int, end: int) -> Measure:
        sentence, (first, last) = self.sentence, self.hit.span()
        for goods in sentence.find("goods") if self.topic in ("tax", "excise") else ():
            is_object = sentence.preceded_by("object_begins", goods.start(), 12)
            if first - 1 <= goods.end() <= last or (is_object and 0 < goods.start() - last < 24):
                words = worded("goods", goods[0], sentence.language)
                return Measure("excise", kind, form, start, end, True, words, goods=goods[0])
        return Measure(self.topic, kind, form, start, end, self.is_tax)

    def _relief(self) -> re.Match[str] | None:
        """Returns the exemption, credit or the like that is changed, if the topic is its tax."""
        language = self.sentence.language
        if not self.is_tax or language.count(label(self.topic, language), "relief"):
            return None
        before = self._before("relief", 3)
        is_tied = before and self._is_near(before.end(), self.hit.start(), 3, joined=False)
        return self._after("relief", 0) or (before if is_tied else None)

    def _law(self) -> Measure | None:
        law = self._after("law", 0)
        if not law and not self.sentence.has("enacted", "enactment", "took_effect"):
            return None
        if not law and (adjective := self._before("compared", 0)):
            return self._changed_by(adjective, MeasureForm.NOUN)
        kind, end = "law" if law else self._introduction(), (law or self.hit).end()
        return self._measure(kind, MeasureForm.LAW, self.hit.start(), end)

    def _introduction(self) -> str:
        """Returns "introduction" for a new tax, as in enacting "a carbon tax", or else ""."""
        is_new = (
            self.is_tax
            and self.topic != "tax"
            and (self._before("indefinite", 2) or self.topic[0].isupper())
        )
        return "introduction" if is_new and not self._after("change", 1) else ""

    def _next_is(self, cue: str, word: re.Match[str]) -> re.Match[str] | None:
        return self.sentence.language.pattern(cue).match(self.sentence.plain, word.end() + 1)

    def _before(self, cue: str, words: int) -> re.Match[str] | None:
        hits = [hit for hit in self.sentence.find(cue) if hit.end() <= self.hit.start()]
        return hits[-1] if hits and self._is_near(hits[-1].end(), self.hit.start(), words) else None

    def _after(self, cue: str, words: int) -> re.Match[str] | None:
        # A topic's own phrase may end in the cue, as "tax rebate" does.
        hits = [hit for hit in self.sentence.find(cue) if hit.end() >= self.hit.end()]
        return (
            hits[0]
            if hits and self._is_near(self.hit.end(), hits[0].start(), words, joined=words > 1)
            else None
        )

    def _is_near(self, start: int, end: int, words: int, *, joined: bool = True) -> bool:
        """Returns whether two offsets are within so many words, and in the same clause.

        Unless `joined`, an "and" between them also parts them: "gave relief and cut taxes".
        """
        # "The tax, which pays for roads, was raised" is one clause with another inside it.
        gap = _INSERTED.sub("", self.sentence.plain[start:end], count=1)
        if len(gap.split()) > words or _BREAK.search(gap):
            return False
        return joined or not self.sentence.language.pattern("title_joins").search(gap)


def label(topic: str, language: Language) -> str:
    phrases = language.topics.get(topic)
    return phrases[0].replace("*", "") if phrases else language.wording.get(topic, topic)


def worded(key: str, topic: str, language: Language, year: int | None = None) -> str:
    """Fills one of the language's templates. A long form falls back on the short one."""
    wording = {"dated": "{year} {topic}", "other": "{topic}"} | language.wording
    template = wording.get(key) or wording.get(key.removeprefix("long_")) or wording["other"]
    return template.format(topic=topic, year=year)


def describe(
    measure: Measure, year: int | None, language: Language, *, proposed: bool = False
) -> str:
    """Returns a name such as "1966 suspension of the investment tax credit"."""
    words, change = measure.words or label(measure.topic, language), measure.change
    if measure.topic == "tax" and not measure.words:
        change = change if change in ("cut", "increase", "reform", "law") else "other"
    if not language.pattern("complete_name").search(words.lower()):
        words = worded(("" if measure.is_tax else "long_") + (change or "other"), words, language)
    if proposed:
        words = worded("proposed", words, language)
    return worded("dated", words, language, year) if year else words[0].upper() + words[1:]
