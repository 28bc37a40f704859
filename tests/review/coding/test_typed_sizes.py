"""A size is typed in its source's unit, or as a path of yearly levels."""

from html import unescape

import pytest

from review.models.shocks import Shock
from tests.review.coding.coders import CUT, accepted_act, code, post, rows, shocks, url_of


@pytest.fixture
def act(corpus, reviewer):
    return accepted_act(corpus, reviewer)


@pytest.mark.parametrize("unit", ["billions", "millions"])
@pytest.mark.parametrize(
    ("typed", "currency", "billions"),
    [
        ("40,000 crore", "INR", "-400"),
        ("2.5 lakh crore", "INR", "-2500"),
        ("Rs. 1,03,762 crore - 762 cr", "INR", "-1030"),
        ("$800 million", "USD", "-0.8"),
        ("-$1.5-billion", "USD", "-1.5"),
        ("800 million dollars + 1.2bn", "USD", "-2"),
        ("$2,500,000", "USD", "-0.0025"),
        ("£1.2bn", "GBP", "-1.2"),
        ("rm500 juta", "MYR", "-0.5"),
    ],
)
def test_a_size_keeps_its_own_unit(corpus, reviewer, act, typed, currency, billions, unit):
    code(reviewer, act, figures=typed, currency=currency, unit=unit)
    assert shocks(corpus) == [("1964Q2", billions)]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"figures": "6.7 + 800 million"}, '"6.7" has none'),
        ({"figures": "$800"}, "a currency but no unit"),
        ({"figures": "£1.2bn"}, "is not in USD"),
        ({"figures": "1,5 billion"}, "no clear number"),
        ({"figures": "40 bushels"}, '"40 bushels" cannot be read'),
        ({"figures": "3; 5"}, '"3" is not a year and its level'),
        ({"figures": "1964: 3; 1965: 5"}, "a calendar year or a fiscal year"),
        ({"figures": "FY1964: 3; FY1964: 5"}, "given twice"),
        ({"figures": "1964-69: 30"}, "not one year"),
        ({"figures": "0000: 3"}, "not one year"),
        ({"figures": "1964-65: 3", "basis": "calendar_year"}, "not a calendar year"),
        ({"figures": "FY1964: 0"}, "more than zero"),
        ({"figures": "FY1962: 3; FY1965: 5"}, "ends before this takes effect"),
        ({"figures": "FY1964: 3", "date_effective": ""}, "began before the signing"),
        ({"figures": "FY1964: 3", "duration": "open"}, "End it with a year of 0"),
    ],
)
def test_a_doubtful_size_is_refused_with_its_cause_and_kept(corpus, reviewer, act, typed, cause):
    page = unescape(code(reviewer, act, expect=422, **typed))
    assert cause in page
    assert f'value="{typed["figures"]}"' in page
    assert not shocks(corpus)


@pytest.mark.parametrize(
    ("typed", "steps"),
    [
        (
            {"figures": "1964: 8; 1965: 11; 1966: 11; 1967: 0", "basis": "calendar_year"},
            [("1964Q2", "-8"), ("1965Q1", "-3"), ("1967Q1", "11")],
        ),
        (
            {"figures": "1965: -11 1964: -8", "basis": "fiscal_year"},
            [("1964Q2", "-8"), ("1964Q3", "-3")],
        ),
        (
            {"figures": "1964: 6, 1965: 11", "basis": "calendar_year", "months": 9},
            [("1964Q2", "-8"), ("1965Q1", "-3")],
        ),
        (
            {"figures": "1965-66: $800 million; FY 1967: $1.2 billion", "date_effective": ""},
            [("1965Q3", "-0.8"), ("1966Q3", "-0.4")],
        ),
    ],
)
def test_steps_follow_from_a_path_of_levels(corpus, reviewer, act, typed, steps):
    code(reviewer, act, **typed)
    assert shocks(corpus) == steps


def test_steps_share_the_case_for_them_and_are_undone_together(corpus, reviewer, act):
    case = {"rationale": "Growth.", "alternative_motivation": "unclear", "citations_size": "JCT"}
    code(reviewer, act, figures="FY1964: 8; FY1965: 11", rate_before="20", rate_after="14", **case)
    assert [(one.figures, one.rate_after) for one in Shock.objects.all()] == [
        ("8", "14"),
        ("11 - 8", ""),
    ]
    assert rows(corpus, "shocks", "motivation", "rationale") == [("long_run", "Growth.")] * 2
    for shock in Shock.objects.all():
        assert shock.sources == [{"citation": "JCT", "answers": "size"}]
        assert shock.alternative_motivation == "unclear"
    post(reviewer, act, "undo")
    assert not shocks(corpus)


def test_the_preview_warns_of_a_path_over_the_acts_own_steps(reviewer, act, client_of):
    path = CUT | {"figures": "1964: 8; 1965: 11", "basis": "calendar_year"}

    def preview(**fields):
        return client_of(reviewer).post(f"{url_of(act)}preview/", path | fields).text

    assert "already has a shock" not in preview()
    code(reviewer, act, **path)
    first = Shock.objects.earliest("pk").key
    assert "already has a shock in 1965Q1," in preview(replacing=first)
