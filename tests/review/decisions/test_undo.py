import pytest

from extraction.errors import Refused
from review.acts.decisions import comment_on, judge_acts, merge_acts, rename_act
from review.acts.evidence import split_act
from review.decisions.log import Conflict
from review.decisions.undo import Blocked, undo
from review.models import Ledger, Protocol
from tests.factories import make_act, work


@pytest.fixture
def act(corpus):
    return make_act(corpus, passages=2)


@pytest.fixture
def other(corpus):
    return make_act(corpus, "Salt Tax Act of 1963", 1963)


def statuses(corpus):
    return list(corpus.acts.live().order_by("name").values_list("status", flat=True))


def test_a_bulk_action_is_one_decision_and_its_undo_is_another(corpus, act, other, reviewer):
    decision = judge_acts(acts=[act, other], value="accepted", by=reviewer)
    reversal = undo(decision=decision, by=reviewer)
    assert statuses(corpus) == ["proposed", "proposed"]
    assert list(corpus.decisions.order_by("pk")) == [decision, reversal]


def test_undo_brings_back_the_verdict_before(corpus, act, reviewer):
    judge_acts(acts=[act], value="rejected", reason="proposal", by=reviewer)
    undo(decision=judge_acts(acts=[act], value="accepted", by=reviewer), by=reviewer)
    assert (statuses(corpus), act.verdicts.get().reason) == (["rejected"], "proposal")


def test_a_rename_can_be_undone_under_a_later_acceptance(corpus, act, reviewer):
    name = act.name
    renaming = rename_act(act=act, name="Another name", year=1965, by=reviewer)
    judge_acts(acts=[act], value="accepted", by=reviewer)
    undo(decision=renaming, by=reviewer)
    assert corpus.acts.values_list("name", "year", "status").get() == (name, 1964, "accepted")


def test_undo_names_the_later_decision_in_its_way(corpus, act, other, reviewer):
    merge = merge_acts(keep=act, absorb=[other], by=reviewer)
    comment_on(act=act, text="A comment is in nobody's way.", by=reviewer)
    accepting = judge_acts(acts=[act], value="accepted", by=reviewer)
    with pytest.raises(Blocked, match="Accepted “Harbour") as blocked:
        undo(decision=merge, by=reviewer)
    assert blocked.value.decision == accepting
    undo(decision=accepting, by=reviewer)
    undo(decision=merge, by=reviewer)
    assert statuses(corpus) == ["proposed", "proposed"]


def test_nothing_is_undone_twice(act, reviewer):
    decision = judge_acts(acts=[act], value="accepted", by=reviewer)
    reversal = undo(decision=decision, by=reviewer)
    for again in (decision, reversal):
        with pytest.raises(Refused, match="undone"):
            undo(decision=again, by=reviewer)


def test_the_id_of_an_undone_split_is_kept_and_shows_nothing(corpus, act, reviewer):
    link = act.evidence.first()
    part = split_act(act=act, link_ids=[link.pk], name="Part", year=1964, by=reviewer)
    undo(decision=corpus.decisions.get(), by=reviewer)
    work()
    assert corpus.acts.get(pk=part.pk).status == "gone"
    assert corpus.acts.live().get().passage_count == 2


def test_a_merged_id_leads_to_the_survivor_and_takes_no_decision(act, other, reviewer):
    merge_acts(keep=act, absorb=[other], by=reviewer)
    assert (other.survivor(), act.passage_count, act.aliases) == (act, 3, [other.name])
    with pytest.raises(Refused, match="is now part of"):
        judge_acts(acts=[other], value="accepted", by=reviewer)


def test_merging_never_takes_an_accepted_act_out_of_the_dataset(corpus, act, other, reviewer):
    judge_acts(acts=[other], value="accepted", by=reviewer)
    rejecting = judge_acts(acts=[act], value="rejected", reason="other", by=reviewer)
    with pytest.raises(Refused, match="other way round"):
        merge_acts(keep=act, absorb=[other], by=reviewer)
    undo(decision=rejecting, by=reviewer)
    merge_acts(keep=act, absorb=[other], by=reviewer)
    assert statuses(corpus) == ["accepted"]


def test_the_second_of_two_editors_is_told_what_changed(corpus, act, reviewer, second_reviewer):
    seen = Ledger.now(corpus)
    rename_act(act=act, name="First name", year=1964, by=reviewer, seen=seen)
    with pytest.raises(Conflict, match=r"reviewer: Renamed .* to “First name”"):
        rename_act(act=act, name="Second name", year=1964, by=second_reviewer, seen=seen)
    assert corpus.acts.get().name == "First name"


def test_the_log_cannot_be_rewritten(act, reviewer):
    decision = judge_acts(acts=[act], value="accepted", by=reviewer)
    for attempt in (decision.save, decision.delete):
        with pytest.raises(TypeError):
            attempt()


def test_undo_leaves_no_accepted_act_without_its_passages(corpus, act, reviewer, second_reviewer):
    act.evidence.update(set_aside="proposal")
    first = judge_acts(acts=[act], value="accepted", by=reviewer)
    judge_acts(acts=[act], value="accepted", by=second_reviewer)
    with pytest.raises(Blocked):
        undo(decision=first, by=reviewer)


def test_a_merge_keeps_a_verdict_that_awaits_its_second_review(corpus, act, other, reviewer):
    Protocol.objects.create(corpus=corpus, second_review_percent=100)
    judge_acts(acts=[other], value="accepted", by=reviewer)
    merge_acts(keep=act, absorb=[other], by=reviewer)
    assert act.review_state == "awaiting_second"
