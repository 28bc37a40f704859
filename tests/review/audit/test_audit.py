"""Drawing an audit, marking its pages and what it reports."""

import pytest

from extraction.errors import Refused
from extraction.models import RunDocument
from extraction.passages import passages_at
from review.acts.decisions import add_act, merge_acts
from review.acts.evidence import attach_passage
from review.audit.results import mark_page, report, undo_last_mark
from review.decisions.undo import undo
from tests.factories import make_document, make_run, mention, place_of
from tests.review.audit.conftest import FOUND, PAGES, URL, drawn


def strata(audit):
    return dict(audit.pages.values_list("page__number", "stratum"))


def test_pages_with_no_act_are_sorted_into_strata(audit):
    assert strata(audit) == {2: "likely", 3: "likely", 4: "possible", 5: "screened"}


def test_pages_that_a_run_screened_out_are_drawn(corpus, document, reviewer):
    RunDocument.objects.update(screened={"4": "table"})
    assert strata(drawn(corpus, reviewer))[4] == "screened"


def test_pages_that_cannot_be_drawn_are_counted(corpus, document, reviewer):
    document.pages.filter(number=6).update(state="unread")
    make_document(corpus, "Not yet extracted.", "Nor this.")
    audit = drawn(corpus, reviewer)
    assert (audit.unread_pages, audit.unextracted_pages, report(audit).population) == (1, 2, 4)


def test_the_seed_decides_the_sample_and_weights_give_the_estimate(corpus, reviewer):
    document = make_document(corpus, *[f"{text} {n}" for text in PAGES[1:5:3] for n in range(40)])
    make_run(document)
    first, same, other = (drawn(corpus, reviewer, size=20, seed=seed) for seed in (7, 7, 8))
    assert list(strata(first)) == list(strata(same)) != list(strata(other))
    row = first.pages.filter(stratum="likely").first()
    place = place_of(document, row.page.readings.get().text)._replace(
        page=row.page.number, last_page=row.page.number
    )
    passages = [passages_at(document, [place])[place]]
    add_act(corpus=corpus, name="Salt tax", year=1965, passages=passages, by=reviewer)
    for each in first.pages.all():
        mark_page(drawn=each, mark="missed" if each == row else "empty", by=reviewer)
    result = report(first)
    assert [(tally.pages, tally.checked) for tally in result.strata.values()] == [
        (40, 16),
        (0, 0),
        (40, 4),
    ]
    assert (result.complete, result.estimate.pages) == (True, 40 / 16)


def test_a_mark_must_match_what_is_on_the_page(corpus, audit, passage, reviewer):
    row = audit.pages.get(page__number=2)
    with pytest.raises(Refused, match="First add what is there"):
        mark_page(drawn=row, mark="missed", by=reviewer)
    add_act(corpus=corpus, name="Salt tax", year=1965, passages=[passage], by=reviewer)
    with pytest.raises(Refused, match="not empty"):
        mark_page(drawn=row, mark="empty", by=reviewer)


def test_an_act_is_new_until_merged_into_a_known_one(corpus, audit, passage, reviewer):
    known = corpus.acts.offered().get()
    act = add_act(corpus=corpus, name="Salt tax", year=1965, passages=[passage], by=reviewer)
    mark_page(drawn=audit.pages.get(page__number=2), mark="missed", by=reviewer)
    assert report(audit).new_acts == [act]
    merge_acts(keep=act, absorb=[known], by=reviewer)
    assert (report(audit).missed, report(audit).new_acts) == (1, [])


def test_undoing_the_evidence_reopens_the_page(corpus, audit, passage, reviewer):
    attached = attach_passage(act=corpus.acts.offered().get(), passage=passage, by=reviewer)
    mark_page(drawn=audit.pages.get(page__number=2), mark="missed", by=reviewer)
    assert (report(audit).checked, report(audit).new_acts) == (1, [])
    undo(decision=attached, by=reviewer)
    assert report(audit).checked == 0


def test_marks_are_logged_and_undone_in_any_order(corpus, audit, reviewer):
    first, second = audit.pages.all()[:2]
    decision = mark_page(drawn=first, mark="empty", by=reviewer)
    assert corpus.decisions.in_effect().filter(by=reviewer).last() == decision
    mark_page(drawn=second, mark="empty", by=reviewer)
    undo(decision=decision, by=reviewer)
    assert undo_last_mark(audit=audit, by=reviewer) == second
    assert report(audit).checked == 0


def test_an_audit_needs_an_extraction_and_a_page_without_an_act(corpus, reviewer, client_of):
    document = make_document(corpus, FOUND)
    client = client_of(reviewer)
    assert "Extract the acts first" in client.post(URL, {"size": 10, "seed": 1}).text
    assert "errorlist" in client.post(URL, {"size": 10**6, "seed": -1}).text
    make_run(document, mention("Harbour Duty Act of 1964", 1964, FOUND))
    assert "nothing to draw" in client.get(drawn(corpus, reviewer).get_absolute_url()).text


@pytest.mark.parametrize(
    ("role", "reads", "writes"),
    [
        ("viewer", 200, 403),
        ("reviewer", 200, 302),
        ("administrator", 200, 302),
        ("stranger", 404, 404),
    ],
)
def test_members_read_and_reviewers_draw_and_mark(request, audit, client_of, role, reads, writes):
    client = client_of(request.getfixturevalue(role))
    assert {client.get(URL + path).status_code for path in ("", "1/", "1/1/")} == {reads}
    assert client.post(f"{URL}1/1/", {"mark": "empty"}).status_code == writes
    assert client.post(URL, {"size": 10, "seed": 2}).status_code == writes
    assert report(audit).checked == (writes == 302)
