"""A blind coding shows nothing until both coders finish, and then only a ruling ends a dispute."""

import re

import pytest
from django.db import transaction

from extraction.errors import Refused
from review.coding.decisions import adjudicate_coding
from review.coding.settings import set_second_coding
from review.coding.status import CodingState, coding_status_of
from tests.review.coding.coders import (
    CUT,
    accepted_act,
    code,
    code_and_finish,
    finish,
    key_of_own,
    no_shock,
    post,
    shocks,
    url_of,
)


@pytest.fixture
def act(corpus, reviewer, administrator):
    set_second_coding(corpus=corpus, required=True, by=administrator)
    return accepted_act(corpus, reviewer)


def state(act):
    return coding_status_of(act).state


@pytest.mark.parametrize("save", [code, no_shock])
def test_saving_finishes_neither_coding(reviewer, second_reviewer, act, save):
    save(reviewer, act, note="first thoughts")
    assert state(act) is CodingState.STARTED
    finish(reviewer, act)
    page = save(second_reviewer, act)
    assert state(act) is CodingState.AWAITING_SECOND
    assert "first thoughts" not in page
    assert "neither of you can change" in page
    finish(second_reviewer, act)
    assert state(act) is CodingState.AGREED


@pytest.mark.parametrize("do", ["save", "remove"])
def test_changing_a_finished_coding_reopens_it(reviewer, second_reviewer, act, do):
    code(reviewer, act, figures="1")
    code_and_finish(reviewer, act)
    key = key_of_own(reviewer, act)
    page = code(reviewer, act, do=do, key=key, replacing=key, figures="2")
    assert "Undo, and finish again" in page
    assert "differ" not in code_and_finish(second_reviewer, act)
    assert state(act) is CodingState.AWAITING_SECOND


def one_shock(user, act):
    code(user, act)


def three_shocks(user, act):
    for year in (1964, 1965, 1966):
        code(user, act, date_signed="1963", date_effective=f"{year}-07-01", currency="EUR")


@pytest.mark.parametrize("finished", [False, True])
def test_the_second_coder_sees_the_same_whatever_the_first_entered(
    corpus, reviewer, second_reviewer, client_of, act, finished
):
    client = client_of(second_reviewer)
    lists = [f"/c/default/coding/?show={show}" for show in ("todo", "waiting", "disputed", "all")]

    def screens():
        for path in (url_of(act), f"{url_of(act)}?add", f"{url_of(act)}suggestion/", *lists):
            yield client.get(path).text
        yield client.post(f"{url_of(act)}preview/", CUT).text

    def seen_after(first):
        with transaction.atomic():
            first(reviewer, act)
            if finished:
                finish(reviewer, act)
            pages = [*screens(), code(second_reviewer, act), *screens()]
            transaction.set_rollback(True)
        # The form's token and the key of the second coder's own shock are random.
        return [re.sub(r"\b(\w{64}|s[0-9a-f]{12})\b", "", page) for page in pages]

    assert seen_after(one_shock) == seen_after(three_shocks) == seen_after(no_shock)


def test_a_refused_move_does_not_list_the_steps_of_a_blind_coding(
    corpus, reviewer, second_reviewer, administrator, act
):
    settled = accepted_act(corpus, reviewer, "Salt Act of 1964")
    code_and_finish(reviewer, settled)
    code_and_finish(second_reviewer, settled)
    seen = corpus.decisions.latest("pk").moment
    code(reviewer, act)
    key = key_of_own(reviewer, settled)
    page = post(administrator, settled, "move", expect=409, seen=seen, key=key, to=act.pk)
    assert "second coding is settled" in page
    assert "Coded a shock" not in page


@pytest.mark.parametrize("still_required", [True, False])
def test_only_a_ruling_ends_a_dispute(
    corpus, reviewer, second_reviewer, administrator, act, still_required
):
    other = accepted_act(corpus, reviewer, "Salt Act of 1964")
    for user, figures in ((reviewer, "1"), (second_reviewer, "2")):
        code_and_finish(user, other)
        page = code_and_finish(user, act, figures=figures)
    assert "Undo" not in page
    if not still_required:
        set_second_coding(corpus=corpus, required=False, by=administrator)
    key = key_of_own(second_reviewer, act)
    for user in (reviewer, second_reviewer, administrator):
        code(user, act, expect=409, figures="1")
        code(user, act, expect=409, figures="1", replacing=key)
        no_shock(user, act, expect=409)
        finish(user, act, expect=409)
        post(user, act, "undo", expect=409)
        post(user, act, "remove", expect=409, key=key)
        post(user, act, "move", expect=409, key=key, to=other.pk)
        post(user, other, "move", expect=409, key=key_of_own(reviewer, other), to=act.pk)
    with pytest.raises(Refused, match="administrator"):
        adjudicate_coding(act=act, slot="first", by=reviewer)
    assert state(act) is CodingState.DISPUTED
    post(administrator, act, "adjudicate", slot="second")
    assert ("1964Q2", "-2") in shocks(corpus)


def test_undo_reaches_a_ruling_and_its_corrections_but_not_the_codings(
    corpus, reviewer, administrator, client_of, act
):
    code_and_finish(reviewer, act, figures="1")
    code_and_finish(administrator, act, figures="2")
    post(administrator, act, "adjudicate", slot="first")
    code(administrator, act, replacing=key_of_own(reviewer, act), figures="3")
    assert "Undo" not in client_of(reviewer).get(url_of(act)).text
    post(administrator, act, "undo")
    assert shocks(corpus) == [("1964Q2", "-1")]
    assert "Undo" not in post(administrator, act, "undo")
    assert state(act) is CodingState.DISPUTED
