"""What the model is given to weigh, what forms rule out, and what an act is then called."""

import pytest

from extraction.extractors.base import DocumentInfo
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.extractors.builtin.judge.model import shipped
from training.filing import extract, filed
from training.reports import invented_samples
from training.train import train

ACT = "Harbor Revenue Act of 1957"


def test_a_report_of_near_misses_offers_only_its_three_tax_rises(shared):
    acts = filed(list(extract(shared / "cases/report_1984.txt")))
    assert {act.name for act, own in acts if any(not m.set_aside for *_, m in own)} == {
        f"1983 {goods} tax increase" for goods in ("tobacco", "ticket", "beer")
    }


@pytest.mark.parametrize(
    "text",
    [
        "The tobacco tax was raised last July but the beer tax was not raised.",
        "Congress did not raise the beer tax, but it raised the tobacco tax last July.",
        "The tobacco tax was raised last July, a step that would not have passed in 1956.",
        "Congress refused to cut the beer tax. It raised the tobacco tax last July.",
    ],
)
def test_not_and_would_reach_to_the_end_of_their_own_clause(read, text):
    found = read(text, year=1958)
    assert [m.name for m in found.offered + found.doubtful] == ["1957 tobacco tax increase"]


@pytest.mark.parametrize(
    ("deed", "name", "instrument", "direction"),
    [
        ("raised the personal exemption to $700", "income tax cut", "personal", -1),
        ("repealed the income tax exemption for bonds", "income tax increase", "personal", 1),
        ("raised the deduction for medical costs", "tax cut", "unspecified_tax", -1),
        ("reduced the investment tax credit", "investment tax credit cut", "incentive", 1),
        ("extended the payroll tax cut", "extension of the payroll tax cut", "payroll", -1),
        ("provided relief and cut taxes", "tax cut", "unspecified_tax", -1),
        (
            "repealed the increase in the payroll tax",
            "repeal of the payroll tax increase",
            "payroll",
            -1,
        ),
        (
            "postponed the scheduled cut in the corporate tax",
            "postponement of the corporate tax cut",
            "corporate",
            1,
        ),
        (
            "extended the lower tax rates on dividends",
            "extension of the dividend tax cut",
            "personal",
            -1,
        ),
        ("eliminated the cap on the payroll tax", "payroll tax changes", "payroll", None),
        ("raised the service tax", "service tax increase", "consumption", 1),
        ("raised the excise tax on beer", "beer tax increase", "consumption", 1),
        ("cut social security benefits", "cut in social security benefits", "spending", 1),
    ],
)
def test_a_name_has_the_right_tax_and_direction(read, deed, name, instrument, direction):
    [mention] = read(f"Last May Congress {deed}.", year=1958).offered
    assert mention.name == f"1957 {name}"
    assert (mention.instrument, mention.direction) == (instrument, direction)


@pytest.mark.parametrize(("figures", "change"), [("3 to 8", "increase"), ("10 to 8.5", "cut")])
def test_two_rates_show_the_direction(read, figures, change):
    text = f"The gasoline tax went from {figures} cents a gallon in April."
    assert read(text, year=1984).names == [f"1983 gasoline tax {change}"]


def test_a_titled_act_has_the_effect_of_its_provisions(read):
    [mention] = read(f"The {ACT} cut income taxes by $2 billion.", year=1958).offered
    assert (mention.instrument, mention.direction) == ("personal", -1)


@pytest.mark.parametrize(
    ("when", "year"), [("in December of last year", 1957), ("in 1956 and 1957", None)]
)
def test_neither_of_two_years_is_the_year_of_enactment(read, when, year):
    found = read(f"Cuts in the beer tax were enacted {when}.", year=1958)
    assert [mention.year for mention in found.offered + found.doubtful] == [year]


def test_a_verb_after_and_is_not_the_change_of_the_tax_before_it(read):
    text = f"The {ACT} created a child tax credit and cut the capital gains tax."
    assert read(text, year=1958).offered[0].direction == -1


@pytest.mark.parametrize(
    ("text", "name", "year"),
    [
        (f"The {ACT}, approved January 3, 1958, cut income taxes.", ACT, 1958),
        ("The HRTA, enacted in December 1957, cut income taxes.", "HRTA", 1957),
        (
            "As I proposed, the Harbor Tax Act cut income taxes by $4 billion.",
            "Harbor Tax Act",
            None,
        ),
        ("The THRIFT 2.0 Act of 1957 cut income taxes.", "THRIFT 2.0 Act of 1957", 1957),
        (f"The {ACT}, also known as the Dockers' Tax Law, cut income taxes.", ACT, 1957),
    ],
)
def test_a_law_is_read_whole_with_its_year(read, text, name, year):
    assert [(m.name, m.year) for m in read(text, year=1958).offered] == [(name, year)]


def test_a_date_of_enactment_belongs_to_the_last_title_before_it(read):
    text = "Taxes were cut by the Thrift Tax Act and the Harbor Tax Act passed in 1957."
    years = {m.name: m.year for m in read(text, year=1958).mentions}
    assert years == {"Thrift Tax Act": None, "Harbor Tax Act": 1957}


def test_receipts_that_rose_are_no_act_in_malay(read):
    def names(text):
        return read(text, year=2024, language="ms", country="MY").names

    assert names("Hasil cukai pendapatan meningkat 5 peratus pada tahun 2023.") == []
    assert names("Kerajaan telah menaikkan cukai perkhidmatan mulai 1 Mac 2023.") == [
        "kenaikan cukai perkhidmatan 2023"
    ]


def test_the_budget_act_of_a_year_is_not_the_nearest_title_of_that_year(read):
    text = f"The {ACT} cut income taxes. The 1957 budget act raised the excise tax on beer."
    assert read(text, year=1958).names == [ACT, "1957 beer tax increase"]


def test_the_tax_act_of_a_year_is_the_one_tax_title_of_that_year(read):
    text = f"The {ACT} cut income taxes. The 1957 tax act also raised the excise tax on beer."
    assert read(text, year=1958).names == [ACT]


def test_a_users_word_for_a_tax_feeds_the_model(read, settings):
    text = "Congress raised the octroi on grain last May."
    assert read(text, year=1958).mentions == ()
    (settings.HOME / "languages").mkdir()
    (settings.HOME / "languages/en.toml").write_text('[cues]\ntax = ["octroi"]')
    assert read(text, year=1958).names == ["1957 tax increase"]


def test_the_weights_decide_both_extracting_and_classifying(read):
    text = f"The {ACT} cut excise taxes."
    excerpt = read(text, year=1958).excerpt
    sceptic = BuiltinExtractor(shipped() | {"act": shipped()["act"] | {"bias": -20}})
    for extractor, believes in ((BuiltinExtractor(), True), (sceptic, False)):
        assert any(not m.set_aside for m in extractor.extract(excerpt).mentions) is believes
        assert extractor.classify(text, excerpt.source).contains_act is believes


@pytest.mark.slow
def test_training_gives_a_model_that_tells_a_deed_from_talk():
    extractor = BuiltinExtractor(train(list(invented_samples())))
    deed, talk = (
        extractor.classify(text, DocumentInfo("", 1958)).contains_act
        for text in (
            "Last May Congress cut the excise tax on beer by $2 billion.",
            "A cut in the excise tax tends to raise the demand for beer.",
        )
    )
    assert (deed, talk) == (True, False)
