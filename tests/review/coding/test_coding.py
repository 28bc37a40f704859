"""Coding an act through the form."""

import pytest

from review.acts.decisions import judge_acts
from review.coding.citations import page_token
from review.decisions.undo import undo
from review.models import Ledger
from review.screens.coding_evidence import own_passages
from review.screens.coding_pane import Coder
from tests.factories import make_act, make_document, make_run, mention
from tests.review.coding.coders import CUT, accepted_act, code, post, rows, shocks, url_of, warnings


@pytest.fixture
def act(corpus, reviewer):
    return accepted_act(corpus, reviewer)


def key_of(corpus, row=0):
    return rows(corpus, "shocks")[row]["shock_id"]


def test_a_retroactive_rise_comes_with_and_without_its_past_part(corpus, reviewer, act):
    dates = {"date_signed": "1951-01-03", "date_effective": "1950-07-01"}
    code(reviewer, act, **dates, change="tax_rise", figures="+3.5")
    assert rows(corpus, "quarterly", "quarter", "exogenous", "exogenous_with_retroactive") == [
        ("1951Q1", "3.5", "10.5"),
        ("1951Q2", "0", "-7"),
    ]


def test_cuts_signed_after_the_midpoint_are_summed_in_the_next_quarter(corpus, reviewer, act):
    code(reviewer, act, date_effective="1964-01-01", figures="6.7 + 1.7")
    assert shocks(corpus) == [("1964Q2", "-8.4")]


def test_a_one_off_rebate_counts_fourfold_and_is_reversed(corpus, reviewer, act):
    code(reviewer, act, date_signed="", date_effective="1975-05-01", figures="8", basis="one_off")
    assert rows(corpus, "quarterly", "quarter", "exogenous") == [
        ("1975Q2", "-32"),
        ("1975Q3", "32"),
    ]


def test_a_rise_with_no_estimate_has_a_sign_and_is_counted(corpus, reviewer, act):
    rates = {"rate_before": "40", "rate_after": "42", "rate_unit": "sen a stick"}
    fields = {"change": "tax_rise", "figures": "", "instrument": "consumption", **rates}
    code(reviewer, act, date_signed="", date_effective="2025-11-01", **fields)
    columns = "quarter", "exogenous", "exogenous_sign", "unknown_amounts"
    assert rows(corpus, "quarterly", *columns) == [("2025Q4", "0", "1", "1")]
    assert rows(corpus, "shocks", "amount", "direction", *rates) == [("", "1", *rates.values())]


def test_spending_has_its_own_series_and_the_opposite_sign(corpus, reviewer, act):
    code(reviewer, act, do="another")
    code(reviewer, act, change="spending_rise", figures="300", unit="millions")
    assert rows(corpus, "quarterly", "exogenous") == [("-8.4",)]
    assert rows(corpus, "quarterly", "exogenous", instrument="spending") == [("-0.3",)]


def test_a_temporary_and_mixed_measure_gives_a_row_for_each_part(corpus, reviewer, act):
    ending = {"duration": "ends", "date_end": "1965-12-31", "temporary_figures": "4"}
    code(
        reviewer,
        act,
        figures="10",
        second_motivation="countercyclical",
        second_percent=25,
        **ending,
    )
    assert rows(corpus, "shocks", "quarter", "amount", "exogenous") == [
        ("1964Q2", "-2.5", "0"),
        ("1964Q2", "-7.5", "1"),
        ("1966Q1", "1", "0"),
        ("1966Q1", "3", "1"),
    ]
    assert len(set(rows(corpus, "shocks", "shock_id"))) == 4


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"date_signed": "03/04/1964"}, "3 April or 4 March"),
        ({"date_signed": "1964", "date_effective": ""}, "do not settle the quarter"),
        ({"figures": "11/2"}, "Write a number or a sum"),
        ({"figures": "-3", "change": "tax_rise"}, "rise or cut gives the sign"),
        ({"duration": "ends"}, "date on which it ends"),
        ({"second_motivation": "unclear"}, "its share"),
        ({"motivation": ""}, "Choose a motivation"),
        ({"retroactive": "4.2"}, "A tax cut is negative, but this part is positive"),
        ({"retroactive": "-1", "change": "spending_cut"}, "A spending cut is positive"),
    ],
)
def test_a_faulty_form_says_why_and_keeps_what_was_typed(corpus, reviewer, act, fields, message):
    page = code(reviewer, act, expect=422, note="<b>my note</b>", **fields)
    assert message in page
    assert "&lt;b&gt;my note" in page
    assert not shocks(corpus)


@pytest.mark.parametrize(
    "fields",
    [
        {"months": "13"},
        {"date_end": "soon", "temporary_figures": "half"},
        {"duration": "open", "date_end": "soon"},
        {"basis": "one_off", "duration": "ends", "date_end": "soon", "months": "0"},
    ],
)
def test_a_fault_in_a_field_that_is_hidden_does_not_block_saving(corpus, reviewer, act, fields):
    code(reviewer, act, **fields)
    assert shocks(corpus)


def test_a_retroactive_part_goes_the_other_way_if_the_coder_says_so(
    corpus, reviewer, client_of, act
):
    code(reviewer, act, retroactive="4.2", opposite="on")
    assert rows(corpus, "shocks", "amount", "amount_retroactive") == [("-8.4", "4.2")]
    form = client_of(reviewer).get(url_of(act), {"edit": key_of(corpus)}).context["form"]
    assert form["opposite"].value()


def test_the_preview_shows_the_quarters_and_saves_nothing(corpus, reviewer, client_of, act):
    code(reviewer, accepted_act(corpus, reviewer, "Salt Act of 1964"), figures="2")
    page = client_of(reviewer).post(f"{url_of(act)}preview/", CUT | {"basis": "one_off"}).text
    for words in ("1964Q2", "−33.6", "1964Q3", "+33.6", "Salt Act of 1964, −2"):
        assert words in page
    assert len(shocks(corpus)) == 1


def test_every_step_can_be_undone(corpus, reviewer, act):
    states = [shocks(corpus)]
    for step in (
        lambda: code(reviewer, act),
        lambda: code(reviewer, act, date_effective="1965-01-01", figures="4.5"),
        lambda: code(reviewer, act, replacing=key_of(corpus), figures="9"),
        lambda: post(reviewer, act, "remove", key=key_of(corpus, 1)),
    ):
        step()
        states.append(shocks(corpus))
    assert states[-1] == [("1964Q2", "-9")]
    for state in reversed(states[:-1]):
        post(reviewer, act, "undo", decision=corpus.decisions.in_effect().latest("pk").pk)
        assert shocks(corpus) == state


def test_opening_a_shock_and_saving_it_changes_nothing(corpus, reviewer, client_of, act):
    source = page_token(act.evidence.get().document, 1)
    ending = {"duration": "ends", "date_end": "1966-01-01", "temporary_figures": "1 + 2"}
    code(
        reviewer,
        act,
        source=source,
        citations="Lee (1970)",
        basis="fiscal_year",
        months=9,
        **ending,
    )
    before = rows(corpus, "shocks")
    assert before[0]["sources"] == "report_1965.txt page 1; Lee (1970)"
    form = client_of(reviewer).get(url_of(act), {"edit": key_of(corpus)}).context["form"]
    shown = {field.name: field.value() or "" for field in form} | {"source": form.initial["source"]}
    post(reviewer, act, "save", replacing=key_of(corpus), **shown)
    assert rows(corpus, "shocks") == before


def test_correcting_the_date_of_signing_redates_all_the_acts_shocks(corpus, reviewer, act):
    code(reviewer, act)
    code(reviewer, act, figures="1", date_signed="1964-09-01")
    assert shocks(corpus) == [("1964Q4", "-8.4"), ("1964Q4", "-1")]


def test_a_form_sent_twice_does_not_double_the_shock(corpus, reviewer, act):
    code(reviewer, act)
    assert "already has exactly this shock" in code(reviewer, act, expect=409)
    assert len(shocks(corpus)) == 1


def test_the_second_of_two_editors_sees_the_change_and_keeps_their_text(
    corpus, reviewer, second_reviewer, act
):
    seen = Ledger.now(corpus)
    code(reviewer, act)
    page = code(second_reviewer, act, expect=409, seen=seen, figures="7.77")
    assert "This changed while you were looking" in page
    assert "Tax cut of 8.4" in page
    assert 'value="7.77"' in page


def test_a_second_currency_is_refused(corpus, reviewer, act):
    code(reviewer, act)
    assert "cannot mix currencies" in code(reviewer, act, expect=409, currency="eur")


def test_an_act_with_no_shock_leaves_the_to_do_list(corpus, reviewer, client_of, act):
    def to_do():
        return [one.act for one in client_of(reviewer).get("/c/default/coding/").context["page"]]

    assert to_do() == [act]
    assert "Not yet coded" in warnings(corpus)
    post(reviewer, act, "no_shock", **{"none-reason": "extension"})
    assert to_do() == []
    assert "Not yet coded" not in warnings(corpus)


def test_a_rejected_act_keeps_its_shocks_out_of_the_series(corpus, reviewer, act):
    code(reviewer, act)
    rejection = judge_acts(acts=[act], value="rejected", reason="other", by=reviewer)
    assert not shocks(corpus)
    assert "no longer accepted" in warnings(corpus)
    assert rows(corpus, "shocks", "status", everything=True) == [("rejected",)]
    undo(decision=rejection, by=reviewer)
    assert shocks(corpus) == [("1964Q2", "-8.4")]


def test_only_reviewers_code_and_only_accepted_acts(
    corpus, reviewer, viewer, stranger, client_of, act
):
    code(viewer, act, expect=403)
    code(stranger, act, expect=404)
    assert '<form id="shock"' not in client_of(viewer).get(url_of(act)).text
    assert "Only an accepted act" in code(reviewer, make_act(corpus, "Salt Act"), expect=409)


def test_figures_are_offered_from_evidence_and_from_context(corpus):
    enacted = "The Salt Act of 1964 cut duties by $11/2 billion from July 1."
    proposed = "The Salt Act of 1964 as proposed would cost $900 million."
    make_run(
        make_document(corpus, proposed, enacted),
        mention("Salt Act of 1964", 1964, enacted),
        mention("Salt Act of 1964", 1964, proposed, set_aside="proposal"),
    )
    offered = [
        (one.text, {button.value for button in one.buttons})
        for passage in own_passages(corpus.acts.live().get()).quotes
        for one in passage.offers
        if one.text
    ]
    assert offered == [
        ("$11/2 billion", set()),
        ("July 1", {"1964-07-01"}),
        ("$900 million", {"0.9"}),
    ]


def test_the_next_act_is_the_next_that_needs_coding_and_wraps_round(corpus, reviewer, monkeypatch):
    monkeypatch.setattr("review.coding.status._AT_A_TIME", 1)
    acts = [accepted_act(corpus, reviewer, f"Toll Act of {y}", y) for y in range(1960, 1965)]
    code(reviewer, acts[2])
    code(reviewer, acts[3], do="another")
    code(reviewer, acts[4])
    following = [Coder(act, reviewer, administrator=False).next_act for act in acts]
    assert following == [acts[1], acts[3], acts[3], acts[0], acts[0]]
