"""A budget's costing table becomes measures, joined with the prose about them."""

from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.extractors.base import DocumentInfo, Excerpt, Located, Mention
from extraction.extractors.builtin.budgets.costings.names import short_name
from extraction.extractors.builtin.budgets.costings.prose import with_costing_tables
from extraction.extractors.builtin.budgets.costings.signs import stated_sign
from extraction.extractors.builtin.extractor import context_of
from extraction.lexicon.languages import load_language
from extraction.parsing.cleaned_text import CleanedText, PageText, Place, words_at
from extraction.parsing.metadata.infer import infer_details
from extraction.set_aside import SetAside
from tests.extraction.extractors.builtin import costing_layouts as layouts
from tests.extraction.extractors.builtin.costing_layouts import excerpt_of, extracted, faults
from training.filing import filed

TABLES, OTHER_TABLES = layouts.samples("costing_tables.txt"), layouts.samples("other_tables.txt")
NEED_SPACING = {
    "Indian, gain and loss",
    "no caption word, letters for rows",
    "years that end in June, and a remark after the figures",
    "two text columns",
}
"""Once single spaces part their cells, nothing shows which column a word or figure was in."""
CASES = [
    (name, kind)
    for turn, name in enumerate(TABLES)
    for at, kind in enumerate(layouts.FORMATS)
    if (turn + at) % 3 == 0 and not (kind == "text layer" and name in NEED_SPACING)
]
"""Each file is read in a child process, so each table takes a third of the formats in turn."""


@pytest.mark.parametrize(("name", "kind"), CASES)
def test_each_row_is_read_once_with_a_path_that_is_positive_for_a_yield(tmp_path, name, kind):
    assert faults(layouts.FORMATS[kind](tmp_path, TABLES[name]), TABLES[name]) == []


@pytest.mark.parametrize("kind", ["pdf", "text layer"])
@pytest.mark.parametrize("name", OTHER_TABLES)
def test_a_table_of_anything_else_gives_no_measure(tmp_path, name, kind):
    mentions = extracted(excerpt_of(layouts.FORMATS[kind](tmp_path, OTHER_TABLES[name])))
    assert [mention.name for mention in mentions if mention.costing] == []


def test_a_table_goes_on_over_pages_that_do_not_repeat_its_header(tmp_path):
    source = TABLES["a yield is negative, says a note"]
    assert faults(layouts.pdf(tmp_path, source, height=260, repeats=False), source) == []


@pytest.mark.parametrize(
    ("name", "periods", "unit", "currency"),
    [
        ("Canadian, costs are positive", ["2031-2032", "2032-2033", "2033-2034"], "millions", ""),
        ("Irish, first and full year", ["2031", ""], "millions", "EUR"),
        ("one column, signs from the rows' words", [""], "billions", "EUR"),
        ("no signs, but sections of gains and losses", ["the first year", ""], "millions", ""),
    ],
)
def test_a_path_has_the_tables_periods_and_unit(tmp_path, name, periods, unit, currency):
    costing = extracted(excerpt_of(layouts.pdf(tmp_path, TABLES[name])))[0].costing
    assert [one.period for one in costing.yields] == periods
    assert (costing.unit, costing.currency) == (unit, currency)


def test_a_country_in_which_announcements_do_not_count_gets_no_rows(tmp_path):
    path = layouts.typed(tmp_path, TABLES["New Zealand, brackets"])
    assert not any(mention.costing for mention in extracted(excerpt_of(path, "US")))


@pytest.mark.parametrize(
    ("note", "sign"),
    [
        ("(-) indicates a yield", -1),
        ("Yield (+) / cost (–)", 1),
        ("Costs are positive.", -1),
        ("Cost/(saving)", -1),
        ("A minus sign denotes a revenue gain.", -1),
        ("Negative figures represent a cost to the Exchequer.", 1),
        ("Net increase or decrease (-) in the deficit", -1),
        ("Positive numbers reduce borrowing.", 1),
        ("+ve is an Exchequer yield", 1),
        ("A '-' means a cost of less than £3 million.", 0),
        ("Costings reflect the latest forecast.", 0),
    ],
)
def test_a_note_says_which_sign_a_yield_has(note, sign):
    assert stated_sign(note, load_language("en")) == sign


def test_a_long_label_is_named_for_the_change_that_its_figures_show():
    label = (
        "Vehicle duty: from 1 April 2031, freeze the rate for small electric cars until 2035,"
        " increase the rates for all other cars including hybrids and those kept by firms"
    )
    assert short_name(label, 1, load_language("en")).startswith("Vehicle duty: increase the rates")


TABLE = """Table 1: Budget 2031 tax measures (£ million)

                                                              2031-32   2032-33
Income tax: raise the personal allowance to £14,000            -2,100    -2,350
Income tax: new top rate of 48% on earnings above £200,000       +900      +950
Fuel duty: cut by 3p a litre                                   -1,400    -1,450
Stamp duty: exempt first-time buyers                             -300      -310
Bank levy: double the rate                                       +700      +720
"""
TOTAL = "Total                                                          -2,200    -2,440\n"
SUMMARY = "The government is raising the income tax personal allowance to £14,000."
CHAPTER = "From April the personal allowance for income tax will rise to £14,000."
MISSED = "Fuel duty will be cut by 3p a litre at midnight."
UNRELATED = "Income tax relief for pension savings will be limited."


def joined(table, *quotes):
    """The mentions, if the prose reader took each quote for a measure."""
    prose = "\n\n".join([SUMMARY, CHAPTER, MISSED, UNRELATED])
    pages = PageText(1, prose), PageText(2, table)
    excerpt = Excerpt(DocumentInfo("Budget 2031", 2031, country="GB"), pages)
    places = [Place(1, prose.index(q), 1, prose.index(q) + len(q)) for q in quotes]
    read = [
        Mention(f"Measure {at}", 2031, (Located(place, 0.8),), 0.8, named=False, package="Budget")
        for at, place in enumerate(places)
    ]
    cleaned = CleanedText(pages)
    found = with_costing_tables(read, context_of(excerpt, cleaned), excerpt, cleaned, "Budget")
    return {m.name: (m.set_aside, [words_at(pages, p.place) for p in m.passages]) for m in found}


def test_the_prose_about_a_row_joins_it_and_other_prose_does_not():
    found = joined(TABLE, SUMMARY, CHAPTER, UNRELATED)
    assert found["Income tax: raise the personal allowance to £14,000"][1][1:] == [SUMMARY, CHAPTER]
    assert found["Fuel duty: cut by 3p a litre"][1][1:] == [MISSED]
    assert found["Measure 2"] == (None, [UNRELATED])
    assert len(found) == 6


def test_a_measure_that_a_whole_packages_table_lacks_is_doubtful():
    assert joined(TABLE + TOTAL, UNRELATED)["Measure 0"] == (SetAside.DOUBTFUL, [UNRELATED])


def of_text(*texts):
    pages = tuple(PageText(number, text) for number, text in enumerate(texts, 1))
    return extracted(Excerpt(DocumentInfo("Budget 2031", 2031, country="GB"), pages))


def test_a_row_that_a_summary_table_repeats_is_one_measure():
    summary = "\n".join(TABLE.replace("Table 1", "Table 9").splitlines()[:5])
    mentions = of_text(summary, TABLE + TOTAL)
    assert [len(m.passages) for m in mentions if not m.set_aside] == [2, 2, 1, 1, 1]


def test_a_table_of_earlier_budgets_measures_is_set_aside():
    mentions = of_text(TABLE.replace("Budget 2031 tax measures", "Measures previously announced"))
    assert [mention.set_aside for mention in mentions] == [SetAside.RETROSPECTIVE] * 5


def test_a_longer_table_of_earlier_measures_takes_no_row_or_total_of_this_budget():
    caption = "Measures announced at Budget 2030 or earlier"
    earlier = TABLE.replace("1: Budget 2031 tax measures", f"2: {caption}") + TOTAL * 2
    mentions = of_text(TABLE + TOTAL, earlier)
    standings = {
        page: [m.set_aside for m in mentions if m.passages[0].place.page == page] for page in (1, 2)
    }
    assert standings == {1: [None] * 5 + [SetAside.TOTAL], 2: [SetAside.RETROSPECTIVE] * 7}


def paths(text):
    return {
        m.name: list(yields(m).values()) for m in of_text(text) if m.costing and not m.set_aside
    }


def test_a_sentence_above_a_table_may_give_its_unit_and_signs():
    found = paths(
        "The measures are shown below in millions of dollars. Revenue gains carry a minus sign.\n\n"
        "Measure                        2031    2032\n"
        "Telephone tax: rate of 9%      -120    -130\n"
        "Vehicle levy: abolition          35      36\n"
    )
    assert found == {"Telephone tax: rate of 9%": [120, 130], "Vehicle levy: abolition": [-35, -36]}


def test_the_label_of_a_total_may_say_what_the_signs_mean():
    assert paths(
        "Table 1: Tax measures (£m)\n"
        "                             2031    2032\n"
        "Tax on hotel stays             -6      -7\n"
        "Excise on cement               -3      -4\n"
        "Stamp duty for farmers          4       1\n"
        "Effect on the deficit          -5     -10\n"
    )["Tax on hotel stays"] == [6, 7]


@pytest.mark.parametrize("second", ["Table 3.1: Budget measures", "Policy costings"])
def test_a_single_spaced_table_is_dated_by_its_first_line(second):
    text = f"Autumn Statement 2016\n{second}\nCost or yield, £m\nFuel duty: freeze 845 860"
    assert infer_details("table.txt", [text]) == ("Autumn Statement 2016", 2016, None)


def test_one_column_of_spaced_thousands_is_read_from_single_spaced_text():
    found = paths(
        "Table 4.3 Impact of tax proposals on revenue\nR million Effect of tax proposals\n"
        "Increase in value-added tax 22 900\nEstate duty increase 150\n"
        "Increase in general fuel levy 1 220\n"
    )
    assert list(found.values()) == [[22900], [150], [1220]]


def test_figures_may_each_have_a_line_of_their_own():
    cells = [
        "Table 1: Tax measures (£m)",
        "Measure",
        "2031",
        "2032",
        "Cut income tax",
        "-292",
        "-405",
        "Raise tobacco duty",
        "53",
        "54",
    ]
    assert paths("\n".join(cells)) == {
        "Cut income tax": [-292, -405],
        "Raise tobacco duty": [53, 54],
    }


def test_numbered_years_are_kept_and_a_column_of_dates_stays_out_of_names():
    assert paths(
        "Table 1: Tax measures (£m)\n"
        "                                       Year 1   Year 2   Year 3\n"
        "Cut income tax 1 July 2031                -10      -20      -30\n"
        "Raise fuel duty until 1 July 2034           4        5        6\n"
    ) == {"Cut income tax": [-10, -20, -30], "Raise fuel duty until 1 July 2034": [4, 5, 6]}


def test_a_measure_whose_table_lists_agencies_is_named_by_its_title():
    text = "\n\n".join(
        f"{title}\n\nRevenue ($m)\n                              2031-32   2032-33\n"
        f"Australian Taxation Office    {figures}\n\nThe Government will {change}."
        for title, figures, change in [
            ("Enterprise tax plan", " -400.0    -500.0", "reduce the company tax rate to 25%"),
            ("Healthier lives", "  690.0   1,500.0", "increase tobacco excise by 12.5%"),
        ]
    )
    assert paths(text) == {"Enterprise tax plan": [-400, -500], "Healthier lives": [690, 1500]}
    assert len([mention for mention in of_text(text) if not mention.set_aside]) == 2


CELLS = ["", "-", "*", "0", "(5)", "1 200", "2031", "2032", "£m", "Total", "of which:", "Tax", "1."]


@given(
    st.lists(st.lists(st.sampled_from([*CELLS, "Cut tax", "and"]), max_size=5), max_size=9),
    st.sampled_from([" ", "   ", " | "]),
)
def test_a_broken_table_gives_only_mentions_that_can_be_stored(rows, gap):
    text = "\n".join(["Table 1: Tax measures (£m)", *(gap.join(row) for row in rows)])
    assert all(mention.name and mention.passages for mention in of_text(text, text))


def yields(mention):
    return {one.period: one.amount for one in mention.costing.yields}


def test_the_autumn_budget_and_its_costings_offer_each_large_tax_row_once(shared):
    found = []
    for path in sorted((shared / "archives/uk").glob("*.pdf")):
        excerpt = excerpt_of(path, "GB", "Autumn Budget 2024", 2024)
        found.append([(path.name, excerpt.source, excerpt.pages, m) for m in extracted(excerpt)])
    book = [mention for *_, mention in found[0] if mention.costing]
    rows = [m for m in book if not m.set_aside and m.instrument != "spending"]
    assert all(119 <= row.passages[0].place.page <= 126 for row in rows)
    large = [row for row in rows if max(map(abs, yields(row).values())) > 250]
    assert (len(rows), len(large)) == (44, 20)
    largest = max(rows, key=lambda row: row.breadth)
    assert largest.name.startswith("Employer National Insurance contributions: Increase rate")
    assert (yields(largest)["2025-26"], largest.instrument) == (23770, "payroll")
    pages = found[0][0][2]
    told = {
        paragraph: [
            r.name[:9]
            for r in rows
            for at in r.passages
            if words_at(pages, at.place).startswith(paragraph)
        ]
        for paragraph in ("5.15 ", "5.26 ", "5.68 ", "5.83 ")
    }
    assert told == {
        "5.15 ": [],
        "5.26 ": ["Tackling "],
        "5.68 ": ["VAT: Appl"],
        "5.83 ": ["Fuel duty"],
    }
    totals = {m.instrument: yields(m)["2025-26"] for m in book if m.set_aside is SetAside.TOTAL}
    assert totals == {"": -39550, "spending": -63550, "unspecified_tax": Decimal(24005)}
    acts = [[m for *_, m in own if not m.set_aside] for _, own in filed(found[0] + found[1])]
    for row in large:
        same = [act for act in acts if any(m.costing == row.costing for m in act)]
        assert len(same) == 1, row.name
        assert {m.costing for m in same[0] if m.costing} == {row.costing}


def test_a_chunk_that_begins_inside_a_table_reads_its_rows(shared):
    whole = excerpt_of(shared / "archives/uk/autumn_budget_2024.pdf", "GB", "Budget 2024", 2024)
    mentions = extracted(replace(whole, pages=whole.pages[120:145]))
    (largest,) = (m for m in mentions if m.costing and yields(m).get("2025-26") == 23770)
    assert (largest.set_aside, largest.direction) == (None, 1)
