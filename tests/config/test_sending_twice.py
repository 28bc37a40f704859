"""A form that creates something makes one, whether it is sent again later or twice at once."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from selectolax.lexbor import LexborHTMLParser

from config.accounts import first_admin
from config.models import User
from extraction.memberships import invite
from extraction.models import Corpus, Role
from extraction.models.profiles import Proposal
from extraction.profiles.improve.records import cycle_of
from extraction.profiles.improve.tasks import next_cycle, start_improvement
from extraction.runs.lifecycle import cancel_run
from review.models.shocks import Suggestion
from tests.extraction.profiles.papers import import_texts, paper
from tests.factories import PASSWORD, make_document, make_user, work
from tests.fake_anthropic.replies import faithful
from tests.review.coding.coders import accepted_act, code
from tests.review.packages.budgets import FUEL, WINE, OpenGrid, small_budget
from tests.review.suggestions.test_suggestions import answering

pytestmark = pytest.mark.django_db(transaction=True)

ACCOUNT = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}
RELEASES, PEOPLE, RUNS = "/c/default/releases/", "/c/default/people/", "/c/default/runs/"
SALT = "The Salt Tax Act of 1964 reduced the tax by 5 percent."


def in_turn(client, url, fields, **options):
    """The worker finishes in between, and the first reply is lost with its cookies."""
    first = deepcopy(client).post(url, deepcopy(fields), **options)
    work()
    return [first, deepcopy(client).post(url, deepcopy(fields), **options)]


def at_once(client, url, fields, **options):
    start = threading.Barrier(2)

    def send(own):
        try:
            connection.ensure_connection()
            start.wait()
            return own.post(url, deepcopy(fields), **options)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(send, [deepcopy(client), deepcopy(client)]))


@pytest.fixture(params=[in_turn, at_once])
def twice(request):
    return request.param


@pytest.fixture
def admin(administrator, client_of):
    return client_of(administrator)


@pytest.fixture
def root(client_of):
    return client_of(make_user("root", is_superuser=True, is_staff=True))


def form_on(reply, button):
    """The fields of the form with this button, as the page drew them and with every box ticked."""
    forms = LexborHTMLParser(reply.text).css("form")
    (form,) = (one for one in forms if any(button in b.text() for b in one.css("button")))
    fields = (field.attributes for field in form.css("input[name]:not([type=file])"))
    return {
        field["name"]: field.get("value") or ("on" if field["type"] == "checkbox" else "")
        for field in fields
    }


def test_signing_off_makes_one_release(corpus, reviewer, admin, twice):
    code(reviewer, accepted_act(corpus, reviewer))
    replies = twice(admin, RELEASES, form_on(admin.get(RELEASES), "Sign off"))
    assert corpus.releases.count() == 1
    assert [reply.url for reply in replies] == [RELEASES] * 2
    admin.post(RELEASES, form_on(admin.get(RELEASES), "Sign off"))
    assert corpus.releases.count() == 2


def test_saving_a_packages_grid_makes_one_net_amount(corpus, reviewer, twice):
    acts = small_budget(corpus, accepted_by=reviewer)
    grid = OpenGrid(reviewer, corpus).code(acts[FUEL], netted=[acts[WINE]])
    replies = twice(grid.client, grid.url, grid.fields)
    assert [reply.status_code for reply in replies] == [200, 200]
    assert corpus.decisions.filter(kind="code").count() == corpus.acts.exclude(net="").count() == 1


def test_a_colleagues_release_is_not_taken_for_ones_own(corpus, reviewer, admin, root):
    code(reviewer, accepted_act(corpus, reviewer))
    fields = form_on(admin.get(RELEASES), "Sign off") | {"note": "For the referees"}
    root.post(RELEASES, fields)
    refusal = admin.post(RELEASES, fields)
    assert "signed off already, by root" in refusal.text
    assert "For the referees</textarea>" in refusal.text
    admin.post(RELEASES, form_on(refusal, "Sign off"))
    assert corpus.releases.count() == 2


def invitation_form(page):
    return form_on(page, "Make a link") | {"role": "viewer"}


def test_inviting_makes_one_link_which_both_replies_show(corpus, admin, twice):
    replies = twice(admin, PEOPLE, invitation_form(admin.get(PEOPLE)))
    (link,) = {re.search(r"/accounts/invitation/[^\"]+", reply.text)[0] for reply in replies}
    assert (corpus.invitations.count(), Client().get(link).status_code) == (1, 200)
    admin.post(PEOPLE, invitation_form(replies[1]))
    assert corpus.invitations.count() == 2


def test_the_same_form_filled_in_otherwise_makes_another_link(corpus, admin):
    fields = invitation_form(admin.get(PEOPLE))
    for change in ({}, {"role": "reviewer"}, {"label": "Ana"}):
        admin.post(PEOPLE, fields | change)
    assert corpus.invitations.count() == 3


def test_sending_the_form_again_does_not_revive_a_withdrawn_link(corpus, admin):
    fields = invitation_form(admin.get(PEOPLE))
    link = admin.post(PEOPLE, fields).context["link"]
    admin.post(f"{PEOPLE}invitations/{corpus.invitations.get().pk}/withdraw/")
    refusal = admin.post(PEOPLE, fields)
    assert "used or withdrawn" in refusal.text
    assert Client().get(link).status_code == 404
    assert (
        Client().get(admin.post(PEOPLE, invitation_form(refusal)).context["link"]).context["form"]
    )


@pytest.fixture
def link(corpus, administrator):
    return f"/accounts/invitation/{invite(corpus=corpus, role=Role.VIEWER, by=administrator)}/"


def test_joining_makes_one_account_and_no_dead_end(link, twice):
    replies = twice(Client(), link, ACCOUNT, follow=True)
    assert User.objects.filter(username="newcomer").count() == 1
    assert [reply.status_code for reply in replies] == [200, 200]
    assert sum("Your account is ready" in reply.text for reply in replies) == 1


def test_joining_with_an_account_opens_the_corpus_both_times(link, stranger, client_of, twice):
    assert [reply.url for reply in twice(client_of(stranger), link, {})] == ["/c/default/"] * 2


def test_setting_up_makes_one_administrator_and_no_dead_end(twice):
    replies = twice(Client(), first_admin.link(), ACCOUNT, follow=True)
    assert User.objects.count() == 1
    assert [reply.status_code for reply in replies] == [200, 200]
    assert sum("Your account is ready" in reply.text for reply in replies) == 1


def test_a_new_corpus_is_made_once_and_both_replies_say_where_to_upload(root, twice):
    asked = {"name": "Malaysia", "country": "MY"}
    fields = form_on(root.get("/"), "Create the corpus") | asked
    replies = twice(root, "/", fields, headers={"Accept": "application/json"})
    assert [reply.json().get("upload") for reply in replies] == ["/c/malaysia/upload/"] * 2
    assert "already a corpus" in root.post("/", fields | {"country": "US"}).text
    afresh = form_on(root.get("/"), "Create the corpus") | asked
    assert "already a corpus" in root.post("/", afresh).text


def test_the_admins_form_makes_one_corpus(root, twice):
    twice(root, "/admin/extraction/corpus/add/", {"name": "Malaysia", "country": "MY", "window": 2})
    assert Corpus.objects.count() == 1


def test_the_admins_form_makes_one_account(root, twice):
    twice(root, "/admin/config/user/add/", ACCOUNT)
    assert User.objects.count() == 2


def test_the_sample_is_made_once(root, twice):
    assert [reply.url for reply in twice(root, "/sample/", {})] == ["/c/sample/documents/"] * 2
    assert Corpus.objects.get().documents.count() == 3


def test_an_upload_makes_one_document(corpus, admin, twice):
    twice(admin, "/c/default/upload/", {"files": SimpleUploadedFile("1965.txt", SALT.encode())})
    assert corpus.documents.count() == 1


@pytest.mark.parametrize("button", ["Extract 1 document", "Extract with Claude"])
def test_extracting_everything_again_starts_one_run(corpus, admin, standin, twice, button):
    standin.respond = faithful
    make_document(corpus, SALT)
    again = {"again": "on", "batch": ""}
    replies = twice(admin, RUNS, form_on(admin.get(RUNS), button) | again)
    assert [reply.url for reply in replies] == [corpus.runs.get().get_absolute_url()] * 2
    work()
    admin.post(RUNS, form_on(admin.get(RUNS), button.replace("1 document", "again")) | again)
    assert corpus.runs.count() == 2


def test_sending_the_form_again_does_not_replace_a_cancelled_paid_run(corpus, admin, standin):
    make_document(corpus, SALT)
    fields = form_on(admin.get(RUNS), "Extract with Claude")
    admin.post(RUNS, fields)
    cancel_run(run=corpus.runs.get())
    assert "Nothing more was started" in admin.post(RUNS, fields, follow=True).text
    assert corpus.runs.count() == 1


@pytest.fixture
def papers(corpus, tmp_path):
    import_texts(corpus, tmp_path / "papers", map(paper, range(6)))


def test_looking_for_improvements_starts_one_loop(corpus, papers, admin, twice):
    url, asked = "/c/default/profiles/", {"profile": "general", "reviewer": "builtin", "cycles": 1}
    replies = twice(admin, url, form_on(admin.get(url), "Look for") | asked)
    assert (corpus.improvements.count(), [reply.url for reply in replies]) == (1, [url] * 2)
    work()
    admin.post(url, form_on(admin.get(url), "Look for") | asked)
    assert corpus.improvements.count() == 2


def test_rules_are_adopted_and_rolled_back_once(corpus, papers, admin, twice):
    next_cycle.enqueue(corpus, [start_improvement(corpus=corpus, seed=1).pk])
    work()
    first, *_, last = (one for one in Proposal.objects.all() if cycle_of(one).accepted)
    for proposal in (first, last):
        twice(admin, proposal.get_absolute_url(), {})
    _, newer = corpus.profile_versions.order_by("number")
    twice(admin, f"/c/default/profiles/versions/{newer.pk}/roll-back/", {})
    assert corpus.profile_versions.filter(rolled_back_at=None).count() == 1


def test_a_suggestion_asked_for_twice_at_once_is_queued_once(corpus, reviewer, admin, standin):
    url = f"/c/default/coding/{accepted_act(corpus, reviewer).pk}/suggestion/"
    replies = at_once(admin, url, {"limit": 1})
    assert Suggestion.objects.count() == 1
    assert all("Claude is reading" in reply.text for reply in replies)


def test_a_suggestion_asked_for_again_is_not_paid_for_again(corpus, reviewer, admin, standin):
    standin.respond = answering()
    in_turn(
        admin, f"/c/default/coding/{accepted_act(corpus, reviewer).pk}/suggestion/", {"limit": 1}
    )
    paid = len(standin.asked)
    work()
    assert paid == len(standin.asked) > 0


def test_a_second_click_on_asking_about_all_acts_says_that_it_is_under_way(
    corpus, reviewer, admin, standin
):
    accepted_act(corpus, reviewer)
    replies = at_once(admin, "/c/default/coding/", {"limit": 1}, follow=True)
    assert Suggestion.objects.count() == 1
    assert sum("Claude is reading" in reply.text for reply in replies) == 1
