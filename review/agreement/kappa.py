"""How far two raters agree, and how much of that is more than chance: Cohen's kappa."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Agreement:
    table: Counter[tuple[Hashable, Hashable]]
    """How many items got each pair of ratings, the first rater's first."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[Hashable, Hashable]]) -> "Agreement":
        return cls(Counter(pairs))

    @property
    def count(self) -> int:
        return self.table.total()

    @property
    def agreed(self) -> int:
        return sum(items for (first, second), items in self.table.items() if first == second)

    @property
    def share(self) -> float | None:
        return self.agreed / self.count if self.count else None

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa, or None if there are no items or every rating is the same."""
        firsts = Counter(first for first, _ in self.table.elements())
        seconds = Counter(second for _, second in self.table.elements())
        by_chance = sum(items * seconds[rating] for rating, items in firsts.items())
        if by_chance == self.count**2:
            return None
        return (self.agreed * self.count - by_chance) / (self.count**2 - by_chance)
