"""The `extract` command: what is due, what is skipped, and what it costs."""

import re

import pytest
from django.core.management import CommandError

from extraction.errors import Refused
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.jobs import queue
from extraction.models import Chunk, Document, ExtractedAct, Run
from extraction.runs import lifecycle
from review.acts.decisions import judge_acts
from tests.factories import make_document, work

WEATHER = "The harvest was good."


def pages_of(run):
    return sorted(run.chunks.values_list("first_page", "last_page"))


def test_builtin_extracts_overlapping_chunks_and_files_the_acts(corpus, report, extract):
    assert "1 of 1 documents done" in extract()
    assert pages_of(corpus.runs.get()) == [(1, 3), (3, 5), (5, 7)]
    assert corpus.acts.live().count() == 7


def test_a_document_is_done_until_it_changes_or_again_is_given(corpus, report, extract):
    extract()
    assert "Nothing is left" in extract()
    other = make_document(corpus, WEATHER, year=1970)
    extract()
    Document.objects.filter(pk=report.pk).update(revision=2)
    extract()
    extract("--again")
    done = [{part.document for part in run.documents.all()} for run in corpus.runs.order_by("pk")]
    assert done == [{report}, {other}, {report}, {report, other}]


def test_each_extractor_has_its_own_work_to_do(corpus, report, extract, claude):
    extract()
    claude()
    assert corpus.runs.filter(state="done").count() == 2
    assert corpus.acts.live().count() == 7


def test_a_document_with_no_year_waits_and_says_so(corpus, report, extract):
    corpus.documents.update(status="needs_year", year=None)
    assert "report_1965.txt waits: it needs a year" in extract()
    assert not corpus.runs.exists()


def test_background_leaves_the_work_to_the_worker(corpus, report, extract):
    extract("--background")
    assert not ExtractedAct.objects.exists()
    work()
    assert (corpus.runs.get().state, corpus.acts.live().count()) == ("done", 7)


def test_a_document_changed_in_mid_run_is_left_for_the_next(corpus, report, extract):
    extract("--background")
    corpus.documents.update(revision=2)
    work()
    assert not ExtractedAct.objects.exists()
    assert "1 of 1 documents done" in extract()


def test_a_chunk_that_crashes_fails_alone_and_is_retried(corpus, report, extract, monkeypatch):
    real = BuiltinExtractor.extract

    def crash(self, excerpt):
        if excerpt.pages[0].number == 3:
            raise Refused("Out of order.")
        return real(self, excerpt)

    with monkeypatch.context() as patch:
        patch.setattr(BuiltinExtractor, "extract", crash)
        with pytest.raises(CommandError, match=r"partly failed\. report_1965.txt: Out of order"):
            extract()
    assert corpus.acts.live().count() == 6
    extract()
    assert (corpus.runs.get().state, corpus.acts.live().count()) == ("done", 7)


def test_only_claude_screens_and_it_records_which_pages_and_why(corpus, extract, claude, standin):
    make_document(corpus, WEATHER, "The tax was cut.", " ")
    extract()
    claude()
    assert all(WEATHER not in asked.text for asked in standin.asked)
    claude("--again", "--no-screen")
    assert WEATHER in standin.asked[-1].text
    assert [run.documents.get().screened for run in corpus.runs.order_by("pk")] == [
        {"3": "no text"},
        {"1": "no fiscal wording", "3": "no text"},
        {"3": "no text"},
    ]


def test_a_document_with_every_page_screened_out_is_done_for_nothing(corpus, claude, standin):
    make_document(corpus, WEATHER)
    assert "1 of 1 documents done" in claude()
    assert not standin.asked


def test_a_run_records_its_model_prompt_settings_and_cost(corpus, report, claude, standin):
    said = claude("--samples", "3")
    run = corpus.runs.get()
    assert (run.model, run.options["samples"], len(run.prompt_hash)) == ("claude-sonnet-5-6", 3, 64)
    assert set(ExtractedAct.objects.values_list("votes", "samples")) == {(2, 2)}
    assert f"${standin.meter.dollars:.2f}, in 6 calls" in said


def test_again_reuses_stored_replies_until_the_prompt_changes(report, claude, standin, settings):
    claude()
    assert "$0.00, in 0 calls" in claude("--again")
    (settings.HOME / "prompts").mkdir()
    (settings.HOME / "prompts/extract.md").write_text("Be brief. $criteria")
    assert "in 9 calls" in claude("--again")
    assert standin.asked[-1].system.startswith("Be brief.")
    assert Run.objects.values("prompt_hash").distinct().count() == 2


def test_reviewed_passages_become_examples_and_are_recorded(
    corpus, report, claude, standin, reviewer
):
    claude()
    act = corpus.acts.live().get(name__startswith="Salt")
    judge_acts(acts=[act], value="accepted", by=reviewer)
    make_document(corpus, "The tax was cut.", year=1970)
    claude()
    assert [each["act_id"] for each in corpus.runs.latest("pk").examples] == [act.pk]
    assert "Accepted as evidence of: Salt Tax Act of 1964" in standin.asked[-1].system


def test_the_estimate_needs_no_key_spends_nothing_and_holds(
    corpus, report, claude, standin, monkeypatch, capfd
):
    with monkeypatch.context() as patch:
        patch.delenv("ANTHROPIC_API_KEY")
        claude("--estimate")
    low, high, plain = re.search(
        r"Cost +\$(\S+) to \$(\S+) +\$(\S+)", capfd.readouterr().out
    ).groups()
    assert (standin.asked, corpus.runs.count(), plain) == ([], 0, "0.30")
    claude()
    assert float(low) <= standin.meter.dollars <= float(high)
    claude("--estimate", "--again")
    assert re.search(r"Cost +\$0.00 ", capfd.readouterr().out)


@pytest.mark.parametrize(("flags", "cap"), [([], 0.4), (["--batch"], 0.2)])
def test_the_run_pauses_at_its_budget_and_resumes_when_it_is_raised(
    corpus, report, claude, standin, flags, cap
):
    standin.output_tokens = 6000
    with pytest.raises(CommandError, match=rf"paused\. The budget of \${cap}0 is reached"):
        claude("--budget", str(cap), *flags)
    spent = standin.meter.dollars
    assert 0 < spent <= cap
    with pytest.raises(CommandError, match="paused"):
        claude()
    assert standin.meter.dollars == spent
    claude("--budget", "5")
    assert (corpus.runs.get().state, len(standin.asked)) == ("done", 9)


def test_other_settings_replace_a_paused_run_and_keep_its_cap(corpus, report, claude):
    for flags in (["--budget", "0.01"], ["--samples", "1"]):
        with pytest.raises(CommandError, match="paused"):
            claude(*flags)
    assert [run.state for run in corpus.runs.order_by("pk")] == ["cancelled", "paused"]


def test_other_settings_do_not_disturb_a_run_under_way(corpus, report, claude):
    claude("--background")
    with pytest.raises(CommandError, match="under way with other settings"):
        claude("--samples", "1")


def test_cancelling_keeps_what_is_found_and_stops_the_calls(corpus, report, claude, standin):
    claude("--background")
    while not Chunk.objects.filter(state="done").exists():
        queue.work_next()
    lifecycle.cancel_run(run=corpus.runs.get())
    work()
    assert (len(standin.asked), corpus.acts.live().count()) == (3, 3)
    assert "in 6 calls" in claude()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--budget", "5"], "needs --extractor claude"),
        (["--extractor", "claude", "--budget", "-1"], "number of US dollars"),
        (["--extractor", "claude", "--budget", "nan"], "number of US dollars"),
        (["--extractor", "claude", "--budget", "1,50"], "number of US dollars"),
        (["--extractor", "claude", "--samples", "0"], "from 1 to 25"),
    ],
)
def test_bad_flags_are_refused_before_anything_starts(corpus, report, extract, flags, cause):
    with pytest.raises(CommandError, match=cause):
        extract(*flags)
    assert not corpus.runs.exists()


def test_claude_without_a_key_says_so_and_starts_nothing(corpus, report, extract, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    with pytest.raises(CommandError, match="set ANTHROPIC_API_KEY"):
        extract("--extractor", "claude", "--background")
    assert not corpus.runs.exists()


def test_a_chunk_keeps_its_first_sentence_when_no_other_chunk_holds_it(corpus, extract, settings):
    settings.CHUNK_PAGES, settings.CHUNK_OVERLAP = 2, 0
    act = "Growers gained when the Harbour Duty Act of 1964 cut the tax on grain by $2 billion."
    make_document(corpus, WEATHER, WEATHER, act)
    extract()
    assert [act.name for act in corpus.acts.offered()] == ["Harbour Duty Act of 1964"]
