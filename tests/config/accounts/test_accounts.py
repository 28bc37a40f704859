from datetime import timedelta

import pytest
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.utils import timezone

from config.accounts import first_admin
from config.models import FailedSignIn, User, Worker
from extraction.corpora import create_corpus
from extraction.mentions import queue_filing
from tests.factories import PASSWORD, make_document

ACCOUNT = {"username": "first", "password1": PASSWORD, "password2": PASSWORD}


def test_the_first_link_makes_one_administrator_and_is_then_spent(db, client):
    link = first_admin.link()
    assert client.post(link[:-2] + "/", ACCOUNT).status_code == 404
    assert client.post(link, ACCOUNT).url == "/"
    assert client.post(link, ACCOUNT | {"username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]
    assert first_admin.link() is None


def sign_in(client, password, route="/accounts/login/", **where):
    return client.post(route, {"username": "reviewer", "password": password}, **where)


@pytest.mark.parametrize("route", ["/accounts/login/", "/admin/login/"])
def test_guessing_is_stopped_for_a_while_and_only_where_it_comes_from(reviewer, client, route):
    for _ in range(5):
        assert b"correct username" in sign_in(client, "a guess", route).content
    assert b"Too many failed attempts" in sign_in(client, PASSWORD, route).content
    assert sign_in(client, PASSWORD, route, REMOTE_ADDR="127.0.0.2").status_code == 302
    FailedSignIn.objects.update(at=timezone.now() - timedelta(minutes=16))
    assert sign_in(client, PASSWORD, route).status_code == 302


def test_signing_in_often_is_not_guessing(reviewer, client):
    assert {sign_in(client, PASSWORD).status_code for _ in range(7)} == {302}


def test_review_leads_to_the_only_corpus_or_the_last_used(reviewer, client_of):
    client = client_of(reviewer)
    assert client.get("/review/").url == "/c/default/review/"
    create_corpus(name="Second", country="MY", by=reviewer)
    assert client.get("/review/").url == "/"
    client.get("/c/second/documents/")
    assert client.get("/review/").url == "/c/second/review/"


def test_a_page_says_when_work_waits_for_a_worker(corpus, viewer, client_of):
    client = client_of(viewer)
    assert b"worker" not in client.get("/c/default/documents/").content
    queue_filing(corpus)
    assert b"no worker is running" in client.get("/c/default/documents/").content
    Worker.objects.create(name="w", answered_at=timezone.now() - timedelta(seconds=20))
    assert b"worker has stalled" in client.get("/c/default/documents/").content
    assert client.get("/health/").status_code == 503


def test_signing_in_clears_expired_sessions(reviewer, viewer, client, client_of):
    client_of(viewer)
    Session.objects.update(expire_date=timezone.now())
    staying = client_of(viewer)
    sign_in(client, PASSWORD)
    kept = {staying.session.session_key, client.session.session_key}
    assert set(Session.objects.values_list("pk", flat=True)) == kept


def test_the_admin_tells_staff_nothing_of_another_corpus(corpus, stranger, client_of):
    User.objects.update(is_staff=True)
    client = client_of(stranger)
    for row in (corpus, make_document(corpus, "Words.")):
        kind = ContentType.objects.get_for_model(row)
        assert client.get(f"/admin/r/{kind.pk}/{row.pk}/").status_code == 404
    own = stranger.memberships.get().corpus
    assert 'href="/c/other/"' in client.get(f"/admin/extraction/corpus/{own.pk}/change/").text
