"""The page reader in a browser: highlights, turning pages, and selecting words."""

import pymupdf
import pytest
from playwright.sync_api import expect

from extraction.passages import passages_at, quotes
from review.acts.evidence import citations
from tests.browser.accessibility import assert_accessible
from tests.browser.checkpoint import desk_of, keys, open_act, passages, settled
from tests.extraction.ingest.files import one
from tests.factories import make_document, place_of
from tests.review.screens.reports import HARBOUR, LAMP, MARKUP, import_pdf, three_acts

pytestmark = pytest.mark.django_db(transaction=True)

PRINTED = [
    "Trade was slow in the spring and the harvest came in late. The lamp oil",
    "duty was halved in May. Nobody objected to that in the chamber.",
]


def cited(corpus, name):
    act = corpus.acts.get(name=name)
    return [citation.quote.text for citation in citations([act])[act.pk] if citation.counts]


def printed_at(page, document, words):
    """The point of the screen at which the PDF itself prints these words."""
    with pymupdf.open(document.path) as pdf:
        box, size = pdf[0].search_for(words)[0], pdf[0].rect
    image = page.locator(".sheet img").bounding_box()
    return (
        image["x"] + image["width"] * (box.x0 + box.x1) / 2 / size.width,
        image["y"] + image["height"] * (box.y0 + box.y1) / 2 / size.height,
    )


def is_highlighted(page, x, y):
    boxes = [mark.bounding_box() for mark in page.locator("mark.passage").all()]
    return any(0 < x - b["x"] < b["width"] and 0 < y - b["y"] < b["height"] for b in boxes)


def test_a_pdf_is_highlighted_and_selected_where_its_words_are_printed(
    corpus, reviewer, page_of, tmp_path
):
    document = import_pdf(corpus, tmp_path, PRINTED, ["The second page has little to add to it."])
    place = place_of(document, "The lamp oil\nduty was halved in May.")
    page = page_of(reviewer)
    page.goto(quotes(passages_at(document, [place]).values())[0].url)
    for zoom in ("", "+"):
        keys(page, zoom)
        expect(page.locator("mark.passage").first).to_be_in_viewport()
        words = ("late", "lamp", "halved", "Nobody")
        lit = [word for word in words if is_highlighted(page, *printed_at(page, document, word))]
        assert lit == ["lamp", "halved"]
    assert_accessible(page)

    keys(page, "-")
    page.mouse.move(*printed_at(page, document, "chamber"))
    page.mouse.down()
    page.mouse.move(*printed_at(page, document, "Nobody"), steps=3)
    page.mouse.up()
    keys(page, f"n{MARKUP}{{Tab}}1962{{Enter}}")
    expect(page.locator(".reader .success")).to_contain_text(MARKUP)
    assert cited(corpus, MARKUP) == ["Nobody objected to that in the chamber."]

    keys(page, "]")
    assert "/pages/2/?at=" in page.url
    link = page.get_by_role("link", name="Original file").get_attribute("href")
    assert link.endswith("/file/#page=2")
    keys(page, "g1{Enter}")
    expect(page.locator("mark.passage")).to_have_count(2)


def test_the_keyboard_extends_attaches_and_adds(corpus, reviewer, page_of):
    salt = three_acts(corpus)[1]
    page = desk_of(page_of, reviewer)
    keys(page, "v{Shift+ArrowDown}t")
    assert passages(page)[0] == f"The {HARBOUR} cut dues by 4 percent. Shipping recovered."
    keys(page, "vjjosalt{Enter}")
    assert (open_act(page), cited(corpus, salt.name)[0]) == (HARBOUR, "Nobody objected.")
    keys(page, "nj{Shift+ArrowRight}{ArrowLeft}{ArrowLeft}nLamp oil cut{Tab}1962{Enter}")
    assert (open_act(page), passages(page)) == ("Lamp oil cut", ["lamp oil duty was halved"])
    assert corpus.acts.filter(name="Lamp oil cut", year=1962, status="accepted").exists()


def test_a_selection_runs_on_to_the_next_page_of_another_document(corpus, reviewer, page_of):
    three_acts(corpus)
    make_document(corpus, "Rain fell. The toll was", "cut by half. Snow fell.", year=1970)
    page = desk_of(page_of, reviewer)
    keys(page, "w1970{Enter}vj{Shift+ArrowDown}nToll cut{Enter}")
    assert passages(page) == ["The toll was cut by half."]


def test_dragging_over_a_text_page_selects_whole_words(corpus, reviewer, page_of):
    three_acts(corpus)
    page = desk_of(page_of, reviewer)
    words = page.locator(".sheet span")
    words.get_by_text("lamp").hover()
    page.mouse.down()
    words.get_by_text("May.").hover()
    page.mouse.up()
    page.get_by_role("button", name="Attach to this act").click()
    settled(page)
    assert LAMP.removeprefix("The ") in passages(page)


def test_a_passage_is_selected_and_highlighted_in_a_web_page(corpus, reviewer, page_of):
    words = "<p>Trade was slow. The lamp oil duty of 1987<sup>1</sup> was <b>halved</b>.</p>"
    document = one(corpus, "speech_1988.html", f"<h1>Duties</h1>{words}<p><sup>1</sup> In May.")
    page = page_of(reviewer)
    page.goto(f"{document.get_absolute_url()}pages/1/")
    page.get_by_text("lamp", exact=True).dblclick()
    page.get_by_role("button", name="New act").click()
    expect(page.locator("#selection-form blockquote")).to_have_text(
        "The lamp oil duty of 1987 was halved."
    )
    at = page.locator("#selection-form [name=at]").input_value()
    page.goto(f"{document.get_absolute_url()}pages/1/?at={at}")
    expect(page.locator("mark.passage")).to_have_text("The lamp oil duty of 1987¹ was halved.")
    assert_accessible(page)
