"""Fixtures that all tests share."""

import os
import shutil
from pathlib import Path

import hypothesis
import pytest
from django.test import Client

from extraction.corpora import create_corpus
from extraction.models import Role
from extraction.parsing.ocr.tessdata import find_language_data
from extraction.parsing.pages import ReadError
from tests.factories import make_user
from tests.installation import Installation

pytest_plugins = ["tests.fake_anthropic.fixtures"]

SHARED = Path(__file__).resolve().parents[2] / "shared"
# A browser, OCR, the real documents, and real commands in processes of their own.
SLOW_FIXTURES = {"chromium", "tesseract", "shared", "installation", "worked", "postgresql"}
# Playwright clicks the instant that a button is drawn, sooner than a person or a page's scripts.
NO_CLICKS_UNTIL_LOADED = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("body, body * { pointer-events: none !important }");
  document.adoptedStyleSheets = [sheet];
  addEventListener("load", () => (document.adoptedStyleSheets = []));
}"""

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if not SLOW_FIXTURES.isdisjoint(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs everything, so a skip there is a test that silently did not run."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "corpus").is_dir():
        pytest.skip("the real documents are not in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def _own_folders(settings, tmp_path_factory, monkeypatch):
    settings.HOME = tmp_path_factory.mktemp("home")
    settings.FILES, settings.CACHE = settings.HOME / "files", settings.HOME / "cache"
    monkeypatch.setenv("SHOCKBOOK_HOME", str(settings.HOME))


@pytest.fixture
def corpus(db):
    return create_corpus(name="default", country="US")


@pytest.fixture
def administrator(corpus):
    return make_user("administrator", corpus, Role.ADMINISTRATOR)


@pytest.fixture
def reviewer(corpus):
    return make_user("reviewer", corpus, Role.REVIEWER)


@pytest.fixture
def second_reviewer(corpus):
    return make_user("second", corpus, Role.REVIEWER)


@pytest.fixture
def viewer(corpus):
    return make_user("viewer", corpus, Role.VIEWER)


@pytest.fixture
def stranger(db):
    """An administrator, but of another corpus."""
    return make_user("stranger", create_corpus(name="other", country="US"), Role.ADMINISTRATOR)


@pytest.fixture
def client_of():
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def installation(tmp_path):
    """An empty home of its own, for real commands, a real server and a real worker."""
    with Installation(tmp_path / "installation") as made:
        yield made


@pytest.fixture(scope="session")
def postgresql():
    """The address of a server on which tests may create databases."""
    url = os.environ.get("TEST_POSTGRESQL_URL") or os.environ.get("TEST_DATABASE_URL")
    if not url:
        pytest.skip("no PostgreSQL server: run the tests through .ci/with-postgresql")
    return url


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def new_page(chromium):
    """Opens a page in a browser of its own. A script error or a policy violation fails the test."""
    contexts, errors = [], []

    def open_page(url, user=None):
        context = chromium.new_context(base_url=url, viewport={"width": 1280, "height": 800})
        context.add_init_script(NO_CLICKS_UNTIL_LOADED)
        contexts.append(context)
        if user:
            client = Client()
            client.force_login(user)
            context.add_cookies(
                [{"name": name, "value": c.value, "url": url} for name, c in client.cookies.items()]
            )
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda m: "Content Security Policy" in m.text and errors.append(m.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page_of(live_server, new_page):
    """Opens a signed-in page on a server that shares the test's database. It has no worker."""
    return lambda user: new_page(live_server.url, user)


@pytest.fixture
def tesseract():
    try:
        find_language_data("en")
        find_language_data("ms")
    except ReadError as error:
        pytest.skip(str(error))
