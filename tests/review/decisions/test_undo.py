import pytest

from extraction.errors import Refused
from review.acts.decisions import comment_on, judge_acts, merge_acts, rename_act
from review.acts.evidence import split_act
from review.acts.integrity import faults
from review.decisions.derived_columns import refresh
from review.decisions.log import Conflict
from review.decisions.undo import Blocked, undo
from review.imports.gdp import import_gdp
from review.imports.gdp_table import open_gdp
from review.models import Ledger, Protocol
from tests.factories import make_act, work
from tests.review.coding.coders import bring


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
    refresh(corpus, [act.pk])
    first = judge_acts(acts=[act], value="accepted", by=reviewer)
    judge_acts(acts=[act], value="accepted", by=second_reviewer)
    with pytest.raises(Blocked):
        undo(decision=first, by=reviewer)


@pytest.mark.parametrize("on", ["the act", "the part"])
def test_a_comment_does_not_block_the_undoing_of_a_split(corpus, act, reviewer, on):
    link = act.evidence.first()
    part = split_act(act=act, link_ids=[link.pk], name="Part Act", year=1964, by=reviewer)
    split = corpus.decisions.get()
    comment_on(act=act if on == "the act" else part, text="Is this right?", by=reviewer)
    undo(decision=split, by=reviewer)
    assert corpus.acts.live().get().passage_count == 2
    assert corpus.decisions.in_effect().get().note == "Is this right?"
    assert make_act(corpus, "Part Act", 1964).status == "proposed"
    assert list(faults(corpus)) == []


@pytest.mark.parametrize("protocol", [{"second_review_percent": 10}, {"second_coding": True}])
def test_under_a_blind_protocol_only_the_author_or_an_administrator_undoes(
    corpus, act, reviewer, second_reviewer, administrator, client_of, protocol
):
    Protocol.objects.create(corpus=corpus, **protocol)
    for allowed in (reviewer, administrator):
        renaming = rename_act(act=act, name="Another name", year=1965, by=reviewer)
        with pytest.raises(Refused, match="only reviewer or an administrator"):
            undo(decision=renaming, by=second_reviewer)
        assert ">Undo</button>" in client_of(allowed).get("/c/default/decisions/").text
        assert ">Undo</button>" not in client_of(second_reviewer).get("/c/default/decisions/").text
        undo(decision=renaming, by=allowed)


def test_a_reviewer_cannot_undo_an_import(corpus, reviewer, administrator):
    import_gdp(
        corpus=corpus, file=open_gdp(b"quarter,gdp\n1970Q1,40\n", "gdp.csv"), by=administrator
    )
    bring(corpus, "Salt Act of 1970,1970-01-05,1970Q1,2,long-run")
    for decision in corpus.decisions.order_by("pk"):
        with pytest.raises(Refused, match="Only an administrator"):
            undo(decision=decision, by=reviewer)
        undo(decision=decision, by=administrator)
