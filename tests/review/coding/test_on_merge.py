"""Merging and splitting coded acts loses no shock and doubles none."""

import random

import pytest

from extraction.errors import Refused
from review.acts.decisions import judge_acts, merge_acts
from review.acts.evidence import split_act
from review.coding.decisions import move_shock
from review.coding.settings import set_second_coding
from review.decisions.blinding import visible
from review.decisions.undo import undo
from tests.review.coding.coders import (
    accepted_act,
    code,
    code_and_finish,
    exported,
    post,
    rows,
    shocks,
    warnings,
)


@pytest.fixture
def two(corpus, reviewer):
    return accepted_act(corpus, reviewer), accepted_act(corpus, reviewer, "Salt Act of 1964")


def test_merged_shocks_keep_their_own_dates(corpus, reviewer, two):
    code(reviewer, two[0])
    code(reviewer, two[1], date_signed="1964-12-01", figures="2")
    before = exported(corpus, "quarterly")
    merge_acts(keep=two[0], absorb=[two[1]], by=reviewer)
    assert exported(corpus, "quarterly") == before
    assert set(rows(corpus, "shocks", "act_id")) == {(two[0].pk,)}


def test_one_change_coded_under_both_names_is_kept_once(corpus, reviewer, two):
    code(reviewer, two[0], citations="Lee")
    code(reviewer, two[1], figures="6.7 + 1.7", citations="Tan", instrument="personal")
    before = exported(corpus, "shocks")
    merge = merge_acts(keep=two[0], absorb=[two[1]], by=reviewer)
    assert rows(corpus, "shocks", "amount", "sources", "instrument") == [
        ("-8.4", "Lee; Tan", "personal")
    ]
    undo(decision=merge, by=reviewer)
    assert exported(corpus, "shocks") == before


def test_unlike_shocks_in_one_quarter_are_both_kept_and_pointed_out(corpus, reviewer, two):
    code(reviewer, two[0])
    code(reviewer, two[1], figures="8.5")
    merge_acts(keep=two[0], absorb=[two[1]], by=reviewer)
    assert len(shocks(corpus)) == 2
    assert "may be doubled" in warnings(corpus)
    post(reviewer, two[0], "finish")
    assert "may be doubled" not in warnings(corpus)


def test_a_merge_does_not_bring_back_a_rejected_acts_shocks(corpus, reviewer, two):
    code(reviewer, two[1])
    judge_acts(acts=[two[1]], value="rejected", reason="duplicate", by=reviewer)
    merge_acts(keep=two[0], absorb=[two[1]], by=reviewer)
    assert not shocks(corpus)


def test_two_unsettled_codings_are_not_merged(corpus, reviewer, administrator, two):
    set_second_coding(corpus=corpus, required=True, by=administrator)
    for act in two:
        code(reviewer, act)
    with pytest.raises(Refused, match="Settle it first"):
        merge_acts(keep=two[0], absorb=[two[1]], by=reviewer)


@pytest.mark.parametrize("seed", range(2))
def test_random_reshaping_never_changes_the_series(corpus, reviewer, seed):
    chance = random.Random(seed)
    for number, name in enumerate(("Salt", "Harbour", "Window", "Candle")):
        act = accepted_act(corpus, reviewer, f"{name} Act of 1964", passages=3)
        for step in range(number):
            code(reviewer, act, figures=f"{number}.{step}", date_effective=f"196{4 + step}-07-01")
    series, table, start = (
        exported(corpus, "quarterly"),
        exported(corpus, "shocks"),
        corpus.decisions.count(),
    )
    for number in range(12):
        acts = sorted(corpus.acts.filter(status="accepted"), key=str)
        act, other = chance.choice(acts), chance.choice(acts)
        keys = [row["shock_id"] for row in rows(corpus, "shocks") if row["act_id"] == act.pk]
        if act == other and act.evidence.count() > 1:
            links = [act.evidence.earliest("pk").pk]
            part = split_act(act=act, link_ids=links, name=f"Part {number}", year=1964, by=reviewer)
            judge_acts(acts=[part], value="accepted", by=reviewer)
        elif act != other and keys and chance.random() < 0.6:
            move_shock(act=act, key=chance.choice(keys), to=other, by=reviewer)
        elif act != other:
            merge_acts(keep=act, absorb=[other], by=reviewer)
        assert exported(corpus, "quarterly") == series
    for decision in reversed(list(corpus.decisions.order_by("pk"))[start:]):
        undo(decision=decision, by=reviewer)
    assert exported(corpus, "shocks") == table


def test_revealed_codings_stay_in_the_log(corpus, administrator, reviewer, two):
    set_second_coding(corpus=corpus, required=True, by=administrator)
    for coder in (reviewer, administrator):
        code_and_finish(coder, two[1])
    merge_acts(keep=two[0], absorb=[two[1]], by=reviewer)
    assert visible(corpus.decisions.filter(kind="code"), None).count() == 4
