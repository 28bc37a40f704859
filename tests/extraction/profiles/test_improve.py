"""The `improve` command, with each proposer and each source of documents."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.management import CommandError

from extraction.errors import Refused
from extraction.llm import settings
from extraction.models import Reading
from extraction.profiles.engine import extract
from extraction.profiles.improve import claude_proposer, downloads
from extraction.profiles.improve.loop import best_profile
from extraction.profiles.improve.records import cycles_of, start_of
from tests.extraction.profiles.papers import paper, specimen
from tests.fake_anthropic.server import Say

KEPT = {"raw_text.txt", "baseline.json", "reviewer_prompt.txt", "proposal.json", "test_result.json"}


def test_builtin_learns_the_layout_of_an_unknown_assembly(papers, improve):
    stored = list(Reading.objects.values_list("cuts")), list(papers.documents.values())
    results = improve()
    assert [result["iteration"] for result in results] == [1, 2, 3, 4, 5]
    improvement = papers.improvements.get()
    learned = best_profile(start_of(improvement), cycles_of(improvement))
    unseen = extract(learned, specimen(paper(9)).pages)
    assert unseen.values == {
        "bill_id": "AB 109",
        "title": "Duties on Bees and Their Collection",
        "sponsors": ["Eli Frost", "Ben Moss"],
        "committee": "Trade and Bees",
        "introduced_date": "1984-03-10",
    }
    assert unseen.body.startswith("Assembly Bill No. 109")
    assert (list(Reading.objects.values_list("cuts")), list(papers.documents.values())) == stored
    assert {path.name for path in (improve.folder / "iteration_1").iterdir()} == KEPT
    accepted = sum(result["accepted"] for result in results)
    assert f"{accepted} of 5 cycles" in (improve.folder / "summary_report.md").read_text()
    assert improve.printed.getvalue().count("Cycle ") == 5


def test_a_seed_repeats_a_loop(papers, improve):
    first, second = ([r | {"seconds": 0} for r in improve(output=name)] for name in "ab")
    assert first == second
    with pytest.raises(CommandError, match="results of an earlier loop"):
        improve(output="a")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--profile", "ohio"], "Choose from: general, maine-bills"),
        (["--cycles", "0"], "from 1 to 100"),
        (["--seed", "9" * 30], "18 digits"),
        (["--reviewer", "claude"], "ANTHROPIC_API_KEY"),
        (["--profile", "maine-bills"], "no document"),
        (["--url", "bills/{1..2}.txt"], "must begin with http"),
    ],
)
def test_bad_options_are_refused(papers, improve, arguments, cause, monkeypatch):
    # The tests' own address stands for the one that needs a key.
    monkeypatch.setattr(settings, "ANTHROPIC", settings.current_setup().url)
    with pytest.raises(CommandError, match=cause):
        improve(*arguments)
    assert not papers.improvements.exists()


def advice(pattern):
    return {"rationale": "Noise.", "patches": [{"name": "x", "kind": "remove", "pattern": pattern}]}


def test_claudes_bad_replies_are_rejected_and_the_loop_goes_on(papers, improve, standin):
    standin.script(
        "import os",
        {"rationale": "Run it.", "patches": [{"name": "x", "kind": "python", "pattern": "1"}]},
        Say("", stop_reason="refusal"),
        advice(".+"),
        advice("^ORSOLIAN.*"),
    )
    results = improve("--reviewer", "claude")
    assert [r["outcome"] for r in results] == ["rejected"] * 2 + ["failed", "rejected", "accepted"]
    reasons = ["not JSON", "wrong form: patches.0.kind", "declined", "body text", "Cleanliness"]
    assert all(reason in r["reason"] for reason, r in zip(reasons, results, strict=True))
    assert len(standin.asked) == 5
    assert "ORSOLIAN" in standin.asked[0].text
    assert papers.improvements.get().budget.spent > 0
    assert "not JSON" in (improve.folder / "summary_report.md").read_text()


def test_a_slow_proposer_fails_its_cycle_only(papers, improve, standin, monkeypatch):
    monkeypatch.setattr(claude_proposer, "SECONDS", 0.5)
    standin.script(Say(advice("^ORSOLIAN.*"), delay=3))
    with pytest.raises(CommandError, match=r"Every cycle failed.*time"):
        improve("--reviewer", "claude", "--cycles", "1")


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.strip("/")
        if name == "AB03.txt":
            return self.send_error(404)
        self.send_response(200)
        self.end_headers()
        if name == "slow":
            time.sleep(1)
        elif name.startswith("AB"):
            self.wfile.write(paper(int(name[2:4])).encode())
        else:
            self.wfile.write(b"<html>" + b"x" * 5000)
        return None

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_documents_can_come_from_a_url_pattern(corpus, improve, site):
    results = improve("--url", site + "/AB{01..06}.txt", "--cycles", "12")
    assert any(r["accepted"] and r["others_improved"] for r in results)
    assert any(r["outcome"] == "failed" and "404" in r["reason"] for r in results)
    assert not corpus.documents.exists()


def test_downloads_have_limits(site, corpus, improve, monkeypatch):
    with pytest.raises(CommandError, match="is a web page"):
        improve("--url", site + "/page{1..2}", "--cycles", "1")
    monkeypatch.setattr(downloads, "LARGEST", 1000)
    with pytest.raises(Refused, match="larger than the limit"):
        downloads.download(f"{site}/large")
    monkeypatch.setattr(downloads, "SECONDS", 0.2)
    with pytest.raises(Refused, match=r"more than 0\.2 seconds"):
        downloads.download(f"{site}/slow")
