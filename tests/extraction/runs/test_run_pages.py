import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from extraction.ingest.document_actions import set_details
from extraction.jobs import queue
from extraction.jobs.foreground import drain
from extraction.llm.prices import dollars
from extraction.models import Chunk, ExtractedAct
from review.acts.decisions import judge_acts
from tests.factories import make_document, work
from tests.fake_anthropic.replies import act, faithful, found
from tests.fake_anthropic.server import Say

RUNS = "/c/default/runs/"
CLAUDE = {"extractor": "claude", "samples": "5", "screen": "on", "budget": ""}


@pytest.fixture
def admin(client_of, administrator):
    return client_of(administrator)


def test_the_empty_page_says_what_to_do(admin):
    assert "No document is ready" in admin.get(RUNS).text


def test_an_administrator_starts_a_run_and_watches_it_end(corpus, report, admin):
    page = admin.post(RUNS, {"extractor": "builtin"}, follow=True)
    assert 'hx-trigger="every' in page.text
    work()
    page = admin.get(corpus.runs.get().get_absolute_url())
    assert "1 of 1 document done" in page.text
    assert 'hx-trigger="every' not in page.text


def test_a_second_click_starts_no_second_run(corpus, report, admin):
    for _ in range(2):
        admin.post(RUNS, {"extractor": "builtin"})
    work()
    assert (corpus.runs.count(), Chunk.objects.count()) == (1, 3)


@pytest.mark.parametrize(
    ("role", "looks", "acts"),
    [("viewer", 200, 403), ("reviewer", 200, 403), ("stranger", 404, 404)],
)
def test_only_an_administrator_starts_or_cancels(
    request, corpus, report, extract, client_of, role, looks, acts
):
    extract("--background")
    client, url = client_of(request.getfixturevalue(role)), corpus.runs.get().get_absolute_url()
    assert [client.get(each).status_code for each in (RUNS, url)] == [looks] * 2
    assert client.post(RUNS, {"extractor": "builtin"}).status_code == acts
    assert client.post(url, {"action": "cancel"}).status_code == acts
    assert corpus.runs.get().state == "running"


def test_the_estimate_comes_before_anything_is_spent(report, admin, standin):
    page = admin.get(f"{RUNS}estimate/", CLAUDE).text
    assert "9 to 24" in page  # three chunks, and perhaps one span to consolidate
    assert "Plain recipe" in page
    assert "Correct the settings" in admin.get(f"{RUNS}estimate/", {"samples": "x"}).text
    assert not standin.asked


def test_a_bad_budget_is_shown_at_its_field(corpus, report, admin):
    page = admin.post(RUNS, CLAUDE | {"budget": "lots"})
    assert (page.status_code, corpus.runs.count()) == (422, 0)
    assert "number of US dollars" in page.text


def test_a_paused_run_resumes_when_its_budget_is_raised(corpus, report, admin, standin):
    standin.respond = faithful
    url = admin.post(RUNS, CLAUDE | {"budget": "0.01"}).url
    assert not standin.asked
    work()
    assert "The budget of $0.01 is reached" in admin.get(url).text
    admin.post(url, {"action": "resume", "budget": "$3"})
    work()
    assert admin.get(url).text.count(f"${standin.meter.dollars:.2f}") == 2
    assert corpus.runs.get().state == "done"


def test_cancel_ends_every_chunk(corpus, report, admin, claude):
    with pytest.raises(CommandError):
        claude("--budget", "0")
    admin.post(corpus.runs.get().get_absolute_url(), {"action": "cancel"})
    assert set(Chunk.objects.values_list("state", flat=True)) == {"cancelled"}


def test_a_reviewer_can_mark_declined_pages_as_read_but_not_pay_for_a_retry(
    corpus, report, claude, standin, client_of, reviewer
):
    standin.script(Say("", "refusal"))
    claude("--samples", "1")
    client, url = client_of(reviewer), corpus.runs.get().get_absolute_url()
    assert "Needs a person" in client.get(url).text
    action = f"{url}chunks/{Chunk.objects.get(state='declined').pk}/"
    assert client.post(action, {"action": "retry"}).status_code == 403
    assert "Needs a person" not in client.post(action, {"action": "read"}, follow=True).text


def test_a_chunk_shows_its_samples_notes_and_trajectory_as_text(corpus, claude, standin, admin):
    true = "The duty on fuel went up in July."
    make_document(corpus, true, "The harvest was good.")
    flawed = found(act("<b>Fuel</b>", true, "A quote that is not there."), notes="<i>Smudged</i>")
    standin.script(*[flawed] * 3, "Nonsense.", found(act("<b>Fuel</b>", true)))
    claude()
    page = admin.get(corpus.runs.get().documents.get().get_absolute_url()).text
    for shown in ("3 of 3", "87% → unusable → 100%", "&lt;i&gt;Smudged", "No fiscal wording"):
        assert shown in " ".join(page.split())
    assert "<b>" not in page


def test_queries_do_not_grow_with_documents_or_runs(corpus, extract, admin):
    counts = []
    for years in (range(1950, 1952), range(1960, 1990)):
        for year in years:
            make_document(corpus, f"The tax of {year}.", year=year)
        extract()
        admin.get(RUNS)
        with CaptureQueriesContext(connection) as queries:
            admin.get(RUNS)
            admin.get(corpus.runs.latest("pk").get_absolute_url())
        counts.append(len(queries))
    assert counts[0] == counts[1]


def work_until_a_chunk_is_done():
    while not Chunk.objects.filter(state="done").exists():
        assert queue.work_next()


@pytest.fixture
def half_paid(corpus, report, claude):
    """A run with a cap of $5 that has done one of its three chunks."""
    claude("--budget", "5", "--background")
    work_until_a_chunk_is_done()
    return corpus.runs.get()


def test_cancelling_a_paid_run_asks_first_and_says_what_is_spent(half_paid, admin, standin):
    url = half_paid.get_absolute_url()
    page = admin.get(url).text
    assert f'href="{url}cancel/"' in page
    assert 'value="cancel"' not in page
    question = admin.get(f"{url}cancel/").text
    for said in (f"{dollars(standin.meter.dollars)}</strong>, in 3 calls", "not refunded", "$5.00"):
        assert said in question
    half_paid.refresh_from_db()
    assert half_paid.is_running
    admin.post(url, {"action": "cancel"})
    assert admin.get(f"{url}cancel/").url == url


def test_a_cancelled_run_resumes_under_its_cap_and_pays_for_nothing_twice(
    corpus, half_paid, admin, standin, reviewer
):
    url = half_paid.get_absolute_url()
    admin.post(url, {"action": "cancel"})
    work()
    # A new run would show this decision in its prompt, and so ask about every page again.
    judge_acts(acts=corpus.acts.live()[:1], value="accepted", by=reviewer)
    make_document(corpus, "The Tea Tax Act of 1969 raised the tax.", year=1970)
    assert 'value="resume"' in admin.get(url).text
    admin.post(url, {"action": "resume", "budget": ""})
    work()
    run = corpus.runs.get()
    assert (run.state, run.budget.limit, run.documents.count()) == ("done", 5, 1)
    assert (len(standin.asked), corpus.acts.live().count()) == (9, 7)
    assert ExtractedAct.objects.count() == 9


def test_resuming_with_another_model_gets_only_what_is_left_of_the_cap(
    corpus, half_paid, admin, monkeypatch
):
    admin.post(half_paid.get_absolute_url(), {"action": "cancel"})
    for name, value in {"MODEL": "other", "PRICE_INPUT": "2", "PRICE_OUTPUT": "10"}.items():
        monkeypatch.setenv(f"SHOCKBOOK_{name}", value)
    admin.post(half_paid.get_absolute_url(), {"action": "resume", "budget": "5.00"})
    later = corpus.runs.get(model="other")
    assert float(later.budget.limit) == pytest.approx(5 - float(half_paid.budget.spent), abs=1e-4)
    assert later.budget.limit < 5

    admin.post(later.get_absolute_url(), {"action": "cancel"})
    page = admin.post(half_paid.get_absolute_url(), {"action": "resume"}, follow=True).text
    assert "has given way to a later run" in page
    assert 'value="resume"' not in page
    assert set(corpus.runs.values_list("state", flat=True)) == {"cancelled"}


@pytest.mark.parametrize("cancel_arrives", [False, True])
def test_a_cancelled_batch_resumes(corpus, report, claude, standin, admin, cancel_arrives):
    standin.hold_batches = True
    claude("--batch", "--background")
    work()
    url = corpus.runs.get().get_absolute_url()
    admin.post(url, {"action": "cancel"})
    if cancel_arrives:
        work()
    standin.hold_batches = False
    admin.post(url, {"action": "resume"})
    drain(corpus.jobs.all())
    assert (corpus.runs.get().state, corpus.acts.live().count()) == ("done", 7)
    assert len(standin.asked) == 9


def test_a_free_run_is_cancelled_at_once_and_resumes(corpus, report, extract, admin):
    extract("--background")
    url = corpus.runs.get().get_absolute_url()
    assert 'value="cancel"' in admin.get(url).text
    admin.post(url, {"action": "cancel"})
    work()
    admin.post(url, {"action": "resume"})
    work()
    assert (corpus.runs.get().state, corpus.acts.live().count()) == ("done", 7)


def test_a_document_edited_during_a_run_is_counted_once(report, half_paid, claude, admin, standin):
    set_details(document=report, details={"year": 1966})
    assert "1 of 1 documents done, 7 pages read" in claude()
    page = admin.get(half_paid.get_absolute_url())
    (row,) = page.context["rows"]
    assert float(row.spend.cost) == pytest.approx(float(standin.meter.dollars))
    assert row.spend == page.context["spend"]
    assert "1 of 1 document done" in page.text
    assert ">1 of 1<" in admin.get(RUNS).text


def test_a_run_says_that_a_finished_document_has_changed_since(corpus, report, extract, admin):
    extract()
    url = corpus.runs.get().get_absolute_url()
    assert "changed or removed since" not in admin.get(url).text
    set_details(document=report, details={"year": 1966})
    assert "Done, but changed or removed since" in admin.get(url).text


def test_the_list_does_not_promise_acts_when_none_was_found(corpus, extract, admin):
    make_document(corpus, "The harvest was good.")
    extract()
    assert "No act was found" in admin.get("/c/default/documents/").text
    make_document(corpus, "The Salt Duty Act of 1964 cut taxes by $2 billion.", name="second.txt")
    extract()
    assert "The acts are ready for review" in admin.get("/c/default/documents/").text


def test_a_run_says_that_a_document_was_changed_under_it(report, half_paid, admin):
    set_details(document=report, details={"year": 1966})
    work()
    page = admin.get(half_paid.get_absolute_url()).text
    assert "Changed or removed meanwhile" in page
    assert "Whatever is still to do" in page
