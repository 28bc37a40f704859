"""Finds what a budget's sentence does, and to what: "raise" and "the duty on cigars"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from extraction.extractors.builtin.law_titles import YEAR
from extraction.extractors.builtin.sentence import Sentence
from extraction.lexicon.effects import SIGNS
from extraction.lexicon.languages import Language

KEEP = "keep"
"""The kind of change that is none: a rate is kept, or a rise is ruled out."""
TAX = ("tax", "levy")
RELIEF = ("relief", "lowers_tax")
_WORD = re.compile(r"[^\W_][\w'’-]*")
_PAUSE = re.compile(r"(?<!\d)[,;:]|[,;:](?!\d)| [-–—] |—")
_DASH = re.compile(r" [-–—] |—")
_FIGURE = re.compile(r"\d+(?:,\d+)*(?:\.\d+)?")
_BESIDE = 30
"""How many characters before a figure may say whether it is the old or the new one."""
_DENIED = {
    "grant": "repeal",
    "introduction": "repeal",
    "taxing": "exemption",
    "exemption": "taxing",
}
"""What "will no longer be taxed" and the like come to. Any other denied change is `KEEP`."""
_ONE_WAY = {"exemption": -1, "easing": -1, "taxing": 1, "restriction": 1}
"""The kinds whose direction does not depend on what they change."""
_FOLLOWED = ("grant", "taxing", "introduction", "repeal")
"""Kinds whose tax may follow a passive verb: "firms will be given a rebate"."""
_TENSES = ("has_decided", "hypothetical", "simple_past", "announces", "decides", "auxiliary")
_LEAD = 5
"""How many words may stand between "I propose to" and its verb."""


class Voice(StrEnum):
    ACTIVE = "active"
    """As in "I propose to raise the duty"."""
    PASSIVE = "passive"
    """As in "the duty will be raised", and "the duty will rise"."""
    NOUN = "noun"
    """As in "a rise in the duty"."""
    ASIDE = "aside"
    """It may give only a purpose or an effect: "to reduce costs", "raising £2 million"."""


class Thing(StrEnum):
    """What is changed. A rise of a tax and a rise of a relief go opposite ways."""

    TAX = "tax"
    RELIEF = "relief"
    LIMIT = "limit"
    CURB = "curb"
    OTHER = "other"

    @property
    def sign(self) -> int:
        """1 if more of it raises a tax, and -1 if that lowers one."""
        return {Thing.TAX: 1, Thing.CURB: 1, Thing.OTHER: 0}.get(self, -1)


_THINGS = {
    Thing.CURB: ("curb",),
    Thing.LIMIT: ("bounds",),
    Thing.RELIEF: RELIEF,
    Thing.TAX: TAX,
}
_LONGEST_THING = 110
"""In characters."""


@dataclass(frozen=True, slots=True)
class Change:
    kind: str
    """A row of the language's `changes` or `announcements`."""
    voice: Voice
    verb: tuple[int, int]
    words: tuple[int, int]
    """Where the sentence names what is changed. The range may run on past that."""
    thing: Thing
    tense: str
    """The first row of `_TENSES` that has a phrase just before the verb, or empty."""
    is_fiscal: bool
    """Whether a tax or a relief is named in its clause."""

    @property
    def is_announced(self) -> bool:
        is_done = self.voice in (Voice.ACTIVE, Voice.PASSIVE)
        return is_done and self.tense not in ("hypothetical", "simple_past")

    @property
    def direction(self) -> int:
        """1 if by its words alone it raises a tax, -1 if it lowers one, and otherwise 0."""
        if self.kind in _ONE_WAY:
            return _ONE_WAY[self.kind]
        if self.kind == "grant":
            return -1 if self.thing.sign < 0 else 0
        if self.thing is Thing.LIMIT and self.kind in ("introduction", "repeal", "suspension"):
            return SIGNS[self.kind]
        return (-1 if self.kind == "freeze" else SIGNS.get(self.kind, 0)) * self.thing.sign


def changes_in(sentence: Sentence, earlier: Thing = Thing.OTHER) -> list[Change]:
    """Returns a sentence's changes, with the one that it most likely announces first.

    `earlier` is what the sentence before was about, for which "it" may stand.
    """
    found = list(_changes(sentence, earlier))
    is_announced = (Voice.ACTIVE, Voice.PASSIVE)

    def rank(change: Change) -> tuple[bool, ...]:
        is_light = change.kind in ("grant", "introduction") and any(
            other.voice is Voice.NOUN and 0 <= other.verb[0] - change.verb[1] < 48
            for other in found
        )
        is_aside = change.voice is Voice.ASIDE
        return (
            not change.is_fiscal,
            is_aside or change.kind == KEEP,
            is_light,
            not change.is_announced,
        )

    ranked = sorted(found, key=rank)
    # "I propose to exempt tractors" says more than an aside on the duty that they bear.
    if ranked and ranked[0].voice is Voice.ASIDE:
        ranked.sort(key=lambda change: change.voice not in is_announced)
    return ranked


def thing_in(text: str, language: Language) -> Thing:
    """Returns what a phrase names, by its head: "duty exemption on tea" is a relief."""
    start, end = 0, len(text)
    named = sorted(
        (hit.end(), -rank, thing)
        for rank, (thing, cues) in enumerate(_THINGS.items())
        for hit in language.pattern(*cues).finditer(text, start, end)
    )
    if not named:
        return Thing.TAX if language.pattern("bare_rate").search(text, start, end) else Thing.OTHER
    stop = language.pattern("links", "name_ends", "next_clause").search(text, named[0][0], end)
    pause = _PAUSE.search(text, named[0][0], end)
    limit = min(stop.start() if stop else end, pause.start() if pause else end)
    things = [thing for at, _, thing in named if at <= limit]
    # In Malay the head comes first, and in English "an exemption limit" is a limit either way.
    is_a_tax = language.pattern("tax_last").search(text, start, limit)
    return Thing.TAX if is_a_tax else min(things, key=list(_THINGS).index)


def figures_move(sentence: Sentence) -> int:
    """Returns 1 for "from 5 to 7 per cent" or "7 per cent instead of 5", and -1 for a fall."""
    language, text = sentence.language, sentence.low
    figures = [hit for hit in _FIGURE.finditer(text) if not _is_a_date(sentence, hit)]
    moves = 0
    for first, second in pairwise(figures):
        is_old, then_old, then_new = (
            bool(language.pattern(cue).search(text, max(at.start() - _BESIDE, edge), at.start()))
            for cue, at, edge in (
                ("old_figure", first, 0),
                ("old_figure", second, first.end()),
                ("new_figure", second, first.end()),
            )
        )
        one, other = (float(hit[0].replace(",", "")) for hit in (first, second))
        step = (other > one) - (other < one)
        if second.start() - first.end() < 2 * _BESIDE:
            moves += step if is_old and then_new else -step if then_old and not is_old else 0
    return (moves > 0) - (moves < 0)


def _is_a_date(sentence: Sentence, figure: re.Match[str]) -> bool:
    after = sentence.low[figure.end() : figure.end() + 14]
    is_day = any(month.lower() in after.split()[:2] for month in sentence.language.months)
    return is_day or bool(re.fullmatch(YEAR, figure[0]))


def _changes(sentence: Sentence, earlier: Thing) -> Iterator[Change]:
    language, text = sentence.language, sentence.low
    is_announcing = False
    for kind, hit in language.rows_in("budget_changes", text):
        start, end = hit.span()
        voice, words = _voice(sentence, hit, is_announcing)
        # In "I propose to provide that", the change is still to come.
        if voice is None or language.pattern("reports").match(text, start):
            continue
        is_passive = voice is Voice.PASSIVE
        if _is_denied(sentence, start) or (
            is_passive and language.pattern("takes_back").match(text, words[0])
        ):
            ends = language.pattern("no_longer").search(text, max(start - 24, 0), start)
            kind = _DENIED.get(kind, KEEP) if ends or kind != "introduction" else KEEP
        is_announcing |= voice in (Voice.ACTIVE, Voice.PASSIVE)
        thing = thing_in(text[slice(*words)][:_LONGEST_THING], language)
        if is_passive and thing is Thing.OTHER and kind in _FOLLOWED:
            thing = thing_in(text[end:][:_LONGEST_THING], language)
        is_fiscal = Thing.OTHER is not thing or kind in ("exemption", "taxing")
        if thing is Thing.OTHER and language.pattern("stands_for").search(
            text, words[0], words[0] + 12
        ):
            thing = thing_in(text[: min(start, words[0])], language)
            thing = earlier if thing is Thing.OTHER else thing
            is_fiscal = is_fiscal or thing is not Thing.OTHER
        if kind in ("taxing", "introduction") and language.pattern("lower_rate").search(
            text, words[0] if kind == "introduction" and is_passive else end, end + 40
        ):
            kind, thing = "grant", Thing.RELIEF
        tenses = (t for t in _TENSES if language.pattern(t).search(text, max(start - 32, 0), end))
        yield Change(kind, voice, (start, end), words, thing, next(tenses, ""), is_fiscal)


def _is_denied(sentence: Sentence, verb: int) -> bool:
    language = sentence.language
    for word in reversed(_WORD.findall(sentence.low, 0, verb)):
        if language.pattern("takes_back").fullmatch(word):
            return True
        if not language.pattern("auxiliary", "adverb", "intends").fullmatch(word):
            break
    return False


def _voice(
    sentence: Sentence, verb: re.Match[str], is_announcing: bool
) -> tuple[Voice | None, tuple[int, int]]:
    """Returns how a word of change is used, and where its object is."""
    language, text = sentence.language, sentence.low
    rest = verb.end(), len(text)
    if language.pattern("parted_verb").fullmatch(verb[0]) and verb[0].count(" ") > 1:
        rest = text.index(" ", verb.start()), len(text)
    before = list(_WORD.finditer(text, 0, verb.start()))
    skipped = language.pattern("adverb", "takes_back")
    is_infinitive = any(language.pattern("infinitive").fullmatch(w[0]) for w in before[-2:]) and (
        skipped.fullmatch(before[-1][0])
    )
    while before and skipped.fullmatch(before[-1][0]):
        before.pop()
    last = before[-1][0] if before else ""
    lead = before[-_LEAD].start() if len(before) >= _LEAD else 0
    is_noun = language.pattern("change").fullmatch(verb[0]) and not (
        language.pattern("auxiliary").fullmatch(last)
    )
    link = language.pattern("change_of", "object_begins").match(text, verb.end() + 1)
    if language.pattern("auxiliary").fullmatch(last):
        group = len(before)
        while group and language.pattern("auxiliary", "adverb", "takes_back").fullmatch(
            before[group - 1][0]
        ):
            group -= 1
        subject = subject_before(sentence, before[group].start())
        speaks = group and language.pattern("speakers").fullmatch(before[group - 1][0])
        is_passive = language.pattern("be", "passive").fullmatch(last) and not (
            language.pattern("continuous").fullmatch(verb[0].split()[0])
        )
        is_intransitive = language.pattern("by_itself_verb").fullmatch(verb[0]) and (
            not language.pattern("definite").match(text, verb.end() + 1)
        )
        if not (speaks or is_infinitive) and (is_passive or is_intransitive):
            return Voice.PASSIVE, subject
        return Voice.ACTIVE, rest
    if language.pattern(*TAX, *RELIEF, "bounds").fullmatch(verb[0]) and not is_infinitive:
        return None, rest
    if language.pattern("speakers").fullmatch(last):
        return Voice.ACTIVE, rest
    if language.pattern("passive_verb").fullmatch(verb[0]):
        return Voice.PASSIVE, subject_before(sentence, verb.start())
    if before and _is_headline(sentence, verb):
        return Voice.PASSIVE, subject_before(sentence, verb.start())
    leads = language.pattern("decides", "announces").finditer(text, lead, verb.start())
    edge = before[-1].end() if before else 0
    if any(hit.end() >= edge for hit in leads) and not (is_noun and link):
        return Voice.ACTIVE, rest
    if is_noun and link:
        return Voice.NOUN, (link.end(), len(text))
    if language.pattern("determiner").fullmatch(last):
        return (Voice.ASIDE if language.pattern("compared").fullmatch(verb[0]) else None), rest
    is_joined = is_announcing and language.pattern("title_joins").fullmatch(last)
    opens = not before and not (
        verb.start() and language.pattern("decides", "announces").search(text, verb.end())
    )
    if (is_joined or opens) and _WORD.search(text, verb.end()):
        return Voice.ACTIVE, rest
    if before and language.pattern("by_itself_verb").fullmatch(verb[0]) and link:
        return Voice.PASSIVE, subject_before(sentence, verb.start())
    return Voice.ASIDE, rest


def _is_headline(sentence: Sentence, verb: re.Match[str]) -> bool:
    """Returns whether a verb is passive with no "be", as in "Duty on tea raised to 9%"."""
    language, text = sentence.language, sentence.low
    if not language.pattern("done").fullmatch(verb[0]) or language.pattern("auxiliary").search(
        text
    ):
        return False
    after = _WORD.search(text, verb.end())
    return not after or bool(
        language.pattern("links", "name_ends", "title_joins").match(text, after.start())
    )


def subject_before(sentence: Sentence, end: int) -> tuple[int, int]:
    """Returns the subject that ends at an offset, without the phrases that lead up to it."""
    language, text = sentence.language, sentence.low
    end = len(text[:end].rstrip(" ,"))
    if relative := language.pattern("relative").search(text, 1, end):
        end = len(text[: relative.start()].rstrip(" ,")) or end
    starts = [0, *(pause.end() for pause in _PAUSE.finditer(text, 0, end))]
    starts += [hit.end() for hit in language.pattern("reports").finditer(text, 0, end)]
    # A paragraph may open with its own title.
    titled = max((dash.end() for dash in _DASH.finditer(text, 0, end)), default=0)
    starts = sorted(start for start in starts if start >= titled)
    preamble = language.pattern(
        "links", "name_ends", "adverb", "speakers", "turns", "participle", "continuous"
    )
    # A subject may hold commas, so it begins at the first part that is not a preamble.
    for start in starts:
        clause = text[start:end]
        first = _WORD.search(text, start, end)
        has_verb = language.pattern("auxiliary", "decides", "reports").search(clause)
        if first and not preamble.match(text, first.start()) and not has_verb:
            return first.start(), end
    # "From April the duty on tea" has no comma.
    articles = list(language.pattern("determiner").finditer(text, starts[-1], end))
    taxed = [a for a in articles if thing_in(text[a.start() : end], language) is not Thing.OTHER]
    return (taxed[0].start() if taxed else starts[-1]), end
