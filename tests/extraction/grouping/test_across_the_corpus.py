"""What only the whole corpus shows: an act's identity, its year and its standing."""

import json
from itertools import combinations

import pytest

from extraction.grouping.resolve import group
from extraction.set_aside import SetAside
from tests.extraction.grouping.mentions import acts, seen, told

ACT = "Harbor Protection and Seamen's Care Act of 1957"
UNDATED = ACT.removesuffix(" of 1957")
TAX_ACT = "Thrift Tax Act of 1957"


def doubtful(name, year=None, **more):
    return seen(name, year, offered=False, set_aside="doubtful", **more)


def rulings(*records):
    return {pk: why for act in group(records, "US") for pk, why in act.rulings.items()}


@pytest.mark.parametrize(
    "variant",
    [
        seen(UNDATED, report=1959),
        seen(UNDATED, report=1975),
        seen("HPSCA", report=1958),
        seen("Harbor Protecton and Seamen's Care Act of 1957", 1957),
        seen("Seamen's Care Act", report=1958, loose_title=True),
        seen(f"Figures Show {UNDATED}", report=1958, loose_title=True),
    ],
    ids=lambda record: f"{record.name} in {record.document_year}",
)
def test_a_variant_of_a_title_joins_its_dated_act(variant):
    assert [act[:2] for act in acts(seen(ACT, 1957), seen(ACT, 1957), variant)] == [(ACT, 1957)]


def test_one_statement_of_enactment_outweighs_any_number_of_titles():
    records = [*(seen(ACT, 1957) for _ in range(9)), seen(ACT, 1958, year_stated=True)]
    assert [act[:2] for act in acts(*records)] == [(ACT, 1958)]


def test_one_title_enacted_in_two_years_is_two_acts():
    assert len(acts(*(seen(UNDATED, year, year_stated=True) for year in (1957, 1958)))) == 2


def test_a_dated_description_dates_the_one_new_tax_act():
    found = acts(seen("Thrift Tax Act", report=1958), told("1957 tax cut", 1957, report=1959))
    assert [act[:2] for act in found] == [("Thrift Tax Act", 1957)]


def test_a_title_that_nothing_dates_has_no_year():
    assert acts(seen(UNDATED, report=1958)) == [(UNDATED, 0, [UNDATED])]


def test_a_law_known_to_be_old_is_retrospective_everywhere():
    timely, late = seen(UNDATED, report=1959), seen(UNDATED, report=1975)
    assert rulings(late) == {}
    assert rulings(seen(ACT, 1957), timely, late) == {late.id: SetAside.RETROSPECTIVE}


def test_a_wider_window_keeps_a_later_mention():
    [act] = group([seen(ACT, 1957), seen(UNDATED, report=1961)], "US", window=5)
    assert act.rulings == {}


def test_a_doubtful_mention_is_evidence_once_another_document_offers_its_act():
    unsure = doubtful(ACT, 1957, report=1959, confidence=0.3)
    assert rulings(unsure) == {}
    assert rulings(unsure, seen(ACT, 1957)) == {unsure.id: None}


def test_an_unlikely_description_stays_context_of_the_act_that_it_joins():
    likely, unlikely = (
        doubtful("1957 tax cut", 1957, named=False, confidence=chance) for chance in (0.6, 0.2)
    )
    assert rulings(seen(TAX_ACT, 1957), likely, unlikely) == {likely.id: None}


def test_another_governments_tax_cut_is_no_context_for_a_national_one():
    foreign = told("1957 tax cut", 1957, offered=False, set_aside="other_government")
    assert len(acts(seen(TAX_ACT, 1957), told("1957 tax cut", 1957), foreign)) == 2


def test_a_likely_tax_change_is_offered_only_if_no_titled_act_may_explain_it():
    trace = doubtful("Corporate tax cut", report=1959, named=False, confidence=0.4)
    assert rulings(trace) == {trace.id: None}
    assert rulings(trace, seen(TAX_ACT, 1957), seen("Harbor Tax Act of 1958", 1958)) == {}


def test_a_vague_description_beside_two_titled_acts_is_doubtful():
    vague = told("Tax changes", report=1958)
    rivals = seen(TAX_ACT, 1957), seen("Harbor Tax Act of 1957", 1957)
    assert rulings(vague, *rivals) == {vague.id: SetAside.DOUBTFUL}


def test_a_title_that_is_still_mostly_called_a_proposal_is_doubtful():
    def proposed(report):
        return [seen(UNDATED, report=report, offered=False, set_aside="proposal") for _ in "ab"]

    claim = seen(UNDATED, report=1958)
    assert rulings(claim, *proposed(1958)) == {claim.id: SetAside.DOUBTFUL}
    assert rulings(claim, *proposed(1957)) == {}
    likely = doubtful(UNDATED, report=1958, topics=("payroll_tax",))
    assert rulings(likely) == {likely.id: None}
    assert rulings(likely, *proposed(1958)) == {}


@pytest.mark.parametrize("name", ["1957 budget act", "1957 Amendments"])
def test_a_years_budget_act_or_amendments_is_not_just_any_title_of_that_year(name):
    assert len(acts(seen(ACT, 1957, page=1), seen(name, 1957, page=2))) == 2


def test_mentions_on_the_same_sentences_are_one_act():
    description = "1957 grants for dredging"
    assert len(acts(seen(ACT, 1957, page=1), told(description, 1957, page=9))) == 2
    assert len(acts(seen(ACT, 1957, page=1), told(description, 1957, page=1))) == 1


@pytest.mark.parametrize(
    "pair",
    [
        [seen(ACT, 1957, page=1), seen(TAX_ACT, 1957, page=1)],
        [told("1957 beer tax increase", 1957, page=1), told("1957 income tax cut", 1957, page=1)],
        [told("1957 beer tax cut", 1957, page=1), told("1957 tobacco tax cut", 1957, page=1)],
        [seen(TAX_ACT, 1957, page=1), told("1956 tax increase", 1956, report=1958, page=1)],
    ],
)
def test_a_sentence_that_names_two_acts_keeps_them_apart(pair):
    assert len(acts(*pair)) == 2


def test_no_two_acts_of_the_inventory_are_joined(shared):
    inventory = json.loads((shared / "keys/erp_inventory.json").read_text("utf-8"))
    records = [
        seen(act["act"], act["year"], named=any(w in act["act"] for w in ("Act", "Law", "Amend")))
        for act in inventory
    ]
    assert len(acts(*records)) == len(inventory) > 80
    for one, other in combinations(records, 2):
        if abs(one.year - other.year) <= 2:
            assert len(acts(one, other)) == 2
