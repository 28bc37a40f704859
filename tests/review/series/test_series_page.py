"""The series page, coverage, and the downloads."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from extraction.errors import Refused
from review.acts.decisions import judge_acts
from review.decisions.undo import undo
from review.exports.registry import DESCRIPTIONS
from tests.review.coding.coders import accepted_act, bring, code, exported, rows, warnings


def test_a_bar_leads_to_its_act_and_on_to_the_page(corpus, reviewer, viewer, client_of):
    code(reviewer, accepted_act(corpus, reviewer))
    client = client_of(viewer)
    assert "quarter=1964Q2" in client.get("/c/default/dataset/").text
    [(line, [source])] = client.get("/c/default/dataset/?quarter=1964Q2").context["in_quarter"]
    assert line.act.name == "Harbour Duty Act of 1964"
    assert "<mark" in client.get(source.url).text


def test_declared_coverage_decides_between_zero_and_empty(corpus, administrator, client_of):
    bring(corpus, "A,1970,1970Q1,2,long-run", "A,1970,1970Q3,1,long-run")
    span = {"coverage_start": "1969-Q4", "coverage_end": "1970Q2"}
    client_of(administrator).post("/c/default/dataset/", span)
    assert rows(corpus, "quarterly", "exogenous") == [("0",), ("2",), ("0",), ("",)]
    assert "Outside the declared coverage, so left out: 1 shock" in warnings(corpus)
    assert "No document was published in 1969-1970." in warnings(corpus)


def test_coding_taxes_does_not_make_spending_zero(corpus):
    bring(corpus, "A,1970,1970Q1,2,long-run")
    assert rows(corpus, "quarterly", instrument="spending") == []
    with pytest.raises(Refused, match="never summed together"):
        rows(corpus, "quarterly", instrument="all")


def test_currencies_that_an_undo_has_mixed_are_refused(corpus, reviewer, client_of):
    code(reviewer, act := accepted_act(corpus, reviewer))
    rejection = judge_acts(acts=[act], value="rejected", reason="other", by=reviewer)
    code(reviewer, accepted_act(corpus, reviewer, "Salt Act of 1964"), currency="EUR")
    undo(decision=rejection, by=reviewer)
    for path in ("dataset/", "exports/quarterly.csv"):
        assert (
            "mix currencies: EUR" in client_of(reviewer).get(f"/c/default/{path}", follow=True).text
        )


@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_a_download_is_the_commands_export(corpus, reviewer, viewer, stranger, client_of, name):
    code(reviewer, accepted_act(corpus, reviewer))
    url = f"/c/default/exports/{name}.csv"
    assert url in client_of(viewer).get("/c/default/exports/").text
    assert client_of(viewer).get(url).getvalue() == exported(corpus, name)
    assert client_of(stranger).get(url).status_code == 404


@pytest.mark.parametrize(
    "path", ["coding/?show=all", "dataset/", "releases/", "exports/shocks.csv"]
)
def test_queries_do_not_grow_with_the_acts(corpus, administrator, client_of, path):
    client, counts = client_of(administrator), []
    client.get(f"/c/default/{path}")
    for size in (2, 50):
        bring(
            corpus, *(f"Act of {1900 + n},{1900 + n},{1900 + n}Q1,1,long-run" for n in range(size))
        )
        with CaptureQueriesContext(connection) as queries:
            assert client.get(f"/c/default/{path}").status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
