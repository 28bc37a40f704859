"""Reads budget speeches, in which each announced change of a tax is an act of its own."""

import re
from collections.abc import Iterator

from extraction.extractors.builtin.budgets.packages import package_named_in, package_of
from extraction.extractors.builtin.candidates import ActName, Candidate
from extraction.extractors.builtin.context import Context
from extraction.extractors.builtin.genres.budget_measure_names import NameParts, name, name_parts
from extraction.extractors.builtin.genres.strength import strength
from extraction.extractors.builtin.sentence import Sentence, SentenceShape
from extraction.extractors.builtin.spans.measures import worded
from extraction.lexicon.patterns import fold


class BudgetReader:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.package = package_of(context)
        self.is_speech = bool(self.package)
        self._recent: list[tuple[int, NameParts, ActName]] = []

    def candidates(self) -> Iterator[Candidate]:
        for index, sentence in enumerate(self.context.sentences):
            if sentence.shape is not SentenceShape.PROSE:
                continue
            package = self.package or package_named_in(sentence, self.context)
            if package and (candidate := self._read(index, sentence, package)):
                yield candidate

    def _read(self, index: int, sentence: Sentence, package: str) -> Candidate | None:
        cue = self._announcement(index, sentence)
        is_tax = sentence.has("tax") or (
            sentence.has("concession") and any(s.has("tax") for s in self.context.before(index, 1))
        )
        parts = name_parts(sentence, cue) if cue and is_tax else None
        if parts is None:
            return self._terms(index, sentence) or (
                self._spending(index, sentence, package) if cue else None
            )
        if sentence.has("revenue_effect") and not parts.change:
            return self._terms(index, sentence)
        if act := self._same_measure(index, parts):
            return self._candidate(index, parts, act, 0.5)
        is_concession = self.context.language.count(parts.tax, "concession")
        if not parts.is_specific or not (
            parts.change or is_concession or sentence.has("rate", "amount", "in_force")
        ):
            return None
        topics = (parts.topic,) if parts.topic else ()
        act = ActName(
            name(parts, sentence), self.context.source.year, False, (), topics, package, True
        )
        return self._candidate(
            index, parts, act, 0.5 + 0.08 * bool(parts.change) + 0.05 * bool(parts.target)
        )

    def _announcement(self, index: int, sentence: Sentence) -> re.Match[str] | None:
        cues = sentence.find("announces") or ([] if self.is_speech else sentence.find("announced"))
        if not cues or sentence.has("no_change") or sentence.text.endswith("?"):
            return None
        if any(cue.start() < cues[0].start() for cue in sentence.find("conditional")):
            return None
        return None if self.context.other_owner(index, *cues[0].span()) else cues[0]

    def _candidate(
        self, index: int, parts: NameParts, act: ActName, confidence: float
    ) -> Candidate:
        sentence = self.context.sentences[index]
        self._recent.append((index, parts, act))
        figures = ", with its rate or amount" if sentence.has("rate", "amount") else ""
        reason = f"A change of tax is announced in {act.package}{figures}."
        return Candidate(
            act,
            index,
            None,
            confidence + strength(sentence) + 0.08 * sentence.has("proposal"),
            reason,
        )

    def _same_measure(self, index: int, parts: NameParts) -> ActName | None:
        """Returns the act of a recent announcement that this one repeats, if any.

        A speech says "the carbon tax" again and again, without repeating what it falls on.
        """
        sentences = self.context.sentences
        for at, earlier, act in reversed(self._recent):
            if sentences[index].page - sentences[at].page > 1:
                break
            same_tax = fold(parts.tax) in fold(earlier.tax) or (
                parts.topic and parts.topic == earlier.topic and not parts.target
            )
            repeats = not parts.target or fold(parts.target) == fold(earlier.target)
            if (
                same_tax
                and (repeats or (parts.is_known and parts.change in ("", "introduction")))
                and (parts.is_specific or index - at <= 2)
            ):
                return act
        return None

    def _terms(self, index: int, sentence: Sentence) -> Candidate | None:
        """Returns a candidate if the sentence gives the last announcement's rates or date."""
        if not self._recent or self._recent[-1][0] != index - 1:
            return None
        _, parts, act = self._recent[-1]
        before = self.context.sentences[index - 1]
        listed = before.text.endswith((":", ";", "; and")) and sentence.has(
            "rate", "amount", "rate_change", "changed"
        )
        if listed or (
            before.block == sentence.block
            and sentence.has("in_force", "rate_change", "revenue_effect")
        ):
            return self._candidate(index, parts, act, 0.35)
        return None

    def _spending(self, index: int, sentence: Sentence, package: str) -> Candidate | None:
        """Returns a candidate for a large change of spending, but not for a routine allocation.

        All such changes in one budget make one act.
        """
        if not (
            sentence.has("large_amount")
            and sentence.has("spending", "allocation")
            and sentence.has("changed", "changing")
        ):
            return None
        words = worded("package_spending", package, self.context.language)
        act = ActName(words, self.context.source.year, named=False, package=package, announced=True)
        reason = f"Large changes of spending are announced in {package}, and are kept together."
        return Candidate(act, index, None, 0.4, reason)
