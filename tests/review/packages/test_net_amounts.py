"""A package with a net amount adds up to its stated total, whatever happens to its measures."""

import io
import json
import zipfile

import pytest

from extraction.errors import Refused
from review.acts.decisions import judge_acts, merge_acts
from review.acts.evidence import split_act
from review.coding.decisions import move_shock
from review.decisions.undo import Blocked, undo
from review.exports.releases import digest_of, release_warnings, sign_off
from review.imports.apply import import_shocks
from review.imports.shock_table import open_shocks
from review.series.current import Dataset
from tests.review.coding.coders import accepted_act, bring, code, exported, rows, url_of, warnings
from tests.review.packages.budgets import (
    FUEL,
    PAYROLL,
    STAMPS,
    WINE,
    OpenGrid,
    file_budget,
    levels,
    measure,
    series,
)

TOTAL, NET = [-80, 1750, 2150], "Other tax measures"
RISE = {"date_signed": "", "date_effective": "2025-04-01", "change": "tax_rise", "unit": "millions"}


@pytest.fixture
def grid(corpus, acts, reviewer):
    own, small = (acts[PAYROLL], acts[FUEL]), (acts[WINE], acts[STAMPS])
    return OpenGrid(reviewer, corpus).code(*own, netted=small).send()


def test_the_net_amount_is_the_total_less_what_is_coded_separately(corpus, grid):
    assert series(corpus, NET) == [("2025-01-01", 20), ("2025-10-01", 30)]
    assert levels(corpus) == TOTAL
    assert "Not yet coded" not in warnings(corpus)
    assert "no passage" not in warnings(corpus)


def test_a_member_coded_on_its_own_leaves_it(corpus, acts, grid, reviewer):
    grid.fill(acts[WINE], how="own").send()
    code(reviewer, acts[STAMPS], figures="4", **RISE)
    assert series(corpus, NET) == [("2025-01-01", 6), ("2025-10-01", 20)]
    assert levels(corpus) == TOTAL
    undo(decision=corpus.decisions.last(), by=reviewer)
    assert series(corpus, NET)[0][1] == 10


@pytest.mark.parametrize(
    ("keep", "absorb"), [(WINE, FUEL), (FUEL, WINE), (WINE, STAMPS), (FUEL, PAYROLL)]
)
def test_a_merge_and_its_undoing_count_nothing_twice(corpus, acts, grid, reviewer, keep, absorb):
    merged = merge_acts(keep=acts[keep], absorb=[acts[absorb]], by=reviewer)
    assert levels(corpus) == TOTAL
    undo(decision=merged, by=reviewer)
    assert levels(corpus) == TOTAL


def test_a_shock_that_leaves_the_package_is_still_subtracted(corpus, acts, grid, reviewer):
    law = accepted_act(corpus, reviewer, "Finance Act of 2025", 2025)
    key = acts[PAYROLL].codings.get().shocks.first().key
    move_shock(act=acts[PAYROLL], key=key, to=law, by=reviewer)
    (ale,) = file_budget(corpus, measure("Ale", package="Budget 2025", year=2025)).values()
    merge_acts(keep=ale, absorb=[acts[FUEL]], by=reviewer)
    assert levels(corpus) == TOTAL
    assert grid.totals()[-1] == "The net amount +20 +50 +50"
    with pytest.raises(Refused, match="Code it on its own first"):
        merge_acts(keep=ale, absorb=[acts[WINE]], by=reviewer)


def test_a_part_that_is_split_off_and_coded_is_subtracted(corpus, acts, grid, reviewer):
    link = acts[FUEL].evidence.latest("pk")
    part = split_act(act=acts[FUEL], link_ids=[link.pk], name="Road", year=2024, by=reviewer)
    judge_acts(acts=[part], value="accepted", by=reviewer)
    code(reviewer, part, figures="7", **RISE)
    assert levels(corpus) == TOTAL


def test_a_rejected_measure_stays_in_the_total_with_a_warning(corpus, acts, grid, reviewer):
    judge_acts(acts=[acts[FUEL]], value="rejected", reason="outside_study", by=reviewer)
    assert levels(corpus) == TOTAL
    assert f"unless taken off its total: 1 act (“{FUEL}”)" in warnings(corpus)
    assert f"{FUEL} (−300m)" in OpenGrid(reviewer, corpus).text


def test_a_duplicate_is_not_to_be_taken_off_the_total(corpus, acts, grid, reviewer):
    judge_acts(acts=[acts[FUEL]], value="rejected", reason="duplicate", by=reviewer)
    assert "off its total" not in warnings(corpus)
    assert "off the total" not in OpenGrid(reviewer, corpus).text


def test_a_welfare_payment_that_a_net_amount_holds_is_named(corpus, grid, reviewer):
    file_budget(corpus, measure("Pension", -25, instrument="spending", set_aside="welfare"))
    assert "Pension" not in warnings(corpus)
    assert "Pension (−25m)" in grid.fill("spending", how="own", **{"in": "-60"}).send().text
    assert "unless taken off its total: 1 act (“Pension”)" in warnings(corpus)


def test_an_imported_member_is_subtracted(corpus, grid):
    header = "act_name,date_signed,date_effective,quarter,amount,motivation"
    bring(corpus, f"{WINE},2024-11-01,2025-04-01,,0.015,long_run", header=header, replace=True)
    assert series(corpus, WINE) == [("2025-04-01", 15)]
    assert levels(corpus) == TOTAL


@pytest.mark.parametrize("replace", [False, True])
def test_importing_the_export_changes_nothing(corpus, grid, replace):
    data = exported(corpus, "shocks")
    assert not import_shocks(
        corpus=corpus, table=open_shocks(data, "s.csv"), by=None, replace=replace
    ).changing
    assert exported(corpus, "shocks") == data


def test_undo_takes_the_net_amount_away_and_it_can_be_coded_again(corpus, acts, grid):
    grid.send("undo")
    assert series(corpus) == []
    assert not corpus.acts.live().exclude(net="").exists()
    grid.code(netted=[acts[WINE]]).send()
    assert levels(corpus) == TOTAL
    assert corpus.acts.exclude(net="").count() == 1


def test_it_cannot_be_taken_from_under_its_members(corpus, acts, reviewer):
    grid = OpenGrid(reviewer, corpus).code().fill("taxes", how="own").send()
    first = corpus.decisions.last()
    grid.fill(acts[WINE], how="net").send()
    with pytest.raises(Blocked):
        undo(decision=first, by=reviewer)
    assert "so it needs its total" in grid.fill("taxes", how="").send(expect=409).text


def test_it_is_changed_only_on_the_grid(corpus, acts, grid, reviewer, client_of):
    net = corpus.acts.get(net="taxes")
    code(reviewer, net, expect=409)
    with pytest.raises(Refused, match="net amount"):
        merge_acts(keep=acts[FUEL], absorb=[net], by=reviewer)
    for url in (net.get_absolute_url(), url_of(net)):
        assert "package's grid" in client_of(reviewer).get(url).text.replace("&#x27;", "'")


def test_spending_has_a_net_amount_of_its_own(corpus, acts, grid):
    grid.fill(acts[STAMPS], instrument="spending").fill("spending", how="own", **{"in": "-60"})
    grid.send()
    assert rows(corpus, "shocks", "amount", instrument="spending") == [("-0.06",)]
    assert series(corpus, NET) == [("2025-01-01", 20), ("2025-10-01", 30)]


def test_a_release_has_the_working(corpus, grid, administrator):
    accepted = digest_of(release_warnings(Dataset(corpus)))
    release = sign_off(corpus=corpus, by=administrator, acknowledged=accepted)
    with zipfile.ZipFile(io.BytesIO(release.content)) as archive:
        files = {name: archive.read(name).decode(errors="replace") for name in archive.namelist()}
    assert "2 acts in 1 net amount" in files["methods.md"]
    assert "2025-26: stated total 1750 million, less 1700 coded separately" in files["codings.csv"]
    assert files["codings.csv"].count("net_taxes") == 2
    assert corpus.acts.get(net="taxes").pk in files["acts.csv"]
    described = {one["name"]: one for one in json.loads(files["datapackage.json"])["resources"]}
    assert described["shocks"]["schema"]["fields"][-1]["name"] == "package"


def test_a_size_in_the_wrong_unit_does_not_stop_the_export(corpus, acts, grid, reviewer):
    code(reviewer, acts[STAMPS], figures="2000000000", **RISE | {"unit": "billions"})
    assert levels(corpus) == TOTAL
