"""Filing keeps a budget's measures apart, through decisions and further runs."""

import pytest

from review.acts.decisions import judge_acts
from review.models import Act, Evidence
from tests.factories import make_document, make_run, mention
from tests.review.filing.test_filing import refile, texts

TEA, WINE = "The duty on tea will rise.", "The duty on wine will rise."


@pytest.fixture
def speech(corpus):
    corpus.country = "GB"
    corpus.save()
    return make_document(corpus, f"{TEA} {WINE}")


def measures(*quotes):
    fields = {"named": False, "package": "Budget 1965", "announced": True}
    return [mention("Increase in excise duty", 1965, quote, **fields) for quote in quotes]


def quoted(corpus):
    return sorted([text for text, _ in texts(act)] for act in corpus.acts.filter(retired=False))


def test_measures_of_one_name_stay_apart_when_found_again(corpus, speech):
    make_run(speech, *measures(TEA, WINE))
    make_run(speech, *measures(WINE, TEA), extractor="claude")
    assert quoted(corpus) == [[TEA], [WINE]]
    filed = list(Act.objects.values()), list(Evidence.objects.values())
    refile(corpus)
    assert (list(Act.objects.values()), list(Evidence.objects.values())) == filed


@pytest.mark.parametrize("verdict", ["accepted", "rejected"])
def test_a_decided_measure_does_not_take_in_another_of_its_name(corpus, speech, reviewer, verdict):
    make_run(speech, *measures(TEA))
    reason = "other" if verdict == "rejected" else ""
    judge_acts(acts=list(corpus.acts.all()), value=verdict, reason=reason, by=reviewer)
    make_run(speech, *measures(TEA, WINE), extractor="claude")
    assert quoted(corpus) == [[TEA], [WINE]]
