"""GDP reads as it downloads, and is never silently out by a factor of four or a thousand."""

from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from extraction.errors import Refused
from extraction.lexicon.countries import load_country
from extraction.spreadsheets.periods import Quarter
from review.decisions.undo import undo
from review.imports.gdp import import_gdp
from review.imports.gdp_table import GdpMapping, open_gdp
from review.imports.read_gdp import read_gdp
from review.models.shocks import Gdp
from tests.review.coding.coders import bring, rows
from tests.review.imports.tables import said, saved, workbook

SALT = "Salt Act of 1970,1970-01-05,1970Q1,2,Long-run"
ONS = '"Title","GDP, current prices"\n"CDID","ABCD"\n"PreUnit","£"\n"Unit","m"\n"Notes",\n'
BANK = """"Data Source","World Development Indicators",

"Country Name","Country Code","Indicator Name","Indicator Code","1969","1970",
"Korea, Rep.","KOR","GDP (current LCU)","NY.GDP.MKTP.CN","","2800000000000",
"Malaysia","MYS","GDP (current US$)","NY.GDP.MKTP.CD","","4000000000",
"Malaysia","MYS","GDP (constant LCU)","NY.GDP.MKTP.KN","","70000000000",
"Malaysia","MYS","GDP (current LCU)","NY.GDP.MKTP.CN","","12000000000",
"""


def reading(content, country="US", currency="", **mapping):
    data = content.encode() if isinstance(content, str) else content
    file = open_gdp(data, "gdp.csv", GdpMapping(**mapping))
    return read_gdp(file, load_country(country), currency)


def read(content, country="US", **mapping):
    return reading(content, country, **mapping).values


@pytest.mark.parametrize(
    "text",
    [
        "observation_date,GDP\n1970-01-01,1000\n1970-04-01,1010.5\n1970-07-01,.",
        "DATE,NGDPSAXDCGBQ\n1970-01-01,1000\n1970-04-01,1010.5",
        "Nominal GDP\n\nQuarter;GDP (bn)\n1970-Q1;1.000\n1970-Q2;1.010,5",
        "year,quarter,gdp\n1970,1,1000\n1970,2,1010.5",
    ],
)
def test_quarterly_gdp_is_read_as_it_comes(text):
    assert read(text) == {Quarter(1970, 1): 1000, Quarter(1970, 2): 1010.5}


@pytest.mark.parametrize(
    "text",
    ["year,gdp\n1970,1000\n1971,1100", "observation_date,GDPA\n1970-01-01,1000\n1971-01-01,1100"],
)
def test_annual_gdp_stands_for_each_quarter(text):
    values = read(text, unit="millions")
    assert list(values.values()) == [1] * 4 + [Decimal("1.1")] * 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("DATE,GDPC1\n1970-01-01,5000", "real GDP"),
        ("quarter,gdp\n1970Q1,-0.3", "row 2.*not a growth rate"),
        ("date,gdp\n1970-01-01,1\n1970-02-01,2", "row 3.*second, different GDP"),
        ("year,gdp,currency\n1970,9,EUR", "is not USD"),
        ("DATE,A191RL1Q225SBEA\n1970-01-01,3", "is a growth rate"),
        ("DATE,GDP_PC1\n1970-01-01,3", "is a growth rate"),
        ("year,gdp\n1970,8.7\n1971,4.4\n1972,6.1", "are a growth rate"),
        ("year,GDP (2017=100)\n1970,25", "is an index"),
        ("year,GDP at 2015 prices\n1970,25", "is real GDP"),
        ("Item,1969,1970\nReal GDP,8,9", "is real GDP"),
        ("Indicator Name,1969,1970\nTax revenue (current LCU),8,9", "row 2 is not GDP"),
        ("year,GDP per capita\n1970,5000", "is GDP per head"),
        ("GDP in chained 2017 dollars\nyear,gdp\n1970,5000", "is real GDP"),
        ("Title,GDP: chained volume measures £m\nCDID,ABMI\n1970,5000", "is real GDP"),
        ("year,gdp,unit\n1970,9,millions\n1971,9,billions", "more than one unit"),
        ("year,output,spending\n1970,9,8", "say which column"),
        ("a,b\n1,2", "needs a column named quarter"),
    ],
)
def test_what_is_not_nominal_gdp_is_refused(text, message):
    with pytest.raises(Refused, match=message):
        reading(text, currency="USD")


def test_gdp_gives_percentages_and_a_revision_can_be_undone(corpus, administrator):
    bring(corpus, SALT)
    for value in (1000, 1000, 800):
        import_gdp(
            corpus=corpus, file=open_gdp(f"quarter,gdp\n1970Q1,{value}".encode(), "g"), by=None
        )
    assert rows(corpus, "quarterly", "exogenous_pct_gdp") == [("0.25",)]
    assert corpus.decisions.filter(kind="gdp").count() == 2
    undo(decision=corpus.decisions.latest("pk"), by=administrator)
    assert rows(corpus, "quarterly", "exogenous_pct_gdp") == [("0.2",)]


@pytest.mark.parametrize(
    ("content", "country", "billions"),
    [
        ("date,gdp\n1/1/1970,8\n4/1/1970,9\n7/1/1970,10", "US", 9),
        ("date,gdp\n01/01/1970,8\n01/04/1970,9\n01/07/1970,10", "US", 9),
        (",gdp\n1970-04-01,9", "US", 9),
        ("date,gdp\n1970,8\n1970.25,9", "US", 9),
        ("Millions of dollars\nquarter,gdp\n1970Q2,9000", "US", 9),
        ("quarter,gdp,unit\n1970Q2,9000,millions", "US", 9),
        ("year,GDP (Rs crore)\n1970,900", "IN", 9),
        ("year,real_gdp,gdp_at_current_prices\n1970,50,9", "US", 9),
        (f'{ONS}"1969","8000"\n"1970 Q2","2250"', "GB", 9),
        (f'{ONS}"1970 Q2","2250"', "GB", 9),
        ("quarter,gdp\n1969,8\n1970Q2,9", "GB", 9),
        ("series,date,value\nabs,1970-04-01,2250\ngrowth_yoy,1970-04-01,-1.2", "MY", 9),
        ("value,date,series\n2250,1970-04-01,ABS", "MY", 9),
        ("date,gdp\n1970-01,8\n1970-04,9\n1970-07,10", "US", 9),
        ("Item,Scale,1969,1970\nGDP,Millions,8000,9000", "US", 9),
        ("Line,,1970,1970\nLine,,Q1,Q2\n1,Gross domestic product,8,9\n2,Exports,1,2", "US", 9),
        ("unit,time,value\nCP_MEUR,1970,9000\nCLV10_MEUR,1970,50000", "FR", 9),
        ("year,gdp,series,unit\n1969,8,old,bn\n1970,9,new,billions", "US", 9),
        ("From the Real-Time Data Set, for the growth paper\nyear,gdp\n1970,9", "US", 9),
        ("Country,1970,1970\n,Q1,Q2\nMalaysia,8,9", "MY", 9),
        (BANK, "MY", 12),
        (BANK, "KR", 2800),
        ("geo,time_period,obs_value\nFR,1970,9\nDE,1970,30", "FR", 9),
        (
            workbook(
                Real=[["Real GDP, chained dollars"], ["quarter", "gdp"], ["1970Q2", 50]],
                Money=[["quarter", "gdp"], ["1970Q2", 9]],
            ),
            "US",
            9,
        ),
        (
            workbook(
                README=[["FRED Graph Observations"], ["NGDPX", "GDP, Millions of Euros"]],
                Annual=[["observation_date", "NGDPX"], ["1969-01-01", 8e3], ["1970-01-01", 9e3]],
            ),
            "FR",
            9,
        ),
    ],
)
def test_each_publishers_layout_gives_billions_at_an_annual_rate(content, country, billions):
    assert read(content, country)[Quarter(1970, 2)] == billions


@pytest.mark.parametrize(
    ("country", "where", "message"),
    [
        ("US", [], "no row for United States.*--where"),
        ("MY", [("Indicator Code", "NY.GDP.MKTP.CD")], "is in USD.*local currency"),
        ("MY", [("Indicator Code", "NY.GDP.MKTP.KN")], "is real GDP"),
    ],
)
def test_the_world_banks_file_must_have_the_country_in_its_own_money(country, where, message):
    with pytest.raises(Refused, match=message):
        read(BANK, country, where=where)


@pytest.mark.parametrize(
    ("text", "mapping", "warning"),
    [
        ("DATE,XXNGDP\n1970-01-01,500000", {}, "implausibly large"),
        ("DATE,XXNGDP\n1970-01-01,500000", {}, "--not-annualised"),
        (
            "Millions\nyear,gdp\n1970,9000",
            {"unit": "billions"},
            "speaks of millions, but is read in billions",
        ),
        ("quarter,gdp\n1970,900\n1970Q1,900", {"annualised": False}, "factor of four"),
        ("year,gdp\n1970,900\n1971,950000", {}, "changes by a factor"),
        ("year,gdp\n1970,96\n1971,100", {}, "as in an index"),
        ("year,real\n1970,900", {"columns": {"gdp": "real"}}, "is real GDP"),
        ("Index 2017=100\nyear,gdp\n1970,25", {}, "is an index"),
        ("date,gdp\n1970-06-01,900\n1971-06-01,950", {}, "may be fiscal years"),
        ("year,gdp,country\n1970,900,SGP", {}, "GDP of SGP, not of United States"),
        ("year,GDP £bn\n1970,900", {}, "is in GBP"),
    ],
)
def test_what_may_be_wrong_is_warned_of(text, mapping, warning):
    assert warning in " ".join(reading(text, **mapping).warnings)


def test_the_row_that_is_read_is_named():
    assert "It reads the rows of “Malaysia”, “GDP (current LCU)”." in reading(BANK, "MY").how


def test_freds_own_file_needs_no_warning():
    assert not reading("observation_date,GDP\n1970-01-01,1051.2\n1970-04-01,1067.4").warnings


def test_a_formula_with_no_stored_value_is_named():
    with pytest.raises(Refused, match="cell B3"):
        read(workbook(s=[["quarter", "gdp"], ["1970Q1", 9], ["1970Q2", "=B2*1.01"]]))


def test_the_command_states_the_result_and_what_it_would_overturn(corpus, tmp_path):
    bring(corpus, SALT)
    path = saved(tmp_path, "DATE,XXNGDP\n1970-01-01,400000\n1970-04-01,410000")
    told = said("import_gdp", path, "--unit=millions", "--not-annualised")
    assert "1970: USD 1,620 billion a year" in told
    assert "Warning" not in told
    told = said("import_gdp", path, "--dry-run")
    assert "250 times the GDP that the corpus had" in told
    assert "0.0005% of GDP, which is implausible" in told
    assert Gdp.of(corpus)[Quarter(1970, 1)] == 1600


def test_the_browser_previews_before_it_replaces(corpus, administrator, client_of):
    def send(figure, **fields):
        file = SimpleUploadedFile("gdp.csv", f"year,gdp\n1970,{figure}".encode())
        return client_of(administrator).post("/c/default/dataset/gdp/", {"file": file, **fields})

    preview = send(1583)
    assert "1970: USD 1,583 billion a year" in preview.text
    digest = preview.context["plan"].digest
    assert send(1600, previewed=digest).status_code == 409
    assert not Gdp.of(corpus)
    send(1583, previewed=digest)
    assert set(Gdp.of(corpus).values()) == {1583}


@pytest.mark.parametrize(
    ("name", "country", "mapping", "words"),
    [
        ("UKNGDP", "GB", {"unit": "millions", "annualised": False}, "1955: GBP 19.416 billion"),
        ("ybha_ukea.trimmed", "GB", {}, "2025: GBP 3,045 billion"),
        ("dosm_gdp_qtr_nominal", "MY", {}, "2015: MYR 1,156 billion"),
    ],
)
def test_real_downloads_give_their_known_totals(shared, name, country, mapping, words):
    found = reading((shared / f"published/{name}.csv").read_bytes(), country, **mapping)
    assert words in found.result
    assert not found.warnings
