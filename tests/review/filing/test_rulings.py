"""Filing gives each mention the standing that the whole corpus shows it to have."""

import pytest

from extraction.models import Document
from review.acts.decisions import judge_acts
from review.acts.integrity import faults
from review.decisions.undo import undo
from review.evaluation.crosscheck import compare
from review.evaluation.precision import kept_passages
from review.evaluation.predictions import ALL, predictions_of, scope_called
from review.models import Act, Evidence
from tests.factories import make_document, make_run, mention, work
from tests.review.filing.test_filing import refile, texts

HARBOUR, OLD_LAW = "Harbour Duty Act of 1964", "Lighthouse, Buoy and Beacon Dues Act"
UNSURE, SURE = "Dues may have fallen.", "Dues were halved."
CITED, DATED = "The lighthouse dues apply to yachts.", "The lighthouse dues date from 1936."


def add(corpus, year, found):
    """Extracts a report that holds one mention, and checks that filing is then at rest."""
    document = make_document(corpus, *found.passages, year=year)
    make_run(document, found)
    filed = list(Act.objects.values()), list(Evidence.objects.values())
    refile(corpus)
    assert (list(Act.objects.values()), list(Evidence.objects.values())) == filed
    assert not list(faults(corpus))
    return document


def doubt(corpus):
    add(corpus, 1965, mention(HARBOUR, 1964, UNSURE, confidence=0.3, set_aside="doubtful"))
    return corpus.acts.doubtful().get()


def confirm(corpus):
    return add(corpus, 1966, mention(HARBOUR, 1964, SURE))


def cite(corpus):
    add(corpus, 1965, mention(OLD_LAW, None, CITED))
    return corpus.acts.get(status="proposed")


def date(corpus):
    add(corpus, 1966, mention(OLD_LAW, 1936, DATED, set_aside="retrospective", year_stated=True))


def withdraw(document):
    Document.objects.filter(pk=document.pk).update(status=Document.Status.WITHDRAWN)
    refile(document.corpus)


def predictions(corpus):
    return predictions_of(corpus, scope_called(corpus, ALL))


def test_a_doubtful_mention_counts_while_another_document_offers_the_act(corpus):
    act = doubt(corpus)
    later = confirm(corpus)
    assert corpus.acts.live().get(status="proposed", doubtful=False, passage_count=2) == act
    assert texts(act) == [(UNSURE, True), (SURE, True)]
    assert act.evidence.filter(mentions__set_aside="doubtful").count() == 1
    withdraw(later)
    assert corpus.acts.doubtful().get() == act


def test_an_undated_mention_looks_back_once_a_later_import_dates_the_law(corpus):
    act = cite(corpus)
    date(corpus)
    assert corpus.acts.live().get(status="set_aside", doubtful=False, year=1936) == act
    assert list(act.evidence.values_list("set_aside", flat=True)) == ["retrospective"] * 2


@pytest.mark.parametrize("value", ["accepted", "rejected", "deferred"])
def test_a_decided_acts_doubtful_passage_stays_as_it_was_left(corpus, reviewer, value):
    act = doubt(corpus)
    judge_acts(acts=[act], value=value, reason="other", by=reviewer)
    decided = act.evidence.values().get()
    confirm(corpus)
    assert act.evidence.values().get(pk=decided["id"]) == decided
    assert texts(act) == [(UNSURE, value == "accepted"), (SURE, True)]
    assert corpus.acts.live().get(status=value, new_evidence=True) == act


@pytest.mark.parametrize("value", ["accepted", "rejected", "deferred"])
def test_a_decided_act_keeps_its_evidence_when_the_law_proves_old(corpus, reviewer, value):
    act = cite(corpus)
    decision = judge_acts(acts=[act], value=value, reason="other", by=reviewer)
    date(corpus)
    assert texts(act) == [(CITED, True), (DATED, False)]
    assert corpus.acts.live().get(status=value, year=None, new_evidence=False) == act
    undo(decision=decision, by=reviewer)
    work()
    assert corpus.acts.live().get().status == "set_aside"


def test_a_removed_document_settles_no_doubt_though_a_decided_act_cites_it(corpus, reviewer):
    removed = confirm(corpus)
    act = corpus.acts.get()
    judge_acts(acts=[act], value="rejected", reason="other", by=reviewer)
    withdraw(removed)
    add(corpus, 1965, mention(HARBOUR, 1964, UNSURE, confidence=0.3, set_aside="doubtful"))
    assert texts(act) == [(UNSURE, False)]


def test_a_promoted_passage_is_scored_as_offered(corpus, reviewer):
    act = doubt(corpus)
    confirm(corpus)
    judge_acts(acts=[corpus.acts.live().get()], value="accepted", by=reviewer)
    assert kept_passages(predictions(corpus)) == {act.pk: (2, 2)}
    agreeing = {str(link.passage_id): (True, 0.9, "") for link in act.evidence.all()}
    assert not compare(predictions(corpus), agreeing).disagreements


def test_a_demoted_passage_is_scored_as_set_aside(corpus, reviewer):
    act = cite(corpus)
    date(corpus)
    judge_acts(acts=[corpus.acts.live().get()], value="rejected", reason="other", by=reviewer)
    assert kept_passages(predictions(corpus)) == {}
    agreeing = {str(link.passage_id): (False, 0.9, "") for link in act.evidence.all()}
    assert not compare(predictions(corpus), agreeing).disagreements


@pytest.mark.parametrize("promoted", [True, False])
def test_the_documents_page_leads_to_acts_that_were_doubted(corpus, viewer, client_of, promoted):
    if promoted:
        title = "Income Tax Act of 1964"
        add(corpus, 1965, mention(title, 1964, UNSURE, confidence=0.6, set_aside="doubtful"))
    else:
        doubt(corpus)
    assert corpus.acts.offered().exists() == promoted
    assert "No act was found" not in client_of(viewer).get("/c/default/documents/").text
