"""The `standin` fixture: a running stand-in that this process and its children are pointed at."""

import pytest

from tests.fake_anthropic.server import StandIn

SETTINGS = ("MODEL", "EFFORT", "PRICE_INPUT", "PRICE_OUTPUT", "MODEL_CALLS", "MODEL_TIMEOUT")


@pytest.fixture
def standin(monkeypatch):
    for name in SETTINGS:
        monkeypatch.delenv(f"SHOCKBOOK_{name}", raising=False)
    monkeypatch.delenv("ANTHROPIC_WORKSPACE_ID", raising=False)
    monkeypatch.setattr("extraction.llm.retries.FIRST_WAIT", 0.005)
    monkeypatch.setattr("extraction.llm.retries.POLL", 0.01)
    monkeypatch.setattr("extraction.runs.tasks.SHORTEST_POLL", 0.05)
    with StandIn() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server
