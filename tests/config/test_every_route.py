"""Walks every route of the site as each kind of person, so that a new one cannot go unguarded."""

import re

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from extraction.corpora import create_corpus
from extraction.models import Chunk, Corpus, Invitation, Role
from extraction.passages import quotes
from review.audit.draw import SIZES, start_audit
from review.models import Evidence
from tests.factories import make_act, make_user, work
from tests.worked_sample import work_through_sample

PUBLIC = {"accounts/login/", "admin/login/", "health/"}
BY_TOKEN = {"accounts/setup/<token>/", "accounts/invitation/<token>/"}

# What a route needs beyond membership. A route not listed lets viewers read and reviewers change.
READ = {
    Role.REVIEWER: "decide desk_undo merging moving selection act_choices rescue preview_shock "
    "evaluate_known evaluate_sample evaluate_cross_check run_chunk "
    "prepare_next_quotes coding_selection shock_destinations",
    Role.ADMINISTRATOR: "adjudicate import_shocks import_gdp remove_document retry_documents "
    "document_year people change_role withdraw_invitation estimate upload upload_outcome "
    "profiles proposal roll_back_profile loop_summary cancel_run remove_person",
}
ONLY_ADMINISTRATORS_CHANGE = "agreement coding dataset releases document runs run suggestion"


def routes(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern), entry.name


def needed(name, method):
    for role, names in READ.items():
        if name in names.split():
            return role
    # A comparison is sent a file, and changes nothing.
    if method == "get" or name == "compare":
        return Role.VIEWER
    return Role.ADMINISTRATOR if name in ONLY_ADMINISTRATORS_CHANGE.split() else Role.REVIEWER


@pytest.fixture
def site(db):
    """The worked sample, and a function that fills a route with its rows."""
    work_through_sample()
    corpus = Corpus.objects.get()
    start_audit(corpus=corpus, size=SIZES[0], seed=1, by=corpus.memberships.earliest("pk").user)
    work()
    act = corpus.acts.filter(status="accepted", passage_count__gt=1).earliest("name")
    chunk = Chunk.objects.earliest("pk")
    values = {
        "act_id": act.pk,
        "key": act.evidence.earliest("pk").document.key,
        "part": chunk.run_document_id,
        "chunk": chunk.pk,
        "action": "accept",
        "table": "acts",
        "format": "csv",
    }

    def url(route, slug=corpus.slug):
        pk = Evidence.objects.set_aside().earliest("pk").pk if "set-aside" in route else 0
        known = values | {"corpus": slug, "pk": pk or corpus.memberships.latest("pk").pk}
        return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda m: str(known.get(m[1], 1)), route)

    return corpus, url


def ask(client, method, url):
    with transaction.atomic():
        response = getattr(client, method)(url)
        transaction.set_rollback(True)
    return response


def test_every_route_admits_only_those_it_should(site, client_of):
    corpus, url = site
    members = {role: client_of(make_user(f"a {role}", corpus, role)) for role in Role}
    other = create_corpus(name="other", country="US")
    outsider = client_of(make_user("outsider", other, Role.ADMINISTRATOR))
    wrong = []

    def expect(holds, who, method, route, response):
        if not holds:
            wrong.append(f"{who}: {method} {route} gave {response.status_code}")

    for route, name in routes():
        if "(?P" in route:
            continue
        for method in ("get", "post"):
            response = ask(Client(), method, url(route))
            turned_away = response.status_code == 302 and "/login/" in response.url
            open_to_all = route in PUBLIC or (route in BY_TOKEN and response.status_code == 404)
            expect(turned_away or open_to_all, "signed out", method, route, response)
            if route.startswith("admin/") and route not in PUBLIC:
                response = ask(members[Role.ADMINISTRATOR], method, url(route))
                expect(response.status_code == 302, "not staff", method, route, response)
            if not route.startswith("c/"):
                continue
            response = ask(outsider, method, url(route))
            expect(response.status_code in (404, 405), "outsider", method, route, response)
            if re.search(r"<(slug:act_id|key|int:\w+)>", route) and name != "withdraw_invitation":
                # The other corpus's rows, through the outsider's own corpus.
                response = ask(outsider, method, url(route, other.slug))
                expect(response.status_code in (404, 405), "sideways", method, route, response)
            for role, client in members.items():
                response = ask(client, method, url(route))
                status = response.status_code
                if role.includes(needed(name, method)):
                    expect(status < 500 and status != 403, role, method, route, response)
                else:
                    expect(status in (403, 405), role, method, route, response)
                if status == 200 and getattr(response, "content", b"").startswith(b"<!doctype"):
                    expect(response.content.count(b"<h1") == 1, "one h1", method, route, response)
                    expect("Content-Security-Policy" in response, "policy", method, route, response)
    assert not wrong, "\n".join(wrong)


def test_an_invitation_cannot_be_withdrawn_through_another_corpus(
    administrator, stranger, client_of
):
    client_of(administrator).post("/c/default/people/", {"role": "viewer"})
    invitation = Invitation.objects.get()
    client_of(stranger).post(f"/c/other/people/invitations/{invitation.pk}/withdraw/")
    assert Invitation.objects.get() == invitation


def test_a_passages_url_is_the_route_of_its_page(corpus):
    (quote,) = quotes([make_act(corpus).evidence.get().passage])
    route = reverse("page", args=[corpus.slug, quote.document.key, quote.page])
    assert quote.url == f"{route}?at={quote.anchor}"
