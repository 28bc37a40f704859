"""The forms of Audit and Evaluate do their work once, however they are sent."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from review.audit.results import mark_page, report
from review.models.evaluations import KnownList
from tests.config.test_sending_twice import at_once, form_on, in_turn
from tests.review.audit.conftest import URL, drawn

pytestmark = pytest.mark.django_db(transaction=True)

EVALUATE = "/c/default/evaluate/"
EITHER_WAY = pytest.mark.parametrize("twice", [in_turn, at_once])


@pytest.fixture
def client(document, reviewer, client_of):
    return client_of(reviewer)


@EITHER_WAY
def test_one_audit_is_drawn(corpus, client, twice):
    replies = twice(client, URL, form_on(client.get(URL), "Draw"))
    assert [reply.get("Location") for reply in replies] == [f"{URL}1/"] * 2
    assert corpus.audits.count() == 1


def test_an_audit_drawn_meanwhile_is_pointed_out_before_another(corpus, client, second_reviewer):
    fields = form_on(client.get(URL), "Draw")
    drawn(corpus, second_reviewer)
    refused = client.post(URL, fields)
    assert "second has drawn audit 1" in refused.text
    assert client.post(URL, form_on(refused, "Draw")).url == f"{URL}2/"


@EITHER_WAY
def test_one_mark_is_undone(audit, reviewer, client, twice):
    for row in audit.pages.all()[:2]:
        mark_page(drawn=row, mark="empty", by=reviewer)
    twice(client, f"{URL}1/3/", form_on(client.get(f"{URL}1/3/"), "Undo") | {"undo": ""})
    assert report(audit).checked == 1


@EITHER_WAY
def test_one_sample_is_drawn(corpus, client, twice):
    for count in (1, 2):
        replies = twice(client, f"{EVALUATE}sample/", form_on(client.get(EVALUATE), "Draw a"))
        assert [reply.url for reply in replies] == [f"{EVALUATE}#sample"] * 2
        assert corpus.review_samples.count() == count


def test_a_sample_drawn_meanwhile_is_not_replaced_unseen(
    corpus, client, second_reviewer, client_of
):
    fields = form_on(client.get(EVALUATE), "Draw a")
    client_of(second_reviewer).post(f"{EVALUATE}sample/", fields)
    refused = client.post(f"{EVALUATE}sample/", fields, follow=True)
    assert "Another sample has been drawn" in refused.text
    assert corpus.review_samples.get().by == second_reviewer


@EITHER_WAY
def test_one_list_of_known_acts_is_kept(client, twice):
    known = SimpleUploadedFile("acts.csv", b"name,year\nHarbour Duty Act,1964\n")
    twice(client, f"{EVALUATE}known/", {"known": known})
    assert len(KnownList.objects.get().acts) == 1
