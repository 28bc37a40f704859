"""Turns a sentence into what the model weighs: its words, its forms and its surroundings.

Titles and years are masked, so that the model learns how acts are written about and no real act.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from math import exp, log
from statistics import fmean as mean

from extraction.extractors.builtin.context import Context, enactment
from extraction.extractors.builtin.descriptions import Description
from extraction.extractors.builtin.law_index import KnownLaw, LawIndex, amends, is_about
from extraction.extractors.builtin.law_titles import Title
from extraction.extractors.builtin.links import Link
from extraction.extractors.builtin.named_laws import acts
from extraction.extractors.builtin.spans.clauses import mood
from extraction.extractors.builtin.spans.dates import Dated, is_past, nearest
from extraction.extractors.builtin.spans.measures import find_measures
from extraction.scorers import Features
from extraction.set_aside import SetAside

WORD = "w:"
"""The prefix of the features that are words or pairs of words."""
CUES = (
    *("tax", "spending", "fiscal_hint", "regulation", "amount", "rate", "law", "same_law"),
    *("dated_law", "in_force", "took_effect", "scheduled", "proposal", "not_enacted"),
    *("hypothetical", "future", "long_ago", "change", "changed", "provides", "rate_change"),
    *("authority", "by_itself"),
)
_BESIDE_A_TITLE = ("by_law", "standing_law", "proposal", "would", "provides", "enacted", "tax")
_OF_AN_ACT = ("tax", "spending", "amount", "regulation", "fiscal_hint", "proposal")
_TOKEN = re.compile(r"<\w+>|[^\W\d_]+|\d[\d.,]*\d|[\d$%?\"“:;(]")
_LOOK_BACK = 12
"""For how many sentences a law that was named still counts as the subject."""
_FADING = [(step, 0.8**step) for step in range(1, _LOOK_BACK + 1)]
"""How much a neighbour counts, by its distance in sentences."""


class Describer:
    def __init__(self, context: Context, law_index: LawIndex, candidates: Iterable[int]) -> None:
        self._context, self._law_index = context, law_index
        self.sentences = {index: self._sentence(index) for index in candidates}

    def act(
        self, links: Sequence[Link], chances: Mapping[int, float], odds: Callable[[str, int], float]
    ) -> Features:
        """Returns the features of an act, from all the sentences that are linked to it.

        `chances` has each sentence's probability, and `odds` its log odds under a regression.
        """
        law, live = links[0].law, [link for link in links if not link.bar]
        kind = "measure" if not law else "dated" if law.year else "undated"
        own = [link for link in live if not (link.is_passing or link.is_inferred)] or live
        chance = max(chances[link.sentence] for link in own)
        proposed = sum(bool(link.bar and link.bar.set_aside is SetAside.PROPOSAL) for link in links)
        found = [kind, *(f"{kind}:also {link.bar.set_aside}" for link in links if link.bar)]
        found += [f"{kind}:only in passing"] * all(link.is_passing for link in own)
        for link in own:
            sentence = self._context.sentences[link.sentence]
            found += [f"{kind}:cue:{cue}" for cue in _OF_AN_ACT if sentence.has(cue)]
            found += [f"{kind}:{m.form.name}:{m.is_tax}" for m in find_measures(sentence)]
            if link.title and link.law:
                found += self._title(link.sentence, link.title, link.law)
            if link.description:
                found += self._measure(link.sentence, link.description)
        return dict.fromkeys(found, 1.0) | {
            f"{kind}:best": log(chance / (1 - chance)),
            f"{kind}:best alone": max(odds("sentence", link.sentence) for link in own),
            **{
                f"{kind}:{reason}": 4
                * mean(probability(odds(reason, link.sentence)) for link in own)
                for reason in ("not_fiscal", "retrospective", "proposal")
            },
            "only proposed": 0 if not law or law.is_enacted else 3 * proposed / len(links),
            f"{kind}:mean": mean(chances[link.sentence] for link in own),
            f"{kind}:sum": log(1 + sum(chances[link.sentence] for link in own)),
        }

    def _sentence(self, index: int) -> Features:
        words = self._masked(index)
        grams = {*words, *map(" ".join, pairwise(["^", *words]))}
        # A long sentence is no surer than a short one.
        weighed = dict.fromkeys((WORD + gram for gram in grams), 4 / (len(grams) + 8) ** 0.5)
        return weighed | dict.fromkeys([*self._forms(index), *self._surroundings(index)], 1.0)

    def _surroundings(self, index: int) -> list[str]:
        """Returns the features of what the sentences before it say of time, place and law."""
        context, sentence = self._context, self._context.sentences[index]
        found = []
        if not context.years(index):
            found.append(f"scene:{self._age(context.year_before(index))}")
        if context.is_proposing(index):
            found.append("after a proposal")
        refers = sentence.has("same_law") or sentence.preceded_by("same_subject", 12, 12)
        for back in range(1, min(_LOOK_BACK, index) + 1):
            if (laws := self._law_index.laws_in(index - back)) and not self._law_index.laws_in(
                index
            ):
                gap = "next" if back == 1 else "near" if back <= 4 else "far"
                kind = self._kind(laws[-1][1])
                found += [f"after:{kind}:{gap}", f"after:{kind}:refers:{refers}"]
                break
        return found

    def _measure(self, index: int, description: Description) -> list[str]:
        measure, sentence = description.measure, self._context.sentences[index]
        return [
            f"measure:{measure.form.name}:{measure.is_tax}",
            f"measure:{mood(sentence, measure.start, measure.end)}",
            f"measure:{self._when(description.date)}",
            f"measure:enacted:{description.is_enacted}",
            f"measure:year stated:{description.act.year_stated}",
            f"measure:particular:{bool(description.act.topics)}:{measure.is_tax}",
            f"measure:distinctive:{measure.is_distinctive}",
        ]

    def _title(self, index: int, title: Title, law: KnownLaw) -> list[str]:
        """Returns the features that single out one of the laws in a sentence."""
        context, sentence = self._context, self._context.sentences[index]
        age = self._age(law.year or law.latest_year)
        cue, date = enactment(sentence), nearest(context.dates(index), title.start, title.end, 60)
        others = {self._age(o.year) for _, o in self._law_index.laws_in(index) if o is not law}
        found = [
            f"this:{self._kind(law)}",
            f"this:{age}:{mood(sentence, title.start, title.end)}",
            f"this:{age}:{sentence.shape.name}",
            f"this:{age}:date:{self._when(date)}",
            f"this:enacted here:{bool(cue and is_about(sentence, cue, title))}",
            f"this:{age}:enacted:{law.is_enacted}",
            f"this:{age}:acts:{acts(sentence, title)}",
            f"this:sure:{law.is_sure}",
            f"this:bill:{law.title.is_bill}",
            f"this:amended:{bool(amends(sentence, title))}",
            *(f"this:{age}:beside:{other}" for other in others),
        ]
        for name in _BESIDE_A_TITLE:
            found += [f"this:{age}:after {name}"] * sentence.preceded_by(name, title.start, 6)
            found += [f"this:{age}:before {name}"] * sentence.followed_by(name, title.end, 12)
        return found

    def _masked(self, index: int) -> list[str]:
        context, sentence = self._context, self._context.sentences[index]
        masks = [(t.start, t.end, "<law>") for t, _ in self._law_index.laws_in(index)]
        masks += [(d.start, d.end, f"<{self._when(d)}>") for d in context.dates(index)]
        masks += [(*hit.span(), "<tax>") for hit in sentence.find("tax")]
        masks += [(*hit.span(), "<amount>") for hit in sentence.find("amount")]
        pieces, done = [], 0
        for start, end, mask in sorted(masks):
            if start >= done:
                pieces += [sentence.low[done:start], mask]
                done = end
        return _tokens(" ".join([*pieces, sentence.low[done:]]))

    def _forms(self, index: int) -> Iterator[str]:
        context, sentence = self._context, self._context.sentences[index]
        dates = context.dates(index)
        yield sentence.shape.name
        yield from ["aside"] * sentence.is_aside
        yield from (f"cue:{cue}" for cue in CUES if sentence.has(cue))
        yield from (f"date:{self._when(date)}" for date in dates)
        yield from (f"law:{self._kind(law)}" for _, law in self._law_index.laws_in(index))
        if context.other_government(index, len(sentence.text)):
            yield "other government"
        side = "tax" if sentence.has("tax") else "spending" if sentence.has("spending") else "none"
        if cue := enactment(sentence):
            yield f"enacted:{side}"
            yield f"enacted:{mood(sentence, *cue.span())}"
            yield f"enacted:{self._when(nearest(dates, *cue.span(), 60))}"
        for measure in find_measures(sentence):
            kind = f"measure:{measure.form.name}:{measure.is_tax}"
            how = mood(sentence, measure.start, measure.end)
            when = self._when(nearest(dates, measure.start, measure.end, 90))
            yield from (kind, f"{kind}:{how}", f"{kind}:{when}", f"measure:{how}:{when}")
            yield f"measure:{how}"
            yield f"measure:{measure.change}:{measure.topic != 'tax'}"
            if sentence.preceded_by("definite", measure.start, 12):
                yield f"{kind}:definite"

    def _kind(self, law: KnownLaw) -> str:
        is_fiscal = self._context.language.pattern("fiscal_title").search(law.title.stem)
        return f"{self._age(law.year or law.latest_year)}:{bool(is_fiscal)}"

    def _age(self, year: int | None) -> str:
        return "undated" if year is None else "old" if self._context.is_old(year) else "recent"

    def _when(self, date: Dated | None) -> str:
        if date is None or self._context.is_old(date.year):
            return self._age(date.year if date else None)
        if not is_past(date, self._context.source):
            return "now" if date.year == self._context.source.year else "coming"
        return "month" if date.month else "recent"


def probability(odds: float) -> float:
    """Returns the probability for some log odds. It is never certainty, as the labels are not."""
    return min(max(1 / (1 + exp(min(-odds, 50))), 0.001), 0.99)


def neighbours(alone: Mapping[int, float]) -> dict[int, Features]:
    """Returns each sentence's log odds, with how much those around it tell of fiscal acts."""
    chances = {index: probability(odds) for index, odds in alone.items()}
    return {
        index: {
            "own": odds,
            "previous": chances.get(index - 1, 0),
            "before": sum([chances.get(index - step, 0) * share for step, share in _FADING]),
            "talk": sum(
                [
                    share * ((index - step in alone) + (index + step in alone))
                    for step, share in _FADING
                ]
            ),
            "after": sum([chances.get(index + step, 0) * share for step, share in _FADING]),
        }
        for index, odds in alone.items()
    }


def _tokens(text: str) -> list[str]:
    return ["0" if token[0].isdigit() else token for token in _TOKEN.findall(text)]
