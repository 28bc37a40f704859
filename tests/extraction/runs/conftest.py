import io

import pytest
from django.core.management import call_command

from tests.factories import make_document
from tests.fake_anthropic.replies import faithful


@pytest.fixture
def report(corpus, settings):
    """Seven pages with an act on each, which make three chunks."""
    settings.CHUNK_PAGES, settings.CHUNK_OVERLAP = 3, 1
    things = "Salt", "Fuel", "Wool", "Beer", "Coal", "Rail", "Ship"
    pages = [f"The {thing} Tax Act of 1964 reduced the tax by 5 percent." for thing in things]
    return make_document(corpus, *pages)


@pytest.fixture
def extract(db):
    def run(*flags):
        said = io.StringIO()
        call_command("extract", *flags, stderr=said)
        return said.getvalue()

    return run


@pytest.fixture
def claude(extract, standin, monkeypatch):
    """The command with Claude, one call at a time so that a script is followed in order."""
    monkeypatch.setenv("SHOCKBOOK_MODEL_CALLS", "1")
    standin.respond = faithful
    return lambda *flags: extract("--extractor", "claude", *flags)
