"""What a newer edition of builtin does to the acts that an older one found."""

import pytest

from extraction.models import RunDocument
from review.acts.decisions import judge_acts, merge_acts, rename_act
from review.acts.integrity import faults
from review.decisions.undo import undo
from review.models import Act, Evidence
from tests.factories import make_document, make_run, mention, work
from tests.review.filing.test_filing import refile, reject, statuses, texts

HARBOUR, SALT, WOOL = "Harbour Duty Act of 1964", "Salt Tax Act of 1964", "Wool Levy Act of 1964"
A, B, C, D = "Dues were halved.", "Pilots went free.", "Salt paid more.", "Wool paid less."
WIDER = f"{A} Ships came."


@pytest.fixture
def report(corpus):
    return make_document(corpus, " ".join([WIDER, B, C, D]))


@pytest.fixture
def released(report):
    return lambda *mentions: make_run(report, *mentions, edition=1)


@pytest.fixture
def redo(corpus, report):
    """Redoes the report, and checks that no decision changed and that filing is at rest."""

    def run(*mentions):
        decisions = list(corpus.decisions.values())
        make_run(report, *mentions)
        filed = list(Act.objects.values()), list(Evidence.objects.values())
        refile(corpus)
        assert (list(Act.objects.values()), list(Evidence.objects.values())) == filed
        assert (list(corpus.decisions.values()), list(faults(corpus))) == (decisions, [])
        return statuses(corpus)

    return run


def test_undecided_acts_are_replaced_but_not_another_extractors(corpus, report, released, redo):
    released(mention(HARBOUR, 1964, A), mention(SALT, 1964, C))
    make_run(report, mention(WOOL, 1964, D), extractor="claude", edition=1)
    harbour = corpus.acts.get(name=HARBOUR)
    assert redo(mention(HARBOUR, 1964, A, B)) == {HARBOUR: "proposed", WOOL: "proposed"}
    assert texts(harbour) == [(A, True), (B, True)]


def test_the_older_work_stands_alone_until_the_document_is_done(corpus, report, released):
    released(mention(HARBOUR, 1964, A))
    parts = RunDocument.objects.filter(run=make_run(report, mention(SALT, 1964, C)))
    for state, name in (("running", HARBOUR), ("failed", HARBOUR), ("done", SALT)):
        parts.update(state=state)
        refile(corpus)
        assert (list(statuses(corpus)), list(faults(corpus))) == ([name], [])


@pytest.mark.parametrize("aside", [None, "doubtful", "retrospective"])
@pytest.mark.parametrize("name", [HARBOUR, SALT])
def test_an_accepted_act_keeps_its_evidence_and_gains_no_double(
    corpus, released, redo, reviewer, name, aside
):
    released(mention(HARBOUR, 1964, A, B))
    act = corpus.acts.get()
    judge_acts(acts=[act], value="accepted", by=reviewer)
    found = redo(mention(name, 1964, WIDER, confidence=0.3, set_aside=aside))
    assert found == {HARBOUR: "accepted"}
    assert [text for text, counts in texts(act) if counts] == [A if aside else WIDER, B]


@pytest.mark.parametrize("words", [A, WIDER, "were halved"])
@pytest.mark.parametrize(
    "new",
    [
        {"name": SALT},
        {"name": SALT, "set_aside": "doubtful"},
        {"name": "1964 excise cut", "named": False},
    ],
)
@pytest.mark.parametrize("old", [HARBOUR, "1964 repeal of the income tax"])
def test_a_rejected_act_is_not_revived_under_another_name(
    corpus, released, redo, reviewer, old, new, words
):
    released(mention(old, 1964, A, named=old == HARBOUR))
    reject(corpus.acts.get(), reviewer)
    fields = dict(new)
    assert redo(mention(fields.pop("name"), 1964, words, **fields)) == {old: "rejected"}


def test_a_rejected_act_is_not_revived_while_documents_are_redone_one_by_one(
    corpus, released, redo, reviewer
):
    later = make_document(corpus, B, year=1966)
    released(mention(HARBOUR, 1964, A))
    make_run(later, mention(HARBOUR, 1964, B), edition=1)
    reject(corpus.acts.live().get(), reviewer)
    assert redo(mention(SALT, 1964, WIDER)) == {HARBOUR: "rejected"}
    make_run(later, mention(HARBOUR, 1964, B))
    assert statuses(corpus) == {HARBOUR: "rejected"}


def test_undoing_the_rejection_offers_what_the_newer_edition_found(
    corpus, released, redo, reviewer
):
    released(mention(HARBOUR, 1964, A))
    reject(corpus.acts.get(), reviewer)
    redo(mention(SALT, 1964, WIDER))
    undo(decision=corpus.decisions.get(), by=reviewer)
    work()
    assert statuses(corpus) == {SALT: "proposed"}


@pytest.mark.parametrize("words", [A, B])
def test_a_rejected_double_does_not_swallow_the_act_that_was_on_offer(
    corpus, released, redo, reviewer, words
):
    number = "Public Law 88-999"
    released(mention(number, 1964, words), mention(HARBOUR, 1964, C))
    reject(corpus.acts.get(name=number), reviewer)
    found = redo(mention(HARBOUR, 1964, A, C, aliases=(number,)))
    assert found == {number: "rejected", HARBOUR: "proposed"}


def test_a_rejected_double_does_not_swallow_an_act_that_is_now_doubtful(
    corpus, released, redo, reviewer
):
    number = "Public Law 88-999"
    released(mention(number, 1964, A), mention(HARBOUR, 1964, C))
    reject(corpus.acts.get(name=number), reviewer)
    redo(mention(HARBOUR, 1964, C, aliases=(number,), confidence=0.3, set_aside="doubtful"))
    assert [act.name for act in corpus.acts.doubtful()] == [HARBOUR]


@pytest.mark.parametrize("value", ["accepted", "rejected"])
def test_one_shared_sentence_does_not_join_a_newly_found_act_to_a_decided_one(
    corpus, released, redo, reviewer, value
):
    released(mention(HARBOUR, 1964, A))
    judge_acts(acts=[corpus.acts.get()], value=value, reason="other", by=reviewer)
    assert redo(mention(SALT, 1964, A, C, D)) == {HARBOUR: value, SALT: "proposed"}


@pytest.mark.parametrize(("words", "is_new"), [("were halved", False), (WIDER, True)])
def test_only_further_words_are_new_evidence(corpus, released, redo, reviewer, words, is_new):
    released(mention(HARBOUR, 1964, A))
    judge_acts(acts=[corpus.acts.get()], value="accepted", by=reviewer)
    redo(mention(HARBOUR, 1964, words))
    assert corpus.acts.get().new_evidence == is_new


def test_merges_and_renames_last(corpus, released, redo, reviewer):
    released(mention(HARBOUR, 1964, A), mention(SALT, 1964, C))
    harbour, salt = corpus.acts.order_by("name")
    merge = merge_acts(keep=harbour, absorb=[salt], by=reviewer)
    rename_act(act=harbour, name="The port package", year=1965, by=reviewer)
    found = redo(mention(HARBOUR, 1964, A, B), mention(WOOL, 1964, C))
    assert found == {"The port package": "proposed"}
    assert texts(harbour) == [(A, True), (B, True), (C, True)]
    assert merge.acts.get(merged_into=harbour) == salt
