"""Stored replies, the cache, the budget and the rate limit."""

import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.utils import timezone
from pydantic import BaseModel

from extraction.llm import errors, retries
from extraction.llm.client import TRIES, new_budget, open_model
from extraction.llm.request import Request
from extraction.llm.validation import answer, answers
from extraction.models.replies import Call
from tests.fake_anthropic.rules import Fault
from tests.fake_anthropic.server import Say, StandIn

pytestmark = pytest.mark.django_db


class Count(BaseModel):
    n: int


def request(question="How many?", document="Some words. " * 500):
    return Request("Count.", document, question, Count, max_tokens=1000)


def at_once(work, count):
    def closing(n):
        try:
            return work(n)
        except errors.ModelError as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(closing, range(count)))


@pytest.fixture(autouse=True)
def _counting(standin):
    standin.respond = lambda asked: {"n": asked.repeat}


def test_a_reply_is_stored_raw_with_its_usage_and_never_paid_for_twice(standin):
    assert [answer(open_model("test"), request(), sample).n for sample in (0, 0, 1, 0)] == [
        0,
        0,
        1,
        0,
    ]
    first = Call.objects.get(sample=0)
    assert (first.text, first.stop_reason) == ('{"n": 0}', "end_turn")
    assert first.output_tokens == standin.meter.usages[0]["output_tokens"]
    assert float(sum(call.cost for call in Call.objects.all())) == pytest.approx(
        standin.meter.dollars
    )


def test_another_model_or_server_is_asked_afresh(standin, monkeypatch):
    answer(open_model("test"), request())
    monkeypatch.setenv("SHOCKBOOK_MODEL", "another")
    answer(open_model("test"), request())
    with StandIn(lambda asked: {"n": 7}) as other:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", other.url)
        assert answer(open_model("test"), request()).n == 7
    assert len(standin.asked) == 2


def test_one_sample_writes_the_cache_and_then_the_others_read_it_together(standin):
    standin.seconds = 1.5
    answers(open_model("test"), request(), range(3))
    assert [bool(usage["cache_read_input_tokens"]) for usage in standin.meter.usages] == [0, 1, 1]
    assert standin.most_in_flight > 1


@pytest.mark.parametrize(
    "fault",
    [
        Fault(429, retry_after=0),
        Fault(529),
        Fault(500),
        Say({"n": 9}, breaks="close"),
        Say({"n": 9}, breaks="reset"),
        Say({"n": 9}, breaks="error"),
    ],
)
def test_a_passing_fault_is_waited_out_and_what_it_cost_is_counted(standin, fault):
    standin.script(fault, fault, {"n": 1})
    model = open_model("test")
    assert answer(model, request()).n == 1
    assert float(model.budget.spent) == pytest.approx(standin.meter.dollars, rel=0.02)
    assert model.budget.held == 0


def test_a_silent_server_times_out_and_is_asked_again(standin, monkeypatch):
    monkeypatch.setenv("SHOCKBOOK_MODEL_TIMEOUT", "3")
    standin.script(Say({"n": 9}, delay=12), {"n": 1})
    assert answer(open_model("test"), request()).n == 1


def test_waits_grow_and_end(standin):
    standin.respond = Fault(529)
    with pytest.raises(errors.Unavailable, match="busy"):
        answer(open_model("test"), request())
    assert len(standin.asked) == TRIES
    assert standin.asked[-1].at - standin.asked[-2].at > 40 * retries.FIRST_WAIT


def test_a_time_limit_ends_the_wait_and_frees_the_hold(standin):
    standin.script(Say({"n": 1}, delay=5))
    model = open_model("test", seconds=0.3)
    with pytest.raises(errors.Unavailable, match="time limit"):
        answer(model, request())
    assert model.budget.held == 0


def test_one_callers_429_holds_back_every_other(standin):
    standin.script(Fault(429, retry_after=4))
    with pytest.raises(errors.Unavailable):
        answer(open_model("first", seconds=3), request())
    answer(open_model("second"), request("Another?"))
    assert standin.asked[1].at - standin.asked[0].at >= 4


@pytest.mark.django_db(transaction=True)
def test_the_cap_on_calls_at_once_holds_across_connections(standin, monkeypatch):
    monkeypatch.setenv("SHOCKBOOK_MODEL_CALLS", "2")
    standin.seconds = 1
    at_once(lambda n: answer(open_model("test"), request(f"{n}?")), 6)
    assert (len(standin.asked), standin.most_in_flight) == (6, 2)


@pytest.mark.django_db(transaction=True)
def test_one_request_from_many_callers_at_once_is_paid_for_once(standin):
    standin.seconds = 0.2
    assert at_once(lambda _: answer(open_model("test"), request()).n, 4) == [0] * 4
    assert len(standin.asked) == 1


@pytest.mark.django_db(transaction=True)
def test_the_budget_counts_calls_in_flight(standin):
    standin.seconds, standin.output_tokens = 0.2, 1000
    budget = new_budget("test", Decimal("0.05"))
    outcomes = at_once(lambda n: answer(open_model("", budget=budget), request(f"{n}?", "Few.")), 8)
    assert sum(isinstance(outcome, errors.OverBudget) for outcome in outcomes) == 4
    assert 0.04 < standin.meter.dollars <= 0.05


@pytest.mark.parametrize("where", ["here", "elsewhere"])
def test_what_a_dead_process_held_is_freed(where, monkeypatch):
    monkeypatch.setenv("SHOCKBOOK_MODEL_CALLS", "1")
    ended = subprocess.Popen([sys.executable, "-c", ""])
    ended.wait()
    budget = new_budget("test", Decimal(1))
    host, age = (socket.gethostname(), 0) if where == "here" else ("another-host", 600)
    budget.calls.create(
        key="k",
        sample=0,
        attempt=0,
        state="sending",
        held=1,
        claim=f"{host} {ended.pid} call",
        touched_at=timezone.now() - timedelta(seconds=age),
    )
    answer(open_model("test", budget=budget, seconds=20), request())
    assert budget.held == 0


def test_what_a_live_process_elsewhere_holds_is_respected(standin):
    budget = new_budget("test", Decimal(1))
    budget.calls.create(key="k", sample=0, attempt=0, state="sending", held=1, claim="other 1 call")
    with pytest.raises(errors.Unavailable):
        answer(open_model("test", budget=budget, seconds=0.2), request())
    assert not standin.asked


def test_an_unknown_model_has_no_cost_and_takes_no_budget_until_it_has_a_price(monkeypatch):
    monkeypatch.setenv("SHOCKBOOK_MODEL", "mystery")
    answer(open_model("test"), request())
    assert Call.objects.get().cost is None
    with pytest.raises(errors.Stopped, match="No price is known for mystery"):
        new_budget("test", Decimal(5))
    monkeypatch.setenv("SHOCKBOOK_PRICE_INPUT", "1")
    monkeypatch.setenv("SHOCKBOOK_PRICE_OUTPUT", "$4.50")
    assert new_budget("test", Decimal(5)).limit == 5


def test_a_local_server_needs_no_key_and_may_fence_its_json(standin, monkeypatch):
    standin.local = True
    monkeypatch.setenv("ANTHROPIC_API_KEY", "")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"{standin.url}/v1/")
    assert answer(open_model("test"), request()).n == 0
    assert '"required":["n"]' in standin.asked[0].system


def test_a_failed_schema_is_retried_and_an_old_refusal_is_asked_anew(standin):
    standin.script(Say("{", "schema_enforcement_failed"), Say("", "refusal"), {"n": 3})
    with pytest.raises(errors.Declined):
        answer(open_model("test"), request())
    time.sleep(0.01)
    assert answer(open_model("test"), request()).n == 3
    assert list(Call.objects.order_by("pk").values_list("attempt", flat=True)) == [0, 1, 2]


def test_a_call_outlasts_a_rate_limit_while_others_get_through(standin, monkeypatch):
    standin.script(*[Fault(429, retry_after=0)] * (TRIES + 2))
    slow_down = retries.budget.slow_down

    def another_gets_through(seconds):
        slow_down(seconds)
        model.budget.calls.create(key="other", sample=len(standin.asked), attempt=0, state="stored")

    monkeypatch.setattr(retries.budget, "slow_down", another_gets_through)
    model = open_model("test")
    assert answer(model, request()).n == TRIES + 2
