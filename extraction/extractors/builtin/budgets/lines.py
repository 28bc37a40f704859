"""Reads from each sentence of a budget, once, what the model and the names need."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from math import hypot, log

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
from extraction.extractors.builtin.context import Context
from extraction.extractors.builtin.judge.features import WORD
from extraction.extractors.builtin.law_titles import YEAR
from extraction.extractors.builtin.sentence import Sentence, SentenceShape
from extraction.scorers import Features

Chances = Mapping[str, Sequence[float]]
"""Each sentence's probability of having a label, by the label."""

_CUES = (
    *("announces", "no_change", "conditional", "spending", "allocation", "revenue_effect", "rate"),
    *("amount", "millions", "in_force", "rate_change", "future", "simple_past", "negation"),
    *("hypothetical", "proposal", "goods", "outcome", "bounds", "eases", "tightens", "turns"),
    *("as_it_stands", "adds"),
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
_LETTERS = re.compile(r"[^\W\d_]{3,}")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
STEM = 6
"""Words are compared by so many of their first letters."""


class Line:
    """A sentence of a budget, with what is read from it once."""

    def __init__(self, sentence: Sentence, year: int, before: "Line | None") -> None:
        self.sentence, self._year, self._before = sentence, year, before
        self.is_heading = sentence.shape is SentenceShape.HEADING and any(
            map(str.isalpha, sentence.text)
        )
        self.leads_in = sentence.text.endswith((":", "-"))
        self.is_item = not sentence.text.endswith(".") or sentence.text[0].islower()
        self.is_tax, self.is_relief = self.has(*TAX), self.has(*RELIEF)
        self.stems = Counter(word[:STEM] for word in _LETTERS.findall(sentence.low))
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
        return found + [f"{side}:decided"] * self.is_decided + ["plain"] * self.is_plain

    @cached_property
    def is_plain(self) -> bool:
        """Whether the speaker says outright that a tax or a relief is to go up, down or away."""
        if not (self.is_decided and self.is_tax and self.direction):
            return False
        main, speakers = self.changes[0], self.sentence.language.pattern("speakers")
        is_spoken = speakers.search(self.sentence.low, max(main.verb[0] - 45, 0), main.verb[0])
        is_outright = main.kind in ("increase", "cut", "repeal", "exemption")
        return bool(is_spoken and is_outright and main.voice is Voice.ACTIVE and main.tense)

    @cached_property
    def is_decided(self) -> bool:
        return any(change.is_announced and change.kind != KEEP for change in self.changes[:1])

    @cached_property
    def changes_nothing(self) -> bool:
        """Whether all that it decides is to keep a tax, or not to change one."""
        decided = [change for change in self.changes if change.is_announced]
        return bool(decided) and all(c.kind == KEEP and c.thing is Thing.TAX for c in decided)

    @cached_property
    def target(self) -> list[str]:
        """The words that say what its main change applies to."""
        language, low = self.sentence.language, self.sentence.low
        words = [w for c in self.changes[:1] for w in _LETTERS.findall(low, *c.words)[:12]]
        return [
            w for w in words if not language.pattern("generic", "links", "quantity").fullmatch(w)
        ]

    @cached_property
    def states_a_yield(self) -> bool:
        return self.has("amount") and self.has("millions") and self.has("revenue_effect", "outcome")

    @cached_property
    def refers_back(self) -> bool:
        """Whether what it changes is "it" or "this relief"."""
        pattern, low = self.sentence.language.pattern("stands_for"), self.sentence.low
        return any(pattern.search(low, c.words[0], c.words[0] + 30) for c in self.changes[:1])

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


class Budget:
    """A budget's sentences. `with_words` is False in a language whose words the model lacks."""

    def __init__(self, context: Context, *, with_words: bool) -> None:
        self.with_words, self.country = with_words, context.country
        self.lines: list[Line] = []
        for sentence in context.sentences:
            before = self.lines[-1] if self.lines else None
            self.lines.append(Line(sentence, context.source.year, before))
        spread = Counter(stem for line in self.lines for stem in line.stems)
        self.rarity = {stem: log((len(self.lines) + 40) / n) for stem, n in spread.items()}
        self.vectors = [self.vector([index]) for index in range(len(self.lines))]
        self.headings = [0, *accumulate(line.is_heading for line in self.lines)]
        """How many headings come before each sentence."""

    def vector(self, indexes: Iterable[int]) -> Features:
        """Returns the words of some sentences, weighted by their rarity, at unit length."""
        stems = {stem for index in indexes for stem in self.lines[index].stems}
        length = hypot(*(self.rarity[stem] ** 1.5 for stem in sorted(stems)))
        return {stem: self.rarity[stem] ** 1.5 / length for stem in sorted(stems)}

    def words(
        self, words: Sequence[str], part: str = "", *, pairs: bool = True, weight: float = 1
    ) -> Features:
        if not self.with_words:
            return {}
        grams = {*words, *(map(" ".join, pairwise(["^", *words])) if pairs else ())}
        # A long sentence is no surer than a short one.
        return dict.fromkeys(
            (f"{WORD}{part}{g}" for g in sorted(grams)), 4 * weight / (len(grams) + 8) ** 0.5
        )

    def likeness(self, first: int, second: int) -> float:
        return cosine(self.vectors[first], self.vectors[second])


def cosine(one: Features, other: Features) -> float:
    return sum([weight * other[stem] for stem, weight in one.items() if stem in other])
