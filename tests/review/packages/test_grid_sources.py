"""The grid cites a measure's costing, and keeps the case that a coder made on its own screen."""

import pytest

from review.acts.decisions import judge_acts
from review.coding.citations import page_token
from review.coding.settings import set_second_coding
from review.decisions.undo import undo
from review.models.shocks import Shock
from tests.review.coding.coders import code
from tests.review.packages.budgets import (
    DEFAULTS,
    FUEL,
    STAMPS,
    WINE,
    OpenGrid,
    file_budget,
    measure,
    series,
    small_budget,
)


@pytest.fixture
def acts(corpus, reviewer):
    return small_budget(corpus, accepted_by=reviewer)


def argue(user, act):
    source = page_token(act.evidence.first().document, 1, answers="motive")
    case = {"rationale": "For growth.", "alternative_motivation": "deficit_driven"}
    code(user, act, source=source, citations_size="Annex B", date_signed="", **DEFAULTS, **case)


def answers(act):
    return [
        [one.get("answers") for one in shock.sources] for shock in Shock.objects.filter(act=act)
    ]


def test_only_the_passage_with_the_costing_is_the_sizes_source(corpus, reviewer):
    quotes = ["Wine duty rises.", "The wine duty will raise $35 million."]
    acts = file_budget(corpus, measure(WINE, 35, quotes=quotes), measure(STAMPS, direction=1))
    judge_acts(acts=list(acts.values()), value="accepted", by=reviewer)
    OpenGrid(reviewer, corpus).code(*acts.values()).send()
    sources = Shock.objects.get(act=acts[WINE]).sources
    assert [(one["page"], one.get("answers")) for one in sources] == [(2, "size"), (1, None)]
    assert answers(acts[STAMPS]) == [[None]]


def test_saving_a_row_keeps_its_rationale_doubt_and_sources(corpus, acts, reviewer):
    OpenGrid(reviewer, corpus).code().send()
    argue(reviewer, acts[STAMPS])
    OpenGrid(reviewer, corpus).fill(acts[STAMPS], **{"in": "$1.2 billion"}).send()
    shock = Shock.objects.get()
    assert series(corpus) == [("2025-01-01", -1200)]
    assert (shock.rationale, shock.alternative_motivation) == ("For growth.", "deficit_driven")
    assert answers(acts[STAMPS]) == [["motive", "size"]]


@pytest.mark.parametrize("inherited", [True, False])
def test_a_borderline_shock_given_its_alternative_stays_borderline(
    corpus, acts, reviewer, inherited
):
    OpenGrid(reviewer, corpus).code().send()
    argue(reviewer, acts[STAMPS])
    row = "defaults" if inherited else acts[STAMPS]
    OpenGrid(reviewer, corpus).fill(row, motivation="deficit_driven").send()
    shock = Shock.objects.get()
    assert (shock.motivation, shock.alternative_motivation) == ("deficit_driven", "long_run")


def test_a_motives_source_is_shared_with_the_measures_of_that_motive(corpus, acts, reviewer):
    argue(reviewer, acts[STAMPS])
    grid = OpenGrid(reviewer, corpus).code(acts[WINE], acts[FUEL])
    grid.fill(acts[FUEL], motivation="countercyclical").send("lend")
    assert [one.count("motive") for one in answers(acts[WINE])] == [1, 1]
    assert [one.count("motive") for one in answers(acts[FUEL])] == [0, 0, 0]
    assert "saved already" in grid.send("lend").text
    undo(decision=corpus.decisions.last(), by=reviewer)
    assert answers(acts[WINE]) == []


def test_a_blind_coder_cannot_borrow_the_others_source(
    corpus, acts, reviewer, second_reviewer, administrator
):
    set_second_coding(corpus=corpus, required=True, by=administrator)
    argue(reviewer, acts[STAMPS])
    grid = OpenGrid(second_reviewer, corpus).code(acts[WINE])
    assert "lender" not in grid.fields
    grid.fields["lender"] = [acts[STAMPS].pk]
    assert "cites no source" in grid.send("lend", expect=409).text
