"""Claude's suggestions, through the real SDK and a stand-in server."""

import re

import pytest

from extraction.search.index import index_document
from extraction.spreadsheets.values import parse_loose_date
from review.acts.decisions import judge_acts
from review.coding.citations import CitationIndex
from review.coding.status import accepted
from review.suggestions import ask as advising
from review.suggestions.schemas import Timing
from review.suggestions.tasks import agreement_with_coders
from review.suggestions.validation import Checker, Extract
from tests.factories import make_document, make_run, mention, work
from tests.fake_anthropic.rules import Fault
from tests.review.coding.coders import code, post, shocks, url_of

PROPOSED = "The Salt Act of 1964 is proposed so that the economy can grow faster than its trend."
ENACTED = "The Salt Act of 1964, signed on February 26, 1964, cut salt duties by $6.7 billion."
DAMAGED = "The Salt Act of 1964 also cut the brine duty by $11/2 billion."
TABLE = """

Table 4. Effect of the changes
(Millions of dollars)
Duty                     1964       1965
Rock salt licences      1,700      1,900
Sea salt licences         250        300
Brine licences             40         45
"""


def motive(value="long_run", text="so that the economy can grow faster than its trend"):
    return {
        "explanation": "Growth above normal.",
        "quotes": [{"text": text, "source": 9}],
        "motivation": value,
    }


def figure(text, value, unit="billions"):
    return {"text": text, "source": 2, "value": value, "unit": unit, "subtract": False}


def timing(*figures, signed="1964-02-26"):
    shock = {
        "figures": figures,
        "change": "tax_cut",
        "instrument": "Consumption",
        "basis": "annual_rate",
    }
    return {"date_signed": signed, "shocks": [shock], "no_shock": None}


SOUND = (
    figure("cut salt duties by $6.7 billion", "6.7"),
    figure("Rock salt licences", "1,700", "millions"),
)


def answering(motives=None, times=None):
    def respond(asked):
        if "Say why policymakers" in asked.system:
            return motives[asked.repeat % len(motives)] if motives else motive()
        return times or timing(*SOUND)

    return respond


@pytest.fixture
def act(corpus, reviewer):
    make_run(
        make_document(corpus, PROPOSED, ENACTED + TABLE, DAMAGED),
        mention("Salt Act of 1964", 1964, ENACTED, DAMAGED),
        mention("Salt Act of 1964", 1964, PROPOSED, set_aside="proposal"),
    )
    act = corpus.acts.live().get()
    judge_acts(acts=[act], value="accepted", by=reviewer)
    return act


@pytest.fixture
def ask(standin, administrator, client_of, act, transactional_db):
    def asked(limit="5"):
        client = client_of(administrator)
        client.post(f"{url_of(act)}suggestion/", {"limit": limit})
        work()
        return client.get(url_of(act), {"suggested": 1})

    standin.respond = answering()
    return asked


def test_a_suggestion_is_exported_only_once_a_person_saves_it(corpus, reviewer, standin, act, ask):
    page = ask()
    assert "Filled in from Claude" in page.text
    assert page.context["suggested"].flags == []
    assert not shocks(corpus)
    for_motive, for_timing = standin.asked[0].text, standin.asked[-1].text
    assert all(words in for_motive for words in ("Salt Act of 1964 (1964)", PROPOSED, ENACTED))
    assert "Rock salt" not in for_motive
    assert "Rock salt licences | 1,700 | 1,900" in for_timing
    assert "Fiscal year 1964 began on 1963-07-01" in standin.asked[-1].system

    form = page.context["form"]
    shown = {field.name: field.value() or "" for field in form}
    post(reviewer, act, "save", **shown, source=form.initial["source"])
    assert shocks(corpus) == [("1964Q2", "-8.4")]


def test_claude_is_shown_the_ranked_quotes_and_its_own_become_each_fields_source(
    corpus, standin, ask
):
    reason = "I recommend this cut in salt duties in order to restore incentives and spur growth."
    index_document(make_document(corpus, reason, year=1964))
    standin.respond = answering([motive(text=reason)])
    form = ask().context["form"]
    assert reason in standin.asked[0].text
    assert reason in standin.asked[-1].text
    index = CitationIndex(corpus)
    sources = list(map(index.from_token, form.initial["source"]))
    cited = zip(sources, index.quotes(sources), strict=True)
    assert {(one["answers"], quote.text) for one, quote in cited if quote} == {
        ("motive", reason),
        ("size", ENACTED),
    }


def test_agreement_with_reviewers_is_counted_by_aspect(corpus, reviewer, act, ask):
    ask()
    code(reviewer, act, motivation="countercyclical")
    agreed = {
        one.aspect: one.agreement.agreed for one in agreement_with_coders(corpus, accepted(corpus))
    }
    assert agreed == {"motivation": 0, "quarter": 1, "amount": 1}


def test_samples_vote_and_are_never_paid_for_twice(standin, ask):
    standin.respond = answering([motive("countercyclical"), motive(), motive(), motive()])
    shown = ask().context["coder"].suggested
    assert (shown.motivation, shown.motive["votes"], shown.motive["samples"]) == ("long_run", 3, 4)
    calls = len(standin.asked)
    ask()
    assert len(standin.asked) == calls


@pytest.mark.parametrize(
    "invented",
    [
        figure("cut salt duties by $6.7 billion", "7.6"),
        figure("cut salt duties by $7.6 billion", "7.6"),
        figure("cut salt duties by $6.7 billion", "6.7", "millions"),
        figure("cut the brine duty by $11/2 billion", "1.5"),
        figure("Rock salt licences", "250", "millions"),
    ],
)
def test_a_figure_in_no_cited_place_is_flagged(standin, ask, invented):
    standin.respond = answering(times=timing(invented))
    assert (
        f"{invented['value']} {invented['unit'][:-1]} is in no place that the model cited"
        in ask().text
    )


@pytest.mark.parametrize(
    ("caption", "unit", "flags", "millions"),
    [
        ("Millions of dollars", "billions", ["1,700 billion is from a table in millions."], None),
        ("Thousands of dollars", "millions", ["1,700 million is from a table in thousands."], None),
        ("Thousands of dollars", "Thousand", [], "1.7"),
        ("In crores of rupees", "crore", [], "17000"),
        ("Rs lakh", "lakh", [], "170"),
    ],
)
def test_a_tables_figure_must_be_in_the_tables_unit(caption, unit, flags, millions):
    table = f"Table 4\n{caption}\nDuty | 1964\nRock salt licences | 1,700"
    reply = Timing.model_validate(timing(figure("Rock salt licences", "1,700", unit), signed=None))
    (shock,) = Checker([Extract("", table, "", is_table=True)]).checked(reply)["shocks"]
    assert shock["flags"] == flags
    if millions:
        assert (shock["fields"]["figures"], shock["fields"]["unit"]) == (millions, "millions")


@pytest.mark.parametrize(
    ("words", "unit", "size"),
    [
        ("$1.2 trillion", "trillions", ("1200", "billions")),
        ("Rs. 1.2 crore", "crore", ("12", "millions")),
    ],
)
def test_a_size_may_be_in_any_scale_and_a_date_known_only_to_its_month(words, unit, size):
    text = f"The law of November 2010 cut duties by {words}."
    reply = Timing.model_validate(timing(figure(text, "1.2", unit), signed="2010-11"))
    (shock,) = Checker([Extract("", text, "")]).checked(reply)["shocks"]
    assert shock["flags"] == []
    assert (shock["fields"]["figures"], shock["fields"]["unit"]) == size
    assert parse_loose_date(shock["fields"]["date_signed"]).in_words == "November 2010"


def test_an_invented_quote_or_date_is_flagged_and_the_quote_never_shown(standin, ask):
    invented = motive(text="The President wished to end a deep recession.")
    standin.respond = answering([invented], timing(*SOUND, signed="1964-03-01"))
    page = ask().text
    assert "deep recession" not in page
    assert "No quote for this motive was found" in page
    assert "1964-03-01 is in none of the passages" in page


def test_passages_of_any_length_are_read_in_parts(standin, ask, monkeypatch):
    monkeypatch.setattr(advising, "MOST_CHARACTERS", 170)
    standin.respond = answering(times=timing(SOUND[0]))
    shown = ask().context["coder"].suggested
    assert shown.motive_quotes
    assert shown.shocks[0].initial["figures"] == "6.7"
    assert max(len(re.findall("<document", asked.text)) for asked in standin.asked) < 3
    assert any(DAMAGED in asked.text for asked in standin.asked)


def test_the_budget_is_a_hard_cap(standin, ask):
    assert "The budget of $0.01 is reached" in ask("0.01").text
    assert not standin.asked


def test_a_bad_key_is_reported_on_the_act(standin, ask):
    standin.script(*[Fault(401)] * 3)
    assert "Claude gave no suggestion" in ask().text


def test_only_an_administrator_spends_money(standin, reviewer, client_of, act):
    assert client_of(reviewer).post(f"{url_of(act)}suggestion/").status_code == 403
