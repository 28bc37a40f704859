import pytest

from extraction.set_aside import SetAside


@pytest.mark.parametrize(
    ("year", "text", "name"),
    [
        (1955, "Congress reduced a number of excises last spring.", "1954 excise tax cut"),
        (1960, "The gasoline tax was raised by a cent on October 1.", "1959 gasoline tax increase"),
        (
            1967,
            "The suspension of the tax credit was enacted in October.",
            "1966 suspension of the tax credit",
        ),
        (
            1972,
            "In June the investment credit was restored, retroactive to March.",
            "1971 restoration of the investment tax credit",
        ),
        (
            1974,
            "Last May the Treasury issued new depreciation rules for machinery.",
            "1973 depreciation allowance changes",
        ),
        (
            1987,
            "The tax reform signed by the President in October lowers rates.",
            "1986 tax reform",
        ),
        (1991, "Last fall's budget agreement raised taxes by $90 billion.", "1990 tax increase"),
        (
            1996,
            "Last year Congress appropriated $4 billion for flood control.",
            "1995 spending on flood control",
        ),
        (
            1999,
            "Pay has doubled since the slump in 1981. An income tax cut was passed in May.",
            "1998 income tax cut",
        ),
        (
            1999,
            "In May Congress enacted the Harbor Dredging Tax.",
            "1998 introduction of the Harbor Dredging Tax",
        ),
        (2004, "The 2003 tax cuts lifted disposable income.", "2003 tax cut"),
        (
            2023,
            "Legislation signed in March 2021 expanded the child tax credit.",
            "2021 expansion of the child tax credit",
        ),
        (
            2023,
            "A windfall profits tax was enacted in April.",
            "2022 introduction of the windfall profits tax",
        ),
    ],
)
def test_a_measure_with_no_title_gets_a_name_and_its_year(read, year, text, name):
    [mention] = read(text, year=year).offered
    assert (mention.name, mention.year, mention.named) == (name, int(name[:4]), False)


@pytest.mark.parametrize(
    ("month", "when", "year"),
    [(2, "last July", 1969), (9, "last July", 1970), (9, "in March", 1970), (2, "in March", 1969)],
)
def test_a_month_is_dated_from_the_document(read, month, when, year):
    [mention] = read(f"An income tax cut was enacted {when}.", year=1970, month=month).offered
    assert mention.year == year


@pytest.mark.parametrize(
    ("year", "text"),
    [
        (1957, "Social security taxes went up at the beginning of this year."),
        (1961, "Higher payroll tax rates became effective in January 1960."),
        (1970, "The surcharge was extended at half its rate through the middle of 1970."),
        (1973, "In 1972 the Congress raised social security benefits by a fifth."),
        (1984, "The gasoline tax went from 3 to 8 cents a gallon in April."),
        (1985, "The 1984 deficit reduction package included $40 billion in tax increases."),
        (2004, "Last year's tax act doubled the amount that small firms can expense."),
        (2012, "In December 2011, Congress extended the payroll tax cut."),
        (2016, "In December 2015 Congress made the research tax credit permanent."),
    ],
)
def test_enactment_is_recognised_in_the_idiom_of_each_decade(read, year, text):
    [mention] = read(text, year=year).offered
    assert year - int(mention.name[:4]) in (1, 2)


def test_a_date_of_effect_makes_a_year_only_probable(read):
    text = "A 20 percent increase in social security benefits took effect in September."
    [mention] = read(text, year=1973).offered
    assert (mention.name, mention.year) == ("1972 increase in social security benefits", None)


def test_a_rise_on_new_years_day_was_probably_enacted_before(read):
    [mention] = read("Payroll taxes rose on January 1.", year=1978, month=1).offered
    assert (mention.name, mention.year) == ("1977 payroll tax increase", None)
    assert "probably of 1977" in mention.reasoning


@pytest.mark.parametrize(
    "text",
    [
        "A tax cut would stimulate spending if the recession deepened.",
        "Tax receipts rose 10 percent in 1985 as incomes grew.",
        "Corporate taxes rose sharply in 1985 along with profits.",
        "Economists disagree on whether tax cuts raise saving.",
        "The payroll tax is levied on the first $40,000 of wages in 1985.",
        "A cut in excises is soon passed on to buyers.",
        "The series uses the legislated payroll taxes of the period.",
        "The date of enactment and the withholding rate applied to wages are both critical.",
        "The Treasury's tax reform plan, released in November, lowers rates.",
        "Many States raised their sales taxes in 1985.",
        "The Congress passed a bill cutting taxes, which the President vetoed.",
        "The House passed a bill last November that raises taxes on high earners.",
        "The year 1954 was bleak. In 1954 output fell. Excise taxes were reduced in April.",
    ],
)
def test_talk_of_taxes_is_not_an_act(read, text):
    assert read(text, year=1986).offered == []


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("I propose a cut in the corporate tax.", "1986 proposed corporate tax cut", "proposal"),
        ("The tax cut of 1964 lifted demand.", "1964 tax cut", "retrospective"),
        (
            "Japan grew slowly. An income tax cut was enacted in May.",
            "1985 income tax cut",
            "other_government",
        ),
    ],
)
def test_a_described_measure_that_fails_is_kept_with_its_reason(read, text, name, reason):
    assert read(text, year=1986).set_aside == {name: SetAside(reason)}


def test_a_description_beside_a_title_is_the_same_act(read):
    text = (
        "The Thrift Tax Act of 1985 passed in May. The tax cut raised take-home pay by $9 billion."
    )
    assert read(text, year=1986).names == ["Thrift Tax Act of 1985"]


def test_a_payroll_tax_rise_is_not_taken_for_part_of_a_revenue_act(read):
    text = "The Thrift Revenue Act of 1985 cut income taxes. Payroll taxes rose on January 1."
    assert read(text, year=1986).names == [
        "Thrift Revenue Act of 1985",
        "1985 payroll tax increase",
    ]


def test_a_proposal_that_the_sentence_sees_enacted_is_an_act(read):
    text = (
        "Last January the President proposed an excise tax cut, and the bill was enacted in June."
    )
    assert read(text, year=1986).names == ["1985 excise tax cut"]
