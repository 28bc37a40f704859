"""A coding form that is out of date, or is sent twice, loses nothing and doubles nothing."""

import html
import json
import re

import pytest

from review.coding.settings import set_second_coding
from review.coding.status import coding_status_of
from review.models import Ledger
from tests.review.coding.coders import (
    CUT,
    accepted_act,
    code,
    code_and_finish,
    key_of_own,
    no_shock,
    post,
    url_of,
)


@pytest.fixture
def act(corpus, reviewer):
    return accepted_act(corpus, reviewer)


@pytest.fixture(params=["alone", "blind"])
def _either_protocol(request, corpus, administrator):
    if request.param == "blind":
        set_second_coding(corpus=corpus, required=True, by=administrator)


@pytest.fixture
def tab(client_of):
    """Opens the act's screen, and returns what each of its forms would send back unseen."""

    def opened(user, act):
        page = client_of(user).get(url_of(act)).text
        sent = re.search(r"class=\"coder\"[^>]*hx-vals=(['\"])(.*?)\1", page)[2]
        return {"seen": ""} | json.loads(html.unescape(sent))

    return opened


def compared(page):
    table = re.search(r'<table id="clashes".*?<tbody>(.*?)</table>', page, re.DOTALL)[1]
    return re.findall(r"<th[^>]*>(.*?)</th>\s*<td>(.*?)</td>\s*<td>(.*?)</td>", table)


@pytest.mark.usefixtures("_either_protocol")
def test_a_second_tab_does_not_erase_the_signing_date(reviewer, act, tab):
    stale = tab(reviewer, act)
    code(reviewer, act)
    page = code(reviewer, act, expect=409, **stale, date_signed="", figures="7.77")
    assert "another tab" in page
    assert compared(page) == [("Signed", "1964-02-26", "none, so the saved date is filled in")]
    assert 'name="date_signed" value="1964-02-26"' in page
    assert 'value="7.77"' in page
    assert [shock.date_signed for shock in act.codings.get().shocks.all()] == ["1964-02-26"]


@pytest.mark.usefixtures("_either_protocol")
def test_a_second_tab_does_not_erase_the_signing_date_of_an_act_with_no_shock(reviewer, act, tab):
    stale = tab(reviewer, act)
    no_shock(reviewer, act, date_signed="1964-02-26")
    page = post(reviewer, act, "no_shock", 409, **stale, **{"none-reason": "withholding"})
    assert 'name="none-date_signed" value="1964-02-26"' in page
    assert [name for name, *_ in compared(page)] == ["Why", "Signed"]
    assert act.codings.get().date_signed == "1964-02-26"


def test_a_second_tab_does_not_finish_a_coding_that_it_has_not_seen(
    corpus, reviewer, administrator, act, tab
):
    set_second_coding(corpus=corpus, required=True, by=administrator)
    code(reviewer, act)
    stale = tab(reviewer, act)
    code(reviewer, act, figures="2")
    assert "Tax cut of 2 " in post(reviewer, act, "finish", 409, **stale)
    assert not act.codings.get().finished


def test_blind_coders_are_not_in_each_others_way(
    corpus, reviewer, second_reviewer, administrator, act, tab
):
    set_second_coding(corpus=corpus, required=True, by=administrator)
    code(second_reviewer, act)
    opened = tab(second_reviewer, act)
    code_and_finish(reviewer, act)
    code(second_reviewer, act, **opened, figures="2")


def test_a_conflict_shows_the_colleagues_values_beside_ones_own(
    corpus, reviewer, second_reviewer, act
):
    code(reviewer, act)
    same = {"replacing": key_of_own(reviewer, act), "seen": Ledger.now(corpus)}
    code(reviewer, act, **same, figures="9.1", motivation="unclear", date_announced="1963")
    page = code(second_reviewer, act, expect=409, **same, figures="7.77", date_announced="1962")
    assert compared(page) == [
        ("Announced", "1963", "1962"),
        ("Size", "9.1", "7.77"),
        ("Motivation", "Unclear", "Long-run"),
    ]


def test_a_refused_no_shock_keeps_its_note(corpus, reviewer, second_reviewer, act):
    seen = Ledger.now(corpus)
    code(reviewer, act)
    assert "Only extends" in no_shock(second_reviewer, act, 409, seen, note="Only extends")


def send_twice(user, act, do, tab, **fields):
    fields |= tab(user, act)
    post(user, act, do, **fields)
    before = act.corpus.decisions.count(), coding_status_of(act).state
    page = post(user, act, do, **fields)
    assert "That was already done" in page
    assert 'role="alert"' not in page
    assert (act.corpus.decisions.count(), coding_status_of(act).state) == before


@pytest.mark.usefixtures("_either_protocol")
def test_each_form_sent_twice_acts_once(reviewer, act, tab):
    send_twice(reviewer, act, "save", tab, **CUT)
    key = key_of_own(reviewer, act)
    send_twice(reviewer, act, "save", tab, **CUT | {"figures": "2"}, replacing=key)
    send_twice(reviewer, act, "another", tab, **CUT)
    send_twice(reviewer, act, "undo", tab)
    assert [shock.figures for shock in act.codings.get().shocks.all()] == ["2"]
    send_twice(reviewer, act, "remove", tab, key=key)
    send_twice(reviewer, act, "no_shock", tab, **{"none-reason": "extension"})
    send_twice(reviewer, act, "finish", tab)


@pytest.mark.parametrize("figures", ["8.4", "2"])
def test_finishing_ruling_and_moving_twice_act_once(
    corpus, reviewer, administrator, act, tab, figures
):
    set_second_coding(corpus=corpus, required=True, by=administrator)
    code_and_finish(reviewer, act)
    key = key_of_own(reviewer, act)
    code(administrator, act, figures=figures)
    send_twice(administrator, act, "finish", tab)
    if figures == "2":
        stale = tab(administrator, act)
        send_twice(administrator, act, "adjudicate", tab, slot="first")
        post(administrator, act, "adjudicate", 409, **stale, slot="second")
    other = accepted_act(corpus, reviewer, "Salt Act of 1964")
    send_twice(administrator, act, "move", tab, key=key, to=other.pk)
