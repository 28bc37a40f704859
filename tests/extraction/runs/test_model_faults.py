"""What a run does when the model or its server fails."""

import pytest
from django.core import serializers
from django.core.management import CommandError

from extraction.models import Chunk, Run
from extraction.models.replies import Call
from extraction.runs import lifecycle
from tests.factories import make_document, work
from tests.fake_anthropic.replies import faithful, pages_in
from tests.fake_anthropic.rules import Fault
from tests.fake_anthropic.server import Say, StandIn
from tests.installation import Installation, wait_until

either_way = pytest.mark.parametrize("flags", [[], ["--batch"]], ids=["live", "batch"])


def but_for_page(number, reply):
    return lambda asked: reply if number in [p.number for p in pages_in(asked)] else faithful(asked)


def states():
    return list(Chunk.objects.order_by("pk").values_list("state", flat=True))


def test_passing_faults_change_nothing_in_the_result(corpus, report, claude, standin):
    standin.script(Fault(429, retry_after=0), Fault(529), Say("{}", breaks="reset"))
    claude()
    assert corpus.acts.live().count() == 7


@either_way
@pytest.mark.parametrize("fault", [Say("{}", "max_tokens"), Fault(400, "prompt is too long")])
def test_a_cut_off_reply_splits_the_chunk(corpus, report, claude, standin, flags, fault):
    standin.respond = lambda asked: fault if len(pages_in(asked)) > 2 else faithful(asked)
    claude("--samples", "1", *flags)
    assert states() == ["split"] * 3 + ["done"] * 6
    assert corpus.acts.live().count() == 7


def test_a_page_that_is_always_cut_off_is_left_for_a_person(corpus, report, claude, standin):
    standin.respond = but_for_page(1, Say("{}", "max_tokens"))
    assert "Needs a person: report_1965.txt, page 1." in claude("--samples", "1")
    assert corpus.acts.live().count() == 6


@either_way
def test_a_refusal_marks_the_chunk_for_a_person(corpus, report, claude, standin, flags):
    standin.respond = but_for_page(4, Say("", "refusal"))
    assert "Needs a person: report_1965.txt, pages 3–5" in claude(*flags)
    assert states() == ["done", "declined", "done"]
    assert "Nothing is left" in claude()
    standin.respond = faithful
    lifecycle.retry_chunk(chunk=Chunk.objects.get(state="declined"))
    claude()
    assert corpus.acts.live().count() == 7


@either_way
def test_nonsense_fails_its_chunk_and_a_retry_asks_anew(corpus, report, claude, standin, flags):
    standin.respond = but_for_page(4, "Nonsense.")
    with pytest.raises(CommandError, match=r"partly failed.*not JSON"):
        claude("--samples", "1", *flags)
    assert (states(), len(standin.asked)) == (["done", "failed", "done"], 5)
    standin.respond = faithful
    claude()
    assert (corpus.acts.live().count(), len(standin.asked)) == (7, 6)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Fault(400, "Your credit balance is too low."), "out of credit"),
        (Fault(402, "Payment is due."), "out of credit"),
        (Fault(429, "Monthly cap.", code="enforced_spend_limit_reached"), "spending limit"),
        (Fault(429, "No more this month."), "spending limit"),
        (Fault(403, "Not for you."), "may not use"),
        (Fault(400, "effort: not for this model"), "effort: not for this model"),
    ],
)
def test_a_lasting_fault_stops_the_run_at_once(corpus, report, claude, standin, fault, cause):
    standin.script(fault)
    with pytest.raises(CommandError, match=cause):
        claude()
    assert (corpus.runs.get().state, len(standin.asked)) == ("stopped", 1)
    claude()
    assert corpus.runs.get().state == "done"


@either_way
def test_a_retired_model_stops_the_run_and_another_takes_over(
    corpus, report, claude, monkeypatch, flags
):
    monkeypatch.setenv("SHOCKBOOK_MODEL", "claude-sonnet-4-20250514")
    with pytest.raises(CommandError, match="may be retired"):
        claude(*flags)
    monkeypatch.delenv("SHOCKBOOK_MODEL")
    claude(*flags)
    assert [run.state for run in corpus.runs.order_by("pk")] == ["cancelled", "done"]


@either_way
def test_a_bad_key_stops_the_run_and_reaches_no_row_log_or_page(
    report, claude, monkeypatch, caplog, client_of, administrator, flags
):
    key = "sk-ant-a-wrong-dummy-key"
    monkeypatch.setenv("ANTHROPIC_API_KEY", key)
    with pytest.raises(CommandError, match="did not accept the API key") as raised:
        claude(*flags)
    page = client_of(administrator).get(Run.objects.get().get_absolute_url()).text
    rows = serializers.serialize("json", [*Run.objects.all(), *Chunk.objects.all()])
    assert "did not accept the API key" in page
    assert key not in f"{raised.value} {caplog.text} {page} {rows}"


def test_a_key_that_the_server_echoes_is_not_stored(report, claude, standin):
    standin.script(f"Your key is {standin.key}", Fault(403, f"{standin.key} is blocked"))
    with pytest.raises(CommandError, match=r"\[key\] is blocked"):
        claude()
    assert Call.objects.get().text == "Your key is [key]"


def test_a_429_with_no_wait_and_no_word_of_money_is_waited_out(corpus, report, claude, standin):
    busy = Fault(429, "Too many concurrent connections.")
    standin.script(busy, busy)
    claude()
    assert corpus.acts.live().count() == 7
    make_document(corpus, "The Tea Tax Act of 1969 raised the tax.", year=1970)
    standin.respond = busy
    with pytest.raises(CommandError, match=r"Gave up.*429: Too many concurrent connections"):
        claude()


def test_a_server_that_stays_down_stops_the_run(corpus, report, claude, standin):
    standin.respond = Fault(503)
    with pytest.raises(CommandError, match="Gave up on"):
        claude()
    assert states() == ["waiting"] * 3


def test_a_worker_with_another_server_sends_nothing(corpus, report, claude, monkeypatch):
    claude("--background")
    with StandIn(faithful) as other:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", other.url)
        work()
    assert (other.asked, corpus.runs.get().state) == ([], "stopped")


@either_way
def test_a_killed_run_resumes_without_repeating_a_stored_call(tmp_path, standin, flags):
    pages = [f"The Salt Tax Act of 1964 reduced the tax by {n} percent." for n in range(12)]
    (tmp_path / "report_1965.txt").write_text("\f".join(pages))
    # The seventh call never ends, so that the kill finds the first six stored.
    standin.respond, standin.hold_batches = faithful, True
    if not flags:
        standin.script(*[faithful] * 6, Say("{}", delay=600))
    settings = {"SHOCKBOOK_CHUNK_PAGES": "3", "SHOCKBOOK_CHUNK_OVERLAP": "0"}
    settings |= standin.env | {"SHOCKBOOK_MODEL_CALLS": "1"}
    with Installation(tmp_path / "home", **settings) as shockbook:
        shockbook.run("import_documents", tmp_path / "report_1965.txt")
        process = shockbook.start("extract", "--extractor", "claude", "--budget", "2", *flags)
        wait_until(lambda: standin.batches or len(standin.asked) == 7)
        process.kill()
        process.wait()
        standin.hold_batches = False
        assert "in 12 calls" in shockbook.run("extract", "--extractor", "claude").stderr
        assert len(shockbook.export("passages", "--all")) == 12
    assert (len(standin.asked), len(standin.batches)) == ((12, 1) if flags else (13, 0))


def test_a_local_run_is_not_resumed_at_anthropic_by_accident(corpus, report, claude, monkeypatch):
    with pytest.raises(CommandError, match="paused"):
        claude("--budget", "0")
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    with pytest.raises(CommandError, match="no longer set"):
        claude("--background")
    assert corpus.runs.get().state == "paused"
