"""Judges a sentence by looser rules as a last resort: a doubtful act costs less than a miss."""

import re
from collections.abc import Iterator
from dataclasses import replace

from extraction.extractors.builtin.classify.unnamed import Description, MeasureClassifier
from extraction.extractors.builtin.context import Context, enactment
from extraction.extractors.builtin.sentence import Sentence
from extraction.extractors.builtin.spans.dates import is_past, nearest
from extraction.extractors.builtin.spans.measures import Measure, MeasureForm, subjects

INFERRED = 0.26
"""The basis of these acts: just above `ASSUMED`, so they need no support but rank last."""
_ENOUGH_SIGNS = 3
"""The least score, for signs of change and of policy together, of a dated measure."""
_CHANGES = ("decided", "change", "changed", "moved")
_NEAR, _BESIDE = 8, 3
"""Two distances from a measure, in words."""


def infer_act(context: Context, index: int) -> list[Description]:
    """Returns the first tax or programme with enough signs of a recent decision, if any."""
    sentence = context.sentences[index]
    if not sentence.has("tax", "spending"):
        return []
    if sentence.has("proposal", "not_enacted", "by_itself"):
        return []
    for measure in sorted(_measures(sentence), key=lambda m: (m.topic == "tax", not m.is_tax)):
        found = _LooseClassifier(context, index, measure).judge()
        if found and not found.judgement.set_aside:
            return [found]
    return []


def _measures(sentence: Sentence) -> Iterator[Measure]:
    """Yields each tax or programme, with the change beside it if any.

    Outcomes such as receipts are skipped, since they rise and fall without any act.
    """
    for topic, hit, is_tax in subjects(sentence):
        if sentence.followed_by("outcome", hit.end(), 1) or sentence.preceded_by(
            "outcome", hit.start(), 6
        ):
            continue
        beside = [
            word
            for word in sentence.find(*_CHANGES, "compared")
            if _is_its_own(sentence, hit, word)
        ]
        beside.sort(key=lambda word: _gap(sentence, hit, word))
        kinds = (row for w in beside for row, _ in sentence.language.rows_in("changes", w[0]))
        yield Measure(topic, next(kinds, ""), MeasureForm.MOVED, *hit.span(), is_tax)


def _is_its_own(sentence: Sentence, subject: re.Match[str], word: re.Match[str]) -> bool:
    """Returns whether a word of change applies to this subject.

    In "the credit and the revised rules", the credit is not revised.
    """
    between = sentence.plain[subject.end() : word.start()]
    is_parted = "," in between or sentence.language.count(between, "title_joins")
    return _gap(sentence, subject, word) <= _BESIDE and not is_parted


def _gap(sentence: Sentence, one: re.Match[str], other: re.Match[str]) -> int:
    return sentence.words_between(min(one.end(), other.end()), max(one.start(), other.start()))


class _LooseClassifier(MeasureClassifier):
    def __init__(self, context: Context, index: int, measure: Measure) -> None:
        super().__init__(context, index, measure)
        # "In effect since August" dates the change, though "since 1964" dates nothing.
        dates = [
            replace(date, is_when=True)
            if date.month and self.sentence.preceded_by("since", date.start, 1)
            else date
            for date in context.dates(index)
        ]
        self.date = self.date or nearest(dates, measure.start, measure.end, 200)
        self.is_past = self.date is not None and is_past(self.date, self.source)

    def _is_one_of_a_list(self) -> bool:
        return False

    def _basis(self) -> float:
        sentence = self.sentence
        if self._is_hypothetical() or (sentence.has("future") and not enactment(sentence)):
            return 0
        if not self.date:
            return INFERRED * self._is_sized_and_past()
        is_dated = self.is_past and (self.date.stated or self.date.month)
        change = self._signs_of_change() if is_dated else 0
        return INFERRED * bool(change and change + self._signs_of_policy() >= _ENOUGH_SIGNS)

    def _is_sized_and_past(self) -> bool:
        """Whether an undated sentence has a past, sized change: "higher taxes took $3 billion"."""
        return (
            self._is_plain_tax_change(0)
            and self._is_within(_NEAR, "amount")
            and self.sentence.has("simple_past")
            and not (self.context.dates(self.index) or self.context.is_proposing(self.index))
        )

    def _is_plain_tax_change(self, words: int) -> bool:
        """Returns whether the measure is a tax with a word of change within so many words.

        Benefits rise with the number who draw them, but "a rise in a tax" is someone's doing.
        """
        measure, sentence = self.measure, self.sentence
        return measure.is_tax and (
            self._is_within(words, "change") or sentence.preceded_by("compared", measure.start, 1)
        )

    def _signs_of_change(self) -> int:
        is_enacted = enactment(self.sentence) and self._is_within(2 * _NEAR, "enacted")
        if is_enacted or self._is_within(_BESIDE, "decided") or self._is_plain_tax_change(2):
            return 2
        is_measured = self.sentence.has("rate") and self._is_within(_NEAR, *_CHANGES)
        return int(is_measured or self.sentence.has("rate_change") or self._is_acted())

    def _signs_of_policy(self) -> int:
        measure, has_month = self.measure, bool(self.date and self.date.month)
        has_rate = self._is_within(_NEAR, "rate_change", "rate")
        return sum(
            (
                has_month,
                self._is_acted(),
                measure.is_tax and measure.topic != "tax",
                has_rate and (measure.is_tax or has_month),
                self._is_plain_tax_change(0) and self.sentence.has("simple_past"),
                measure.change not in ("", "cut", "increase"),
            )
        )

    def _is_acted(self) -> bool:
        sentence = self.sentence
        return any(sentence.followed_by("past", who.end(), 12) for who in sentence.find("lawmaker"))

    def _is_within(self, words: int, *cues: str) -> bool:
        return any(self._gap(cue) <= words for cue in self.sentence.find(*cues))
