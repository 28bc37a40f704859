"""A published table is set beside the corpus, and neither changes."""

import json
import random
from itertools import permutations

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from review.coding.settings import set_second_coding
from review.evaluation.pairing import largest_matching
from tests.review.coding.coders import HEADER, accepted_act, bring, code
from tests.review.imports.tables import saved

OURS = (
    "Harbour Duty Act of 1964,1964-02-26,1964Q2,-8,long-run",
    "Salt Act of 1965,1965-03-01,1965Q2,2,deficit-driven",
    "Tea Act of 1966,1966-03-01,1966Q2,3,long-run",
    "Window Act of 1967,1967-03-01,1967Q2,-1,long-run",
)


@pytest.fixture
def compared(corpus, tmp_path):
    def run(*lines, header=HEADER, format="json"):
        path, out = saved(tmp_path, "\n".join([header, *lines])), tmp_path / "out"
        call_command("compare", path, format=format, output=out)
        return json.loads(out.read_text()) if format == "json" else out.read_text()

    return run


def pairs(result):
    return [
        (one["table"]["act_name"], one["corpus"]["act_name"], one["paired_by"], one["differences"])
        for one in result["pairs"]
    ]


def test_differences_and_acts_on_one_side_are_shown_and_nothing_changes(corpus, compared):
    bring(corpus, *OURS)
    theirs = (
        "The 1964 Harbour Duty Act,1964-02-26,1964Q1,-8.01,long-run",
        "Brine levy,1965-03-01,1965Q2,-2,deficit-driven",
        "Tea Act of 1966,1966-03-01,1966Q2,3,countercyclical",
        "Candle Act of 1967,1967-09-01,1967Q4,5,long-run",
    )
    result = compared(*theirs)
    assert pairs(result) == [
        ("The 1964 Harbour Duty Act", "Harbour Duty Act of 1964", "name", ["quarter"]),
        ("Brine levy", "Salt Act of 1965", "date and tax", ["size"]),
        ("Tea Act of 1966", "Tea Act of 1966", "name", ["motive"]),
    ]
    assert [one["act_name"] for one in result["only_table"]] == ["Candle Act of 1967"]
    assert [one["act_name"] for one in result["only_corpus"]] == ["Window Act of 1967"]
    [series] = result["series"]
    counts = [series[key] for key in ("periods", "both", "same_sign", "only_corpus", "only_table")]
    assert counts == [16, 1, 0, 3, 2]
    assert series["correlation"] == pytest.approx(-5.2525 / (77 * 91.5913) ** 0.5, abs=1e-5)
    assert "Brine levy = Salt Act of 1965: differs in size" in compared(*theirs, format="text")
    assert (corpus.decisions.count(), corpus.acts.count()) == (1, 4)


def test_a_table_agrees_with_its_own_import(corpus, compared):
    bring(corpus, *OURS)
    assert "Correlation 1.000. The signs agree in 4 of 4 quarters" in compared(*OURS, format="text")


def test_an_alias_pairs_and_a_year_agrees_with_its_quarters(corpus, compared):
    bring(corpus, *OURS[:2])
    lines = "Brine Act of 1965,1965,2,deficit-driven,Salt Act", "Dock relief,1964,-8,long-run,"
    result = compared(*lines, header="name,year,size,motive,aliases")
    assert [one[2:] for one in pairs(result)] == [("name", []), ("date and tax", [])]
    assert (result["series"][0]["frequency"], result["series"][0]["correlation"]) == ("year", 1)


def test_a_budgets_measures_pair_by_tax_or_amount_and_never_by_chance(corpus, compared):
    def budget(word, *measures):
        return [f"{word} {n},1970-03-01,1970Q2,{one}" for n, one in enumerate(measures)]

    header = f"{HEADER},instrument"
    ours = "1,,personal", "2,,trade", "3,,trade", "5,,property", "6,,property"
    bring(corpus, *budget("Measure", *ours), header=header)
    theirs = "3,,trade", "1.5,,personal", "7,,property", "9,,corporate", "8,,property"
    assert [one[:2] for one in pairs(compared(*budget("Item", *theirs), header=header))] == [
        ("Item 0", "Measure 2"),
        ("Item 1", "Measure 0"),
    ]


def test_a_rise_and_a_cut_of_one_quarter_are_two_acts(corpus, compared):
    bring(corpus, OURS[1])
    assert not compared("Dividend relief,,1965Q2,-9,long-run")["pairs"]


def test_a_shock_of_unknown_size_is_no_zero_in_the_correlation(corpus, compared):
    bring(corpus, *OURS)
    theirs = [line + "," for line in OURS[1:]] + [OURS[0].replace("-8", "") + ",-1"]
    text = compared(*theirs, header=f"{HEADER},direction", format="text")
    assert "Correlation 1.000, leaving out 1 quarter of unknown size" in text


def test_another_currency_is_refused(corpus, compared):
    bring(corpus, *OURS)
    with pytest.raises(CommandError, match="is in EUR"):
        compared(f"{OURS[0]},EUR", header=f"{HEADER},currency")


def test_the_page_hides_a_blind_coding_and_keeps_names_as_text(
    corpus, administrator, reviewer, viewer, client_of
):
    set_second_coding(corpus=corpus, required=True, by=administrator)
    code(reviewer, accepted_act(corpus, reviewer), figures="7.77")
    text = f"{HEADER}\n{OURS[0]}\n<b>Bold</b>,1990,1990Q1,1,long-run"
    file = SimpleUploadedFile("theirs.csv", text.encode())
    page = client_of(viewer).post("/c/default/compare/", {"file": file})
    assert "In both: 1 act" in page.text
    assert "7.77" not in page.text
    assert "&lt;b&gt;Bold" in page.text


def test_as_many_acts_are_paired_as_can_be():
    rng = random.Random(0)
    for _ in range(200):
        options = {one: rng.sample(range(5), rng.randint(0, 3)) for one in "abcde"}
        found = largest_matching(options)
        best = max(
            sum(choice in own for own, choice in zip(options.values(), order, strict=True))
            for order in permutations(range(5))
        )
        assert len(set(found.values())) == len(found) == best
        assert all(found[one] in options[one] for one in found)
