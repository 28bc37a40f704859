from extraction.runs.lifecycle import start_run
from review.acts.decisions import judge_acts
from review.evaluation.few_shot import build_examples
from review.models import Protocol
from tests.factories import make_act, make_document, make_run, mention, work
from tests.review.evaluation.conftest import HARBOUR


def test_five_accepted_and_three_rejected_are_drawn_by_the_seed(corpus, reviewer):
    acts = [make_act(corpus, f"Harbour Act of {year}", year) for year in range(1950, 1962)]
    judge_acts(acts=acts[:7], value="accepted", by=reviewer)
    judge_acts(acts=acts[7:11], value="rejected", reason="proposal", by=reviewer)

    examples = build_examples(corpus, 1)

    assert sorted(e["reason"] for e in examples) == [""] * 5 + ["only proposed"] * 3
    assert len({e["act_id"] for e in examples} - {acts[11].pk}) == 8
    assert examples == build_examples(corpus, 1) != build_examples(corpus, 2)


def test_an_example_stands_in_its_real_context(corpus, reviewer):
    report = make_document(corpus, f"{'Prices fell. ' * 60}Trade grew.\n{HARBOUR} Ports cheered.")
    make_run(report, mention("Harbour Duty Act of 1964", 1964, HARBOUR))
    judge_acts(acts=list(corpus.acts.all()), value="accepted", by=reviewer)

    [example] = build_examples(corpus, 0)

    assert (example["passage"], example["after"]) == (HARBOUR, "Ports cheered.")
    assert example["before"].endswith("fell. Trade grew.")
    assert example["before"].split()[0] in ("Prices", "fell.")
    assert len(example["before"]) <= 400


def test_duplicates_and_unsettled_verdicts_teach_nothing(corpus, act, reviewer):
    judge_acts(acts=[act("Harbour")], value="rejected", reason="duplicate", by=reviewer)
    assert build_examples(corpus, 0) == []
    Protocol.objects.create(corpus=corpus, second_review_percent=100)
    judge_acts(acts=[act("payroll")], value="accepted", by=reviewer)
    assert build_examples(corpus, 0) == []


def test_a_real_act_outside_the_study_teaches_nothing(corpus, act, reviewer):
    judge_acts(acts=[act("Harbour")], value="rejected", reason="outside_study", by=reviewer)
    assert build_examples(corpus, 0) == []


def test_a_claude_run_shows_and_records_its_examples(corpus, act, reviewer, standin):
    judge_acts(acts=[act("Weather")], value="rejected", reason="not_fiscal", by=reviewer)
    run = start_run(corpus=corpus, extractor="claude")
    work()
    assert run.examples == build_examples(corpus, run.seed) != []
    assert "[[The weather in the northern ports" in standin.asked[0].system
