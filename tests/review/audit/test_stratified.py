"""The audit's allocation, estimate and interval."""

from math import comb
from statistics import fmean

import pytest

from review.audit.stratified import MissEstimate, Tally, allocate, estimate
from tests.benchmarks.audit_interval import MISSES, coverage, simulate


def test_likely_pages_are_drawn_more_often_and_every_stratum_is_drawn():
    rates = {"a": 4, "b": 2, "c": 1}
    assert allocate({"a": 100, "b": 100, "c": 100}, rates, 70) == {"a": 40, "b": 20, "c": 10}
    assert allocate({"a": 9000, "b": 0, "c": 5}, rates, 10) == {"a": 7, "b": 0, "c": 3}
    assert allocate({"a": 2, "b": 4, "c": 5}, rates, 100) == {"a": 2, "b": 4, "c": 5}


def test_each_page_stands_for_its_share_of_its_stratum():
    found = estimate([Tally(200, 40, 6), Tally(1000, 20, 1), Tally(900, 10, 0)])
    assert found.pages == 6 * 5 + 1 * 50
    assert 7 <= found.low < found.pages < found.high


def test_finding_nothing_does_not_prove_that_nothing_was_missed():
    most = max(n for n in range(900) if comb(1000 - n, 100) / comb(1000, 100) > 0.025)
    assert estimate([Tally(1000, 100, 0)]) == MissEstimate(0, 0, most)


def test_checking_every_page_leaves_no_doubt():
    assert estimate([Tally(10, 10, 3), Tally(4, 4, 4), Tally(0, 0, 0)]) == MissEstimate(7, 7, 7)


def test_there_is_no_estimate_while_a_stratum_is_unchecked():
    assert estimate([Tally(10, 5, 1), Tally(400, 0, 0)]) is None


@pytest.mark.parametrize("shares", MISSES.values(), ids=MISSES)
@pytest.mark.parametrize(("sizes", "sample"), [((20, 40, 30), 30), ((900, 3000, 3000), 100)])
def test_the_interval_holds_the_truth_and_the_estimate_is_unbiased(sizes, sample, shares):
    truth, estimates = simulate(sizes, shares, sample, trials=600)
    assert coverage(truth, estimates) >= 0.95
    assert fmean(found.pages for found in estimates) == pytest.approx(truth, rel=0.15, abs=1.5)
    assert fmean(found.high - found.low for found in estimates) < sum(sizes) / 2.5
