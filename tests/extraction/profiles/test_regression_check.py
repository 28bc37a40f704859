"""What the tester accepts, and its reason for all that it rejects."""

import pytest

from extraction.parsing.cleaned_text import Place
from extraction.profiles import engine, rules
from extraction.profiles.improve import regression_check
from extraction.profiles.improve.regression_check import judge
from extraction.profiles.rules import Rule, shipped_profiles
from tests.extraction.profiles.papers import MAINE, SUBJECTS, paper, specimen

GENERAL = shipped_profiles()["general"]


def removal(pattern):
    return Rule(name="patch", kind="remove", pattern=pattern)


def capture(field, pattern, **more):
    return Rule(name=field, kind="capture", field=field, pattern=pattern, **more)


STAMP = removal("^ORSOLIAN RECORD OFFICE COPY$")
TITLE = capture("title", "^Title: (?P<value>.+)")


def verdict_on(*patches, profile=GENERAL, first=None, last=None):
    others = [specimen(paper(n), f"{n}.txt") for n in range(1, 5)] + [last] * bool(last)
    return judge(profile, patches, first or specimen(paper(0)), others)


def test_a_helpful_patch_is_accepted_with_its_scores():
    verdict = verdict_on(STAMP, TITLE)
    assert verdict.accepted
    assert verdict.evidence["before"] == {"fields": 0, "cleanliness": 77.78, "confidence": 0}
    assert verdict.evidence["after"] == {"fields": 1, "cleanliness": 88.89, "confidence": 0.25}
    assert verdict.evidence["others_improved"] == 4


@pytest.mark.parametrize(
    ("patch", "reason"),
    [
        (removal(r"[\s\S]+"), "removes body text"),
        (removal(r"\d+(?= percent)"), "removes body text from bill.txt, page 1: “2”"),
        (removal("^the coming year.*"), "removes body text"),
        (capture("introduced_date", r"No\. (?P<value>\d+)"), "wrong form: not a date"),
        (capture("sponsors", "^Sponsors: (?P<value>.+)"), "wrong form"),
        (capture("committee", "^(?P<value>the coming year)"), "wrong form"),
        (capture("session", r"by (?P<value>\d+) percent"), "nothing marks it"),
        (capture("title", "(?P<value>ORSOLIAN.+)"), "5 documents the same title"),
        (Rule(name="mine", kind="applies", pattern="Ferries"), "which documents are measured"),
    ],
)
def test_a_harmful_patch_is_rejected_although_another_helps(patch, reason):
    verdict = verdict_on(removal("^Supplied.*"), patch)
    assert (verdict.accepted, verdict.culprit) == (False, patch)
    assert reason in verdict.reason


@pytest.mark.parametrize(
    ("patch", "reason"),
    [
        (capture("sponsors", "TALLOW -BEAM of (?P<value>Knox)"), "nothing marks it"),
        (capture("sponsors", r"^(?P<value>.+)\nClerk"), "nothing marks it"),
        (capture("session", r"No\. (?P<value>\d+)"), "nothing marks it"),
        (capture("committee", "(?P<value>Committee)"), "wrong form"),
        (capture("title", r"(?P<value>Resolve[\s\S]+on Energy)"), "wrong form"),
        (capture("title", "(?P<value>Legislative Document.+)"), "wrong form"),
        (capture("committee", "(?P<x>)Committee", template="Piracy{x}"), "letters of its own"),
    ],
)
def test_a_plausible_but_wrong_value_is_rejected(patch, reason):
    verdict = judge(GENERAL, [patch], specimen(MAINE), [])
    assert not verdict.accepted
    assert reason in verdict.reason


def test_a_code_may_be_cited_by_its_article():
    bill = specimen(MAINE.replace("§12-B, sub-§1", "Art. 6, Pt. 4"))
    found = engine.extract(shipped_profiles()["maine-bills"], bill.pages)
    assert found.values["amended_code_refs"] == ["36 MRSA Art. 6"]


def test_a_pattern_has_a_limit_for_the_whole_sample(monkeypatch):
    monkeypatch.setattr(regression_check, "SAMPLE_SECONDS", -1)
    assert "s for a sample" in verdict_on(STAMP).reason


def test_the_parts_of_a_page_share_one_time_limit(monkeypatch):
    monkeypatch.setattr(engine, "SECONDS", 0.001)
    slow = capture("title", "(?P<value>(?:a|aa)+$)", within="a+!")
    with pytest.raises(rules.Runaway):
        list(engine.captures_in(slow, ("a" * 16 + "!") * 200))


def test_a_patch_may_not_remove_a_passage():
    start = paper(0).index("The duty")
    cited = specimen(paper(0), passages=[Place(1, start, 1, start + 30)])
    assert "a passage's text" in verdict_on(removal("The duty"), first=cited).reason


def test_a_runaway_pattern_is_rejected(monkeypatch):
    monkeypatch.setattr(rules, "SECONDS", 0.1)
    verdict = verdict_on(removal(r"(?:a|aa)+$"))
    assert (verdict.accepted, verdict.reason) == (
        False,
        "Rule “patch” ran past the time limit of 0.1 s.",
    )


def test_harm_to_another_document_is_enough():
    other = specimen("A letter.\nSupplied goods are exempt from the duty.", "letter.txt")
    assert "from letter.txt" in verdict_on(removal("^Supplied.*"), last=other).reason


def test_a_patch_may_not_lose_a_value_or_undo_cleaning():
    profile = GENERAL.patched([STAMP, TITLE])
    shorter = capture("title", "^Title: (?P<value>.+) and")
    assert "loses or changes the title" in verdict_on(shorter, profile=profile).reason
    assert "lowers cleanliness" in verdict_on(removal("nowhere"), profile=profile).reason


def test_a_patch_that_changes_nothing_is_rejected():
    assert verdict_on(removal("nowhere")).reason == "Nothing improves on the sampled document."


def report(line, passages=()):
    pages = [f"{line.format(n)}\nthe duty on {word} falls." for n, word in enumerate(SUBJECTS, 1)]
    return specimen("\f".join(pages), passages=passages)


@pytest.mark.parametrize("row", ["Total receipts ${}", "Total receipts {},250", "Rate of {}%"])
def test_amounts_at_the_edge_of_each_page_are_no_running_head(row):
    verdict = judge(GENERAL, [removal(r"\A.+")], report(row), [])
    assert "removes body text" in verdict.reason


def test_a_running_head_may_go_from_inside_a_passage_but_not_if_it_is_the_passage():
    head, patches = "Salt Duty Act", [removal(r"\A.+")]
    assert judge(GENERAL, patches, report(head, [Place(1, 14, 2, 30)]), []).accepted
    verdict = judge(GENERAL, patches, report(head, [Place(2, 0, 2, 13)]), [])
    assert "a passage's text" in verdict.reason
