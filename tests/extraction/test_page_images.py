"""The cache of page images keeps within its cap."""

import os

import pytest

from extraction import page_images
from extraction.page_images import page_image
from extraction.runs.lifecycle import start_run
from tests.extraction.ingest.files import one, pdf
from tests.factories import work

PAGES = 8


@pytest.fixture
def document(corpus):
    things = "Salt", "Fuel", "Wool", "Beer", "Coal", "Rail", "Ship", "Lamp"
    pages = [f"The {thing} Tax Act of 1964 reduced the tax by 5 percent." for thing in things]
    return one(corpus, "report_1965.pdf", pdf(*pages))


def cached(settings):
    return {int(path.name.split("-")[0]): path for path in settings.CACHE.rglob("*.png")}


def test_the_images_seen_longest_ago_make_room(document, settings):
    settings.CACHE_BYTES = int(4.5 * len(page_image(document, 1)))
    for number in range(2, PAGES + 1):
        assert page_image(document, number).startswith(b"\x89PNG")
        os.utime(cached(settings)[number], (number, number))
        page_image(document, 1)
        assert sum(p.stat().st_size for p in cached(settings).values()) <= settings.CACHE_BYTES
    assert {1, PAGES} <= set(cached(settings))
    assert 2 not in cached(settings)


def test_drawing_ahead_ends_when_the_cache_is_nearly_full(corpus, document, settings, monkeypatch):
    monkeypatch.setattr(page_images, "PAGES_PER_TURN", 1)
    settings.CACHE_BYTES = int(5.5 * len(page_image(document, PAGES)))
    start_run(corpus=corpus)
    work()
    assert {1, PAGES} <= set(cached(settings))
    assert len(cached(settings)) < 6
