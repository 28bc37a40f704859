"""New evidence stays marked until it is read, and no act loses its source in silence."""

import pytest
from django.core.management import call_command

from extraction.errors import Refused
from extraction.ingest.document_actions import withdraw
from extraction.passages import passages_at
from review.acts import decisions, evidence
from review.acts.integrity import faults
from review.decisions.undo import undo
from review.exports.releases import release_warnings
from review.models import Ledger
from review.series.current import Dataset
from tests.factories import make_act, make_document, make_run, mention, place_of, work
from tests.review.coding.coders import accepted_act, bring, code

NAME = "Harbour Duty Act of 1964"
LATER = "The duty on ships was halved.", "The duty on barges was ended."
SPARE = "Nobody picked this sentence."
UNSOURCED = f"no passage as evidence: 1 act (“{NAME}”)"


@pytest.fixture
def act(corpus, reviewer):
    return accepted_act(corpus, reviewer, NAME)


@pytest.fixture
def report(corpus):
    return make_document(corpus, *LATER, SPARE, year=1966)


def unread(corpus):
    """The pages of the passages that the desk marks as new."""
    return sorted(
        link.passage.page
        for act in corpus.acts.live()
        for link in act.evidence.all()
        if link.is_new_to(act)
    )


@pytest.mark.parametrize(
    "doing", ["attach", "move", "drop", "rename", "merge", "be merged", "code", "bulk verdict"]
)
def test_other_work_on_an_act_does_not_count_as_reading_its_new_evidence(
    corpus, act, report, reviewer, doing
):
    old = [act.evidence.get().pk]
    make_run(report, mention(NAME, 1964, *LATER))
    other = accepted_act(corpus, reviewer, "Salt Act of 1963", 1963)
    (spare,) = passages_at(report, [place_of(report, SPARE)]).values()
    by = {"by": reviewer}
    {
        "attach": lambda: evidence.attach_passage(act=act, passage=spare, **by),
        "move": lambda: evidence.move_passages(act=act, link_ids=old, to=other, **by),
        "drop": lambda: evidence.drop_passages(act=act, link_ids=old, **by),
        "rename": lambda: decisions.rename_act(act=act, name="Harbour Act", year=1964, **by),
        "merge": lambda: decisions.merge_acts(keep=act, absorb=[other], **by),
        "be merged": lambda: decisions.merge_acts(keep=other, absorb=[act], **by),
        "code": lambda: code(reviewer, act),
        "bulk verdict": lambda: decisions.judge_acts(acts=[act, other], value="accepted", **by),
    }[doing]()
    assert unread(corpus) == [1, 2]
    reading = decisions.acknowledge_evidence(act=corpus.acts.get(new_evidence=True), **by)
    assert unread(corpus) == []
    undo(decision=reading, **by)
    assert unread(corpus) == [1, 2]
    assert list(faults(corpus)) == []


def test_moving_one_new_passage_leaves_the_other_new(corpus, act, report, reviewer):
    make_run(report, mention(NAME, 1964, *LATER))
    first = act.evidence.get(document=report, passage__page=1)
    other = make_act(corpus, "Salt Act of 1963", 1963)
    evidence.move_passages(act=act, link_ids=[first.pk], to=other, by=reviewer)
    assert unread(corpus) == [2]


def test_evidence_that_came_after_the_screen_was_drawn_is_not_marked_as_read(
    corpus, act, report, reviewer
):
    make_run(report, mention(NAME, 1964, LATER[0]))
    seen = Ledger.now(corpus)
    make_run(report, mention(NAME, 1964, LATER[1]))
    with pytest.raises(Refused, match="Look again"):
        decisions.acknowledge_evidence(act=act, by=reviewer, seen=seen)


@pytest.mark.parametrize("how", ["drop", "move", "remove its document"])
def test_an_accepted_act_with_no_passage_left_is_warned_of(
    corpus, act, reviewer, administrator, client_of, capsys, how
):
    bring(corpus, "Wool Act of 1970,1970-01-05,1970Q1,2,long-run")
    assert "no passage" not in " ".join(release_warnings(Dataset(corpus)))
    link = act.evidence.get()
    if how == "drop":
        evidence.drop_passages(act=act, link_ids=[link.pk], by=reviewer)
    elif how == "move":
        other = make_act(corpus, "Salt Act of 1963", 1963)
        evidence.move_passages(act=act, link_ids=[link.pk], to=other, by=reviewer)
    else:
        withdraw(document=link.document, by=administrator)
        work()
    client = client_of(reviewer)
    assert "exported with no source" in client.get(act.get_absolute_url()).text
    assert UNSOURCED in client.get("/c/default/exports/").text
    assert UNSOURCED in " ".join(release_warnings(Dataset(corpus)))
    for table in ("acts", "passages", "shocks"):
        call_command("export", table)
        assert UNSOURCED in capsys.readouterr().err
