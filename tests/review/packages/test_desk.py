"""Checkpoint 1 lists a budget's measures together, and decides the rest of them at once."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from extraction.passages import passages_at
from review.acts.decisions import add_act, judge_acts
from review.acts.evidence import split_act
from review.agreement.reviewers import set_second_review
from review.models import Ledger
from review.screens.act_lookup import alike
from review.screens.queue import Filters, Queue
from tests.factories import make_act, place_of
from tests.review.packages.budgets import (
    BUDGET,
    FUEL,
    PAYROLL,
    STAMPS,
    WINE,
    OpenGrid,
    file_budget,
    measure,
    small_budget,
)

DESK = "/c/default/review/"


def listed(response):
    return [row["name"] for row in response.context["page"]["rows"]]


def rest(client, act, query="", **fields):
    return client.post(f"{act.get_absolute_url()}decide/rest/{query}", fields)


def statuses(corpus):
    return dict(corpus.acts.live().exclude(status="set_aside").values_list("name", "status"))


def test_a_package_is_listed_together_largest_and_then_broadest_first(corpus, reviewer, client_of):
    small_budget(corpus)
    spring = {"package": "Spring Budget 2024"}
    file_budget(
        corpus, measure("Ale", breadth=0.1, **spring), measure("Zinc", breadth=0.9, **spring)
    )
    make_act(corpus, "Harbour Act of 2024", 2024)
    response = client_of(reviewer).get(DESK)
    order = ["Harbour Act of 2024", PAYROLL, FUEL, WINE, STAMPS, "Zinc", "Ale"]
    assert listed(response) == order
    assert response.text.count('<li class="package">') == 2
    assert "+2,100m" in response.text
    queue, acts = Queue(corpus, reviewer, Filters()), [corpus.acts.get(name=n) for n in order]
    assert [queue.around(act)["next"] for act in acts[:-1]] == [act.pk for act in acts[1:]]
    assert listed(client_of(reviewer).get(DESK, spring)) == ["Zinc", "Ale"]


def test_the_pane_gives_a_measures_figures_and_explains_a_total(corpus, reviewer, client_of):
    acts, client = small_budget(corpus), client_of(reviewer)
    (benefit,) = file_budget(corpus, measure("Pension", set_aside="welfare", direction=-1)).values()
    assert "+2,000 in 2025-26;" in client.get(acts[PAYROLL].get_absolute_url()).text
    assert "Tax rise (consumption or excise)" in client.get(acts[STAMPS].get_absolute_url()).text
    assert "Set aside: welfare payment." in client.get(benefit.get_absolute_url()).text
    for url in (acts["Total tax policy decisions"].get_absolute_url(), "/c/default/set-aside/"):
        assert "+1,750 in 2025-26" in client.get(url).text
        assert "not a measure" in client.get(url).text


def test_the_rest_is_one_decision_that_leaves_earlier_verdicts(corpus, reviewer, client_of):
    acts, client = small_budget(corpus), client_of(reviewer)
    (later,) = file_budget(corpus, measure("Ale", package="Budget 2025", year=2025)).values()
    judge_acts(acts=[acts[PAYROLL]], value="accepted", by=reviewer)
    judge_acts(acts=[acts[WINE]], value="deferred", by=reviewer)
    before = statuses(corpus)
    response = rest(client, acts[FUEL], reason="outside_study", shown=2)
    assert statuses(corpus) == before | {FUEL: "rejected", STAMPS: "rejected"}
    assert response.context["act"] == later
    assert rest(client, acts[FUEL], shown=2).status_code == 422
    assert corpus.decisions.count() == 3
    client.post("/c/default/decisions/undo-at-desk/")
    assert statuses(corpus) == before


def test_the_rest_keeps_to_the_filters(corpus, reviewer, client_of):
    acts = file_budget(corpus, measure(WINE), measure("Roads", instrument="spending"))
    rest(client_of(reviewer), acts["Roads"], "?instrument=spending")
    assert statuses(corpus) == {WINE: "proposed", "Roads": "accepted"}


def test_the_rest_takes_in_no_measure_that_was_not_shown(corpus, reviewer, client_of):
    acts, seen = small_budget(corpus), Ledger.now(corpus)
    file_budget(corpus, measure("Ale"))
    for sent in ({"shown": 4}, {"seen": seen}):
        assert "Look again" in rest(client_of(reviewer), acts[FUEL], **sent).text
    assert not corpus.decisions.exists()


def test_budgets_with_one_undated_name_are_told_apart_by_year(corpus, reviewer, client_of):
    for name, year in ((WINE, 1990), (FUEL, 1991)):
        file_budget(corpus, measure(name, package="Budget Speech", year=year))
    rest(client_of(reviewer), corpus.acts.get(name=WINE))
    assert statuses(corpus) == {WINE: "accepted", FUEL: "proposed"}


def test_each_blind_reviewer_decides_the_rest(
    corpus, reviewer, second_reviewer, administrator, client_of
):
    acts, second = small_budget(corpus), client_of(second_reviewer)
    set_second_review(corpus=corpus, percent=100, by=administrator)
    rest(client_of(reviewer), acts[FUEL])
    response = second.get(DESK)
    assert listed(response) == [PAYROLL, FUEL, WINE, STAMPS]
    assert response.context["rest"] == 4
    assert "+2,100" not in response.text
    assert "Accepted the rest" not in second.get("/c/default/decisions/").text
    rest(second, acts[FUEL], shown=4)
    assert set(statuses(corpus).values()) == {"accepted"}


def test_the_grid_tells_a_first_reviewer_what_it_waits_for(
    corpus, reviewer, administrator, client_of
):
    set_second_review(corpus=corpus, percent=100, by=administrator)
    rest(client_of(reviewer), small_budget(corpus)[FUEL])
    assert "once a second reviewer has decided them" in OpenGrid(reviewer, corpus).text


def test_duties_on_other_goods_are_not_offered_as_the_same_act(corpus):
    goods = "crude", "wool", "newsprint", "film", "imported crude"
    acts = file_budget(corpus, *(measure(f"Cut in customs duty on {good}") for good in goods))
    offered = alike(acts["Cut in customs duty on crude"], 9)
    assert [act.name for act in offered] == ["Cut in customs duty on imported crude"]


def test_queries_do_not_grow_with_a_package(corpus, reviewer, client_of):
    client = client_of(reviewer)

    def queries(year, size):
        named = {"package": f"Budget {year}", "year": year}
        file_budget(
            corpus, *(measure(f"Duty Act No. {n} of {year}", n + 1, **named) for n in range(size))
        )
        act = corpus.acts.filter(year=year).first()
        client.get(DESK)
        with CaptureQueriesContext(connection) as made:
            assert client.get(act.get_absolute_url()).context["rest"] == size
            assert rest(client, act).status_code == 200
        return len(made)

    assert queries(1990, 3) == queries(1995, 50)


def test_an_added_or_split_measure_is_in_its_budget_without_repeating_figures(corpus, reviewer):
    fuel = small_budget(corpus)[FUEL]
    link = fuel.evidence.latest("pk")
    places = [place_of(link.document, "A toll on bridges is new.")]
    passages = list(passages_at(link.document, places).values())
    toll = add_act(corpus=corpus, name="Toll", year=2024, passages=passages, by=reviewer)
    part = split_act(act=fuel, link_ids=[link.pk], name="Road fuel", year=2024, by=reviewer)
    assert (toll.package, part.package) == (BUDGET, BUDGET)
    assert (bool(fuel.costing), bool(part.costing)) == (True, False)
