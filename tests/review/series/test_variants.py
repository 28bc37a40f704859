"""The series by year, by anticipation, by signing, of rates, and without borderline shocks."""

import csv
import io
import zipfile
from collections import Counter
from decimal import Decimal

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from extraction.corpora import create_corpus
from review.coding.settings import set_coverage
from review.exports.registry import export
from review.exports.releases import digest_of, release_warnings, sign_off
from review.imports.apply import import_shocks
from review.imports.gdp import import_gdp
from review.imports.gdp_table import open_gdp
from review.imports.shock_table import open_shocks
from review.series.current import Dataset
from review.series.variants import Borderline
from tests.review.coding.coders import (
    HEADER,
    accepted_act,
    bring,
    code,
    exported,
    rows,
    url_of,
    warnings,
)

TIMED = ("exogenous_unanticipated", "exogenous_anticipated", "exogenous_by_signing")
RATES = f"{HEADER},instrument,rate_before,rate_after,rate_unit,direction"


def by_period(corpus, table, *columns, **options):
    period = "year" if table == "annual" else "quarter"
    return {one[0]: one[1:] for one in rows(corpus, table, period, *columns, **options)}


def gdp(corpus, *lines):
    import_gdp(
        corpus=corpus, file=open_gdp("\n".join(["quarter,gdp", *lines]).encode(), "g"), by=None
    )


def test_a_phased_act_is_a_surprise_then_anticipated_and_all_at_its_signing(corpus):
    bring(corpus, "A,1970-02-20,1970Q2,-8,long-run", "A,1970-02-20,1971Q1,-4,long-run")
    assert "signed outside the coverage, so not in the series by signing: 2" in warnings(corpus)
    set_coverage(corpus=corpus, spans=[("1970Q1", "")], by=None)
    gdp(corpus, "1970Q1,1000")
    series = by_period(corpus, "quarterly", *TIMED, "exogenous_by_signing_pct_gdp")
    assert series["1970Q1"] == ("0", "0", "-12", "-1.2")
    assert series["1970Q2"][:3] == ("-8", "0", "0")
    assert series["1971Q1"][:3] == ("0", "-4", "0")


def test_a_shock_with_no_date_of_signing_leaves_no_zero_in_the_series_by_timing(corpus):
    bring(corpus, "A,,1970Q2,-8,long-run")
    assert by_period(corpus, "quarterly", "exogenous", *TIMED) == {"1970Q2": ("-8", "", "", "")}
    assert "no date of signing" in warnings(corpus)


def test_the_romers_anticipated_and_unanticipated_shocks_add_up(corpus, shared):
    call_command("import_shocks", shared / "keys/romer_shocks.csv")
    counted = Counter(rows(corpus, "shocks", "exogenous", "anticipated"))
    assert (counted["1", "1"], counted["1", "0"]) == (33, 27)
    series = [list(map(Decimal, one)) for one in rows(corpus, "quarterly", "exogenous", *TIMED)]
    assert all(whole == surprise + news for whole, surprise, news, _ in series)
    assert sum(one[0] for one in series) == sum(one[3] for one in series)


def test_a_year_sums_its_covered_quarters_and_has_their_mean_gdp(corpus):
    bring(corpus, *(f"A,1969,{one},long-run" for one in ("1970Q1,1", "1970Q4,2", "1971Q3,4")))
    gdp(corpus, *(f"1970Q{n},{140 + 4 * n}" for n in range(1, 5)), "1971Q1,160", "1972Q1,170")
    set_coverage(corpus=corpus, spans=[("1970Q1", "1971Q2")], by=None)
    columns = "exogenous", "gdp", "exogenous_pct_gdp", "quarters_covered"
    assert by_period(corpus, "annual", *columns) == {
        "1970": ("3", "150", "2", "4"),
        "1971": ("0", "", "", "2"),
        "1972": ("", "", "", "0"),
    }


def test_a_shock_known_only_to_its_year_counts_there_and_empties_its_quarters(corpus, reviewer):
    act = accepted_act(corpus, reviewer)
    assert "1965" in code(reviewer, act, date_effective="1965")
    code(reviewer, act, date_effective="1965-07-01", figures="1")
    assert by_period(corpus, "annual", "exogenous", "undated") == {"1965": ("-9.4", "1")}
    assert list(by_period(corpus, "quarterly", "exogenous", "endogenous", "undated").values()) == [
        *[("", "0", "1")] * 2,
        ("-1", "0", "1"),
        ("", "0", "1"),
    ]
    columns = "date_effective", "quarter", "lag_days", "anticipated"
    assert rows(corpus, "shocks", *columns)[0] == ("1965", "", "", "1")
    other = create_corpus(name="copy", country="US")
    import_shocks(corpus=other, table=open_shocks(exported(corpus, "shocks"), "ours.csv"), by=None)
    assert exported(other, "annual") == exported(corpus, "annual")


def test_a_one_off_sum_needs_its_quarter(corpus, reviewer):
    act = accepted_act(corpus, reviewer)
    refused = code(reviewer, act, expect=422, date_effective="1965", basis="one_off")
    assert "needs its quarter" in refused


def test_changes_of_rate_are_summed_for_one_tax_only(corpus):
    bring(
        corpus,
        "A,1970,1970Q1,,long-run,corporate,30,28,,",
        "B,1970,1970Q1,,long-run,personal,50,45,percent,",
        "C,1970,1970Q2,,countercyclical,corporate,28,29.5,%,",
        "D,1970,1970Q3,,long-run,corporate,,,,neutral",
        "E,1970,1970Q4,,long-run,corporate,2,1,pence a pound,",
        header=RATES,
    )
    columns = "exogenous_rate_change", "endogenous_rate_change"
    assert rows(corpus, "quarterly", *columns, instrument="corporate") == [
        ("-2", "0"),
        ("0", "1.5"),
        ("0", "0"),
        ("", "0"),
    ]
    assert rows(corpus, "annual", *columns, instrument="corporate") == [("-2", "1.5")]
    assert set(rows(corpus, "quarterly", *columns)) == {("", "")}
    assert rows(corpus, "quarterly", "exogenous_sign")[2] == ("0",)
    told = " ".join(export(corpus, "annual", instrument="corporate").warnings)
    assert "not in the changes of rate: 1 shock" in told


def test_a_rate_with_two_motives_moves_once_and_moves_back_when_it_ends(corpus, reviewer):
    mixed = {"second_motivation": "countercyclical", "second_percent": 25}
    ends = {"duration": "ends", "date_end": "1965-01-01"}
    rates = {"instrument": "corporate", "rate_before": "52", "rate_after": "48"}
    code(reviewer, accepted_act(corpus, reviewer), **mixed, **ends, **rates)
    columns = "exogenous_rate_change", "endogenous_rate_change"
    assert rows(corpus, "annual", *columns, instrument="corporate") == [("-3", "-1"), ("3", "1")]


def test_a_neutral_reform_can_be_coded_and_edited(corpus, reviewer, client_of):
    act = accepted_act(corpus, reviewer)
    assert "size of 0, or none" in code(reviewer, act, expect=422, change="tax_neutral")
    path = {"figures": "1982: 0; 1983: 0", "basis": "calendar_year"}
    assert "size of 0, or none" in code(reviewer, act, expect=422, change="tax_neutral", **path)
    code(reviewer, act, change="tax_neutral", figures="0")
    [(key, *shock)] = rows(corpus, "shocks", "shock_id", "amount", "direction")
    assert shock == ["0", "0"]
    form = client_of(reviewer).get(url_of(act), {"edit": key}).context["form"]
    assert form["change"].value() == "tax_neutral"


@pytest.fixture
def doubtful(corpus):
    lines = "A,1970,1970Q1,2,long-run,countercyclical", "B,1970,1970Q1,1,long-run,"
    bring(corpus, *lines, header=f"{HEADER},borderline")


@pytest.mark.parametrize("table", ["quarterly", "annual"])
@pytest.mark.parametrize(
    ("way", "sums"), [("keep", ("3", "0")), ("drop", ("1", "0")), ("alternative", ("1", "2"))]
)
def test_borderline_shocks_are_kept_dropped_or_moved(corpus, doubtful, tmp_path, table, way, sums):
    call_command("export", table, "--borderline", way, output=tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == exported(
        corpus, table, borderline=Borderline(way)
    )
    assert rows(corpus, table, "exogenous", "endogenous", borderline=Borderline(way)) == [sums]


def test_only_a_series_has_borderline_variants(doubtful):
    with pytest.raises(CommandError, match="only in quarterly and annual"):
        call_command("export", "shocks", "--borderline", "drop")


def test_a_release_has_each_series_and_acts_that_add_up_to_it(corpus, administrator, doubtful):
    header = f"{HEADER},instrument,date_effective"
    bring(
        corpus,
        "C,1970-07-01,1970Q3,4,long-run,corporate,1970-01-01",
        "D,1970-07-01,,8,long-run,personal,1971",
        header=header,
    )
    code(
        administrator,
        accepted_act(corpus, administrator),
        retroactive="-1",
        second_motivation="unclear",
        second_percent=10,
        duration="ends",
        date_end="1966-01-01",
        temporary_figures="3",
    )
    digest = digest_of(release_warnings(Dataset(corpus)))
    release = sign_off(corpus=corpus, by=administrator, acknowledged=digest)
    archive = zipfile.ZipFile(io.BytesIO(release.content))

    def table(name):
        return list(csv.DictReader(io.StringIO(archive.read(f"{name}.csv").decode("utf-8-sig"))))

    assert archive.read("annual.csv") == exported(corpus, "annual")
    assert archive.read("quarterly_borderline_drop.csv") == exported(
        corpus, "quarterly", borderline=Borderline.DROP
    )
    corporate = [row for row in table("quarterly_by_tax") if row.pop("instrument") == "corporate"]
    assert corporate == rows(corpus, "quarterly", instrument="corporate")
    for period, name in (("quarter", "quarterly"), ("year", "annual")):
        for column in ("exogenous", "exogenous_with_retroactive"):
            sums = Counter()
            for row in table("acts_by_quarter"):
                sums[row[period]] += Decimal(row[column])
            assert all(sums[row[period]] == Decimal(row[column] or 0) for row in table(name))
    [coded] = [row for row in table("codings") if row["imported"] == "0"]
    entered = "retroactive_given", "second_motivation", "second_percent", "ending_figures"
    assert [coded[name] for name in entered] == ["-1", "unclear", "10", "3"]
    stata = pd.read_stata(io.BytesIO(archive.read("annual.dta")))
    assert list(stata["exogenous"]) == [float(row["exogenous"]) for row in table("annual")]
