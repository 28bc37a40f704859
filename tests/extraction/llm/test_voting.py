from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.llm.voting import majority, sample_until_settled


def votes(samples):
    return Counter(item for sample in samples for item in sample)


def take(samples):
    return sample_until_settled(
        lambda numbers: [samples[n] for n in numbers], lambda s: votes(s).values(), len(samples)
    )


@pytest.mark.parametrize(
    ("samples", "taken"),
    [
        (["a", "a", "a", "b", "b"], 3),
        (["", "", "", "a", "a"], 3),
        (["a", "a", "", "a", ""], 4),
        (["a", "", "", "", "a"], 4),
        (["a", "", "", "a", "a"], 5),
        (["a"], 1),
    ],
)
def test_sampling_stops_once_the_outcome_is_settled(samples, taken):
    assert len(take(samples)) == taken


@given(st.lists(st.sets(st.sampled_from("abc")), min_size=1, max_size=8))
def test_stopping_early_keeps_the_items_that_all_the_samples_would(samples):
    def staying(some):
        return {item for item, count in votes(some).items() if count >= len(samples) / 2}

    assert staying(take(samples)) == staying(samples)


@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=8))
def test_a_majority_taken_early_is_that_of_all_the_samples(choices):
    vote = majority(lambda numbers: [choices[n] for n in numbers], str, len(choices))
    assert vote.agreeing[0] == Counter(choices).most_common(1)[0][0]


def test_a_unanimous_choice_takes_three_of_five():
    vote = majority(lambda numbers: ["yes" for _ in numbers], str, 5)
    assert (len(vote.samples), vote.agreement) == (3, 1)
