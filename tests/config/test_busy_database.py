"""While another job holds the database, pages still open, and a change is kept to be sent again."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection, connections
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from config.accounts import first_admin
from config.models import User
from extraction.views.documents import REFUSED_YEARS
from tests.browser.accessibility import assert_accessible
from tests.browser.checkpoint import desk_of, settled
from tests.config.test_every_route import routes, site  # noqa: F401
from tests.factories import PASSWORD, make_act, make_user
from tests.review.coding.coders import accepted_act, code

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _short_wait(settings):
    settings.REQUEST_LOCK_SECONDS = 0.2


@contextmanager
def busy():
    """Holds every lock that a long job could."""
    other = connections.create_connection("default")
    try:
        if other.vendor == "sqlite":
            other.cursor().execute("BEGIN IMMEDIATE")
        else:
            tables = "extraction_corpus, extraction_document, config_failedsignin"
            other.cursor().execute(f"BEGIN; LOCK {tables} IN EXCLUSIVE MODE")
        yield
    finally:
        other.close()


def on_a_new_connection(function, *arguments, **options):
    """As a server's thread would call it."""

    def call():
        try:
            return function(*arguments, **options)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(call).result()


def seconds_of_patience():
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            return cursor.execute("PRAGMA busy_timeout").fetchone()[0] / 1000
        cursor.execute("SELECT setting::float FROM pg_settings WHERE name = 'lock_timeout'")
        return cursor.fetchone()[0] / 1000 or float("inf")


def test_a_request_waits_briefly_and_a_worker_patiently(viewer, client_of):
    client = client_of(viewer)

    def after_a_request():
        client.get("/c/default/documents/")
        return seconds_of_patience()

    assert on_a_new_connection(after_a_request) == 0.2
    assert on_a_new_connection(seconds_of_patience) >= 60


def test_a_page_opens_and_the_last_corpus_is_noted_later(viewer, client_of):
    client = client_of(viewer)
    session = client.session
    session[REFUSED_YEARS] = {"key": "19x5"}
    session.save()
    with busy():
        assert on_a_new_connection(client.get, "/c/default/documents/").status_code == 200
    client.get("/c/default/documents/")
    assert User.objects.get().last_corpus == "default"


def test_no_page_writes_or_locks_when_it_is_read(site, client_of):  # noqa: F811
    corpus, url = site
    User.objects.update(is_superuser=False)
    pages = [first_admin.link(), *(url(route) for route, _ in routes() if "(?P" not in route)]
    client = client_of(make_user("root", is_superuser=True, is_staff=True, last_corpus=corpus.slug))
    writing = re.compile(r"^(INSERT|UPDATE|DELETE|BEGIN IMMEDIATE)|FOR (NO KEY )?UPDATE")
    found = []
    for page in pages:
        with CaptureQueriesContext(connection) as queries:
            client.get(page)
        found += [(page, query["sql"]) for query in queries if writing.search(query["sql"])]
    assert found == []


def test_passwords_and_files_are_not_sent_back(administrator, client, client_of):
    admin = client_of(administrator)
    with busy():
        account = {"username": "administrator", "password": PASSWORD}
        file = {"files": SimpleUploadedFile("1965.txt", b"Words.")}
        replies = [
            on_a_new_connection(client.post, "/accounts/login/", account),
            on_a_new_connection(admin.post, "/c/default/upload/", file),
        ]
    for reply in replies:
        assert reply.status_code == 503
        assert "Reload this page" in reply.text
        assert PASSWORD not in reply.text


def test_a_command_says_so_in_one_line(corpus, tmp_path):
    (tmp_path / "1965.txt").write_text("Words.")

    def hurried_import():
        limit = "PRAGMA busy_timeout" if connection.vendor == "sqlite" else "SET lock_timeout"
        connection.cursor().execute(f"{limit} = 50")
        call_command("import_documents", tmp_path / "1965.txt")

    with busy(), pytest.raises(CommandError, match=r"^The database is busy[^\n]+$"):
        on_a_new_connection(hurried_import)


def test_a_form_is_kept_and_can_be_sent_again(page_of, corpus, administrator):
    code(administrator, accepted_act(corpus, administrator))
    page, note = page_of(administrator), 'For "the" <b>paper</b>.\r\nAnd its referees.'
    page.goto("/c/default/releases/")
    page.get_by_role("textbox", name="Note").fill(note)
    for box in page.get_by_role("checkbox").all():
        box.check()
    with busy():
        page.get_by_role("button", name="Sign off").click()
        expect(page.locator("h1")).to_have_text("Shockbook is busy")
        assert_accessible(page)
    page.get_by_role("button", name="Send it again").dblclick()
    expect(page.locator("main")).to_contain_text("Release 1 is frozen")
    assert corpus.releases.get().note == note


def test_the_desk_keeps_a_comment_under_a_banner(page_of, corpus, reviewer):
    make_act(corpus)
    page = desk_of(page_of, reviewer)
    with busy():
        page.keyboard.type("cCheck the date")
        page.keyboard.press("Enter")
        expect(page.locator("#failure")).to_contain_text("Shockbook is busy")
    settled(page)
    expect(page.locator(":focus")).to_have_value("Check the date")
    page.keyboard.press("Enter")
    expect(page.locator("#failure")).to_be_hidden()
    assert corpus.decisions.get().note == "Check the date"


def test_an_upload_says_why_it_was_not_taken(page_of, administrator):
    page = page_of(administrator)
    page.goto("/c/default/documents/")
    with busy():
        file = {"name": "1965.txt", "mimeType": "text/plain", "buffer": b"Words."}
        page.locator("[name=files]").set_input_files(file)
        expect(page.locator(".upload-outcome")).to_contain_text("not uploaded: Shockbook is busy")
