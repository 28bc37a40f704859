"""`check_claude`, and the requests of every kind that it sends."""

import io
import re

import pytest
from django.core.management import CommandError, call_command

from tests.fake_anthropic.replies import found
from tests.fake_anthropic.rules import Fault, subschemas
from tests.fake_anthropic.server import Say

KINDS = ["extract", "correct", "consolidate", "classify", "motivation", "timing", "improve"]
FITS_ALL = found() | {
    "contains_act": True,
    "confidence": 0.9,
    "motivation": "long_run",
    "shocks": [],
    "rationale": "None needed.",
    "patches": [],
}


@pytest.fixture
def check(db, standin):
    standin.respond = FITS_ALL

    def run():
        run.out = io.StringIO()
        call_command("check_claude", stdout=run.out)
        return run.out.getvalue()

    return run


def test_it_asks_once_of_each_kind_every_time_and_says_the_answers_and_the_cost(check, standin):
    said = check()
    assert re.findall(r"(?m)^(\w+): ok, \$0\.\d{4}$", said) == KINDS
    assert '"no_acts_found": true' in said
    assert f"Cost: ${standin.meter.dollars:.2f}." in said
    assert "batches: offered" in said
    check()
    assert (len(standin.asked), standin.batches) == (2 * len(KINDS), {})


def test_a_kind_that_fails_is_named_with_what_the_service_said(check, standin):
    standin.script(Say("", "refusal", category="cyber"), FITS_ALL, Fault(400, "schema: too odd"))
    with pytest.raises(CommandError, match=r"No usable answer came for: extract, consolidate\.$"):
        check()
    for said in ("(cyber)", "schema: too odd", "improve: ok", "Cost: $"):
        assert said in check.out.getvalue()


@pytest.mark.parametrize(
    ("fault", "cause", "calls"),
    [(Fault(402, "Pay up."), "out of credit", 1), (Fault(529, "Overloaded"), "Overloaded", 2)],
)
def test_a_fault_that_would_stop_a_run_ends_it_soon(check, standin, fault, cause, calls):
    standin.respond = fault
    with pytest.raises(CommandError, match=cause):
        check()
    assert len(standin.asked) == calls


def test_a_local_server_is_told_to_do_without_batches(check, standin):
    standin.local = True
    assert "do without --batch" in check()


def test_a_key_that_needs_a_workspace_says_so_and_then_works(check, standin, monkeypatch):
    standin.workspace = "wrkspc_dummy"
    with pytest.raises(CommandError, match="Set ANTHROPIC_WORKSPACE_ID"):
        check()
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "wrkspc_dummy")
    assert "batches: offered" in check()


@pytest.mark.parametrize("country", ["US", "MY"])
def test_each_prompt_defines_every_field_and_value_that_its_schema_requires(
    corpus, check, standin, country
):
    type(corpus).objects.update(country=country)
    check()
    for kind, asked in zip(KINDS, standin.asked, strict=True):
        prose = asked.system.partition("Reply with one JSON object")[0]
        parts = list(subschemas(asked.body["output_config"]["format"]["schema"]))
        words = {
            word for part in parts for key in ("required", "enum") for word in part.get(key, [])
        }
        assert words
        assert (kind, {word for word in words if f"`{word}`" not in prose}) == (kind, set())
        assert not re.search(r"\$[a-z]", prose)
