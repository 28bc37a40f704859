"""A run that the model will not answer stops soon, and nothing passes its pages for read."""

import pytest
from django.core.management import CommandError

from extraction.ingest.progress import states_of
from extraction.models import Chunk
from extraction.runs import lifecycle, tasks
from review.audit.coverage import coverage
from review.audit.draw import start_audit
from review.exports.method_facts import documents_read
from tests.extraction.runs.test_model_faults import but_for_page, either_way, states
from tests.factories import make_document, work
from tests.fake_anthropic.replies import faithful, found, pages_in
from tests.fake_anthropic.rules import Fault
from tests.fake_anthropic.server import Say
from tests.installation import Installation

REFUSAL = Say("", "refusal", category="general_harms")
TOO_LONG = Say('{"acts": [{"act_name": "The', "max_tokens")
USELESS = {
    r"declined to read this text \(general_harms\)": REFUSAL,
    "cut off for its length": TOO_LONG,
    "thinking used up its 16,000 tokens. Lower SHOCKBOOK_EFFORT": Say(found(), thinking=10**6),
    "not JSON": "Nonsense.",
}


def pages(count):
    return [f"The Salt Tax Act of 1964 reduced the tax by {n} percent." for n in range(count)]


@pytest.fixture
def long_report(corpus, settings):
    """Twenty chunks of eight pages."""
    settings.CHUNK_PAGES, settings.CHUNK_OVERLAP = 8, 0
    return make_document(corpus, *pages(160))


@either_way
@pytest.mark.parametrize("cause", USELESS)
def test_a_run_that_gets_no_answer_stops_with_the_cause_and_can_go_on(
    corpus, long_report, claude, standin, flags, cause
):
    standin.respond = USELESS[cause]
    with pytest.raises(CommandError, match=f"stopped. Its trial.*{cause}"):
        claude("--samples", "1", *flags)
    assert len(standin.asked) <= 9
    assert not standin.batches
    assert states_of(corpus.documents.all())[0].key == "extraction_failed"
    standin.respond = faithful
    claude()
    assert set(states()) <= {"done", "split"}
    assert bool(standin.batches) == bool(flags)


@pytest.mark.slow
@pytest.mark.parametrize("reply", [REFUSAL, TOO_LONG], ids=["refused", "cut off"])
def test_the_command_exits_non_zero_within_30_calls_at_its_defaults(tmp_path, standin, reply):
    (tmp_path / "report_1965.txt").write_text("\f".join(pages(400)))
    standin.respond = reply
    with Installation(tmp_path / "home", **standin.env) as shockbook:
        shockbook.run("import_documents", tmp_path / "report_1965.txt")
        done = shockbook.run("extract", "--extractor", "claude", check=False)
        assert shockbook.export("documents")[0]["extraction"] == "extraction_failed"
    assert done.returncode == 1
    assert 0 < len(standin.asked) <= 30


def test_replies_that_were_stored_earlier_do_not_pass_the_trial(corpus, report, claude, standin):
    claude("--samples", "1")
    make_document(corpus, *pages(40), year=1966)
    standin.respond, before = REFUSAL, len(standin.asked)
    with pytest.raises(CommandError, match="Its trial"):
        claude("--again", "--samples", "1")
    assert len(standin.asked) - before == 3


def test_a_trial_that_is_run_again_takes_other_pages(long_report, claude, standin):
    standin.respond = REFUSAL
    with pytest.raises(CommandError):
        claude("--samples", "1")
    refused = {asked.text for asked in standin.asked}
    standin.respond = lambda asked: REFUSAL if asked.text in refused else faithful(asked)
    assert "Refused or failed, and so unread: 24." in claude()
    assert states().count("declined") == 3


@pytest.mark.parametrize("reply", [REFUSAL, TOO_LONG], ids=["refused", "cut off"])
def test_a_run_that_begins_to_fail_on_everything_stops(corpus, long_report, claude, standin, reply):
    standin.script(faithful)
    standin.respond = reply
    with pytest.raises(CommandError, match="in a row got no usable answer"):
        claude("--samples", "1")
    assert states().count("declined") == tasks.MOST_FAILURES
    assert len(standin.asked) <= 15


def test_splitting_is_bounded_until_a_person_asks_again(long_report, claude, standin):
    standin.respond = but_for_page(9, TOO_LONG)
    assert "Needs a person: report_1965.txt, pages 9–11" in claude("--samples", "1")
    assert len(standin.asked) == 20 + 4
    lifecycle.retry_chunk(chunk=Chunk.objects.get(state="declined"))
    assert "Needs a person: report_1965.txt, page 9." in claude()


def test_a_prompt_that_is_too_long_is_split_as_far_as_it_needs(corpus, settings, claude, standin):
    make_document(corpus, *pages(16))
    too_long = Fault(400, "prompt is too long")
    standin.respond = lambda asked: too_long if len(pages_in(asked)) > 2 else faithful(asked)
    claude("--samples", "1")
    assert set(states()) == {"done", "split"}


@either_way
def test_spent_thinking_splits_nothing_and_is_asked_anew_on_a_retry(report, claude, standin, flags):
    standin.respond = but_for_page(4, Say(" ".join(pages(99)), thinking=15_000))
    with pytest.raises(CommandError, match="Lower SHOCKBOOK_EFFORT"):
        claude("--samples", "1", *flags)
    assert (states(), len(standin.asked)) == (["done", "failed", "done"], 3)
    standin.respond = faithful
    claude()
    assert states() == ["done"] * 3


@pytest.mark.parametrize(("effort", "room"), [("low", 16_000), ("high", 32_000), ("max", 64_000)])
def test_more_effort_gets_more_room(corpus, report, claude, standin, monkeypatch, effort, room):
    monkeypatch.setenv("SHOCKBOOK_EFFORT", effort)
    standin.respond = lambda asked: Say(faithful(asked), thinking=room - 1000)
    claude("--samples", "1")
    assert {asked.body["max_tokens"] for asked in standin.asked} == {room}
    assert corpus.acts.live().count() == 7


def test_a_batch_run_learns_of_a_400_from_one_ordinary_call(report, claude, standin):
    standin.respond = Fault(400, "output_config: not for this model")
    with pytest.raises(CommandError, match="output_config: not for this model"):
        claude("--batch")
    assert (len(standin.asked), standin.batches) == (1, {})


def test_a_400_inside_a_batch_is_shown_and_not_sent_again(report, claude, standin):
    standin.respond = but_for_page(4, Fault(400, "messages: something is amiss"))
    with pytest.raises(CommandError, match="messages: something is amiss"):
        claude("--batch", "--samples", "1")
    assert (len(standin.asked), len(standin.batches)) == (3, 1)


@either_way
def test_refused_pages_are_unread_wherever_completeness_is_reported(
    corpus, report, claude, standin, administrator, client_of, flags
):
    standin.respond = but_for_page(4, REFUSAL)
    said = claude("--samples", "1", *flags)
    assert "6 pages read and 0 screened out. Refused or failed, and so unread: 1." in said
    assert "refused or failed on 1 page" in documents_read(corpus)
    for url in ("coverage/", "documents/", f"runs/{corpus.runs.get().pk}/"):
        assert "(general_harms)" in client_of(administrator).get(f"/c/default/{url}").text


def test_refused_pages_are_outside_an_audit_and_their_year_is_not_quiet(
    corpus, claude, standin, settings, administrator
):
    settings.CHUNK_PAGES, settings.CHUNK_OVERLAP = 3, 1
    make_document(corpus, *(f"Taxes on {thing} are debated." for thing in "ABCDEFG"))
    standin.respond = lambda asked: REFUSAL if "on D are" in asked.text else found()
    claude("--samples", "1")
    assert [year.warnings for year in coverage(corpus) if year.year == 1965] == [[]]
    audit = start_audit(corpus=corpus, size=10, seed=1, by=administrator)
    work()
    audit.refresh_from_db()
    assert audit.unread_pages == 1
    assert sum(audit.strata.values()) == 6


def test_a_wholly_refused_document_is_not_done_until_someone_reads_it(
    corpus, report, claude, standin, reviewer
):
    other = make_document(corpus, "The Tea Tax Act of 1969 raised the tax.", year=1970)
    standin.respond = lambda asked: REFUSAL if "Tea" in asked.text else faithful(asked)
    with pytest.raises(CommandError, match=f"partly failed. {other.name}: The model declined"):
        claude("--samples", "1")
    lifecycle.mark_as_read(chunk=Chunk.objects.get(state="declined"), by=reviewer)
    assert corpus.runs.get().state == "done"
    assert "Nothing is left" in claude()


def test_pages_that_the_trial_failed_on_are_retried_though_a_person_read_the_others(
    corpus, report, claude, standin, reviewer
):
    standin.respond = REFUSAL
    with pytest.raises(CommandError):
        claude("--samples", "1")
    lifecycle.mark_as_read(chunk=Chunk.objects.earliest("pk"), by=reviewer)
    standin.respond = faithful
    claude()
    assert states() == ["checked", "done", "done"]


def test_one_chunk_that_is_always_rejected_does_not_block_the_rest(report, claude, standin):
    standin.respond = but_for_page(1, Fault(400, "messages: something is amiss"))
    for outcome in ("stopped", "partly failed"):
        with pytest.raises(CommandError, match=outcome):
            claude("--samples", "1")
    assert states() == ["failed", "done", "done"]


def test_many_chunks_that_always_fail_let_the_run_reach_its_end(
    corpus, long_report, claude, standin
):
    standin.respond = lambda asked: (
        "Nonsense." if pages_in(asked)[0].number > 8 else faithful(asked)
    )
    for outcome in ("stopped", "stopped", "partly failed", "partly failed"):
        with pytest.raises(CommandError, match=outcome):
            claude("--samples", "1")
    assert corpus.runs.get().spanned_at


def test_refusals_within_a_batch_do_not_stop_it(corpus, long_report, claude, standin):
    standin.respond = lambda asked: REFUSAL if pages_in(asked)[0].number > 8 else faithful(asked)
    claude("--samples", "1", "--batch")
    assert states().count("declined") == 19


def test_no_reply_of_the_trial_is_paid_for_again(long_report, claude, standin):
    standin.respond = but_for_page(1, TOO_LONG)
    claude("--samples", "1")
    assert not any(asked.repeat for asked in standin.asked)
