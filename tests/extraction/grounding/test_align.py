import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.grounding.align import Grounder
from extraction.parsing.cleaned_text import ASIDE, Cut, PageText, words_at

SENTENCE = (
    "The Harbour Duty Act of 1964 reduced the rate on fuel from 27 to 24.5 percent, "
    "at a cost of $1,200 million, but did not affect the levy on imports."
)


def located(quote, *texts, near=()):
    pages = [PageText(number, text) for number, text in enumerate(texts, 7)]
    return [
        (at.page, at.last_page, words_at(pages, at)) for at in Grounder(pages).locate(quote, near)
    ]


@pytest.mark.parametrize(
    ("clean", "printed"),
    [
        ("rate on", "rate \n  on"),
        ("reduced", "re-\nduced"),
        ("reduced", "re\u00adduced"),
        ("affect", "aﬀect"),
        ("Harbour Duty", "HARBOUR DUTY"),
        ("on fuel", "onfuel"),
        ("the rate", "tbe rale"),
        ("imports", "irnports"),
        ("cost", "Gost"),
        ("1964", "l964"),
        ("1,200", "1200"),
        (" percent", "%"),
        ("percent", "per cent"),
        ("percent,", "percent,3"),
    ],
)
def test_a_quote_is_found_through_faults_of_print_and_shown_in_the_sources_words(clean, printed):
    source = SENTENCE.replace(clean, printed)
    found = located(SENTENCE, f"Trade grew. {source} Prices fell.")
    assert found == [(7, 7, " ".join(source.split()))]


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("27", "26"),
        ("24.5", "245"),
        ("24.5", "24"),
        ("27", "-27"),
        ("1964", "1965"),
        ("1,200", "1,200,000"),
        ("million", "billion"),
        ("reduced", "raised"),
        ("imports", "exports"),
        ("did not", "did"),
        ("did not", "did now"),
        ("reduced", "never reduced"),
        ("from 27 to", "by 27 to"),
        ("did not affect", "did ... affect"),
        ("but did not affect the levy on imports", "and repealed the surtax on all farmers"),
        ("The Harbour Duty Act of 1964", "A statute passed over the veto"),
        ("on imports.", "on imports. It also doubled the tax on salt."),
    ],
)
def test_a_quote_that_says_something_else_is_not_found(true, false):
    assert located(SENTENCE.replace(true, false), SENTENCE) == []


@pytest.mark.parametrize(
    ("quote", "printed"),
    [
        (
            "Cukai jualan akan dinaikkan mulai Januari",
            "Cukai jualan akan diturunkan mulai Januari.",
        ),
        ("Cukai jualan akan dinaikkan", "Cukai jualan tidak akan dinaikkan."),
        ("The law increased the excise on beer", "The law decreased the excise on beer."),
        ("The benefit is taxable from June", "The benefit is nontaxable from June."),
        ("tax increase was enacted in May", "No tax increase was enacted in May."),
        ("The law cut the excise by $2", "The law cut the excise by $2.5 billion."),
        ("5 billion was cut from the tax", "Some 2.5 billion was cut from the tax."),
        ("The levy lasts for sixty months", "The levy lasts for six months."),
        ("the tax", "Congress cut the tax."),
        ("Cukai itu akan dikekalkan tahun ini", "Cukai itu akan dikenakan tahun ini."),
        ("Kerajaan memasukkan duti import", "Kerajaan memansuhkan duti import."),
        ("Rebat itu dibayarkan pada bulan Mei", "Rebat itu dibatalkan pada bulan Mei."),
        ("menaikkan kadar cukai jualan", "Kerajaan tidak akan menaikkan kadar cukai jualan."),
        ("Cukai dinaikkan sebanyak lima", "Cukai dinaikkan sebanyak lima belas peratus."),
        ("enacted by the Congress", "The levy has not yet been enacted by the Congress."),
        ("The levy on employees was cut", "The levy on employers was cut."),
        ("The surtax was repeated in May", "The surtax was repealed in May."),
        ("The credit was expanded in May", "The credit was expended in May."),
        ("5 billion was cut from the tax", "Some 2. 5 billion was cut from the tax."),
        ("raise the levy on salt", "Congress didn't raise the levy on salt."),
        ("Cukai itu diluluskan pada bulan Mei", "Cukai itu dilupuskan pada bulan Mei."),
        ("The law raised the exception", "The law raised the exemption."),
        ("Title VIII cut the excise", "Title VII cut the excise."),
        ("The law cut the excise by $11", "The law cut the excise by $11,500 million."),
        ("500 million was cut from the tax", "Some $11,500 million was cut from the tax."),
        ("five percent was cut from the tax", "Twenty-five percent was cut from the tax."),
        ("The excise rose by 35 percent", "The excise rose by 3-5 percent."),
        ("The excise rose by 3-5 percent", "The excise rose by 35 percent."),
        ("The law cut the excise by £5 billion", "The law cut the excise by $5 billion."),
    ],
)
def test_small_changes_of_meaning_are_not_taken_for_slips(quote, printed):
    assert located(quote, printed) == []


@pytest.mark.parametrize(
    ("quote", "printed"),
    [
        ("The levy was cut in 1964", "The levy was cut in 1964, 300 days after the vote."),
        ("The levy was cut in 1964", "The levy was cut in 1964,3 after the vote."),
        ("The levy was cut in May", "Popular or not, the levy was cut in May."),
        ("cut the levy on salt", "The law not only cut the levy on salt but ended it."),
        ("two levies were cut in May", "Under title one, two levies were cut in May."),
        ("25. Kerajaan akan menaikkan cukai", "Kadarnya RM10.\n25. Kerajaan akan menaikkan cukai."),
        ("25 percent of the levy ended", "In 1964, 25 percent of the levy ended."),
        ("It ended in 1964. 25 States paid", "It ended in 1964.\n\n25 States paid."),
        ("It ended in 1964.  25 States paid", "It ended in 1964. 25 States paid."),
        ("paid less under the levy", "AT&T paid less under the levy."),
        ("The surcharge was withdrawn", "The surcharge was wlthdravn."),
        ("The levy on employers was cut", "The levy on ernployers was cut."),
        ("The levy was cut for 1964-65", "The levy was cut for 1964–\n65."),
    ],
)
def test_a_true_quote_that_resembles_a_misquote_is_found(quote, printed):
    assert located(quote, printed)


def test_the_place_decides_the_page_whatever_the_model_said():
    assert located(SENTENCE, "Nothing.", SENTENCE, near=[7]) == [(8, 8, SENTENCE)]


def test_the_models_page_chooses_between_repeats():
    assert located(SENTENCE, SENTENCE, SENTENCE, near=[8])[0][0] == 8


def test_a_misread_sentence_is_preferred_to_a_clean_one_with_another_number():
    misread = SENTENCE.replace("reduced", "reduoed").replace("the levy", "tbe levy")
    assert located(SENTENCE, SENTENCE.replace("27", "28"), misread) == [(8, 8, misread)]


@pytest.mark.parametrize("furniture", ["", "\n66\nECONOMIC REPORT OF 1965\n"])
def test_a_quote_runs_over_a_page_break(furniture):
    first, second = SENTENCE.split(" from ")
    [(page, last_page, words)] = located(SENTENCE, first + furniture, f"from {second}")
    assert (page, last_page) == (7, 8)
    assert words.startswith("The Harbour")
    assert words.endswith("imports.")


@pytest.mark.parametrize("dots", ["...", "…", ". . .", "[...]"])
def test_an_ellipsis_is_filled_with_the_sources_words(dots):
    quote = f"The Harbour Duty Act of 1964 {dots} did not affect the levy on imports."
    assert located(quote, SENTENCE) == [(7, 7, SENTENCE)]


def test_the_parts_around_a_long_ellipsis_are_separate_and_must_be_in_order():
    text = f"The surtax was repealed. {'Other words follow. ' * 40}It ended in June."
    assert [
        words for *_, words in located("The surtax was repealed ... It ended in June.", text)
    ] == [
        "The surtax was repealed.",
        "It ended in June.",
    ]
    assert located("It ended in June ... The surtax was repealed.", text) == []


def test_no_passage_spans_screened_out_pages_or_runs_into_a_footnote():
    note = "Enacted in June"
    pages = [
        PageText(1, f"The levy was cut\n{note}", (Cut(17, 17 + len(note), ASIDE),)),
        PageText(5, "by half last year"),
    ]
    places = Grounder(pages).locate(f"The levy was cut by half last year {note}")
    assert [words_at(pages, at) for at in places] == ["The levy was cut", "by half last year", note]


def test_a_script_without_spaces_is_quoted_in_the_original():
    assert located(
        "消費税率を八％に引き上げる法律", "政府は消費税率を八％に引き\n上げる法律を施行した。"
    )


@given(st.text("ab 1.,-\n…[]%é½", max_size=60), st.text("ab 1.,-\n%é½", max_size=80))
def test_any_quote_gives_real_places_or_none(quote, text):
    for _, _, words in located(quote, text, quote):
        assert words


def test_a_name_cut_short_is_not_held_to_be_on_the_page():
    grounder = Grounder([PageText(1, "Public Law 89-44 (HDA) cut the levy.")])
    held = [grounder.holds(name) for name in ("Public Law 89-44", "HDA", "Public Law 89-4", "HD")]
    assert held == [True, True, False, False]
