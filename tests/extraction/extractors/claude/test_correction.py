from typing import NamedTuple

from extraction.extractors.claude.correction import Ending, correct_from_best
from extraction.llm.errors import Declined, Malformed


class Score(NamedTuple):
    quality: int

    @property
    def passed(self):
        return self.quality >= 95


def loop(first, *corrections):
    """Results are a letter and their quality, such as "a85"."""
    given = []

    def correct(best, validation, attempt):
        given.append((best, validation.quality))
        if isinstance(corrections[attempt], Exception):
            raise corrections[attempt]
        return corrections[attempt]

    outcome = correct_from_best(first, lambda result: Score(int(result[1:])), correct)
    return outcome, given


def qualities(outcome):
    return [step.validation and step.validation.quality for step in outcome.trajectory]


def test_after_a_dip_the_next_correction_starts_from_the_best():
    outcome, given = loop("a85", "b70", "c96")
    assert given == [("a85", 85), ("a85", 85)]
    assert qualities(outcome) == [85, 70, 96]
    assert (outcome.best, outcome.ending) == ("c96", Ending.PASSED)


def test_a_result_that_passes_is_not_corrected():
    outcome, given = loop("a99")
    assert (given, outcome.ending) == ([], Ending.PASSED)


def test_an_equally_good_correction_becomes_the_best_and_three_is_the_limit():
    outcome, given = loop("a80", "b80", "c85", "d82")
    assert [best for best, _ in given] == ["a80", "b80", "c85"]
    assert (outcome.best, outcome.ending) == ("c85", Ending.OUT_OF_ATTEMPTS)


def test_two_worse_in_a_row_stop_early_and_a_malformed_one_stays_in_the_history():
    outcome, _ = loop("a85", Malformed("Not JSON."), "b60")
    assert qualities(outcome) == [85, None, 60]
    assert outcome.trajectory[1].error == "Not JSON."
    assert (outcome.best, outcome.ending) == ("a85", Ending.STOPPED_EARLY)


def test_an_unchanged_answer_stops_early():
    outcome, given = loop("a85", "a85")
    assert (len(given), outcome.ending) == (1, Ending.STOPPED_EARLY)


def test_a_failure_still_returns_the_best():
    outcome, _ = loop("a80", "b90", Declined("No."))
    assert (outcome.best, outcome.ending) == ("b90", Ending.FAILED)
