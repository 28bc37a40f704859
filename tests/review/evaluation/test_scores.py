import random

import pytest

from extraction.errors import Refused
from extraction.intervals import clustered_share, share
from review.acts.decisions import add_act, judge_acts, merge_acts, rename_act
from review.acts.evidence import drop_passages
from review.evaluation import recall
from review.evaluation.known_acts import Known, read_known
from review.evaluation.precision_sample import draw_sample, sampled_acts
from review.evaluation.predictions import scope_called
from review.evaluation.report import score
from review.models import Protocol
from tests.factories import make_document, make_run, mention
from tests.review.evaluation.conftest import HARBOUR, PAYROLL

HARBOUR_ACT = Known("1964 Harbour Duty Act", 1964)


def scored(corpus, *known, run="all"):
    return score(corpus, scope_called(corpus, str(run)), known)


def counts(score, measure):
    found = score.shares[measure]
    return found and (found.count, found.total)


def test_each_missed_act_says_what_became_of_it(corpus, run):
    result = scored(
        corpus,
        HARBOUR_ACT,
        Known("Salt Tax Act of 1965", 1965),
        Known("Payroll Tax Amendments of 1965", 1965),
        Known("Harbour Duty Act of 1990", 1990),
    )
    assert counts(result, "recall") == (1, 4)
    assert counts(result, "recall_where_covered") == (1, 3)
    assert [(o.why, o.candidate and o.candidate.name) for o in result.missed] == [
        ("Set aside (proposal)", "Salt Tax Act of 1965"),
        ("Nearest candidate", "1965 payroll tax increase"),
        ("No document from 1990 to 1992 was read", None),
    ]


def test_an_alias_or_a_renaming_finds_a_described_act(corpus, act, reviewer):
    plain = Known("Pensions Act of 1965", 1965)
    aliased = Known(plain.name, 1965, ("payroll tax increase",))
    assert counts(scored(corpus, plain), "recall") == (0, 1)
    assert counts(scored(corpus, aliased), "recall") == (1, 1)
    rename_act(act=act("payroll"), name=plain.name, year=1965, by=reviewer)
    assert counts(scored(corpus, plain), "recall") == (1, 1)


def test_an_act_accepted_under_a_description_is_found_by_its_date_and_tax(corpus, act, reviewer):
    known = Known("Revenue Act of 1965", 1965)
    assert counts(scored(corpus, known), "recall") == (0, 1)
    judge_acts(acts=[act("payroll")], value="accepted", by=reviewer)
    [outcome] = scored(corpus, known).outcomes
    assert (outcome.state, outcome.why) == ("found", "Paired by date and tax")
    for others in (
        [Known("Highway Act of 1965", 1965)],
        [Known("Excise Tax Act of 1965", 1965)],
        [Known("Revenue Act of 1966", 1966)],
        [Known("Tax Reduction Act of 1965", 1965)],
        [known, Known("Tax Adjustment Act of 1965", 1965)],
    ):
        assert counts(scored(corpus, *others), "recall") == (0, len(others))


def test_a_description_that_may_repeat_a_named_act_finds_no_other(corpus, act, reviewer):
    rename_act(act=act("payroll"), name="1964 tax cut", year=1964, by=reviewer)
    judge_acts(acts=[act("tax cut"), act("Harbour")], value="accepted", by=reviewer)
    result = scored(corpus, HARBOUR_ACT, Known("Interest Tax Act of 1964", 1964))
    assert [one.state for one in result.outcomes] == ["found", "missed"]


def test_a_missed_act_is_compared_with_only_a_few_of_its_year(corpus, monkeypatch):
    words = [f"Item {n} was taxed." for n in range(150)]
    found = (mention(f"Levy {n} Act of 1964", 1964, one) for n, one in enumerate(words))
    make_run(make_document(corpus, " ".join(words)), *found)
    pools, nearest = [], recall._nearest
    monkeypatch.setattr(recall, "_nearest", lambda *a: pools.append(len(a[1])) or nearest(*a))
    [missed] = scored(corpus, Known("Special Levy 149 Act of 1964", 1964)).missed
    assert missed.candidate.name == "Levy 149 Act of 1964"
    assert pools == [recall.MOST_COMPARED]


def test_one_offered_act_finds_one_known_act(corpus, run):
    twin = Known("Moorings Act of 1964", 1964, ("Harbour Duty Act",))
    result = scored(corpus, HARBOUR_ACT, twin)
    assert counts(result, "recall") == (1, 2)
    assert "another known act" in result.missed[0].why


def test_an_act_that_a_person_added_is_no_credit_to_the_extractor(corpus, run, report, reviewer):
    passages = [report.passages.first()]
    add_act(corpus=corpus, name="Tea Act of 1964", year=1964, passages=passages, by=reviewer)
    result = scored(corpus, Known("Tea Act of 1964", 1964))
    assert counts(result, "recall") == (0, 1)
    assert "Only a person" in result.missed[0].why
    assert counts(result, "precision") is None


def test_a_real_act_outside_the_study_is_no_false_discovery(corpus, act, reviewer):
    draw_sample(corpus=corpus, size=99, seed=1, by=reviewer)
    harbour = act("Harbour")
    judge_acts(acts=[act("Weather")], value="rejected", reason="not_fiscal", by=reviewer)
    judge_acts(acts=[harbour], value="accepted", by=reviewer)
    as_accepted = scored(corpus).shares
    judge_acts(acts=[harbour], value="rejected", reason="outside_study", by=reviewer)
    result = scored(corpus)
    assert counts(result, "precision") == counts(result, "sample_precision") == (1, 2)
    assert result.shares == as_accepted


def test_precision_counts_decided_acts_and_their_kept_passages(corpus, act, reviewer):
    harbour = act("Harbour")
    judge_acts(acts=[harbour, act("Salt")], value="accepted", by=reviewer)
    judge_acts(acts=[act("Weather")], value="rejected", reason="not_fiscal", by=reviewer)
    judge_acts(acts=[act("payroll")], value="deferred", by=reviewer)
    drop_passages(act=harbour, link_ids=[harbour.evidence.first().pk], by=reviewer)
    result = scored(corpus)
    assert counts(result, "precision") == counts(result, "false_discovery_rate") == (1, 2)
    assert counts(result, "passage_precision") == (1, 3)
    assert result.undecided == 1


def test_a_verdict_that_awaits_a_second_review_shows_in_no_figure(corpus, act, reviewer):
    Protocol.objects.create(corpus=corpus, second_review_percent=100)
    judge_acts(acts=[act("Harbour")], value="accepted", by=reviewer)
    result = scored(corpus)
    assert counts(result, "precision") is counts(result, "passage_precision") is None


def test_each_run_is_scored_on_its_own_mentions(corpus, run, report):
    other = make_run(report, mention("1965 payroll tax increase", 1965, PAYROLL, named=False))
    assert counts(scored(corpus, HARBOUR_ACT, run=run.pk), "recall") == (1, 1)
    assert counts(scored(corpus, HARBOUR_ACT, run=other.pk), "recall") == (0, 1)
    assert scored(corpus, run=other.pk).offered == 1


def test_a_superseded_run_can_still_be_compared(corpus, run, report):
    report.revision += 1
    report.save()
    make_run(report, mention("1965 payroll tax increase", 1965, PAYROLL, named=False))
    assert counts(scored(corpus, HARBOUR_ACT), "recall") == (0, 1)
    assert counts(scored(corpus, HARBOUR_ACT, run=run.pk), "recall") == (1, 1)


def test_examples_are_left_out_of_the_run_that_saw_them(corpus, run, report, act, reviewer):
    harbour = act("Harbour")
    judge_acts(acts=[harbour], value="accepted", by=reviewer)
    taught = make_run(report, mention(harbour.name, 1964, HARBOUR), extractor="claude")
    taught.examples = [{"act_id": harbour.pk}]
    taught.save()
    merge_acts(keep=act("Weather"), absorb=[harbour], by=reviewer)

    result = scored(corpus, HARBOUR_ACT, run="claude")

    assert counts(result, "recall") is counts(result, "precision") is None
    assert counts(scored(corpus, HARBOUR_ACT, run="builtin"), "recall") == (1, 1)


def test_a_sample_is_seeded_and_holds_only_offered_acts(corpus, act, reviewer):
    def drawn(seed, size=2):
        return draw_sample(corpus=corpus, size=size, seed=seed, by=reviewer).acts

    assert drawn(1) == drawn(1)
    assert len({frozenset(drawn(seed)) for seed in range(12)}) == 3
    assert set(drawn(1, size=50)) == set(corpus.acts.offered().values_list("pk", flat=True))


def test_the_sample_has_a_precision_of_its_own(corpus, run, reviewer):
    draw_sample(corpus=corpus, size=1, seed=3, by=reviewer)
    judge_acts(acts=list(corpus.acts.offered()), value="accepted", by=reviewer)
    judge_acts(acts=list(sampled_acts(corpus)), value="rejected", reason="other", by=reviewer)
    result = scored(corpus)
    assert counts(result, "precision") == (2, 3)
    assert counts(result, "sample_precision") == (0, 1)


def test_the_interval_is_wilsons():
    found = share(81, 263)
    assert (round(found.low, 4), round(found.high, 4)) == (0.2553, 0.3662)
    assert (found.rest.count, round(found.rest.high, 4)) == (182, 0.7447)


def test_the_passage_interval_allows_for_passages_that_fall_together():
    chance, truth = random.Random(0), 0.8
    covered = {"clustered": 0, "plain": 0}
    for _ in range(1000):
        sizes = [chance.choice([1, 1, 2, 3, 20]) for _ in range(40)]
        found = clustered_share([(size * (chance.random() < truth), size) for size in sizes])
        for kind, each in (("clustered", found), ("plain", share(found.count, found.total))):
            covered[kind] += each.low <= truth <= each.high
    assert covered["clustered"] >= 935
    assert covered["plain"] < 600


@pytest.mark.parametrize(
    "data",
    [
        b"act_name,date_signed,aliases\nTea Act,1964-02-26,TA; Brew Act\nTea Act,1964-02-26,\n",
        'My acts\n\nName;Year;Aliases\r\n Tea  Act ;1964;"TA; Brew Act"\r\n'.encode("utf-16"),
        b"Act\tDate\tAliases\nTea Act\t03/04/1964\tTA|Brew Act\n",
    ],
)
def test_a_list_is_read_as_people_save_it(data):
    assert [(one.name, one.year, one.aliases) for one in read_known(data, "acts.csv")[0]] == [
        ("Tea Act", 1964, ("TA", "Brew Act"))
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"act_name,year\nTea Act,\n", 'row 2: act_name "Tea Act" has no year'),
        (b"act_name,year\nTea Act,soon\n", 'row 2: year "soon"'),
        (b"act_name,year\n,1964\n", "row 2: act_name is empty"),
        (b"act_name,year\n", "lists no acts"),
        (b"colour,size\nred,3\n", "no column named act_name"),
    ],
)
def test_a_faulty_list_is_refused_with_its_cause(data, cause):
    with pytest.raises(Refused, match=cause):
        read_known(data, "acts.csv")
