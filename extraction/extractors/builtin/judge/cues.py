"""Judges a language that has no labelled sentences, by its cue words alone."""

from collections.abc import Iterable, Sequence

from extraction.extractors.builtin.context import Context, enactment
from extraction.extractors.builtin.law_index import LawIndex
from extraction.extractors.builtin.links import Link
from extraction.extractors.builtin.spans.clauses import Mood, mood
from extraction.extractors.builtin.spans.measures import MeasureForm, find_measures
from extraction.set_aside import SetAside

_PLAIN, _LIKELY, _POSSIBLE, _UNLIKELY = 0.9, 0.85, 0.3, 0.05
"""Stand-ins for probabilities. They only sort acts into offered, doubtful and neither."""


class CueJudge:
    def __init__(self, context: Context, law_index: LawIndex, candidates: Iterable[int]) -> None:
        self._context, self._law_index = context, law_index
        self.chances = {index: self._chance(index) for index in candidates}

    def act(self, links: Sequence[Link]) -> float:
        act, best = links[0].act, max(self.chances[link.sentence] for link in links if not link.bar)
        if act.named and act.year and self._context.language.count(act.name, "fiscal_title"):
            return _PLAIN if best >= _LIKELY else _LIKELY
        return best

    def why_not(self, index: int, reasons: Iterable[SetAside]) -> SetAside:
        is_fiscal = self._context.sentences[index].has("tax", "spending")
        return SetAside.NO_CHANGE if is_fiscal else SetAside.NOT_FISCAL

    def _chance(self, index: int) -> float:
        sentence, laws = self._context.sentences[index], self._law_index.laws_in(index)
        if not sentence.has("tax", "spending"):
            return _UNLIKELY
        if enactment(sentence) or any(law.year for _, law in laws):
            return _LIKELY
        facts = [
            measure
            for measure in find_measures(sentence)
            if mood(sentence, measure.start, measure.end) is Mood.FACT
        ]
        is_told = sentence.has("in_force") or any(m.form is MeasureForm.DONE for m in facts)
        if facts and is_told and (self._context.years(index) or sentence.has("simple_past")):
            return _LIKELY
        refers = (laws or sentence.has("same_law")) and sentence.has("provides", "changed")
        return _POSSIBLE if facts or refers else _UNLIKELY
