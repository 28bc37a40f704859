"""Gathers candidates into mentions, and their sentences into passages."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise, takewhile

from extraction.extractors.base import Located, Mention
from extraction.extractors.builtin.candidates import ActName, Candidate
from extraction.extractors.builtin.sentence import LONGEST_PASSAGE, Sentence, SentenceShape
from extraction.extractors.builtin.spans.clauses import Mood, mood
from extraction.extractors.builtin.spans.measures import Measure, describe, find_measures, mentioned
from extraction.lexicon.effects import effect_of, overall
from extraction.parsing.cleaned_text import CleanedText
from extraction.set_aside import SetAside, is_claimed

MOST_SENTENCES = 4
"""The most sentences in one passage."""
_SHORTEST = 90
"""A sentence of fewer characters is quoted with a neighbour, if one fits."""


def gather(
    candidates: Iterable[Candidate], sentences: list[Sentence], cleaned: CleanedText
) -> list[Mention]:
    """Returns a mention for each act, and another for each reason that it is set aside for."""
    by_act: defaultdict[tuple[ActName, SetAside | None], dict[int, Candidate]] = defaultdict(dict)
    for candidate in candidates:
        by_act[candidate.act, candidate.set_aside].setdefault(candidate.sentence, candidate)
    evidence = {
        index
        for (_, set_aside), by_sentence in by_act.items()
        if is_claimed(set_aside)
        for index in by_sentence
    }
    return [
        _mention(list(by_sentence.values()), sentences, cleaned, evidence)
        for by_sentence in by_act.values()
    ]


def _mention(
    candidates: list[Candidate], sentences: list[Sentence], cleaned: CleanedText, evidence: set[int]
) -> Mention:
    best = max(candidates, key=lambda candidate: candidate.confidence)
    act = best.act
    confidences = {candidate.sentence: candidate.confidence for candidate in candidates}
    passages = tuple(
        Located(
            cleaned.place(sentences[run[0]].start, sentences[run[-1]].end),
            round(max(confidences.get(index, 0) for index in run), 2),
        )
        for run in _runs(candidates, sentences, evidence - confidences.keys())
    )
    # Each further sentence closes a tenth of the gap to certainty, up to four of them.
    doubt = (1 - best.confidence) * (1 if best.set_aside else 0.9 ** min(len(candidates) - 1, 4))
    language = sentences[best.sentence].language
    measures = [m for candidate in candidates for m in _provisions(sentences, candidate)]
    seen = Counter(m.topic for m in measures if m.topic not in ("tax", "spending"))
    topics = tuple(topic for topic, _ in seen.most_common()) if act.named else act.topics
    parts = [describe(measure, None, language) for measure in measures] if act.named else [act.name]
    effect = act.effect or overall((effect_of(part, language), 1) for part in parts)
    return Mention(
        name=act.name,
        year=act.year if act.year_is_given else None,
        passages=passages,
        confidence=round(1 - doubt if best.act_confidence is None else best.act_confidence, 2),
        reasoning=best.reason,
        set_aside=best.set_aside,
        named=act.named,
        aliases=act.aliases,
        topics=topics,
        package=act.package,
        announced=act.announced,
        instrument=effect.instrument,
        direction=effect.direction,
        costing=act.costing,
        breadth=act.breadth,
        year_stated=act.year_stated,
        loose_title=act.loose_title,
    )


def _provisions(sentences: list[Sentence], candidate: Candidate) -> list[Measure]:
    """Returns the measures in a sentence and the next two, until another law is named."""
    index = candidate.sentence
    if len(sentences[index].titles) > 1:
        return []
    # After a law that is fiscal only in part, the next sentence is as likely about another.
    ahead = 2 * bool(sentences[index].language.count(candidate.act.name, "fiscal_title"))
    following = takewhile(lambda s: not s.titles, sentences[index + 1 : index + 1 + ahead])
    return [
        measure
        for sentence in (sentences[index], *following)
        if sentence is sentences[index] or not sentence.has("proposal", "social_insurance")
        for measure in find_measures(sentence) or mentioned(sentence)
        if mood(sentence, measure.start, measure.end) in (Mood.FACT, Mood.FUTURE)
    ]


def _runs(candidates: list[Candidate], sentences: list[Sentence], taken: set[int]) -> list[range]:
    """Returns each passage's range of sentences. None includes one `taken` by another act."""
    runs: list[range] = []

    def fits(run: range) -> bool:
        inside = run.start >= 0 and run.stop <= len(sentences)
        return inside and taken.isdisjoint(run) and _is_quotable(sentences[run.start : run.stop])

    for candidate in sorted(candidates, key=lambda candidate: candidate.sentence):
        index, free = candidate.sentence, runs[-1].stop if runs else 0
        # In a budget, the next paragraph leads up to the next measure.
        is_apart = candidate.act.package and sentences[free - 1].block != sentences[index].block
        if (
            runs
            and index - free <= (not is_apart)
            and fits(longer := range(runs[-1].start, index + 1))
        ):
            runs[-1] = longer
            continue
        sentence = sentences[index]
        before, after = range(index - 1, index + 1), range(index, index + 2)
        options = [before] if candidate.leans_back else []
        if len(sentence.text) < _SHORTEST:
            neighbours = (
                (before, sentences[max(index - 1, 0) : index]),
                (after, sentences[index + 1 : index + 2]),
            )
            options += [
                run for run, beside in neighbours if beside and _is_background(beside[0], sentence)
            ]
        fitting = (run for run in options if run.start >= free and fits(run))
        runs.append(next(fitting, range(index, index + 1)))
    return runs


def _is_background(neighbour: Sentence, sentence: Sentence) -> bool:
    """Returns whether a neighbour may be quoted with a short sentence: it adds no act."""
    is_plain = not (neighbour.titles or neighbour.has("tax") or find_measures(neighbour))
    return is_plain and (neighbour.block, neighbour.page) == (sentence.block, sentence.page)


def _is_quotable(run: list[Sentence]) -> bool:
    first, last = run[0], run[-1]
    return (
        len(run) <= MOST_SENTENCES
        and last.end - first.start <= LONGEST_PASSAGE
        and last.last_page - first.page <= 1
        and first.stretch == last.stretch
        and all(sentence.shape is SentenceShape.PROSE for sentence in run)
        and (first.block == last.block or not last.is_aside)
        and all(below.start - above.end < 12 for above, below in pairwise(run))
    )
