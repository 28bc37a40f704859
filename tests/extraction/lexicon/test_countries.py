import tomllib
from collections import Counter
from datetime import date

import pytest

from extraction.extractors.base import DocumentInfo
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.lexicon.countries import (
    DataFileError,
    available_countries,
    load_country,
    load_language,
)
from extraction.lexicon.patterns import compile_phrases
from extraction.lexicon.toml_files import SHIPPED

NZ = 'name = "Aotearoa"\ncurrency = "nzd"\nfiscal_year_starts = 7\nfiscal_year_named_for = "end"\n'
SPANISH = """name = "Español"
months = ["enero", "febrero", "marzo", "abril", "mayo", "junio", "julio", "agosto", "septiembre",
          "octubre", "noviembre", "diciembre"]
[cues]
tax = ["impuesto*"]
title_begins = ["Ley"]
title_links = ["de", "del"]
title_year = ["de"]
fiscal_title = ["tributari*"]
"""


@pytest.fixture
def write(settings):
    def write(name, text, encoding="utf-8"):
        path = settings.HOME / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding)

    return write


def test_the_shipped_countries_are_listed_with_the_generic_one_last():
    codes = [country.code for country in available_countries()]
    assert codes == ["AU", "IN", "MY", "SG", "GB", "US", "XX"]


def test_a_fiscal_year_follows_the_rule_of_its_time():
    us = load_country("us")
    assert us.fiscal_year_start(1976) == date(1975, 7, 1)
    assert us.fiscal_year_start(1977) == date(1976, 10, 1)
    assert load_country("MY").fiscal_year_start(2026) == date(2026, 1, 1)


def test_a_code_with_no_file_gets_parliamentary_rules_and_no_currency():
    kenya = load_country("KE")
    assert (kenya.name, kenya.currency, kenya.has_file) == ("Kenya", "", False)
    assert kenya.announcements_count


@pytest.mark.parametrize(
    ("code", "currency", "year", "start"),
    [
        ("GB", "GBP", 2025, date(2025, 4, 1)),
        ("IN", "INR", 1995, date(1995, 4, 1)),
        ("SG", "SGD", 1969, date(1969, 1, 1)),
        ("SG", "SGD", 1970, date(1970, 4, 1)),
        ("AU", "AUD", 2025, date(2024, 7, 1)),
    ],
)
def test_a_shipped_country_has_its_currency_and_fiscal_year(code, currency, year, start):
    country = load_country(code)
    assert (country.currency, country.fiscal_year_start(year)) == (currency, start)


@pytest.mark.parametrize(
    ("code", "government", "is_national"),
    [
        ("AU", "Commonwealth", True),
        ("AU", "Queensland Government", False),
        ("AU", "South Australian Government", False),
        ("IN", "Centre", True),
        ("IN", "State Government", False),
        ("GB", "UK Government", True),
        ("GB", "Scottish Government", False),
        ("SG", "State Government", True),
    ],
)
def test_only_the_national_governments_acts_count(code, government, is_national):
    text = f"The {government}'s Harbour Tax Act 2030 raised excise duties."
    answer = BuiltinExtractor().classify(text, DocumentInfo("", 2031, country=code))
    assert answer.contains_act is is_national


def test_a_country_is_not_foreign_to_itself():
    text = "India's Harbour Tax Act 2030 raised excise duties."
    answers = [
        BuiltinExtractor().classify(text, DocumentInfo("", 2031, country=c)) for c in ("IN", "SG")
    ]
    assert [answer.contains_act for answer in answers] == [True, False]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_user_adds_a_country(write, encoding):
    write("countries/nz.toml", NZ, encoding)
    country = load_country("NZ")
    assert (country.name, country.currency) == ("Aotearoa", "NZD")
    assert country.fiscal_year_start(2031) == date(2030, 7, 1)
    assert country in available_countries()


def test_a_users_file_changes_only_what_it_says_and_needs_no_restart(write):
    assert not load_country("US").announcements_count
    write("countries/US.toml", "announcements_count = true")
    assert (load_country("US").announcements_count, load_country("US").currency) == (True, "USD")


def test_a_user_adds_and_removes_cue_words(write):
    write("languages/en.toml", '[cues]\ntax = ["tithe*", "-excise*"]')
    english = load_language("en")
    assert [english.count(word, "tax") for word in ("Tithes", "excise", "tax")] == [1, 0, 1]


@pytest.mark.parametrize("cue", ["by_new_law", "decided", "lawmaker", "spends"])
def test_a_file_with_a_retired_cue_still_loads(write, cue):
    write("languages/en.toml", f'[cues]\n{cue} = ["ordained"]\ntax = ["tithe"]')
    assert load_language("en").count("tithe", "tax") == 1


def test_a_user_adds_a_language(write):
    write("languages/es.toml", SPANISH, "cp1252")
    text = "La Ley de Reforma Tributaria de 2030 redujo los impuestos."
    answer = BuiltinExtractor().classify(text, DocumentInfo("", 2031, language="es", country="CL"))
    assert answer.act_name == "Ley de Reforma Tributaria de 2030"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("countries/NZ.toml", "name = Aotearoa", "not valid TOML.*line 1"),
        ("countries/NZ.toml", 'curency = "NZD"', "curency is not one.*nearest is currency"),
        ("countries/NZ.toml", 'currency = "dollars"', "three-letter code"),
        ("countries/NZ.toml", "fiscal_year_starts = 13", "from 1 to 12"),
        ("countries/NZ.toml", 'announcements_count = "yes"', "must be true or false"),
        ("countries/NZ.toml", 'languages = ["mi"]', "no languages/mi.toml"),
        ("countries/NZ.toml", "earlier_fiscal_years = [{ until = 1989 }]", "starts is missing"),
        ("countries/zealand.toml", NZ, "name the file by the country's code"),
        ("languages/en.toml", '[cues]\ntaxs = ["x"]', "cues.taxs is not one.*nearest is tax"),
        ("languages/en.toml", '[cues]\ntax = ["(a|b"]', r'cannot use the phrase "\(a\|b"'),
        ("languages/en.toml", '[cues]\ntax = "tithe"', "must be a list"),
        ("languages/en.toml", 'months = ["May"]', "twelve names, not 1"),
        ("languages/en.toml", '[wording]\ncut = "{tax} cut"', "only {topic} and {year}"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(write, name, text, cause):
    write(name, text)
    with pytest.raises(DataFileError, match=f"{name.split('/')[1]}.*{cause}"):
        available_countries()


def test_a_code_is_two_letters():
    with pytest.raises(DataFileError, match="not a country code"):
        load_country("../US")


@pytest.mark.parametrize(
    ("phrase", "matches", "misses"),
    [
        ("tax*", "taxes", "syntax"),
        ("pay-roll tax", "payroll tax", "payrolls tax"),
        ("(raise|cut) (the)? rate", "cut rate", "cut a rate"),
        ("RM# bilion", "rm2.5 bilion", "rm bilion"),
        ("if ... enacted", "if it is soon enacted", "if so; enacted"),
        ("c++ [duty]", "c++ [duty]", "cc d"),
    ],
)
def test_phrases_match_whole_words(phrase, matches, misses):
    pattern = compile_phrases([phrase])
    assert pattern.search(matches)
    assert not pattern.search(misses)


@pytest.mark.parametrize("code", ["en", "ms"])
def test_no_two_shipped_files_use_one_name_for_a_cue(code):
    """Rows of one name are joined, so two meanings would be mixed in silence."""
    files = (SHIPPED / "languages").glob(f"{code}*.toml")
    rows = Counter(
        row for path in files for row in tomllib.loads(path.read_text("utf-8")).get("cues", ())
    )
    assert [row for row, count in rows.items() if count > 1] == []
