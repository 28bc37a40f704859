from datetime import timedelta
from decimal import Decimal

import anthropic
import pytest
from django.core.management import CommandError

from extraction.corpora import create_corpus
from extraction.extractors.claude.schemas import Answer
from extraction.llm import batches
from extraction.llm.client import open_model
from extraction.llm.errors import Pending
from extraction.llm.request import Request
from extraction.llm.validation import answer
from extraction.models.replies import Call
from extraction.runs import lifecycle, tasks
from tests.factories import make_document, work
from tests.fake_anthropic.replies import faithful, found
from tests.fake_anthropic.rules import Fault
from tests.fake_anthropic.server import Say


def sizes(standin):
    """Of the report's nine calls, the trial makes one before any batch."""
    return [len(batch["requests"]) for batch in standin.batches.values()]


def test_a_batch_costs_half_and_its_replies_serve_a_live_run(corpus, report, claude, standin):
    claude("--batch")
    assert (sizes(standin), corpus.acts.live().count()) == ([8], 7)
    assert float(corpus.runs.get().budget.spent) == pytest.approx(standin.meter.dollars)
    assert not Call.objects.exclude(body=None).exists()
    assert "in 0 calls" in claude("--again")


def test_further_samples_follow_in_another_batch(report, claude, standin):
    standin.script(found())
    claude("--batch")
    assert sizes(standin) == [8, 1]


def test_a_large_run_is_sent_in_several_batches(report, claude, standin, monkeypatch):
    monkeypatch.setattr(batches, "LARGEST", 6)
    claude("--batch")
    assert sizes(standin) == [6, 2]


def test_expired_and_errored_requests_are_sent_again(corpus, report, claude, standin):
    standin.script(faithful, Say(result="expired"), Say(result="canceled"), faithful, Fault(529))
    claude("--batch")
    assert (sizes(standin), corpus.acts.live().count()) == ([8, 3], 7)


def test_a_batch_whose_acknowledgement_is_lost_is_found_among_others(
    corpus, report, claude, standin
):
    said = {"model": "m", "max_tokens": 99, "messages": [{"role": "user", "content": "Hi."}]}
    foreign = [{"custom_id": f"other-{n}", "params": said} for n in range(8)]
    standin.batch_faults.append("lost")
    claude("--batch", "--background")
    work()
    anthropic.Anthropic(api_key=standin.key, base_url=standin.url).messages.batches.create(
        requests=foreign
    )
    claude()
    assert (sizes(standin), corpus.acts.live().count()) == ([8, 8], 7)


@pytest.mark.parametrize("status", [529, 500])
def test_a_batch_that_never_arrived_is_sent_again(report, claude, standin, monkeypatch, status):
    monkeypatch.setattr(batches, "DOUBT", timedelta(seconds=0.9))
    standin.batch_faults.append(Fault(status))
    claude("--batch")
    assert sizes(standin) == [8]


def test_cancelling_the_run_cancels_its_batch_and_frees_the_budget(corpus, report, claude, standin):
    standin.hold_batches = True
    claude("--batch", "--background")
    work()
    run = corpus.runs.get()
    trial = standin.meter.dollars
    assert run.budget.held > 0
    lifecycle.cancel_run(run=run)
    work()
    assert (run.budget.held, standin.meter.dollars, corpus.jobs.count()) == (0, trial, 0)


def test_a_server_without_batches_says_so_and_the_run_goes_on_live(corpus, report, claude, standin):
    standin.local = True
    with pytest.raises(CommandError, match="does not take batches"):
        claude("--batch")
    claude()
    assert corpus.acts.live().count() == 7


def test_a_request_in_another_corpuss_batch_is_not_paid_for_again(report, claude, standin):
    standin.hold_batches = True
    claude("--batch", "--background")
    work()
    other = create_corpus(name="other", country="US")
    make_document(other, *report.path.read_text().split("\f"))
    standin.hold_batches = False
    claude("--corpus", "other")
    assert (len(standin.asked), other.acts.live().count()) == (9, 7)


@pytest.fixture
def stopped(corpus, report, claude, standin):
    """A stopped run whose batch is still out, and holds nearly all of its budget."""
    standin.hold_batches = True
    claude("--batch", "--budget", "1", "--background")
    work()
    run = corpus.runs.get()
    tasks.tend_batches.give_up(run.pk, "The server could not be reached.")
    corpus.jobs.all().delete()
    return run


def test_a_live_call_does_not_wait_for_ever_on_money_that_a_batch_holds(stopped):
    stopped.budget.limit = stopped.budget.held
    stopped.budget.save()
    model = open_model("test", budget=stopped.budget, seconds=2)
    with pytest.raises(Pending):
        answer(model, Request("Read.", "A page.", "Which acts?", Answer))


def test_a_run_that_takes_anothers_place_leaves_room_for_its_batch(corpus, stopped, claude):
    held, spent = stopped.budget.held, stopped.budget.spent
    claude("--samples", "3", "--background")
    assert held > 0
    assert corpus.runs.latest("pk").budget.limit == pytest.approx(
        1 - held - spent, abs=Decimal("0.001")
    )
