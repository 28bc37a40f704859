"""One measure of a budget is one act, and two measures never share one."""

import random
from dataclasses import replace
from decimal import Decimal

from extraction.costings import Costing, Yield
from extraction.grouping import budget_measures
from extraction.grouping.resolve import group
from extraction.parsing.cleaned_text import Place
from tests.extraction.grouping.mentions import told


def measure(name, *pages, chunk=1, document="speech", package="Budget 2031", path=(), **more):
    record = told(name, 2031, report=2031, package=package, chunk=chunk, **more)
    yields = tuple(Yield(str(2031 + at), Decimal(amount)) for at, amount in enumerate(path))
    return replace(
        record,
        document=document,
        places=tuple(Place(page, 0, page, 80) for page in pages),
        costing=Costing(yields, "millions") if path else None,
    )


def acts(*records):
    """Each act, as the positions of its mentions. Their order must not matter."""
    at = {record.id: position for position, record in enumerate(records)}
    found = [
        sorted(sorted(at[member] for member in act.members) for act in group(order, "GB"))
        for order in (records, random.Random(1).sample(records, len(records)))
    ]
    assert found[0] == found[1]
    return found[0]


def test_two_measures_of_one_chunk_stay_two_with_equal_names_or_one_sentence():
    same_name = [measure("Increase in excise duty", page) for page in (3, 9)]
    one_sentence = measure("Cut in duty on tea", 5), measure("Cut in duty on tea and coffee", 5)
    assert acts(*same_name, *one_sentence) == [[0], [1], [2], [3]]


def test_a_second_run_joins_each_measure_to_its_own_act():
    runs = [measure("Increase in excise duty", p, chunk=chunk) for chunk in (1, 2) for p in (3, 9)]
    assert acts(*runs) == [[0, 2], [1, 3]]


def test_another_wording_of_the_same_sentences_joins():
    ours = measure("Increase in excise on cigarettes", 3, 4)
    claudes = measure("Higher tobacco tax", 3, chunk=2, package="2031 Budget")
    unpackaged = measure("2031 rise in cigarette excise", 4, chunk=3, package="")
    assert acts(ours, claudes, unpackaged) == [[0, 1, 2]]


def test_no_mention_that_quotes_two_measures_pulls_them_together():
    tea, wine = measure("Cut in duty on tea", 3), measure("Rise in duty on wine", 4)
    for more in ({}, {"offered": False, "set_aside": "retrospective"}):
        found = acts(tea, wine, measure("Changes of duty", 3, 4, chunk=2, **more))
        assert len(found) == 2
        assert not any({0, 1} <= set(act) for act in found)


def test_a_total_never_joins_the_measure_in_its_sentence():
    total = measure("Total", 3, offered=False, set_aside="total")
    assert acts(measure("Cut in duty on tea", 3), total) == [[0], [1]]


def test_two_documents_of_a_budget_share_a_measure_by_its_figures_or_its_subject():
    book = {"chunk": 2, "document": "book", "package": "Autumn Budget 2031"}
    assert acts(
        measure("Energy Levy: raise the rate to 38%", 1, path=(195, 470), **book),
        measure("Changes to the Energy Levy", 7, chunk=3, document="notes", path=(195, 470)),
        measure("Air Passenger Duty: increase all rates", 2, direction=1, **book),
        measure("Increase in air passenger duty", 3, direction=1),
        measure("Landfill tax: new band", 3, path=(195, 470), **book),
    ) == [[0, 1], [2, 3], [4]]


def test_a_name_that_fits_two_rows_or_goes_the_other_way_joins_neither():
    book = {"chunk": 2, "document": "book"}
    assert acts(
        measure("Inheritance tax: include pensions", 1, **book),
        measure("Inheritance tax: limit farm relief", 2, **book),
        measure("Increase in inheritance tax", 3),
        measure("Cut in stamp duty on flats", 4, direction=-1, **book),
        measure("Increase in stamp duty", 5, direction=1),
    ) == [[0], [1], [2], [3], [4]]


def test_two_budgets_of_one_year_share_no_measure():
    spring, autumn = (
        measure(
            "Freeze of fuel duty", 1, chunk=at, document=season, package=f"{season} Budget 2031"
        )
        for at, season in enumerate(("Spring", "Autumn"))
    )
    assert acts(spring, autumn) == [[0], [1]]


def test_a_doubtful_measure_stays_doubtful():
    doubtful = measure("Increase in excise on beer", 1, offered=False, set_aside="doubtful")
    assert [act.rulings for act in group([doubtful], "GB")] == [{}]


def test_thousands_of_measures_are_not_all_compared_with_each_other(monkeypatch):
    compared, likeness = [], budget_measures._likeness
    monkeypatch.setattr(
        budget_measures, "_likeness", lambda *pair: compared.append(pair) or likeness(*pair)
    )
    records = [
        measure(f"Increase in excise duty on item {at}", at // 5, chunk=chunk)
        for chunk in (1, 2)
        for at in range(2700)
    ]
    assert len(group(records, "GB")) == 2700
    assert len(compared) < 10 * len(records)
