"""A shock's rationale, its alternative motive and its fields' sources are kept at every turn."""

import pytest
from lxml import html

from review.acts.decisions import merge_acts
from review.coding.citations import page_token
from review.coding.settings import set_second_coding
from review.coding.status import coding_status_of
from review.models import Ledger
from review.models.shocks import Shock
from tests.review.coding.coders import accepted_act, code, code_and_finish, post, url_of


@pytest.fixture
def act(corpus, reviewer):
    return accepted_act(corpus, reviewer)


def token(act, answers=""):
    return page_token(act.evidence.first().document, 1, "1.1.0-1.1.28", answers)


def form_in(page):
    fields = {}
    for name, value in html.fromstring(page).get_element_by_id("shock").form_values():
        fields.setdefault(name, []).append(value.strip())
    return fields


def test_everything_survives_editing(reviewer, act, client_of):
    page = code(
        reviewer,
        act,
        source=[token(act, "motive"), token(act, "date"), token(act)],
        citations="Pechman (1987)",
        citations_size="JCT (1964)",
        rationale="Growth <b>first</b>.\r\n\r\nThen jobs.",
        alternative_motivation="countercyclical",
    )
    assert "Growth &lt;b&gt;first&lt;/b&gt;.\n\nThen jobs." in page
    assert "Borderline, or countercyclical" in page
    assert "<q>The Harbour Duty Act of 1964</q>" in page
    before = Shock.objects.get()
    assert [one.get("answers") for one in before.sources] == ["motive", "date", None, "size", None]

    page = client_of(reviewer).get(url_of(act), {"edit": before.key}).text
    post(reviewer, act, "save", **form_in(page) | {"figures": "9"})
    assert Shock.objects.get().content() == before.content() | {"figures": "9"}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"alternative_motivation": "long_run"}, "must differ from the main motive"),
        ({"rationale": "x" * 5001}, "This has 5,001 characters. Shorten it to 5,000."),
    ],
)
def test_a_refusal_keeps_the_words_and_the_quotations(reviewer, act, typed, cause):
    typed = {"rationale": "Growth.", "source": token(act, "size")} | typed
    page = code(reviewer, act, expect=422, **typed)
    assert cause in page
    assert {name: form_in(page)[name][0] for name in typed} == typed


def test_another_shock_starts_with_the_motive_and_the_case_for_it(reviewer, act):
    case = {"rationale": "Growth.", "alternative_motivation": "unclear", "citations_motive": "Ito"}
    sources = [token(act, "motive"), token(act, "size")]
    fields = form_in(code(reviewer, act, do="another", source=sources, **case))
    assert {name: fields[name][0] for name in case} == case
    assert (fields["motivation"], fields["source"]) == (["long_run"], sources[:1])
    assert not any(fields.get("figures", ()))


def test_a_late_form_shows_the_saved_rationale_and_undo_restores_it(
    corpus, reviewer, second_reviewer, act
):
    code(reviewer, act, rationale="First thoughts.")
    key, seen = Shock.objects.get().key, Ledger.now(corpus)
    code(second_reviewer, act, replacing=key, rationale="Theirs.", alternative_motivation="unclear")
    page = code(reviewer, act, expect=409, replacing=key, rationale="Mine.", seen=seen)
    clashes = " ".join(html.fromstring(page).get_element_by_id("clashes").text_content().split())
    assert "Borderline with Unclear Not borderline Rationale Theirs. Mine." in clashes
    post(second_reviewer, act, "undo")
    shock = Shock.objects.get()
    assert (shock.rationale, shock.alternative_motivation) == ("First thoughts.", "")


@pytest.mark.parametrize(
    ("kept", "alternative", "note"),
    [("", "unclear", ""), ("deficit_driven", "deficit_driven", "Also borderline with: Unclear.")],
)
def test_a_merge_of_twins_keeps_both_cases(corpus, reviewer, act, kept, alternative, note):
    other = accepted_act(corpus, reviewer, "Harbour Bill")
    code(reviewer, act, rationale="Growth.", alternative_motivation=kept)
    code(reviewer, other, rationale="Fairness.", alternative_motivation="unclear")
    merge_acts(keep=act, absorb=[other], by=reviewer)
    shock = Shock.objects.get(act=act)
    assert shock.rationale == "Growth.\n\nFairness."
    assert (shock.alternative_motivation, shock.note) == (alternative, note)


@pytest.mark.parametrize(("size", "state"), [("8.4", "agreed"), ("9", "adjudicated")])
def test_rationales_are_hidden_while_blind_and_are_no_disagreement(
    corpus, reviewer, second_reviewer, administrator, act, size, state
):
    set_second_coding(corpus=corpus, required=True, by=administrator)
    code_and_finish(reviewer, act, rationale="For growth.", alternative_motivation="unclear")
    assert "For growth." not in code(second_reviewer, act, rationale="For all.", figures=size)
    page = post(second_reviewer, act, "finish")
    assert "For growth." in page
    assert "For all." in page
    if state == "adjudicated":
        post(administrator, act, "adjudicate", slot="first")
    status = coding_status_of(act)
    [shock] = status.counted.loaded
    assert status.state == state
    assert (shock.rationale, shock.alternative_motivation) == ("For growth.", "unclear")
