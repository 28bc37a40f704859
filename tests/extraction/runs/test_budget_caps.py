"""A cap holds for all that is spent under it, whichever run spends it."""

import re
from decimal import Decimal

import pytest
from django.core.management import CommandError

from extraction.runs import lifecycle
from tests.factories import make_document, work
from tests.fake_anthropic.replies import faithful
from tests.fake_anthropic.server import Say

RUNS = "/c/default/runs/"


@pytest.fixture
def paused(corpus, claude, standin, settings):
    """A run that has paused at its cap of a dollar."""
    settings.CHUNK_PAGES, settings.CHUNK_OVERLAP = 1, 0
    make_document(corpus, *(f"The Salt Tax Act of 1964 cut {n} taxes." for n in range(40)))
    standin.output_tokens = 5000
    with pytest.raises(CommandError, match="paused"):
        claude("--budget", "1")
    assert standin.meter.dollars > 0.7
    return corpus.runs.get()


def submit(client, **changes):
    """Sends the Extract page's form as it is drawn, but for the changes."""
    budget = re.search(r'name="budget"[^>]*?value="([^"]*)"', client.get(RUNS).text)
    drawn = {"extractor": "claude", "samples": 5, "screen": "on", "budget": budget[1]}
    client.post(RUNS, drawn | changes)
    work()
    return drawn


@pytest.mark.parametrize("typed", [{}, {"budget": "1"}, {"budget": "$1.00"}, {"budget": ""}])
def test_changing_samples_in_the_browser_does_not_renew_the_cap(
    corpus, paused, standin, administrator, client_of, typed
):
    for samples in (3, 7):
        assert submit(client_of(administrator), samples=samples, **typed)["budget"] == "1.00"
    assert [run.state for run in corpus.runs.order_by("pk")] == ["cancelled"] * 2 + ["paused"]
    assert standin.meter.dollars <= 1


def test_repeating_the_command_with_other_samples_does_not_renew_it(paused, claude, standin):
    for _ in range(2):
        with pytest.raises(CommandError, match=r"budget of \$1.00 is reached: \$0.[89]\d is spent"):
            claude("--budget", "1", "--samples", "3")
    assert standin.meter.dollars <= 1


def test_a_raised_cap_covers_what_the_replaced_run_spent(paused, claude, standin):
    with pytest.raises(CommandError, match="paused"):
        claude("--budget", "2", "--samples", "3")
    assert 1.7 < standin.meter.dollars <= 2


def test_the_cap_outlasts_a_cancel(corpus, paused, claude, standin, administrator, client_of):
    lifecycle.cancel_run(run=paused)
    assert submit(client_of(administrator))["budget"] == "1.00"
    lifecycle.cancel_run(run=corpus.runs.latest("pk"))
    with pytest.raises(CommandError, match="paused"):
        claude()
    assert standin.meter.dollars <= 1


def test_a_run_that_is_done_leaves_the_next_a_fresh_budget(corpus, paused, claude):
    claude("--budget", "50")
    make_document(corpus, "The Tea Tax Act of 1969 raised the tax.", year=1970)
    claude("--budget", "1")
    assert corpus.runs.latest("pk").budget.limit == Decimal(1)


def test_thinking_in_calls_that_broke_off_counts_against_the_cap(report, claude, standin):
    standin.respond = Say({"acts": []}, breaks="reset", thinking=15_000)
    with pytest.raises(CommandError, match=r"paused.*\$0.0\d to \$0.\d\d is spent"):
        claude("--budget", "0.60")
    assert 0.3 < standin.meter.dollars <= 0.6


def test_the_cost_of_a_call_that_broke_off_is_given_as_a_range(report, claude, standin):
    standin.script(faithful, Say({"acts": []}, breaks="close", thinking=9000))
    low, high = map(float, re.search(r"Cost: \$(\S+) to \$(\S+),", claude()).groups())
    assert low + 0.08 < standin.meter.dollars < high


def test_a_cancelled_runs_cap_does_not_bar_a_model_with_no_price(
    corpus, paused, claude, monkeypatch
):
    lifecycle.cancel_run(run=paused)
    monkeypatch.setenv("SHOCKBOOK_MODEL", "my-local-model")
    assert "Cost: unknown" in claude("--samples", "1")


def test_a_paused_run_keeps_its_prompt_and_schema_through_an_upgrade(
    corpus, paused, claude, standin
):
    older = paused.prompts | {
        "schema": paused.prompts["schema"].replace("{", '{"description":"Older",', 1)
    }
    corpus.runs.update(prompts=older, prompt_hash="older")
    claude("--budget", "50")
    assert corpus.runs.get().state == "done"
    assert older["schema"] in standin.asked[-1].system
