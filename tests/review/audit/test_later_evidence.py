"""A page's mark holds only while the evidence on the page bears it out."""

import pytest

from review.acts.decisions import add_act, judge_acts
from review.acts.evidence import attach_passage, rescue_passages
from review.audit.results import mark_page, report, undo_last_mark
from review.decisions.undo import undo
from tests.factories import make_run, mention
from tests.review.audit.conftest import MISSED, URL


@pytest.fixture
def all_empty(audit, reviewer):
    for row in audit.pages.all():
        mark_page(drawn=row, mark="empty", by=reviewer)


def open_pages(audit):
    return [page.drawn.page.number for page in report(audit).findings if not page.mark]


@pytest.mark.parametrize(("way", "page"), [("add", 2), ("attach", 2), ("rescue", 3), ("accept", 3)])
def test_evidence_reopens_an_empty_page_until_it_is_undone(
    corpus, audit, all_empty, passage, reviewer, way, page
):
    found, aside = corpus.acts.order_by("-year")
    {
        "add": lambda: add_act(
            corpus=corpus, name="Salt tax", year=1965, passages=[passage], by=reviewer
        ),
        "attach": lambda: attach_passage(act=found, passage=passage, by=reviewer),
        "rescue": lambda: rescue_passages(
            act=aside, link_ids=[aside.evidence.get().pk], by=reviewer
        ),
        "accept": lambda: judge_acts(acts=[aside], value="accepted", by=reviewer),
    }[way]()
    assert (open_pages(audit), report(audit).complete) == ([page], False)
    undo(decision=corpus.decisions.latest("pk"), by=reviewer)
    assert report(audit).complete


def test_a_later_run_reopens_an_empty_page_until_its_act_is_rejected(
    corpus, document, audit, all_empty, reviewer
):
    make_run(document, mention("Salt Tax Act of 1965", 1965, MISSED), extractor="claude")
    assert open_pages(audit) == [2]
    salt = corpus.acts.filter(year=1965)
    judge_acts(acts=list(salt), value="rejected", reason="other", by=reviewer)
    assert open_pages(audit) == []


def test_a_reopened_page_says_why_and_takes_only_the_true_mark(
    corpus, audit, all_empty, passage, reviewer, client_of
):
    add_act(corpus=corpus, name="Salt tax", year=1965, passages=[passage], by=reviewer)
    client, url = client_of(reviewer), f"{URL}1/{audit.pages.get(page__number=2).position}/"
    assert "The evidence on 1 page has changed" in client.get(f"{URL}1/").text
    assert "has gained evidence since reviewer marked it empty" in client.get(url).text
    assert "so it is not empty" in client.post(url, {"mark": "empty"}, follow=True).text
    client.post(url, {"mark": "missed", "seen": "empty"})
    assert (report(audit).missed, len(report(audit).new_acts)) == (1, 1)
    undo_last_mark(audit=audit, by=reviewer)
    assert open_pages(audit) == [2]
