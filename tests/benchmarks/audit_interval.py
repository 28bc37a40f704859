"""How often the audit's 95% interval holds the truth: python -m tests.benchmarks.audit_interval"""

import random
from itertools import product
from statistics import fmean

from review.audit.stratified import RATES, Tally, allocate, estimate

CORPORA = [(20, 40, 30), (900, 3000, 3000), (9000, 30_000, 31_000)]
SAMPLES = [30, 100, 400]
# The share of likely, possible and screened-out pages that hold missed evidence.
MISSES = {
    "none": (0, 0, 0),
    "very rare": (0.003, 0.0005, 0),
    "rare": (0.02, 0.004, 0.001),
    "as expected": (0.15, 0.02, 0.002),
    "even": (0.03, 0.03, 0.03),
    "only on screened-out pages": (0, 0, 0.05),
    "only on likely pages": (0.3, 0, 0),
    "common": (0.6, 0.3, 0.1),
}


def simulate(sizes, shares, sample, trials, seed=1):
    """The true number of missed pages, and the estimates from that many audits."""
    chance = random.Random(seed)
    missed = [round(size * share) for size, share in zip(sizes, shares, strict=True)]
    drawn = allocate(dict(enumerate(sizes)), dict(enumerate(RATES)), sample).values()
    return sum(missed), [
        estimate(
            [
                Tally(size, count, sum(page < bad for page in chance.sample(range(size), count)))
                for size, count, bad in zip(sizes, drawn, missed, strict=True)
            ]
        )
        for _ in range(trials)
    ]


def coverage(truth, estimates):
    return fmean(found.low <= truth <= found.high for found in estimates)


def main():
    print("misses | lowest coverage | mean coverage | audits that found nothing")
    for name, shares in MISSES.items():
        runs = [simulate(sizes, shares, n, 2000) for sizes, n in product(CORPORA, SAMPLES)]
        covered = [coverage(*run) for run in runs]
        nothing = fmean(found.pages == 0 for _, estimates in runs for found in estimates)
        print(f"{name} | {min(covered):.1%} | {fmean(covered):.1%} | {nothing:.0%}")


if __name__ == "__main__":
    main()
