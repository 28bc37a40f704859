"""When an act's quotes are found, kept and found again, and their export."""

import csv
import io

import pytest
from django.core.management import call_command

from extraction.corpora import create_corpus
from extraction.ingest.document_actions import withdraw
from review.acts.decisions import judge_acts, rename_act
from review.acts.evidence import drop_passages
from review.models import Act, Ledger
from review.quotes import lists
from review.quotes.lists import ranked_quotes, ready_quotes
from tests.factories import make_act, make_run, mention, work
from tests.review.quotes.test_ranking import ACT, ENACTED, MOTIVE, SIGNED, SIZE, report, texts
from tests.review.screens.test_reader import marked


@pytest.fixture
def act(corpus):
    make_run(report(corpus, 1965, f"{ENACTED} {SIGNED} {SIZE}"), mention(ACT, 1964, ENACTED))
    return corpus.acts.get()


def accept(client, act):
    seen = Ledger.objects.get().moment
    response = client.post(f"/c/default/review/{act.pk}/decide/accept/?seen={seen}")
    assert response.status_code == 200


def exported(tmp_path, *flags):
    call_command(
        "export", "quotes", *flags, "--output", tmp_path / "quotes.csv", stderr=io.StringIO()
    )
    with (tmp_path / "quotes.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_worker_finds_the_quotes_of_an_act_once_it_is_accepted(act, reviewer, client_of):
    accept(client_of(reviewer), act)
    assert ready_quotes(act) is None
    work()
    assert ready_quotes(act)["size"][0].text == SIZE


def test_many_accepted_acts_are_done_a_few_at_a_time(corpus, act, reviewer, monkeypatch):
    monkeypatch.setattr(lists, "ACTS_PER_TURN", 1)
    acts = [act, make_act(corpus, "Salt Duty Act of 1970", 1970)]
    decision = judge_acts(acts=acts, value="accepted", by=reviewer)
    lists.find_quotes.enqueue(corpus, [decision.pk])
    lists.queue.work_next()
    assert [ready_quotes(one) is not None for one in acts] == [True, False]
    work()
    assert ready_quotes(acts[1]) is not None


def test_a_new_document_is_searched_and_a_removed_one_is_no_longer_quoted(
    corpus, act, administrator
):
    assert MOTIVE not in texts(act, "motive")
    proposal = report(corpus, 1963, MOTIVE)
    assert ready_quotes(act) is None
    assert MOTIVE in texts(act, "motive")
    withdraw(document=proposal, by=administrator)
    assert MOTIVE not in texts(act, "motive")


def test_a_change_of_the_act_outdates_its_quotes_but_a_verdict_does_not(act, reviewer):
    ranked_quotes(act)
    judge_acts(acts=[act], value="accepted", by=reviewer)
    assert ready_quotes(Act.objects.get()) is not None
    drop_passages(act=act, link_ids=[act.evidence.get().pk], by=reviewer)
    assert ready_quotes(Act.objects.get()) is None
    rename_act(act=act, name=ACT, year=1990, by=reviewer)
    assert ready_quotes(Act.objects.get()) == {"motive": [], "size": [], "date": []}


def test_another_corpus_is_never_quoted(act):
    report(create_corpus(name="other", country="US"), 1963, MOTIVE)
    assert MOTIVE not in texts(act, "motive")


def test_a_damaged_or_unwritable_cache_hides_nothing(act, settings):
    expected = texts(act, "size")
    (kept := next((settings.CACHE / "quotes").iterdir())).write_text("[")
    assert texts(act, "size") == expected
    kept.unlink()
    kept.parent.rmdir()
    kept.parent.write_text("not a folder")
    assert texts(act, "size") == expected


def test_the_export_ranks_each_field_from_one_and_links_to_the_words(
    act, reviewer, client_of, tmp_path, transactional_db
):
    assert exported(tmp_path) == []
    rows = exported(tmp_path, "--all")
    assert ",".join(rows[0]) == (
        "act_id,act_name,year,field,rank,document,page,last_page,page_label,text,url"
    )
    firsts = {row["field"]: row for row in rows if row["rank"] == "1"}
    assert (firsts["size"]["text"], firsts["date"]["text"]) == (SIZE, SIGNED)
    assert marked(client_of(reviewer).get(firsts["size"]["url"])) == [SIZE]
    judge_acts(acts=[act], value="accepted", by=reviewer)
    assert exported(tmp_path) == rows
    judge_acts(acts=[Act.objects.get()], value="rejected", reason="other", by=reviewer)
    assert exported(tmp_path, "--all") == []
