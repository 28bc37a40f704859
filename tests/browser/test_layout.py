"""Every screen fits its window, on a desktop and on a phone, however long the names are."""

from urllib.parse import urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import resolve
from playwright.sync_api import expect

from config.models import User
from extraction.models import Corpus
from extraction.search.index import rebuild_index
from review.acts.decisions import comment_on, judge_acts, rename_act
from review.audit.draw import SIZES, start_audit
from review.models import Protocol
from review.models.acts import NAME_LENGTH
from tests.browser.checkpoint import keys
from tests.factories import make_document, make_run, mention, work
from tests.worked_sample import work_through_sample

pytestmark = pytest.mark.django_db(transaction=True)

DESKTOPS = [(1280, 720), (1440, 900), (1920, 1080)]
PHONE = (390, 844)
LONG = "W" * NAME_LENGTH
# Only a source page may scroll sideways within its box, and on a phone a table.
TOO_WIDE = """(phone) => [...document.querySelectorAll("html, body *")]
  .filter((box) => box.scrollWidth > box.clientWidth + 1)
  .filter((box) => box.matches("html") || /auto|scroll/.test(getComputedStyle(box).overflowX))
  .filter((box) => !box.matches(".sheets, textarea") && !(phone && box.matches("table")))
  .map((box) => `${box.localName}#${box.id}.${box.className}: ${box.scrollWidth} px`)"""


def resize(page, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))


def too_wide(page):
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    faults = []
    for size in (PHONE, DESKTOPS[0]):
        resize(page, size)
        faults += [f"{page.url} at {size}: {f}" for f in page.evaluate(TOO_WIDE, size == PHONE)]
    return faults


@pytest.fixture
def owner(client_of):
    """The owner of the worked sample, in which whatever has a name has one very long word."""
    work_through_sample()
    corpus, (owner, other) = Corpus.objects.get(), User.objects.order_by("pk")
    for user in (owner, other):
        user.username = (user.username + LONG)[:150]
        user.save()
    Corpus.objects.update(name=LONG[:100])
    corpus.documents.update(title=LONG[:200], name=f"{LONG[:200]}.txt")
    for number, act in enumerate(corpus.acts.live()):
        rename_act(act=act, name=f"{number}{LONG}"[:NAME_LENGTH], year=act.year, by=other)
        comment_on(act=act, text=LONG, by=other)
    Protocol.objects.update_or_create(corpus=corpus, defaults={"second_review_percent": 100})
    disputed = list(corpus.acts.filter(status="proposed")[:1])
    judge_acts(acts=disputed, value="accepted", note=LONG, by=other)
    judge_acts(acts=disputed, value="rejected", reason="other", note=LONG, by=owner)
    judge_acts(acts=list(corpus.acts.filter(status="accepted")), value="accepted", by=owner)
    start_audit(corpus=corpus, size=SIZES[0], seed=1, by=other)
    known = SimpleUploadedFile(f"{LONG[:200]}.csv", f"name,year\n{LONG[:200]},1971\n".encode())
    for form, values in (("known", {"known": known}), ("sample", {"size": 9}), ("cross-check", {})):
        client_of(owner).post(f"/c/sample/evaluate/{form}/", values)
    work()
    return owner


def test_no_screen_scrolls_sideways(owner, page_of, client_of):
    page, client = page_of(owner), client_of(owner)
    addresses, routes, faults = ["/c/sample/search/?q=tax", "/"], {"search"}, []
    for address in addresses:
        page.goto(address)
        faults += too_wide(page)
        for href in page.evaluate("[...document.links].map((link) => link.href)"):
            path = urlsplit(href).path
            if not path.startswith(("/c/", "/accounts/")) or resolve(path).url_name in routes:
                continue
            routes.add(resolve(path).url_name)
            response = client.get(path, follow=True)
            is_download = "attachment" in response.get("Content-Disposition", "")
            if response["Content-Type"].startswith("text/html") and not is_download:
                addresses.append(path)
    assert not faults, "\n".join(faults)
    assert len(addresses) >= 25, addresses


def test_no_dialog_or_panel_scrolls_sideways(corpus, reviewer, page_of):
    names = [f"{year}{LONG}"[:NAME_LENGTH] for year in (1963, 1964)]
    document = make_document(corpus, *names)
    make_run(document, *(mention(name, int(name[:4]), name) for name in names))
    page = page_of(reviewer)
    for opening in ("m", "o", "vo", "vn", "r", "e", "w", "?"):
        page.goto("/review/")
        keys(page, opening)
        assert not too_wide(page), opening


@pytest.mark.parametrize("screen", ["search/?q=harvest", "set-aside/", "audits/1/1/"])
def test_a_missed_act_can_be_added_by_mouse_at_any_size(corpus, reviewer, page_of, screen):
    pages = [f"Harvest {n} was good.\n" + "The weather stayed mild.\n" * 200 for n in range(12)]
    aside = [
        mention(f"Bill {n}", 1965, f"Harvest {n} was", set_aside="proposal") for n in range(12)
    ]
    make_run(make_document(corpus, *pages), *aside)
    rebuild_index()
    start_audit(corpus=corpus, size=SIZES[0], seed=1, by=reviewer)
    work()
    page = page_of(reviewer)

    def click_where_it_is(name):
        """Playwright's own click would scroll to the button first."""
        button = page.get_by_role("button", name=name)
        expect(button).to_be_in_viewport(ratio=1)
        box = button.bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    for size in (*DESKTOPS, PHONE):
        resize(page, size)
        page.goto(f"/c/default/{screen}")
        page.locator(".sheet [data-start]").first.dblclick()
        assert page.locator(".sheets").bounding_box()["width"] > 350
        click_where_it_is("Attach to…")
        expect(page.get_by_role("button", name="Attach", exact=True)).to_be_in_viewport(ratio=1)
        click_where_it_is("Cancel")
        click_where_it_is("New act")
        page.get_by_label("Name", exact=True).fill(f"Harvest Act {size}")
        click_where_it_is("Add and accept")
        expect(page.locator("#selection-form .success")).to_be_in_viewport()
        if size != PHONE:
            assert page.evaluate("document.documentElement.scrollHeight") == size[1]
    assert corpus.acts.filter(status="accepted").count() == 4


def test_the_words_to_search_for_can_be_read_on_a_phone(viewer, page_of):
    page = page_of(viewer)
    resize(page, PHONE)
    page.goto("/c/default/search/")
    assert page.get_by_label("Words").bounding_box()["width"] > PHONE[0] / 2
