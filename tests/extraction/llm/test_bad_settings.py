"""A half-set or malformed model setting is named where Claude is offered, and breaks nothing."""

import io

import pytest
from django.core.management import CommandError, call_command
from django.utils.html import escape

from extraction.llm.settings import why_unavailable
from tests.factories import make_document, work
from tests.review.coding.coders import accepted_act

ACT = "The Salt Tax Act of 1964 reduced the tax by 5 percent."
BAD = [
    ("SHOCKBOOK_PRICE_INPUT", "3"),
    ("SHOCKBOOK_PRICE_OUTPUT", "15"),
    ("SHOCKBOOK_PRICE_OUTPUT", "1,5"),
    ("SHOCKBOOK_MODEL", "m" * 101),
    ("SHOCKBOOK_MODEL", "mod\udce8le"),
    ("SHOCKBOOK_EFFORT", "heroic"),
    ("SHOCKBOOK_MODEL_CALLS", "many"),
    ("SHOCKBOOK_MODEL_TIMEOUT", "inf"),
    ("ANTHROPIC_BASE_URL", "127.0.0.1:0"),
    ("ANTHROPIC_BASE_URL", "http://127.0.0.1:0/a\tb"),
    ("ANTHROPIC_API_KEY", "“dummy”"),
]


@pytest.fixture(params=BAD, ids=lambda pair: ascii(f"{pair[0]}={pair[1][:25]}"))
def spoil(request, standin, monkeypatch):
    """Spoils one setting, and gives its name."""

    def spoiled():
        monkeypatch.setenv(*request.param)
        return request.param[0]

    return spoiled


def command(*arguments):
    call_command(*map(str, arguments), stdout=io.StringIO(), stderr=io.StringIO())


def test_every_page_that_offers_claude_names_the_setting(corpus, administrator, client_of, spoil):
    act, client = accepted_act(corpus, administrator), client_of(administrator)
    assert spoil() in why_unavailable()
    for path in (f"coding/{act.pk}/", "documents/", "evaluate/", "releases/"):
        assert client.get(f"/c/default/{path}").status_code == 200
    pages = [
        client.get(f"/c/default/{path}")
        for path in ("profiles/", "runs/", "runs/estimate/", "coding/")
    ]
    pages += [
        client.post("/c/default/runs/", {"extractor": "claude", "samples": 1}),
        client.post(
            "/c/default/profiles/", {"profile": "general", "cycles": 1, "reviewer": "claude"}
        ),
    ]
    for page in pages:
        assert page.status_code == 200, page.request["PATH_INFO"]
        assert escape(why_unavailable()) in page.text, page.request["PATH_INFO"]
    assert (corpus.runs.count(), corpus.improvements.count()) == (1, 0)


def test_commands_refuse_claude_and_work_without_it(corpus, standin, tmp_path, spoil):
    make_document(corpus, ACT)
    (items := tmp_path / "items.jsonl").write_text(f'{{"id": 1, "year": 1965, "text": "{ACT}"}}')
    name = spoil()
    for flag, *arguments in (
        ("--extractor", "extract", "--estimate", "--output", tmp_path / "estimate"),
        ("--extractor", "extract"),
        ("--extractor", "classify", items, "--output", tmp_path / "answers"),
        ("--reviewer", "improve", "--cycles", 1),
    ):
        with pytest.raises(CommandError, match=name):
            command(*arguments, flag, "claude")
        command(*arguments)
    assert (corpus.acts.count(), standin.asked) == (1, [])


def test_a_run_stops_on_a_spoiled_setting_and_can_be_cancelled(
    corpus, administrator, client_of, spoil
):
    make_document(corpus, ACT)
    command("extract", "--extractor", "claude", "--background")
    name = spoil()
    work()
    run, client = corpus.runs.get(), client_of(administrator)
    assert (run.state, name in run.message) == ("stopped", True)
    url = run.get_absolute_url()
    client.post(url, {"action": "cancel"})
    assert name in client.post(url, {"action": "resume"}, follow=True).text
    assert corpus.runs.get().state == "cancelled"


def test_the_built_in_proposer_is_started_from_the_page(corpus, administrator, client_of, spoil):
    make_document(corpus, ACT)
    spoil()
    client_of(administrator).post("/c/default/profiles/", {"profile": "general", "cycles": 1})
    work()
    assert corpus.improvements.get().state == "done"
