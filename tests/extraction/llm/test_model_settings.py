import subprocess
import sys

import anthropic
import pytest

from extraction.llm.errors import Stopped
from extraction.llm.prompts import fill
from extraction.llm.settings import current_setup
from tests.fake_anthropic.server import KEY
from tests.installation import MANAGE


@pytest.fixture
def override(settings):
    (settings.HOME / "prompts").mkdir()
    return settings.HOME / "prompts" / "classify.md"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_users_prompt_replaces_ours_however_it_was_saved(override, encoding):
    fields = "`explanation`, `contains_act`, `act_name`, `confidence`"
    override.write_bytes(f"Café rules: \r\n$criteria costs $5. {fields}\r\n\r\n".encode(encoding))
    assert fill("classify", criteria="$this") == f"Café rules:\n$this costs $5. {fields}"


def test_a_users_older_prompt_gets_the_definitions_that_it_lacks(override):
    override.write_text("Give `reasoning`, `contains_act`, `act_name` and `confidence`.")
    own, added = fill("classify", criteria="").split("\n", 1)
    assert own == override.read_text()
    assert "- `explanation`: one short sentence" in added
    assert "contains_act" not in added


@pytest.mark.parametrize(
    ("text", "cause"),
    [("$critera", r"\$critera is not a placeholder"), (" ", "empty"), ("x" * 200_001, "at most")],
    ids=["misspelt", "empty", "huge"],
)
def test_a_bad_prompt_is_refused_with_its_cause(override, text, cause):
    override.write_text(text)
    with pytest.raises(Stopped, match=cause):
        fill("classify", criteria="")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SHOCKBOOK_EFFORT", "heroic"),
        ("SHOCKBOOK_PRICE_INPUT", "nan"),
        ("SHOCKBOOK_PRICE_INPUT", "3"),
        ("SHOCKBOOK_MODEL_CALLS", "0"),
        ("ANTHROPIC_BASE_URL", "localhost:8080"),
        ("ANTHROPIC_BASE_URL", "http://localhost:port"),
        ("ANTHROPIC_API_KEY", "“dummy”"),
        ("ANTHROPIC_WORKSPACE_ID", "one\r\nx-other: two"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(Stopped, match=name):
        current_setup()


def test_secrets_stay_out_of_what_is_shown(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://me:secret@127.0.0.1:0/llm")
    setup = current_setup()
    assert setup.server == "127.0.0.1:0/llm"
    assert KEY not in repr(setup)
    assert "secret" not in repr(setup)


def test_the_sdk_is_not_imported_until_a_call_is_made():
    code = """
import os, sys, django
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
import config.urls, config.management.commands.extract
sys.exit("anthropic" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], cwd=MANAGE.parent).returncode == 0


@pytest.mark.parametrize(
    "flaw",
    [
        {"extra_body": {"temperature": 0}},
        {"tool_choice": {"type": "any"}},
        {"messages": [{"role": "assistant", "content": "{"}]},
        {"output_config": {"format": {"type": "json_schema", "schema": {"type": "object"}}}},
        {"output_config": {"format": {"type": "json_schema", "schema": {"minimum": 0}}}},
    ],
)
def test_the_stand_in_refuses_what_the_api_refuses(standin, flaw):
    standin.respond = "Hello."
    messages = anthropic.Anthropic(api_key=KEY, base_url=standin.url).messages
    sound = {"model": "m", "max_tokens": 99, "messages": [{"role": "user", "content": "Hi."}]}
    assert messages.create(**sound).content[-1].text == "Hello."
    with pytest.raises(anthropic.BadRequestError):
        messages.create(**sound | flaw)
