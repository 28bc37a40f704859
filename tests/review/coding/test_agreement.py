"""Two codings agree only if they give the same exported series."""

import random

import pytest

from review.coding.settings import coders_agreement, set_second_coding
from review.coding.status import CodingState, coding_status_of
from review.models.shocks import Coding, Shock
from review.series.current import SCOPES
from tests.review.coding.coders import accepted_act, code, code_and_finish, exported, shocks

CHOICES = {
    "direction": (1, -1),
    "figures": ("2", "1.5 + 0.5", "4", ""),
    "instrument": ("unspecified_tax", "personal", "corporate", "spending"),
    "motivation": ("long_run", "deficit_driven", "countercyclical", "unclear"),
    "date_effective": ("1963-10-01", "1964-01-01", "1964-04-01", "1964-05-01", "1964-07-01"),
    "retroactive": ("", "", "0", "-2"),
    "basis": ("annual_rate", "calendar_year", "one_off"),
    "date_end": ("", "", "1966-01-01"),
    "temporary": (False, True),
    "rate_after": ("", "40"),
    "note": ("", "See the table."),
}


@pytest.fixture
def act(corpus, reviewer, administrator):
    set_second_coding(corpus=corpus, required=True, by=administrator)
    return accepted_act(corpus, reviewer)


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"date_effective": "1964-01-01"}, "retroactive part"),
        ({"retroactive": "-1"}, "retroactive part"),
        ({"instrument": "corporate"}, "tax"),
        ({"currency": "EUR"}, "currency"),
        (
            {"instrument": "trade", "figures": "1", "motivation": "unclear"},
            "motivation, amount and tax",
        ),
    ],
)
def test_a_dispute_names_what_differs(corpus, reviewer, second_reviewer, act, fields, named):
    code_and_finish(reviewer, act)
    page = code_and_finish(second_reviewer, act, **fields)
    assert f"differ in {named}<" in page
    assert not shocks(corpus)


def test_two_shocks_of_unknown_size_are_not_one(reviewer, second_reviewer, act):
    code_and_finish(reviewer, act, figures="")
    code(second_reviewer, act, figures="", note="The other duty.")
    assert "differ in amount<" in code_and_finish(second_reviewer, act, figures="")


def test_a_different_tax_lowers_only_the_agreement_on_tax(corpus, reviewer, second_reviewer, act):
    code_and_finish(reviewer, act, instrument="personal")
    code_and_finish(second_reviewer, act, instrument="corporate")
    assert [one.aspect for one in coders_agreement(corpus) if not one.agreement.agreed] == ["tax"]


def varied(chance, coding):
    """Returns the coding with one shock changed in one field, repeated, or entered in halves."""
    first, *rest = chance.sample(coding, len(coding))
    name = chance.choice([*CHOICES, "twice", "halves"])
    if name == "twice":
        return [first, first, *rest]
    if name == "halves":
        return [first | {"figures": "1"}, first | {"figures": "1"}, *rest]
    return [first | {name: chance.choice(CHOICES[name])}, *rest]


def store(act, **codings):
    Shock.objects.all().delete()
    Coding.objects.all().delete()
    for slot, entries in codings.items():
        coding = Coding.objects.create(act=act, slot=slot)
        for fields in entries:
            Shock.objects.create(act=act, coding=coding, date_signed="1964-02-26", **fields)


def every_series(act, coding):
    store(act, final=coding)
    return [exported(act.corpus, "quarterly", instrument=scope) for scope in SCOPES]


def test_codings_agree_exactly_when_every_exported_series_is_the_same(act):
    chance, outcomes = random.Random(0), set()
    for _ in range(80):
        one = [
            {name: chance.choice(options) for name, options in CHOICES.items()}
            for _ in range(chance.randint(1, 2))
        ]
        other = varied(chance, one)
        alike = every_series(act, one) == every_series(act, other)
        store(act, first=one, second=other)
        agreed = coding_status_of(act).state is CodingState.AGREED
        # The series says less of these than the table of shocks does, so they may still differ.
        vague = any(not s["figures"] or s["motivation"] == "unclear" for s in one + other)
        assert agreed == alike or (vague and alike), (one, other)
        outcomes.add((agreed, vague))
    assert len(outcomes) == 4
