"""Uploading in a real browser."""

from playwright.sync_api import expect

from extraction.models import Corpus
from tests.factories import make_user, work

DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_many_dropped_files_and_their_manifest_arrive(corpus, administrator, page_of):
    page = page_of(administrator)
    page.goto("/c/default/documents/")
    reports = [[f"r{n}.txt", f"Report number {n}."] for n in range(25)]
    rows = "".join(f"r{n}.txt,{1950 + n}\n" for n in range(1, 25))
    page.evaluate(DROP, [["list.csv", f"file,year\n{rows}"], *reports, ["<i>.doc", "x"]])
    outcome = page.locator(".upload-outcome")
    expect(outcome).to_contain_text("25 files received, 24 described", timeout=30_000)
    expect(outcome).to_contain_text("r0.txt has no row in list.csv.")
    expect(outcome).to_contain_text("<i>.doc: Only .pdf")
    expect(page.locator("#listing")).to_contain_text("Reading 25 documents")
    work()
    page.get_by_label("Year of r0.txt").fill("1950")
    page.keyboard.press("Enter")
    expect(page.locator("#listing")).to_contain_text("25 documents are ready to extract")


def test_the_home_page_creates_a_corpus_and_then_uploads(transactional_db, page_of):
    page = page_of(make_user("root", is_superuser=True))
    page.goto("/")
    page.set_input_files("#files", {"name": "r.txt", "mimeType": "text/plain", "buffer": b"Words."})
    page.get_by_label("Name").fill("?")
    page.get_by_role("button", name="Create the corpus").click()
    expect(page.locator(".upload-outcome")).to_contain_text("needs a name")
    page.get_by_label("Name").fill("Malaysia")
    page.get_by_label("Country").select_option("MY")
    page.get_by_role("button", name="Create the corpus").click()
    page.wait_for_url("**/c/malaysia/documents/")
    expect(page.locator(".upload-outcome")).to_contain_text("1 file received.")
    work()
    expect(page.locator(".upload-outcome")).to_have_text("1 document added.")
    assert Corpus.objects.get(country="MY").documents.get().name == "r.txt"


def test_the_count_of_documents_added_leaves_out_those_that_fail(corpus, administrator, page_of):
    page = page_of(administrator)
    page.goto("/c/default/documents/")
    page.evaluate(DROP, [["a.md", "Words."], ["b.htm", "<p>More."], ["c.docx", "Not Word."]])
    outcome = page.locator(".upload-outcome")
    expect(outcome).to_have_text("3 files received. Reading 3…")
    work()
    expect(outcome).to_contain_text("2 documents added. 1 could not be read.")
    expect(outcome).to_contain_text("c.docx: This is not a Word document")


def test_a_lapsed_sign_in_names_the_files_that_did_not_arrive(corpus, administrator, page_of):
    page = page_of(administrator)
    page.goto("/c/default/documents/")
    page.context.clear_cookies(name="shockbook_session")
    page.evaluate(DROP, [["r.txt", "Words."]])
    expect(page.locator(".upload-outcome")).to_contain_text("r.txt was not uploaded: your sign-in")


def test_the_end_of_reading_redraws_a_document_but_never_over_an_edit(
    corpus, administrator, page_of
):
    editing, watching = page_of(administrator), page_of(administrator)
    editing.goto("/c/default/documents/")
    editing.evaluate(DROP, [["report_1965.txt", "Words."]])
    expect(editing.locator(".upload-outcome")).to_contain_text("1 file received.")
    for page in (editing, watching):
        page.goto(corpus.documents.get().get_absolute_url())
    editing.get_by_label("Title").fill("Half typed")
    work()
    expect(watching.get_by_role("link", name="Read it")).to_be_visible()
    expect(editing.locator(".lede")).to_contain_text("1 page")
    editing.get_by_role("button", name="Save").click()
    expect(editing.locator("h1")).to_have_text("Half typed")
    assert corpus.documents.get().year == 1965
