import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from extraction.jobs import queue
from review.acts.decisions import judge_acts
from review.acts.evidence import drop_passages
from review.evaluation import crosscheck
from review.models import Protocol
from tests.factories import make_act, make_run, work
from tests.review.evaluation.conftest import WEATHER

URL = "/c/default/evaluate/"


def upload(client, text):
    known = SimpleUploadedFile("acts.csv", text.encode())
    return client.post(f"{URL}known/", {"known": known}, follow=True)


def test_an_empty_corpus_says_what_to_do(viewer, client_of):
    assert "Extract the acts" in client_of(viewer).get(URL).text


def test_an_uploaded_list_is_kept_for_everyone_and_stays_text(run, reviewer, viewer, client_of):
    upload(client_of(reviewer), "name,year\nHarbour Duty Act,1964\n<b>Salt</b> Act,1965\n")
    page = client_of(viewer).get(URL).text
    assert "1 of 2; 95% interval" in page
    assert "&lt;b&gt;Salt&lt;/b&gt; Act" in page


def test_a_faulty_list_is_explained_and_the_last_one_stays(run, reviewer, client_of):
    client = client_of(reviewer)
    upload(client, "name,year\nHarbour Duty Act,1964\n")
    page = upload(client, "name,year\nTea Act,soon\n").text
    assert "acts.csv, row 2: year" in page
    assert "1 of 1; 95% interval" in page


@pytest.mark.parametrize("action", ["known", "sample", "cross-check"])
def test_only_reviewers_change_anything(run, viewer, stranger, reviewer, client_of, action):
    url = f"{URL}{action}/"
    assert client_of(viewer).post(url).status_code == 403
    assert client_of(stranger).post(url).status_code == 404
    assert client_of(reviewer).get(url).status_code == 405
    assert client_of(reviewer).post(url, {"size": "many"}).status_code == 302


def test_two_runs_stand_side_by_side(run, report, viewer, client_of):
    other = make_run(report, extractor="claude")
    page = client_of(viewer).get(URL, {"run": run.pk, "against": other.pk}).text
    assert page.index("3 acts offered") < page.index("0 acts offered")
    assert client_of(viewer).get(URL, {"run": "\0", "against": "9" * 30}).status_code == 200


def test_a_drawn_sample_shows_its_seed_and_progress(act, reviewer, client_of):
    judge_acts(acts=[act("Harbour")], value="accepted", by=reviewer)
    page = client_of(reviewer).post(f"{URL}sample/", {"size": 9, "seed": 0}, follow=True).text
    assert "1 of 3 reviewed" in page
    assert "with seed 0" in page


def test_a_sample_with_an_imported_act_can_be_finished(act, reviewer, client_of, tmp_path):
    (table := tmp_path / "shocks.csv").write_text(
        "act_name,date_signed,quarter,amount,motivation\n"
        "Harbour Duty Act of 1964,1964-05-02,1964Q3,-2,Long-run\n"
    )
    call_command("import_shocks", str(table))
    assert act("Harbour").review_state == "imported"
    judge_acts(acts=[act("payroll")], value="accepted", by=reviewer)
    judge_acts(acts=[act("Weather")], value="rejected", reason="other", by=reviewer)
    page = client_of(reviewer).post(f"{URL}sample/", {"size": 9}, follow=True)
    assert "3 of 3 reviewed" in page.text
    (score,) = page.context["scores"]
    counts = {key: (share.count, share.total) for key, share in score.shares.items() if share}
    assert (counts["precision"], counts["sample_precision"]) == ((1, 2), (2, 3))
    assert (counts["sample_passage_precision"], score.sample_undecided) == ((1, 2), 0)


def test_a_sampled_act_whose_passages_were_all_dropped_counts_against(act, reviewer, client_of):
    weather = act("Weather")
    drop_passages(act=weather, link_ids=[weather.evidence.get().pk], by=reviewer)
    judge_acts(acts=[act("Harbour"), act("payroll")], value="accepted", by=reviewer)
    page = client_of(reviewer).post(f"{URL}sample/", {"size": 9}, follow=True).text
    assert "3 of 3 reviewed" in page
    assert "2 of 3; 95% interval" in page


def test_a_sample_says_how_many_acts_wait_for_a_colleague(corpus, act, reviewer, client_of):
    Protocol.objects.update_or_create(corpus=corpus, defaults={"second_review_percent": 100})
    judge_acts(acts=[act("Harbour")], value="accepted", by=reviewer)
    page = client_of(reviewer).post(f"{URL}sample/", {"size": 9}, follow=True).text
    assert "1 more awaits a second review or a ruling" in page


def test_a_cross_check_asked_for_while_it_runs_is_done_once(run, reviewer, client_of, monkeypatch):
    def ask(corpus=None):
        client_of(reviewer).post(f"{URL}cross-check/")
        return {}

    monkeypatch.setattr(crosscheck, "classify_passages", ask)
    ask()
    assert queue.work_next()
    assert not queue.work_next()


def test_the_worker_does_the_cross_check(run, reviewer, client_of):
    client = client_of(reviewer)
    assert "Checking the passages" in client.post(f"{URL}cross-check/", follow=True).text
    assert "HX-Refresh" not in client.get(f"{URL}cross-check/progress/").headers
    work()
    assert "HX-Refresh" in client.get(f"{URL}cross-check/progress/").headers
    assert WEATHER in client.get(URL).text


def test_queries_do_not_grow_with_the_acts(corpus, run, reviewer, client_of):
    client = client_of(reviewer)

    def queries():
        upload(client, "name,year\n" + "".join(f"{a.name},{a.year}\n" for a in corpus.acts.all()))
        judge_acts(acts=list(corpus.acts.offered()), value="accepted", by=reviewer)
        client.post(f"{URL}sample/", {"size": 50})
        client.post(f"{URL}cross-check/")
        work()
        with CaptureQueriesContext(connection) as made:
            client.get(URL)
        return len(made)

    few = queries()
    for year in range(1970, 1982):
        make_act(corpus, f"Quay Act of {year}", year)
    assert queries() == few
