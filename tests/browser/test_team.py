"""Working as a team, in a browser: invitations, a blind second review and adjudication."""

from playwright.sync_api import expect

from extraction.access import role_of
from tests.browser.accessibility import assert_accessible
from tests.factories import PASSWORD, make_act


def submit(page, **fields):
    for name, value in fields.items():
        page.locator(f"[name={name}]").fill(value)
    page.keyboard.press("Enter")


def make_link(page):
    page.goto("/c/default/people/")
    page.get_by_label("Who it is for").fill("A colleague")
    page.keyboard.press("Enter")
    return page.get_by_label("Invitation link").input_value()


def test_a_link_admits_a_new_and_an_existing_account(
    page_of, new_page, live_server, corpus, administrator, stranger
):
    page, newcomer, known = page_of(administrator), *(new_page(live_server.url) for _ in "12")
    newcomer.goto(make_link(page))
    assert_accessible(newcomer)
    submit(newcomer, username="newcomer", password1=PASSWORD, password2=PASSWORD)
    newcomer.wait_for_url("**/c/default/**")

    known.goto(make_link(page))
    assert_accessible(page)
    known.get_by_role("link", name="sign in to join").press("Enter")
    known.wait_for_url("**/accounts/login/**")
    submit(known, username="stranger", password=PASSWORD)
    known.get_by_role("button", name="Join as stranger").press("Enter")
    known.wait_for_url("**/c/default/**")
    assert role_of(stranger, corpus) == "reviewer"

    page.goto("/c/default/people/")
    page.get_by_role("link", name="Remove newcomer").press("Enter")
    expect(page.locator("h1")).to_have_text("Remove newcomer from default?")
    assert_accessible(page)
    assert newcomer.reload().status == 200
    page.get_by_role("button", name="Remove newcomer").press("Enter")
    expect(page.locator("main")).to_contain_text("newcomer is no longer in this corpus")
    assert newcomer.reload().status == 404


def test_a_blind_disagreement_goes_to_adjudication(
    page_of, corpus, administrator, reviewer, second_reviewer
):
    act = make_act(corpus)
    page, first, second = map(page_of, (administrator, reviewer, second_reviewer))
    page.goto("/c/default/agreement/")
    page.get_by_label("Percent of acts").fill("100")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("Every act needs two reviewers")

    first.goto("/c/default/review/")
    with first.expect_response("**/decide/**"):
        first.keyboard.press("a")
    second.goto("/c/default/agreement/")
    second.get_by_role("link", name="Review those open to you (1)").press("Enter")
    expect(second.locator(".reader")).to_contain_text(act.name)
    expect(second.locator("main")).not_to_contain_text("Accepted “")
    with second.expect_response("**/decide/**"):
        second.keyboard.type("r2")

    page.reload()
    expect(page.locator("main")).to_contain_text("0% agreement: 0 of 1 act")
    assert_accessible(page)
    page.get_by_role("link", name="Adjudication queue").press("Enter")
    entry = page.locator("[data-entry]")
    expect(entry).to_contain_text("second rejected: only proposed")
    expect(page.locator(".reader mark.passage")).to_contain_text(act.name)
    assert_accessible(page)
    page.keyboard.type("cIt was signed")
    page.keyboard.press("Escape")
    page.keyboard.type("a")
    expect(entry).to_contain_text("accepted on adjudication “It was signed”")
    page.keyboard.type("ur")
    expect(entry).to_contain_text("Settled: rejected")
    assert corpus.acts.get().verdicts.get(capacity="adjudication").reason == "proposal"
