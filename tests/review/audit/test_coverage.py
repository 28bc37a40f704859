"""What the coverage view makes obvious."""

import pytest

from review.acts.decisions import judge_acts
from review.audit.coverage import coverage
from tests.factories import make_document, make_run, mention

GOODS = ["Salt", "Tonnage", "Window", "Harbour"]


def report_of(corpus, year, acts=4, pages=4):
    names = [f"{good} Duty Act of {year - 1}" for good in GOODS[:acts]]
    document = make_document(corpus, *(names + [f"Page of {year}."] * pages)[:pages], year=year)
    make_run(document, *(mention(name, year - 1, name) for name in names))
    return document


def test_missing_thin_and_quiet_years_stand_out(corpus):
    for year in (1960, 1961, 1962, 1968, 1969):
        report_of(corpus, year)
    report_of(corpus, 1963, acts=1, pages=1)
    report_of(corpus, 1970, acts=0)
    assert {(row.year, row.until): row.warnings for row in coverage(corpus) if row.warnings} == {
        (1963, None): ["Few pages", "Quiet: its documents gave few acts"],
        (1964, 1966): ["No document"],
        (1967, None): ["No document"],
        (1969, None): ["Quiet: no act enacted"],
        (1970, None): ["Quiet: its documents gave no act"],
    }


def test_unread_pages_and_unextracted_documents_are_named(corpus):
    report_of(corpus, 1960).pages.filter(number=4).update(state="unread")
    make_document(corpus, "Waiting.", year=1961)
    undated, removed = make_document(corpus, "When?", year=None), make_document(corpus, "Gone.")
    corpus.documents.filter(pk=undated.pk).update(status="needs_year")
    corpus.documents.filter(pk=removed.pk).update(status="withdrawn")
    assert [(row.year, one.label) for row in coverage(corpus) for one in row.problems] == [
        (1960, "1 unread page"),
        (1961, "not extracted"),
        (None, "needs a year"),
    ]


def test_rejected_acts_are_not_counted(corpus, reviewer):
    report_of(corpus, 1960)
    kept, rejected = corpus.acts.live()[:2]
    judge_acts(acts=[kept], value="accepted", by=reviewer)
    judge_acts(acts=[rejected], value="rejected", reason="other", by=reviewer)
    enacted, reported = coverage(corpus)
    assert (enacted.year, enacted.acts, enacted.accepted, reported.cited) == (1959, 3, 1, 3)


@pytest.mark.parametrize(
    ("role", "status"),
    [("viewer", 200), ("reviewer", 200), ("administrator", 200), ("stranger", 404)],
)
def test_members_see_coverage(request, corpus, client_of, role, status):
    report_of(corpus, 1960)
    assert (
        client_of(request.getfixturevalue(role)).get("/c/default/coverage/").status_code == status
    )
