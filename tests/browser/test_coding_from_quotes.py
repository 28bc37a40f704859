"""An act is coded from its quotes, a search and a selection, by keyboard alone or by pointer."""

import pytest
from playwright.sync_api import expect

from extraction.search.index import index_document
from review.acts.decisions import judge_acts
from review.coding.citations import CitationIndex
from review.method.terms import Question
from review.models.shocks import Shock
from tests.browser.accessibility import assert_accessible
from tests.factories import make_document, make_run, mention
from tests.review.coding.coders import accepted_act, code, fix_lists, shocks, url_of

NAME = "Salt Tax Act of 1964"
ENACTED = f"The {NAME}, signed on February 26, 1964, cut the salt tax by $6.7 billion a year."
AIM = "The President said that cheaper salt would bring lasting growth."
SLUMP = "Idle fishermen need help in this slump."
LATER = "Ports waited. Herring became cheaper from April 1, 1964."
REVISED = "Kelp traders put the loss at $900 million and the signing on March 2, 1964."


@pytest.fixture
def act(corpus, reviewer, monkeypatch):
    fix_lists(monkeypatch)
    document = make_document(corpus, ENACTED, AIM, SLUMP, LATER, REVISED)
    index_document(document)
    make_run(document, mention(NAME, 1964, ENACTED))
    judge_acts(acts=[act := corpus.acts.get()], value="accepted", by=reviewer)
    return act


def cited(corpus):
    sources = Shock.objects.get().sources
    quotes = CitationIndex(corpus).quotes(sources)
    return {(one["answers"], quote.text) for one, quote in zip(sources, quotes, strict=True)}


def search(page, words):
    page.keyboard.type(f"/{words}\n")
    expect(page.locator("#found .quote:focus")).to_contain_text(words)
    expect(page.locator("#reader mark.passage").first).to_contain_text(words)


def press(page, label, within=".quote[aria-current]"):
    """Presses the digit that a button shows."""
    button = page.locator(within).get_by_role("button", name=label, exact=True).first
    page.keyboard.press(button.get_attribute("data-digit"))


def test_an_act_is_coded_by_keyboard_alone(corpus, reviewer, act, page_of):
    following = accepted_act(corpus, reviewer, "Wool Act of 1970", 1970)
    page = page_of(reviewer)
    page.goto(url_of(act))
    keyboard = page.keyboard
    expect(page.locator("#list-size .quote").first).to_be_attached()
    expect(page.locator("#reader mark").first).to_be_visible()
    keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Why, how much, when")
    assert_accessible(page)
    keyboard.press("Escape")

    keyboard.press("m")
    expect(page.locator("#list-size .quote").first).to_be_focused()
    keyboard.press("a")
    expect(page.locator("#list-passages .quote")).to_be_focused()
    press(page, "$6.7 billion")
    press(page, "signed")
    search(page, "lasting")
    press(page, "Long-run")
    search(page, "slump")
    press(page, "why")

    keyboard.press("]")
    expect(page.locator(".sheet")).to_contain_text("Ports waited")
    keyboard.type("vj")
    expect(page.locator("#selection").get_by_role("group", name="April 1, 1964")).to_be_visible()
    assert_accessible(page)
    press(page, "takes effect", "#selection")
    keyboard.press("Escape")

    keyboard.press("x")
    keyboard.press("ArrowRight")
    keyboard.type("bC")
    keyboard.press("Escape")
    keyboard.type("rGrowth came first.\nThe slump was ending.")
    expect(page.locator("#preview")).to_contain_text("1964Q2")
    stops = page.locator(".quote:not([aria-current]) :is(a, button):not([tabindex='-1'])")
    expect(stops).to_have_count(0)
    keyboard.press("Control+Enter")
    expect(page.locator("#coder .shock")).to_contain_text(AIM)
    assert_accessible(page)
    keyboard.press("n")
    page.wait_for_url(f"**{url_of(following)}")

    shock = Shock.objects.get()
    assert shocks(corpus) == [("1964Q2", "-6.7")]
    assert (shock.motivation, shock.alternative_motivation) == ("long_run", "countercyclical")
    assert shock.rationale == "Growth came first.\nThe slump was ending."
    assert cited(corpus) == {
        ("motive", AIM),
        ("motive", SLUMP),
        ("size", ENACTED),
        ("date", ENACTED),
        ("date", "Herring became cheaper from April 1, 1964."),
    }


def test_a_replaced_value_takes_its_quotation_with_it_unless_kept(corpus, reviewer, act, page_of):
    page = page_of(reviewer)
    page.goto(url_of(act))
    page.keyboard.press("a")
    own, found = page.locator("#list-passages"), page.locator("#found")
    for name in ("Long-run", "$6.7 billion", "signed"):
        own.get_by_role("button", name=name).click()
    search(page, "Kelp")
    for name in ("Countercyclical", "$900 million", "signed"):
        found.get_by_role("button", name=name).click()
    expect(page.locator("#id_figures")).to_have_value("0.9")
    expect(page.get_by_role("button", name="keep")).to_have_count(3)
    page.locator("[data-sources=motive]").get_by_role("button", name="keep").click()
    page.locator("[data-sources=date]").get_by_role("button", name="remove").click()
    page.get_by_label("Tax cut").check()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#coder .headline")).to_be_visible()
    assert cited(corpus) == {("motive", ENACTED), ("motive", REVISED), ("size", REVISED)}


def test_typing_goes_on_while_the_quotes_are_found(reviewer, act, page_of, monkeypatch):
    monkeypatch.setattr("review.views.coding.ready_quotes", lambda act: None)
    page, held = page_of(reviewer), []
    page.route("**/quotes/", lambda route: held.append(route))
    with page.expect_request("**/quotes/"):
        page.goto(url_of(act))
    expect(page.get_by_text("Finding quotes")).to_be_visible()
    page.keyboard.type("rHalf a")
    with page.expect_response("**/quotes/next/") as prepared:
        held[0].continue_()
    page.keyboard.type(" thought")
    expect(page.locator("#list-size")).to_contain_text(ENACTED)
    expect(page.get_by_label("Rationale")).to_have_value("Half a thought")
    assert prepared.value.status == 204


def test_the_three_lists_open_in_view(reviewer, act, page_of, monkeypatch):
    fix_lists(monkeypatch, times=20)
    page = page_of(reviewer)
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(url_of(act))
    for question in Question:
        expect(page.locator(f"#list-{question} .quote").first).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_in_viewport()
    assert_accessible(page)


def test_a_tables_number_is_not_saved_until_it_has_a_unit(corpus, reviewer, act, page_of):
    index_document(make_document(corpus, "Brine relief 450 600", year=1964))
    page = page_of(reviewer)
    page.goto(url_of(act))
    search(page, "Brine")
    press(page, "Long-run")
    press(page, "450")
    digit = page.get_by_role("button", name="600", exact=True).first.get_attribute("data-digit")
    page.keyboard.press(f"Shift+Digit{digit}")
    page.get_by_label("Tax cut").check()
    page.locator("#id_date_signed").fill("March 1964")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#shock .errorlist")).to_contain_text("Choose the unit")
    expect(page.locator("#id_unit")).to_have_value("")
    page.locator("#id_unit").select_option("millions")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#coder .headline")).to_be_visible()
    assert shocks(corpus) == [("1964Q2", "-1.05")]


def test_more_quotes_are_reached_by_the_same_keys(corpus, reviewer, page_of):
    page = page_of(reviewer)
    page.goto(url_of(accepted_act(corpus, reviewer, passages=7)))
    page.keyboard.type("ajjjjj\n")
    expect(page.locator("#list-passages .quote")).to_have_count(7)
    expect(page.locator("#list-passages .quote").nth(5)).to_be_focused()


def test_a_shock_is_moved_to_an_act_that_is_listed_on_request(corpus, reviewer, act, page_of):
    other = accepted_act(corpus, reviewer)
    code(reviewer, act)
    page = page_of(reviewer)
    page.goto(url_of(act))
    page.get_by_text("Move to another act").click()
    page.get_by_label("The act to move it to").select_option(label=other.name)
    page.get_by_role("button", name="Move", exact=True).click()
    expect(page.locator("#coder").get_by_role("status")).to_contain_text("Moved a shock")
    assert Shock.objects.get().act == other
