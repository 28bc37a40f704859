"""The shipped profiles, and rules at work."""

import csv
import json

import pytest
from django.core.management import call_command

from extraction.ingest.document_actions import set_details
from extraction.ingest.postprocess import settle
from extraction.profiles.engine import choose, extract, spans_of
from extraction.profiles.line_numbers import LEADING
from extraction.profiles.rules import BadRule, Rule, shipped_profiles
from tests.benchmarks import bills
from tests.extraction.profiles.papers import MAINE, import_texts, paper, specimen

FIELDS = {
    "bill_id": "131-LD-1964",
    "session": "131",
    "title": "Resolve, to Count the Lighthouses Built before 1900",
    "sponsors": ["McWICK", "TALLOW-BEAM", "O'LANTERN", "WHITE", "WHITE", "LENS, R."],
    "committee": "Energy, Harbours and Lamps",
    "introduced_date": "2022-12-30",
    "amended_code_refs": ["36 MRSA §12-B"],
}


def test_shipped_rules_pass_the_checks_that_patches_must():
    rules = [rule for profile in shipped_profiles().values() for rule in profile.rules]
    assert [rule.check() for rule in rules]


@pytest.mark.parametrize(("text", "name"), [(MAINE, "maine-bills"), (paper(1), "general")])
def test_the_profile_is_chosen_from_the_text(text, name):
    assert choose(shipped_profiles().values(), [text]).name == name


def test_a_bill_loses_its_furniture_and_keeps_its_own_numbers():
    result = extract(shipped_profiles()["maine-bills"], specimen(MAINE).pages)
    assert result.values == FIELDS
    assert result.body.startswith("131st MAINE")
    assert result.body.endswith(
        "York.\nBe it enacted as follows:\nSec. 1. 36 MRSA §12-B, sub-§1 is amended\nto read:\n"
        "1. Sources. A keeper is paid within\n30 days of lighting the lamp and\n"
        "reports the oil that was burned."
    )


def test_the_general_profile_removes_stamps_but_not_sentences_about_them():
    text = (
        "Digitized by Orsolia\nDigitized by Hand, the ledgers\nThis page intentionally left blank."
    )
    result = extract(shipped_profiles()["general"], specimen(text).pages)
    assert result.body == "Digitized by Hand, the ledgers"


@pytest.mark.parametrize(
    "text",
    ["1. salt\n2. wool\n3. tea\n4. oil", "1947 5.1\n1948 5.2\n1949 5.3", "1\n2\n3\nquarters"],
)
def test_lists_and_tables_are_not_line_numbers(text):
    assert spans_of(Rule(name="n", kind="line_numbers", pattern=LEADING), text) == []


@pytest.mark.parametrize(
    ("parts", "fault"),
    [
        ({"pattern": "("}, "not valid"),
        ({"pattern": "((a{999}){999}){999}"}, "repeats too much"),
        ({"pattern": "a(?R)"}, "recursion"),
        ({"pattern": "a" * 3000}, "2,000 characters"),
        ({"name": "../up"}, "short name"),
        ({"field": "year"}, "must capture one of"),
        ({"pattern": "x"}, "group named value"),
        ({"template": "{value.__class__}"}, "template"),
        ({"template": "131-LD-{value}"}, "supplies a value"),
    ],
)
def test_a_faulty_rule_is_refused_with_its_fault(parts, fault):
    sound = {"name": "id", "kind": "capture", "field": "bill_id", "pattern": "(?P<value>x)"}
    with pytest.raises(BadRule, match=fault):
        Rule(**sound | parts).check()


def test_fields_reach_the_document_its_page_and_the_export(corpus, viewer, client_of, tmp_path):
    import_texts(corpus, tmp_path / "in", [MAINE])
    document = corpus.documents.get()
    assert (document.title, document.year, document.month) == (FIELDS["title"], 2022, 12)
    assert "McWICK; TALLOW-BEAM" in client_of(viewer).get(document.get_absolute_url()).text
    call_command("export", "documents", corpus=corpus.slug, output=tmp_path / "out.csv")
    [row] = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    more = {"extraction_confidence": 1.0, "profile": "maine-bills, version 1"}
    assert json.loads(row["metadata"]) == FIELDS | more


def test_a_profile_leaves_alone_what_a_person_gave(corpus, tmp_path):
    import_texts(corpus, tmp_path / "in", [MAINE])
    document = set_details(document=corpus.documents.get(), details={"year": 2023, "title": "Mine"})
    settle(document)
    assert (document.title, document.year, document.month) == ("Mine", 2023, None)


def test_on_the_real_bills(shared, tmp_path):
    real = bills.read_bills((shared / "corpus/bills/text").iterdir())
    assert all(found >= 0.95 * due > 0 for found, due in bills.coverage(real).values())
    general = shipped_profiles()["general"]
    cycles, unseen = bills.learn(real, 0, tmp_path)
    learned = bills.best_profile(general, cycles)
    for old, new in zip(bills.scores(general, unseen), bills.scores(learned, unseen), strict=True):
        assert new.fields >= old.fields
        assert new.cleanliness > old.cleanliness
    different, count = bills.disagreements(learned, unseen)
    assert len(different) < 0.05 * count
