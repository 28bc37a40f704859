"""Judges an answer against its pages, with no model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extraction.extractors.base import DocumentInfo, Mention
from extraction.extractors.claude.schemas import Answer
from extraction.extractors.claude.tally import any_overlap, places_of, same_name
from extraction.grounding.align import Grounder
from extraction.grouping.names import same_act
from extraction.parsing.cleaned_text import flatten

Check = tuple[bool, str]
"""Whether a check passed, and the fault to report if it did not."""


@dataclass(frozen=True)
class Validation:
    completeness: float
    accuracy: float
    compliance: float
    faults: tuple[str, ...] = ()

    @property
    def quality(self) -> float:
        return round(0.4 * self.completeness + 0.4 * self.accuracy + 0.2 * self.compliance, 6)

    @property
    def passed(self) -> bool:
        return self.completeness >= 0.90 and self.accuracy >= 0.95 and self.compliance >= 0.95


def validate(
    answer: Answer, *, source: DocumentInfo, grounder: Grounder, clear: Sequence[Mention]
) -> Validation:
    """Returns an answer's scores and faults.

    `clear` holds the recent acts that the pages plainly name.
    """
    groups = (
        list(_completeness(answer, grounder, clear)),
        list(_accuracy(answer, grounder, source)),
        list(_compliance(answer)),
    )
    scores = [sum(ok for ok, _ in checks) / len(checks) if checks else 1.0 for checks in groups]
    faults = dict.fromkeys(fault for checks in groups for ok, fault in checks if not ok)
    return Validation(scores[0], scores[1], scores[2], tuple(faults))


def _completeness(answer: Answer, grounder: Grounder, clear: Sequence[Mention]) -> Iterator[Check]:
    names = [(name, act.year) for act in answer.acts for name in (act.act_name, *act.aliases)]
    names += [(each.act_name, each.year) for each in answer.excluded if each.act_name]
    places = [place for act in answer.acts for place in places_of(act.passages, grounder)]
    places += [place for each in answer.excluded for place in grounder.locate(each.text)]
    for mention in clear:
        theirs = [located.place for located in mention.passages]
        named = any(same_act(mention.name, mention.year, name, year) for name, year in names)
        start, end = grounder.cleaned.locate(theirs[0])
        yield (
            named or any_overlap(places, theirs),
            f'Page {theirs[0].page} mentions "{mention.name}", which is neither listed nor '
            f'excluded: "{flatten(grounder.cleaned.text[start:end])}"',
        )


def _accuracy(answer: Answer, grounder: Grounder, source: DocumentInfo) -> Iterator[Check]:
    for act in answer.acts:
        for quote in act.passages:
            yield (
                bool(places_of([quote], grounder)),
                f'This quote for "{act.act_name}" is not on the pages: "{quote.text}"',
            )
        # A measure in a budget speech may become law in the following year.
        earliest, latest = source.year - source.window, source.year + act.announced
        yield (
            act.year is None or earliest <= act.year <= latest,
            f'"{act.act_name}" has the year {act.year}, outside {earliest} to {latest}: '
            "correct the year, or exclude it.",
        )


def _compliance(answer: Answer) -> Iterator[Check]:
    yield answer.no_acts_found != bool(answer.acts), "`no_acts_found` contradicts `acts`."
    for index, act in enumerate(answer.acts):
        name = f'"{act.act_name}"'
        yield bool(act.act_name.strip()), "An act has an empty `act_name`."
        yield bool(act.explanation.strip()), f"{name} has no `explanation`."
        yield bool(act.passages), f"{name} has no `passages`."
        repeated = any(same_name(act, earlier) for earlier in answer.acts[:index])
        yield not repeated, f"{name} has more than one entry."
        confidences = [act.confidence or 0, *(quote.confidence for quote in act.passages)]
        bounded = all(0 <= confidence <= 1 for confidence in confidences)
        yield bounded, f"A `confidence` of {name} is not between 0 and 1."
