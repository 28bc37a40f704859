"""Reads from each sentence of a budget, once, what the model and the names need."""

import re
from collections import Counter
from functools import cached_property

from extraction.extractors.builtin.budgets.changes import (
    KEEP,
    RELIEF,
    TAX,
    Change,
    Thing,
    Voice,
    changes_in,
    figures_move,
    thing_in,
)
from extraction.extractors.builtin.law_titles import YEAR
from extraction.extractors.builtin.sentence import Sentence, SentenceShape

_CUES = (
    *("announces", "no_change", "conditional", "spending", "allocation", "revenue_effect", "rate"),
    *("amount", "millions", "in_force", "rate_change", "future", "simple_past", "negation"),
    *("hypothetical", "proposal", "goods", "outcome", "limit", "eases", "tightens", "turns"),
)
_MASKS = {
    "tax": TAX,
    "relief": RELIEF,
    "decides": ("has_decided", "decides"),
    "rate": ("rate",),
    "amount": ("amount",),
}
_TOKEN = re.compile(r"<\w+>|[^\W\d_]+|\d[\d.,]*\d|[\d%?:;]")
_YEARS = re.compile(rf"(?<![\d.,$£])({YEAR})(?:[-–/]\d\d(?:\d\d)?)?(?![\d,]\d)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_STEM = 6
"""Words are compared by so many of their first letters."""


class Line:
    """A sentence of a budget, with what is read from it once."""

    def __init__(self, sentence: Sentence, year: int, before: "Line | None") -> None:
        self.sentence, self._year, self._before = sentence, year, before
        self.is_heading = sentence.shape is SentenceShape.HEADING and any(
            map(str.isalpha, sentence.text)
        )
        self.is_tax, self.is_relief = self.has(*TAX), self.has(*RELIEF)
        self.stems = Counter(word[:_STEM] for word in re.findall(r"[^\W\d_]{3,}", sentence.low))
        self.figures = set(_NUMBER.findall(_YEARS.sub("", sentence.low)))

    def has(self, *cues: str) -> bool:
        return bool(self.sentence.language.pattern(*cues).search(self.sentence.low))

    def opens_with(self, cue: str) -> bool:
        return bool(self.sentence.language.pattern(cue).match(self.sentence.low))

    @cached_property
    def changes(self) -> list[Change]:
        before = self._before
        return changes_in(
            self.sentence, before.thing if before and self.has("stands_for") else Thing.OTHER
        )

    @cached_property
    def thing(self) -> Thing:
        return thing_in(self.sentence.low, self.sentence.language)

    @cached_property
    def topics(self) -> frozenset[str]:
        return frozenset(
            row for row, _ in self.sentence.language.rows_in("topics", self.sentence.low)
        )

    @cached_property
    def direction(self) -> int:
        """1 if by its words alone it raises a tax, -1 if it lowers one, and otherwise 0."""
        main = self.changes[0] if self.changes else None
        thing = main.thing if main else Thing.OTHER
        if thing is Thing.OTHER:
            thing = self.thing
        by_figures = figures_move(self.sentence) * thing.sign
        if (
            not main
            or main.voice is Voice.ASIDE
            or main.kind in ("taxing", "grant", "introduction")
        ):
            return by_figures or (main.direction if main else 0)
        return main.direction or by_figures

    @cached_property
    def words(self) -> list[str]:
        """Its words, with each year as past, present or coming, and each figure as 0."""
        return self._tokens(self.sentence.low)

    def _tokens(self, text: str) -> list[str]:
        text = _YEARS.sub(lambda hit: f" <{self._when(int(hit[1]))}> ", text)
        return ["0" if token[0].isdigit() else token for token in _TOKEN.findall(text)]

    @cached_property
    def forms(self) -> list[str]:
        sentence = self.sentence
        side = "tax" if self.is_tax else "relief" if self.is_relief else "neither"
        cues = [cue for cue in _CUES if self.has(cue)]
        cues += {self._when(int(hit[1])) for hit in _YEARS.finditer(sentence.low)}
        cues += [
            row
            for row, _ in sentence.language.rows_in("years", sentence.low)
            if row in ("last", "this", "next", "recent")
        ]
        cues += [f"opens:{cue}" for cue in ("carries_on", "speakers") if self.opens_with(cue)]
        cues += [
            sentence.shape.name,
            f"ends:{sentence.text[-1] if sentence.text[-1] in '.:;?' else ''}",
        ]
        cues += ["aside"] * sentence.is_aside + ["item"] * sentence.text[0].islower()
        cues += ["moves"] * bool(figures_move(sentence))
        return [side, *cues, *(f"{side}:{cue}" for cue in cues)]

    @cached_property
    def deeds(self) -> list[str]:
        """What it does, in terms that are the same in any country."""
        side = "tax" if self.is_tax else "relief" if self.is_relief else "neither"
        found = [f"{side}:no change"] * (not self.changes)
        for change in self.changes[:1]:
            found += [
                f"{side}:{change.voice}:{change.tense}",
                f"{side}:{change.kind}:{change.thing}",
            ]
            found += [f"{change.voice}:{change.thing}:{change.tense}"]
            found += [
                f"{side}:decided:{change.thing}",
                f"{side}:decided:{change.kind}",
            ] * self.is_decided
        return found + [f"{side}:decided"] * self.is_decided

    @cached_property
    def is_decided(self) -> bool:
        return any(change.is_announced and change.kind != KEEP for change in self.changes[:1])

    @cached_property
    def changes_nothing(self) -> bool:
        """Whether all that it decides is to keep a tax, or not to change one."""
        decided = [change for change in self.changes if change.is_announced]
        return bool(decided) and all(c.kind == KEEP and c.thing is Thing.TAX for c in decided)

    @cached_property
    def outline(self) -> list[str]:
        """Its words, with each tax, relief, change and announcement as its kind."""
        language, text = self.sentence.language, self.sentence.low
        masks = [(*change.verb, change.kind) for change in self.changes]
        for mask, cues in _MASKS.items():
            masks += [(*hit.span(), mask) for hit in language.pattern(*cues).finditer(text)]
        pieces, done = [], 0
        for start, end, mask in sorted(masks, key=lambda mask: mask[0]):
            if start >= done:
                pieces += [text[done:start], f"<{mask}>"]
                done = end
        return self._tokens(" ".join([*pieces, text[done:]]))

    def _when(self, year: int) -> str:
        gap = year - self._year
        return "old" if gap < -1 else "last" if gap < 0 else "now" if gap == 0 else "coming"
