"""Draws a stratified sample of pages, and estimates from it how many hold missed evidence."""

import hashlib
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, exp, floor, hypot, lgamma, sqrt
from statistics import NormalDist
from typing import TypeVar

TAIL = 0.025
"""The probability in each tail of a 95% interval."""
RATES = (4, 2, 1)
"""The relative chances of a likely, a possible and a screened-out page.

Steeper rates would widen the interval, which the least sampled stratum dominates.
"""
LEAST = 3
"""The fewest pages drawn from a stratum, however small its share would be."""

StratumT = TypeVar("StratumT")


@dataclass(frozen=True, slots=True)
class Tally:
    """One stratum: its size, the pages of it that were read, and those that held evidence."""

    pages: int
    checked: int
    missed: int

    @property
    def weight(self) -> float | None:
        """How many of its pages each checked page stands for."""
        return self.pages / self.checked if self.checked else None

    @property
    def variance(self) -> float:
        """The variance of the estimated number of its pages that hold evidence."""
        share = self.missed / self.checked
        return self.pages * (self.pages - self.checked) * share * (1 - share) / self.checked


@dataclass(frozen=True, slots=True)
class MissEstimate:
    """The estimated number of pages with missed evidence, and its 95% interval."""

    pages: float
    low: int
    high: int


def allocate(
    sizes: Mapping[StratumT, int], rates: Mapping[StratumT, int], total: int
) -> dict[StratumT, int]:
    """Shares out `total` draws so that a page's chance is in proportion to its stratum's rate."""
    taken = {name: min(size, LEAST) for name, size in sizes.items()}
    for _ in range(min(total, sum(sizes.values())) - sum(taken.values())):
        unspent = (name for name in sizes if taken[name] < sizes[name])
        taken[min(unspent, key=lambda name: (taken[name] + 0.5) / (sizes[name] * rates[name]))] += 1
    return taken


def lot(seed: int, purpose: str, page: str) -> bytes:
    """Returns a page's random sort key. A hash, unlike `random`, is the same in every Python."""
    return hashlib.sha256(f"{seed}:{purpose}:{page}".encode()).digest()


def estimate(strata: Sequence[Tally]) -> MissEstimate | None:
    """Estimates the pages with missed evidence. Returns None until every stratum has a check.

    Each stratum has exact hypergeometric limits, and their distances from its estimate are added
    in squares (the MOVER method). A normal interval would shrink to nothing when none is found.
    """
    strata = [stratum for stratum in strata if stratum.pages]
    if not strata or not all(stratum.checked for stratum in strata):
        return None
    points = [stratum.pages * stratum.missed / stratum.checked for stratum in strata]
    limits = [(point, *_limits(stratum)) for point, stratum in zip(points, strata, strict=True)]
    total = sum(points)
    below = hypot(*(point - low for point, low, _ in limits))
    above = hypot(*(high - point for point, _, high in limits))
    # With a miss or two in each of several strata, that lower limit alone is too often too high.
    low = min(total - below, _gamma_low(total, sum(stratum.variance for stratum in strata)))
    found = sum(stratum.missed for stratum in strata)
    return MissEstimate(total, max(floor(round(low, 6)), found), ceil(round(total + above, 6)))


def _gamma_low(mean: float, variance: float) -> float:
    """Returns the lower limit of a gamma distribution, by Wilson and Hilferty's approximation."""
    if not variance:
        return mean
    spread = variance / (9 * mean**2)
    return mean * max(1 - spread + NormalDist().inv_cdf(TAIL) * sqrt(spread), 0) ** 3


@lru_cache(maxsize=4096)
def _limits(stratum: Tally) -> tuple[int, int]:
    empty = Tally(stratum.pages, stratum.checked, stratum.checked - stratum.missed)
    return stratum.pages - _most(empty), _most(stratum)


def _most(stratum: Tally) -> int:
    """Returns the exact (hypergeometric) upper limit on the stratum's missed pages."""
    pages, checked, found = stratum.pages, stratum.checked, stratum.missed

    def too_many(true: int) -> bool:
        chance = sum(
            exp(_ways(true, x) + _ways(pages - true, checked - x) - _ways(pages, checked))
            for x in range(max(0, checked - pages + true), found + 1)
        )
        return chance <= TAIL

    possible = range(found, pages - checked + found + 1)
    return possible[bisect_left(possible, True, key=too_many) - 1]


def _ways(among: int, chosen: int) -> float:
    """Returns the logarithm of a binomial coefficient."""
    return lgamma(among + 1) - lgamma(chosen + 1) - lgamma(among - chosen + 1)
