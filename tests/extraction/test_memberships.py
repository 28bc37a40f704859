"""Invitations and roles."""

import pytest
from django.test import Client
from django.utils import timezone

from config.models import User
from extraction.access import role_of
from extraction.errors import Refused
from extraction.memberships import accept_invitation, invitation_for, invite
from extraction.models import Role
from tests.factories import PASSWORD, make_user

URL = "/c/default/people/"
ACCOUNT = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def link(administrator, client_of):
    reply = client_of(administrator).post(URL, {"role": "reviewer", "label": "<b>Ana</b>"})
    assert "&lt;b&gt;Ana" in reply.text
    return reply.context["link"]


def role_url(user):
    return f"{URL}{user.memberships.get().pk}/"


@pytest.mark.parametrize(
    ("role", "status"), [("viewer", 403), ("reviewer", 403), ("stranger", 404)]
)
def test_only_administrators_manage_people(request, corpus, link, viewer, client_of, role, status):
    client = client_of(request.getfixturevalue(role))
    replies = [
        client.get(URL),
        client.post(URL, {"role": "administrator"}),
        client.post(role_url(viewer), {"role": "administrator"}),
        client.post(f"{URL}invitations/{corpus.invitations.get().pk}/withdraw/"),
    ]
    assert {reply.status_code for reply in replies} == {status}
    assert (corpus.invitations.count(), role_of(viewer, corpus)) == (1, Role.VIEWER)


def test_a_link_makes_one_account_and_is_not_stored(corpus, link):
    assert link.split("/")[-2] not in str(corpus.invitations.values().get())
    client = Client()
    assert client.post(link, ACCOUNT).status_code == 302
    user = User.objects.get(username="newcomer")
    assert (role_of(user, corpus), user.is_staff) == (Role.REVIEWER, False)
    assert client.get("/c/default/search/").status_code == 200
    assert Client().post(link, ACCOUNT | {"username": "another"}).status_code == 404


def test_a_poor_password_or_a_mere_visit_does_not_spend_the_link(corpus, link):
    assert Client().get(link).status_code == 200
    assert "too short" in Client().post(link, ACCOUNT | {"password1": "a", "password2": "a"}).text
    assert corpus.invitations.get().used_at is None


@pytest.mark.parametrize("who", ["stranger", "viewer"])
def test_an_existing_account_joins_or_rises(request, corpus, link, client_of, who):
    user = request.getfixturevalue(who)
    client_of(user).post(link)
    assert role_of(user, corpus) == Role.REVIEWER


def test_trying_ones_own_link_neither_demotes_nor_spends(corpus, link, administrator, client_of):
    client_of(administrator).post(link)
    assert role_of(administrator, corpus) == Role.ADMINISTRATOR
    assert corpus.invitations.get().used_at is None


def test_expired_withdrawn_and_mistyped_links_do_not_work(corpus, link, administrator, client_of):
    assert Client().get(link[:-3] + "/").status_code == 404
    client_of(administrator).post(f"{URL}invitations/{corpus.invitations.get().pk}/withdraw/")
    assert Client().get(link).status_code == 404
    token = invite(corpus=corpus, role=Role.VIEWER, by=administrator)
    corpus.invitations.update(expires_at=timezone.now())
    assert invitation_for(token) is None


def test_two_people_who_opened_one_link_cannot_both_join(corpus, administrator):
    invitation = invitation_for(invite(corpus=corpus, role=Role.VIEWER, by=administrator))
    accept_invitation(invitation=invitation, user=make_user("first"))
    with pytest.raises(Refused, match="has been used"):
        accept_invitation(invitation=invitation, user=make_user("late"))


def test_roles_are_changed_and_removed(corpus, administrator, viewer, client_of):
    client, url = client_of(administrator), role_url(viewer)
    assert "Choose a role" in client.post(url, {"role": "king"}, follow=True).text
    client.post(url, {"role": "reviewer"})
    assert role_of(viewer, corpus) == Role.REVIEWER
    client.post(url, {"role": "reviewer", "remove": ""})
    assert client_of(viewer).get("/c/default/search/").status_code == 404


def test_another_corpuss_members_are_out_of_reach(administrator, stranger, client_of):
    assert client_of(administrator).post(role_url(stranger), {"remove": ""}).status_code == 404


@pytest.mark.parametrize("change", [{"role": "viewer"}, {"remove": ""}])
def test_the_last_administrator_who_can_sign_in_stays(corpus, administrator, client_of, change):
    make_user("gone", corpus, Role.ADMINISTRATOR, is_active=False)
    reply = client_of(administrator).post(role_url(administrator), change, follow=True)
    assert "only administrator" in reply.text
    assert role_of(administrator, corpus) == Role.ADMINISTRATOR


def test_a_former_administrators_links_stop_working(corpus, link, administrator, client_of):
    successor = make_user("successor", corpus, Role.ADMINISTRATOR)
    client_of(successor).post(role_url(administrator), {"remove": ""})
    assert client_of(administrator).post(link).status_code == 404
