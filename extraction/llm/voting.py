"""Voting between a model's samples, taking no more of them than the outcome needs."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")
Draw = Callable[[range], Sequence[T]]
"""A function that takes the samples with these numbers, as `partial(answers, model, request)`."""


def quorum(planned: int) -> int:
    """Returns the votes that an item needs: at least half of the planned samples."""
    return (planned + 1) // 2


def fewest_samples(planned: int) -> int:
    """Returns the number of samples after which an item that none has shown can no longer win."""
    return planned - quorum(planned) + 1


def sample_until_settled(
    draw: Draw[T], votes: Callable[[Sequence[T]], Iterable[int]], planned: int
) -> list[T]:
    """Draws samples that each list items, until no further sample can change which items stay.

    `votes` counts, for each item seen so far, the samples that have it.
    """
    needed = quorum(planned)
    samples: list[T] = []
    while True:
        left = planned - len(samples)
        # An open item is settled by enough votes for it or against it: draw the fewer at once.
        more = max(
            (min(needed - n, n + left - needed + 1) for n in [0, *votes(samples)]), default=0
        )
        more = max(more, fewest_samples(planned) - len(samples))
        if more <= 0:
            return samples
        samples += draw(range(len(samples), len(samples) + more))


@dataclass(frozen=True)
class Majority(Generic[T]):
    agreeing: tuple[T, ...]
    """The samples that gave the commonest answer. In a tie, the answer given first."""
    samples: tuple[T, ...]

    @property
    def agreement(self) -> float:
        return len(self.agreeing) / len(self.samples)


def majority(draw: Draw[T], choice: Callable[[T], Hashable], planned: int) -> Majority[T]:
    """Draws samples that each make one choice, until the leading choice cannot be caught."""
    samples: list[T] = []
    while True:
        counts = Counter(map(choice, samples)).most_common(2)
        lead = sum(sign * count for sign, (_, count) in zip((1, -1), counts, strict=False))
        left = planned - len(samples)
        if lead > left or not left:
            agreeing = tuple(sample for sample in samples if choice(sample) == counts[0][0])
            return Majority(agreeing, tuple(samples))
        samples += draw(range(len(samples), len(samples) + (left - lead) // 2 + 1))
