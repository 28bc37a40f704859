"""Proportions with their 95% intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Share:
    count: int
    total: int
    low: float
    high: float

    @property
    def value(self) -> float:
        return self.count / self.total

    @property
    def rest(self) -> "Share":
        return Share(self.total - self.count, self.total, 1 - self.high, 1 - self.low)

    @property
    def percent(self) -> str:
        return _percent(self.value)

    @property
    def interval(self) -> str:
        return f"{_percent(self.low)} to {_percent(self.high)}"


def share(count: int, total: int) -> Share | None:
    """Returns a share with Wilson's interval, which holds for small counts and near 0 or 1."""
    return Share(count, total, *_wilson(count / total, total)) if total else None


def clustered_share(clusters: Sequence[tuple[int, int]]) -> Share | None:
    """Returns a share from the (count, total) of clusters whose members tend to err together.

    A rejected act takes all its passages with it, so the interval is that of the number of
    clusters, less for their unequal sizes (Kish's effective sample size).
    """
    count, total = sum(c for c, _ in clusters), sum(t for _, t in clusters)
    if not total:
        return None
    effective = _effective_size([size for _, size in clusters])
    return Share(count, total, *_wilson(count / total, effective))


def weighted_share(draws: Sequence[tuple[bool, float]]) -> Share:
    """Returns a share from draws that each stand for as many as their weight."""
    total = sum(weight for _, weight in draws)
    effective = _effective_size([weight for _, weight in draws])
    found = sum(weight for hit, weight in draws if hit)
    return Share(round(found), round(total), *_wilson(found / total, effective))


def _effective_size(weights: Sequence[float]) -> float:
    return sum(weights) ** 2 / sum(weight**2 for weight in weights)


def _wilson(value: float, size: float) -> tuple[float, float]:
    centre = value + _Z**2 / (2 * size)
    spread = _Z * sqrt(value * (1 - value) / size + _Z**2 / (4 * size**2))
    scale = 1 + _Z**2 / size
    return max((centre - spread) / scale, 0), min((centre + spread) / scale, 1)


def _percent(value: float) -> str:
    return f"{100 * value:.1f}".removesuffix(".0") + "%"
