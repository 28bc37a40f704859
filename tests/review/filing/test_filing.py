import pytest
from django.core.management import CommandError, call_command

from extraction.errors import Refused
from extraction.mentions import queue_filing
from extraction.passages import passages_at
from extraction.set_aside import SetAside
from review.acts.decisions import add_act, judge_acts, merge_acts, rename_act
from review.acts.evidence import citations, drop_passages, move_passages
from review.acts.integrity import faults
from review.decisions.undo import undo
from review.models import Act, Evidence, Ledger
from tests.factories import make_act, make_document, make_run, mention, place_of, work

NAME = "Harbour Duty Act of 1964"
CUT, MORE = "The duty was cut by half.", "It also ended the levy on ships."


def refile(corpus):
    queue_filing(corpus)
    work()


def texts(act):
    return [(c.quote.text, c.counts) for c in citations([act])[act.pk]]


@pytest.fixture
def report(corpus):
    return make_document(corpus, f"{CUT} {MORE}")


def test_mentions_in_two_documents_are_one_act(corpus, report):
    make_run(report, mention(NAME, 1964, CUT))
    make_run(make_document(corpus, MORE, year=1966), mention(NAME, 1964, MORE))
    act = corpus.acts.live().get()
    assert (act.name, act.status, act.passage_count, act.document_count) == (NAME, "proposed", 2, 2)


def test_filing_again_changes_no_row(corpus, report):
    make_run(report, mention(NAME, 1964, CUT), mention("Salt Tax Act of 1963", 1963, MORE))
    before = list(Act.objects.values()), list(Evidence.objects.values())
    refile(corpus)
    assert (list(Act.objects.values()), list(Evidence.objects.values())) == before


def test_overlapping_passages_show_as_one(corpus, report):
    make_run(report, mention(NAME, 1964, CUT), mention(NAME, 1964, f"by half. {MORE}"))
    assert texts(corpus.acts.get()) == [(f"{CUT} {MORE}", True)]


def test_an_act_is_set_aside_only_while_all_its_mentions_are(corpus, report):
    make_run(report, mention(NAME, 1964, CUT, set_aside=SetAside.RETROSPECTIVE))
    assert corpus.acts.get().status == "set_aside"
    make_run(report, mention(NAME, 1964, MORE))
    act = corpus.acts.live().get()
    assert act.status == "proposed"
    assert texts(act) == [(CUT, False), (MORE, True)]


def test_a_mention_with_no_located_quote_is_kept_without_a_passage(corpus, report):
    make_run(report, mention(NAME, 1964, set_aside=SetAside.NOT_FOUND, unlocated=("Made up.",)))
    act = corpus.acts.get()
    assert (act.status, act.evidence.get().passage) == ("set_aside", None)


def test_rerun_does_not_revive_a_rejected_act(corpus, report, reviewer):
    make_run(report, mention(NAME, 1964, CUT))
    judge_acts(acts=[corpus.acts.get()], value="rejected", reason="proposal", by=reviewer)
    make_run(report, mention(NAME, 1964, CUT))
    act = corpus.acts.get()
    assert (act.status, act.new_evidence) == ("rejected", False)


def test_a_decided_act_flags_new_evidence_until_it_is_judged_again(corpus, report, reviewer):
    make_run(report, mention(NAME, 1964, CUT))
    judge_acts(acts=[corpus.acts.get()], value="rejected", reason="proposal", by=reviewer)
    make_run(report, mention(NAME, 1964, MORE))
    act = corpus.acts.get()
    assert (act.status, act.new_evidence, act.passage_count) == ("rejected", True, 2)
    judge_acts(acts=[act], value="accepted", by=reviewer)
    assert not act.new_evidence


def test_rerun_keeps_a_persons_name_and_files_under_it(corpus, report, reviewer):
    make_run(report, mention(NAME, 1964, CUT))
    rename_act(act=corpus.acts.get(), name="The harbour cut", year=1965, by=reviewer)
    make_run(report, mention(NAME, 1964, CUT, MORE))
    act = corpus.acts.get()
    assert (act.name, act.year, act.passage_count, act.aliases) == (
        "The harbour cut",
        1965,
        2,
        [NAME],
    )


def test_rerun_does_not_bring_back_a_dropped_or_moved_passage(corpus, report, reviewer):
    make_run(report, mention(NAME, 1964, CUT, MORE))
    act, other = corpus.acts.get(), make_act(corpus, "Salt Tax Act of 1963", 1963)
    first, second = citations([act])[act.pk]
    drop_passages(act=act, link_ids=[first.id], by=reviewer)
    move_passages(act=act, link_ids=[second.id], to=other, by=reviewer)
    make_run(report, mention(NAME, 1964, CUT, MORE))
    assert texts(act) == [(CUT, False)]
    assert (MORE, True) in texts(other)


def test_evidence_that_came_after_a_merge_returns_when_it_is_undone(corpus, report, reviewer):
    make_run(report, mention(NAME, 1964, CUT))
    act, other = corpus.acts.get(), make_act(corpus, "Salt Tax Act of 1963", 1963)
    judge_acts(acts=[other], value="accepted", by=reviewer)
    merge = merge_acts(keep=other, absorb=[act], by=reviewer)
    make_run(report, mention(NAME, 1964, MORE))
    assert len(texts(other)) == 3
    undo(decision=merge, by=reviewer)
    assert (texts(act), len(texts(other))) == ([(CUT, True), (MORE, True)], 1)


def test_a_later_run_files_under_the_act_that_a_person_added(corpus, report, reviewer):
    passages = list(passages_at(report, [place_of(report, CUT)]).values())
    add_act(corpus=corpus, name=NAME, year=1964, passages=passages, by=reviewer)
    make_run(report, mention(NAME, 1964, MORE))
    act = corpus.acts.get()
    assert (act.status, act.passage_count, act.new_evidence) == ("accepted", 2, True)


def test_a_corrected_document_replaces_undecided_acts_and_keeps_decided_ones(
    corpus, report, reviewer
):
    make_run(report, mention("1963 salt levy", 1963, CUT, named=False), mention(NAME, 1964, MORE))
    rejected = corpus.acts.get(name="1963 salt levy")
    judge_acts(acts=[rejected], value="rejected", reason="other", by=reviewer)
    report.year, report.revision = 1975, 2
    report.save()
    make_run(
        report,
        mention("1973 salt levy", 1973, CUT, named=False),
        mention(NAME, 1964, MORE, set_aside=SetAside.RETROSPECTIVE),
    )
    statuses = dict(corpus.acts.live().values_list("name", "status"))
    assert statuses == {"1963 salt levy": "rejected", NAME: "set_aside"}


def test_removing_a_document_hides_its_evidence_and_keeps_decisions(corpus, report, reviewer):
    make_run(report, mention(NAME, 1964, CUT), mention("Salt Tax Act of 1963", 1963, MORE))
    judge_acts(acts=[corpus.acts.get(name=NAME)], value="accepted", by=reviewer)
    corpus.documents.update(status="withdrawn")
    refile(corpus)
    assert list(corpus.acts.live().values_list("status", "passage_count")) == [("accepted", 0)]
    corpus.documents.update(status="ready")
    refile(corpus)
    assert sorted(corpus.acts.live().values_list("status", "passage_count")) == [
        ("accepted", 1),
        ("proposed", 1),
    ]


def reject(act, by, **more):
    judge_acts(acts=[act], value="rejected", reason="other", by=by, **more)


def statuses(corpus):
    return dict(corpus.acts.live().values_list("name", "status"))


def test_a_correction_files_nothing_under_an_act_that_only_shares_a_sentence(
    corpus, report, reviewer
):
    found = [mention(NAME, 1964, CUT, MORE), mention("Wild Lands Act of 1964", 1964, CUT)]
    make_run(report, *found)
    reject(corpus.acts.get(name__startswith="Wild"), reviewer)
    report.revision = 2
    make_run(report, *found)
    assert statuses(corpus) == {NAME: "proposed", "Wild Lands Act of 1964": "rejected"}


def test_an_undecided_act_keeps_its_id_through_a_correction(corpus, report):
    make_run(report, mention(NAME, 1964, CUT))
    before = corpus.acts.get()
    report.revision = 2
    make_run(report, mention(NAME, 1964, CUT))
    assert corpus.acts.live().get() == before


@pytest.mark.parametrize("rejecting", [False, True])
def test_a_title_joins_a_described_act_unless_that_was_rejected(
    corpus, report, reviewer, rejecting
):
    make_run(report, mention("the 1964 tax cut", 1964, CUT, named=False))
    value = "rejected" if rejecting else "accepted"
    judge_acts(acts=[corpus.acts.get()], value=value, reason="other", by=reviewer)
    make_run(report, mention("Revenue Act of 1964", 1964, MORE))
    refile(corpus)
    offered = {"Revenue Act of 1964": "proposed"} if rejecting else {}
    assert statuses(corpus) == {"the 1964 tax cut": value} | offered


def test_an_offered_act_does_not_vanish_into_a_rejected_one(corpus, report, reviewer):
    make_run(report, mention("Public Law 88-999", 1964, CUT), mention(NAME, 1964, MORE))
    reject(corpus.acts.get(name__startswith="Public"), reviewer)
    link = mention(NAME, 1964, CUT, aliases=("Public Law 88-999",))
    make_run(make_document(corpus, CUT, year=1966), link)
    assert statuses(corpus) == {"Public Law 88-999": "rejected", NAME: "proposed"}


def test_moving_an_acts_only_passage_does_not_send_later_ones_after_it(corpus, report, reviewer):
    make_run(report, mention(NAME, 1964, CUT))
    act, other = corpus.acts.get(), make_act(corpus, "Salt Tax Act of 1963", 1963)
    move_passages(act=act, link_ids=[act.evidence.get().pk], to=other, by=reviewer)
    make_run(report, mention(NAME, 1964, MORE))
    assert texts(act) == [(MORE, True)]


def test_another_extractors_span_does_not_bring_dropped_words_back(corpus, report, reviewer):
    make_run(report, mention(NAME, 1964, f"{CUT} {MORE}"))
    act = corpus.acts.get()
    drop = drop_passages(act=act, link_ids=[act.evidence.get().pk], by=reviewer)
    make_run(report, mention(NAME, 1964, MORE), extractor="claude")
    assert texts(act) == [(f"{CUT} {MORE}", False)]
    undo(decision=drop, by=reviewer)
    work()
    assert (texts(act), act.evidence.count()) == ([(f"{CUT} {MORE}", True)], 2)


def test_reading_a_page_again_by_ocr_neither_doubles_nor_revives(corpus, report, reviewer):
    make_run(report, mention(NAME, 1964, CUT, MORE))
    act = corpus.acts.get()
    drop_passages(act=act, link_ids=[citations([act])[act.pk][1].id], by=reviewer)
    page, misread = report.pages.get(), CUT.replace("half", "ha1f")
    page.readings.update(current=False)
    page.readings.create(number=2, source="ocr", text=f"66\n{misread} {MORE} Receipts fell.")
    report.revision = 2
    make_run(report, mention(NAME, 1964, misread, MORE, "Receipts fell."))
    assert sorted(texts(act)) == [(MORE, False), ("Receipts fell.", True), (CUT, True)]
    assert list(faults(corpus)) == []


def test_a_verdict_does_not_land_on_an_act_that_a_run_has_just_changed(corpus, report, reviewer):
    make_run(report, mention(NAME, 1964, CUT))
    act, seen = corpus.acts.get(), Ledger.now(corpus)
    make_run(report, mention(NAME, 1964, MORE))
    with pytest.raises(Refused, match="Look again"):
        reject(act, reviewer, seen=seen)
    seen = Ledger.now(corpus)
    make_run(report, mention(NAME, 1964, MORE))
    reject(act, reviewer, seen=seen)
    assert act.status == "rejected"


def test_a_failed_filing_is_shown_and_can_be_retried(
    corpus, report, viewer, client_of, monkeypatch
):
    with monkeypatch.context() as broken:
        broken.setattr("review.filing.tasks.group", lambda *_: 1 / 0)
        broken.setattr("extraction.jobs.queue.ATTEMPTS", 1)
        make_run(report, mention(NAME, 1964, CUT))
        with pytest.raises(CommandError, match="could not be filed"):
            call_command("extract")
    assert b"could not be filed" in client_of(viewer).get("/c/default/review/").content
    call_command("extract")
    assert (statuses(corpus), Ledger.filing_failure(corpus)) == ({NAME: "proposed"}, "")
