"""Two people code a package, and neither sees or inherits anything of the other's."""

import re

import pytest
from django.db import transaction

from review.coding.settings import coders_agreement, set_second_coding
from tests.review.coding.coders import post, rows, url_of, warnings
from tests.review.decisions.test_blinding import TIMES, UNTELLING, seen_by
from tests.review.packages.budgets import (
    FIRST,
    FUEL,
    PAYROLL,
    STAMPS,
    WINE,
    OpenGrid,
    grid_url,
    levels,
    series,
)


@pytest.fixture
def coded_by(corpus, acts, administrator):
    set_second_coding(corpus=corpus, required=True, by=administrator)

    def fill(user, **defaults):
        own, small = (acts[PAYROLL], acts[FUEL]), (acts[WINE], acts[STAMPS])
        return OpenGrid(user, corpus).code(*own, netted=small, **defaults)

    return fill


def test_the_second_coder_sees_the_same_whatever_the_first_entered(
    corpus, acts, coded_by, reviewer, second_reviewer, administrator, client_of, monkeypatch
):
    monkeypatch.setattr("secrets.randbelow", lambda limit: 0)  # the seed offered for an audit
    client, views = client_of(second_reviewer), []
    coded_by(reviewer).send()
    for motive, day, size in (("long_run", "2025-01-01", "+5"), ("unclear", "2025-06-01", "-70")):
        with transaction.atomic():
            grid = coded_by(reviewer, motivation=motive, date_effective=day)
            grid.fill("taxes", **{FIRST: size}).fill(acts[PAYROLL], **{FIRST: size}).send("finish")
            views.append(seen_by({"second": client}, acts[PAYROLL], administrator))
            for url in (grid_url(corpus), url_of(corpus.acts.get(net="taxes"))):
                views[-1][url] = re.sub(f"{UNTELLING}|{TIMES}", "", client.get(url).text)
            transaction.set_rollback(True)
    assert [key for key in views[0] if views[0][key] != views[1][key]] == []
    theirs = OpenGrid(second_reviewer, corpus)
    assert [theirs.value(key, "how") for key in ("taxes", acts[WINE])] == ["", ""]
    assert "It needs a motive" in theirs.fill(acts[WINE], how="own").send(expect=409).text


def test_codings_that_agree_enter_the_series_once_both_are_finished(
    corpus, coded_by, reviewer, second_reviewer
):
    first = coded_by(reviewer).send("finish")
    second = coded_by(second_reviewer).send()
    assert series(corpus) == []
    second.send("finish")
    assert levels(corpus) == [-80, 1750, 2150]
    assert coders_agreement(corpus)[0].agreement.agreed == 5
    assert "neither can be undone" in second.send("undo", expect=409).text
    first.code(motivation="unclear").send()
    assert set(rows(corpus, "shocks", "motivation")) == {("long_run",)}


def test_changed_defaults_reopen_only_ones_own_coding(
    corpus, acts, coded_by, reviewer, second_reviewer
):
    coded_by(second_reviewer).send()
    coded_by(reviewer).send("finish").code(motivation="unclear").send()
    codings = acts[FUEL].codings.order_by("slot")
    assert [(c.finished, c.shocks.first().motivation) for c in codings] == [
        (False, "long_run"),
        (False, "unclear"),
    ]


def test_undoing_one_net_amount_leaves_the_other_coders(
    corpus, coded_by, reviewer, second_reviewer
):
    first = coded_by(reviewer).send()
    coded_by(second_reviewer).send("finish")
    first.send("undo")
    coded_by(reviewer).send("finish")
    assert levels(corpus) == [-80, 1750, 2150]


def test_a_dispute_over_netting_is_counted_once_before_and_after_its_ruling(
    corpus, acts, coded_by, reviewer, second_reviewer, administrator
):
    coded_by(reviewer).send("finish")
    coded_by(second_reviewer).fill(acts[WINE], how="own").send("finish")
    assert (series(corpus, WINE), levels(corpus)) == ([], [-80, 1750, 2150])
    post(administrator, acts[WINE], "adjudicate", slot="second")
    assert (len(series(corpus, WINE)), levels(corpus)) == (2, [-80, 1750, 2150])


def test_a_disputed_total_is_left_out_until_it_is_settled(
    corpus, coded_by, reviewer, second_reviewer, administrator
):
    coded_by(reviewer).send("finish")
    coded_by(second_reviewer).fill("taxes", **{FIRST: "-90"}).send("finish")
    assert "In a net amount that is not coded" in warnings(corpus)
    post(administrator, corpus.acts.get(net="taxes"), "adjudicate", slot="second")
    assert levels(corpus) == [-90, 1750, 2150]


def test_a_tab_cannot_finish_what_it_has_not_seen(corpus, acts, coded_by, reviewer):
    old = coded_by(reviewer).send()
    OpenGrid(reviewer, corpus).fill(acts[FUEL], **{FIRST: "-5"}).send()
    old.send("finish", expect=409)
    assert old.value(acts[FUEL], FIRST) == "-5"
    old.send("finish")
    assert acts[FUEL].codings.get().finished


def test_one_coders_defaults_are_not_in_the_way_of_the_others_undo(
    corpus, coded_by, reviewer, second_reviewer
):
    first = coded_by(reviewer).send()
    second = OpenGrid(second_reviewer, corpus).code(motivation="unclear").send()
    assert first.send("undo").value("defaults", "motivation") == ""
    coded_by(reviewer).send()
    assert second.send("undo").value("defaults", "motivation") == ""
