"""The series page, coverage, and the downloads."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from extraction.errors import Refused
from review.acts.decisions import judge_acts
from review.decisions.undo import undo
from review.exports.registry import DESCRIPTIONS
from tests.factories import make_document
from tests.review.coding.coders import HEADER, accepted_act, bring, code, exported, rows, warnings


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


def cover(client, *spans):
    starts, ends = zip(*spans, strict=True)
    return client.post("/c/default/dataset/", {"coverage_start": starts, "coverage_end": ends})


def test_years_between_two_spans_are_empty_and_shaded(corpus, administrator, client_of):
    bring(corpus, "A,1970,1970Q1,2,long-run", "B,1973,1973Q4,1,long-run")
    client = client_of(administrator)
    cover(client, ("1973", ""), ("", "1970"), ("1970Q2", "1971Q2"), ("", ""))
    assert rows(corpus, "annual", "exogenous", "quarters_covered") == [
        ("2", "4"),
        ("0", "2"),
        ("", "0"),
        ("1", "4"),
    ]
    page = client.get("/c/default/dataset/")
    assert "1970Q1 to 1971Q2, 1973Q1 to 1973Q4" in page.text
    assert len(page.context["chart"].gaps) == 1
    assert (
        "except 1971Q3 to 1972Q4"
        in client.get("/c/default/exports/appendix.html").getvalue().decode()
    )
    undo(decision=corpus.decisions.latest("pk"), by=administrator)
    assert rows(corpus, "annual", "exogenous")[2] == ("0",)


@pytest.mark.parametrize(
    ("spans", "message"),
    [
        ([("1970", "soon")], "is not a quarter"),
        ([("1971", "1970")], "cannot end in 1970Q4"),
        ([("1970", ""), ("1980", "1990")], "may be empty"),
    ],
)
def test_spans_that_make_no_sense_are_refused_and_kept(
    corpus, administrator, client_of, spans, message
):
    page = cover(client_of(administrator), *spans)
    assert message in page.text
    assert f'value="{spans[0][0]}"' in page.text
    assert not corpus.decisions.exists()


def test_the_page_offers_the_spans_that_the_documents_report_on(corpus, administrator, client_of):
    for year, month in ((1971, 1), (1972, 4), (1990, None)):
        make_document(corpus, f"Report of {year}.", year=year)
        corpus.documents.filter(year=year).update(month=month)
    bring(corpus, "A,1970,1970Q1,2,long-run", "B,1990,1990Q1,1,long-run")
    client = client_of(administrator)
    page = client.get("/c/default/dataset/")
    assert "The documents report on 1970Q1 to 1972Q1, 1990Q1 to 1990Q4" in page.text
    assert "No document was published in 1973-1989" in warnings(corpus)
    cover(client, *page.context["supported"])
    assert "No document" not in warnings(corpus)
    assert "The documents report on" not in client.get("/c/default/dataset/").text


def test_a_list_of_rates_opens_on_its_chart_and_a_years_bar_leads_to_its_act(
    corpus, viewer, client_of
):
    header = f"{HEADER},year,instrument,rate_before,rate_after"
    bring(corpus, "Salt Act,,,,long-run,1970,corporate,30,28", header=header)
    page = client_of(viewer).get("/c/default/dataset/?instrument=corporate&quarter=1970")
    [bar] = page.context["chart"].bars
    assert bar.title == "1970, quarter unknown: exogenous −2 percentage points"
    assert [line.act.name for line, _ in page.context["in_quarter"]] == ["Salt Act"]
