"""An act's instrument and direction: in the export, and in the queue's filter."""

import pytest

from review.acts.decisions import judge_acts
from review.acts.evidence import drop_passages
from review.agreement.reviewers import set_second_review
from review.coding import decisions as coding
from review.coding.settings import set_second_coding
from review.exports.registry import export
from review.method.terms import NoShock
from review.models.shocks import Shock
from tests.factories import make_document, make_run, mention
from tests.review.screens.test_queue import DESK, listed

NAME = "Harbour Duty Act of 1964"
TAXES, SPENDING, BOTH = ["taxes"], ["spending"], ["taxes", "spending"]


def read_as(corpus, *readings):
    """An act with a mention for each instrument, direction, number of passages and reason."""
    found = [
        mention(
            NAME,
            1964,
            *(f"Change {at}, part {n}." for n in range(passages)),
            instrument=instrument,
            direction=direction,
            set_aside=next(iter(aside), None),
        )
        for at, (instrument, direction, passages, *aside) in enumerate(readings)
    ]
    make_run(make_document(corpus, *(quote for one in found for quote in one.passages)), *found)
    return corpus.acts.get()


@pytest.fixture
def told(corpus, second_reviewer, client_of):
    """Gives the export's last two cells, and the filters under which a colleague finds the act."""
    client = client_of(second_reviewer)

    def tell():
        table = export(corpus, "acts", everything=True).table
        assert [column.name for column in table.columns[-2:]] == ["instrument", "direction"]
        (row,) = table.rows
        return *row[-2:], [one for one in BOTH if listed(client.get(DESK, {"instrument": one}))]

    return tell


@pytest.fixture
def accepted(corpus, reviewer):
    act = read_as(corpus, ("trade", 1, 1))
    judge_acts(acts=[act], value="accepted", by=reviewer)
    return act


def code(act, by, *shocks):
    for instrument, direction, figures in shocks:
        values = {"instrument": instrument, "direction": direction, "figures": figures}
        shock = Shock(motivation="long_run", date_signed="1964-02-26", **values)
        coding.save_shock(act=act, shock=shock, by=by)
    coding.finish_coding(act=act, by=by)


@pytest.mark.parametrize(
    ("readings", "expected"),
    [
        ([("", None, 1)], ("", None, BOTH)),
        ([("spending", -1, 1), ("", None, 5)], ("spending", None, SPENDING)),
        ([("spending", -1, 3), ("", None, 2)], ("spending", -1, SPENDING)),
        ([("personal", -1, 3), ("personal", 1, 1)], ("personal", -1, TAXES)),
        ([("personal", -1, 2), ("corporate", 1, 1)], ("unspecified_tax", None, TAXES)),
        ([("payroll", 1, 2), ("unspecified_tax", 1, 1)], ("payroll", 1, TAXES)),
        ([("payroll", 1, 1), ("unspecified_tax", 1, 2)], ("unspecified_tax", 1, TAXES)),
        ([("personal", -1, 9), ("spending", -1, 1)], ("", -1, BOTH)),
        ([("trade", 1, 1), ("spending", -1, 4, "retrospective")], ("trade", 1, TAXES)),
    ],
)
def test_the_counted_passages_decide_an_uncoded_act(corpus, told, readings, expected):
    read_as(corpus, *readings)
    assert told() == expected


def test_a_dropped_passage_no_longer_counts(corpus, reviewer, told):
    act = read_as(corpus, ("trade", 1, 1), ("spending", -1, 1))
    link = act.evidence.get(mentions__instrument="spending")
    drop_passages(act=act, link_ids=[link.pk], by=reviewer)
    assert told() == ("trade", 1, TAXES)


@pytest.mark.parametrize(
    ("shocks", "expected"),
    [
        ([("spending", -1, "2")], ("spending", -1, SPENDING)),
        ([("personal", -1, "9"), ("corporate", 1, "1")], ("unspecified_tax", -1, TAXES)),
        ([("personal", -1, "9"), ("spending", 1, "")], ("", None, BOTH)),
    ],
)
def test_its_shocks_decide_a_coded_act(accepted, reviewer, told, shocks, expected):
    code(accepted, reviewer, *shocks)
    assert told() == expected


def test_an_act_coded_as_no_shock_has_neither(accepted, reviewer, told):
    coding.code_no_shock(act=accepted, reason=NoShock.EXTENSION, by=reviewer)
    assert told() == ("", None, BOTH)


def test_a_blind_coding_tells_nothing_until_both_agree(
    corpus, accepted, reviewer, second_reviewer, administrator, told
):
    set_second_coding(corpus=corpus, required=True, by=administrator)
    code(accepted, reviewer, ("spending", -1, "2"))
    assert told() == ("trade", 1, TAXES)
    code(accepted, second_reviewer, ("spending", -1, "2"))
    assert told() == ("spending", -1, SPENDING)


def test_nothing_is_told_of_an_act_that_awaits_its_second_review(
    corpus, accepted, reviewer, administrator, told
):
    code(accepted, reviewer, ("spending", -1, "2"))
    set_second_review(corpus=corpus, percent=100, by=administrator)
    assert told() == ("", None, BOTH)
