"""Has a result corrected until it passes, always starting from the best one so far."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, Protocol, TypeVar

from extraction.llm.errors import Malformed, Unusable


class Judged(Protocol):
    @property
    def quality(self) -> float: ...

    @property
    def passed(self) -> bool: ...


T = TypeVar("T")
V = TypeVar("V", bound=Judged)


class Ending(StrEnum):
    PASSED = "passed"
    OUT_OF_ATTEMPTS = "out of attempts"
    STOPPED_EARLY = "stopped early"
    FAILED = "failed"


@dataclass(frozen=True)
class CorrectionStep(Generic[V]):
    validation: V | None
    """None when no usable result came back; `error` then says why."""
    became_best: bool
    error: str = ""


@dataclass(frozen=True)
class Corrected(Generic[T, V]):
    best: T
    validation: V
    ending: Ending
    trajectory: tuple[CorrectionStep[V], ...]


def correct_from_best(
    first: T, validate: Callable[[T], V], correct: Callable[[T, V, int], T], attempts: int = 3
) -> Corrected[T, V]:
    """Returns the best of `first` and its corrections, with the steps that led to it.

    `correct` is given the best result, its validation and the attempt's number, from 0.
    """
    best, judged = first, validate(first)
    steps = [CorrectionStep(judged, became_best=True)]
    ending = Ending.OUT_OF_ATTEMPTS
    for attempt in range(attempts):
        if judged.passed:
            break
        try:
            corrected = correct(best, judged, attempt)
        except Unusable as error:
            steps.append(CorrectionStep(None, became_best=False, error=str(error)))
            if not isinstance(error, Malformed):
                ending = Ending.FAILED
                break
        else:
            validation = validate(corrected)
            unchanged = corrected == best
            steps.append(
                CorrectionStep(validation, became_best=validation.quality >= judged.quality)
            )
            if steps[-1].became_best:
                best, judged = corrected, validation
            if unchanged:
                ending = Ending.STOPPED_EARLY
                break
        if not (steps[-1].became_best or steps[-2].became_best):
            ending = Ending.STOPPED_EARLY
            break
    return Corrected(best, judged, Ending.PASSED if judged.passed else ending, tuple(steps))
