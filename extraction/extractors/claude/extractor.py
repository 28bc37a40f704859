"""Extracts a chunk with Claude: samples answers, votes, validates and corrects.

Given the same stored replies, it always gives the same result.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from extraction.extractors.base import Classification, DocumentInfo, Excerpt, Result
from extraction.extractors.builtin.extractor import clear_mentions
from extraction.extractors.claude.assemble import Assembly
from extraction.extractors.claude.correction import Corrected, correct_from_best
from extraction.extractors.claude.requests import Prompts, classification
from extraction.extractors.claude.schemas import Answer
from extraction.extractors.claude.tally import pool, tally
from extraction.extractors.claude.validation import Validation, validate
from extraction.grounding.align import Grounder
from extraction.llm.request import Model
from extraction.llm.validation import answer, answers
from extraction.llm.voting import majority, quorum, sample_until_settled

SAMPLES = 5


@dataclass(frozen=True)
class ClaudeExtractor:
    model: Model
    prompts: Prompts | None = None
    """By default, those of the excerpt's country, with no examples."""
    samples: int = SAMPLES

    def extract(self, excerpt: Excerpt) -> Result:
        source, grounder, needed = excerpt.source, Grounder(excerpt.pages), quorum(self.samples)
        prompts = self.prompts or Prompts.load(source.country)
        request = prompts.extraction(excerpt)
        samples = sample_until_settled(
            partial(answers, self.model, request),
            lambda taken: [len(voted_act.voters) for voted_act in tally(taken, grounder)],
            self.samples,
        )
        winners = [each for each in tally(samples, grounder) if len(each.voters) >= needed]
        voted = pool(samples, winners, grounder)
        asked: Counter[str] = Counter()

        def correct(best: Answer, validation: Validation, attempt: int) -> Answer:
            question = prompts.correction(best, validation.faults)
            # After a worse answer the question is the same, and needs another sample of it.
            asked[question] += 1
            corrected = answer(
                self.model, replace(request, question=question), asked[question] - 1, tries=1
            )
            notes.append(corrected.extraction_notes)
            return corrected.model_copy(update={"extraction_notes": ""})

        notes: list[str] = []
        judge = partial(validate, source=source, grounder=grounder, clear=clear_mentions(excerpt))
        outcome = correct_from_best(voted, judge, correct)
        mentions = Assembly(source, grounder, samples, needed).mentions(outcome.best, voted)
        return Result(tuple(mentions), _notes(samples, self.samples, outcome, notes))

    def classify(self, text: str, source: DocumentInfo) -> Classification:
        draw = partial(answers, self.model, classification(text, source))
        vote = majority(draw, lambda reply: reply.contains_act, self.samples)
        first = vote.agreeing[0]
        sure = sum(min(max(reply.confidence, 0), 1) for reply in vote.agreeing)
        return Classification(
            contains_act=first.contains_act,
            act_name=first.act_name if first.contains_act else None,
            confidence=round(sure / len(vote.samples), 3),
            reasoning=first.explanation,
        )


def _notes(
    samples: Sequence[Answer],
    planned: int,
    outcome: Corrected[Answer, Validation],
    remarks: Sequence[str],
) -> dict[str, Any]:
    return {
        "planned": planned,
        "samples": [
            {
                "acts": [act.act_name for act in sample.acts],
                "excluded": len(sample.excluded),
                "notes": sample.extraction_notes,
            }
            for sample in samples
        ],
        "correction_notes": list(filter(None, remarks)),
        "ending": outcome.ending.value,
        "quality": outcome.validation.quality,
        "trajectory": [
            {"became_best": step.became_best, "error": step.error, "quality": None}
            | (asdict(judged) | {"quality": judged.quality} if (judged := step.validation) else {})
            for step in outcome.trajectory
        ],
    }
