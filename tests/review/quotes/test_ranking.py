"""Which quotes are offered for an act. Nothing was trained on these invented reports."""

import pytest

from extraction.search.index import index_document
from review.quotes.lists import ranked_quotes
from review.quotes.sentences import LONGEST_QUOTE
from tests.factories import make_document, make_run, mention

ACT = "Harbour Revenue Act of 1964"
ENACTED = f"The {ACT} reduced the income tax on shipping and on seamen's wages."
SIGNED = "The act was signed on March 3, 1964, and the lower rates took effect on July 1."
SIZE = "In all, it will reduce tax liabilities by $2.4 billion in a full year."
MOTIVE = (
    "I recommend a reduction of the income tax on shipping in order to strengthen incentives "
    "and raise our long-run rate of growth."
)
OUTPUT = "Gross national product rose by $38 billion, and exports by $2.9 billion."
WEATHER = [
    "Output in manufacturing edged up as orders from abroad returned.",
    "The harvest in the south was poor, and food prices rose a little.",
    "Banks lent freely, while interest rates stayed low.",
    "Construction of homes recovered after a long strike at the ports.",
]
FILLER = " ".join(WEATHER)


def report(corpus, year, *pages, language="en"):
    document = make_document(corpus, *pages, year=year)
    corpus.documents.filter(pk=document.pk).update(language=language)
    index_document(document)
    return document


@pytest.fixture
def act(corpus):
    later = report(corpus, 1965, FILLER, f"{OUTPUT}\n\n{ENACTED} {SIGNED} {SIZE}", FILLER)
    make_run(later, mention(ACT, 1964, ENACTED))
    return corpus.acts.get()


def texts(act, question):
    return [quote.text for quote in ranked_quotes(act)[question]]


def test_the_motive_is_found_in_a_proposal_that_names_no_act(corpus, act):
    report(corpus, 1963, FILLER, FILLER.upper(), f"{FILLER}\n\n{MOTIVE}", *WEATHER)
    first = ranked_quotes(act)["motive"][0]
    assert (first.text, first.document.year, first.page) == (MOTIVE, 1963, 3)


def test_the_size_is_the_acts_own_and_not_the_nearest_number(act):
    assert texts(act, "size")[0] == SIZE
    assert ENACTED not in texts(act, "size")


def test_the_year_in_a_title_is_no_date(act):
    assert texts(act, "date") == [SIGNED]


@pytest.mark.parametrize(("year", "is_read"), [(1961, 0), (1962, 1), (1966, 1), (1967, 0)])
def test_documents_are_searched_from_two_years_before_to_two_after(corpus, act, year, is_read):
    report(corpus, year, reason := f"The {ACT} is designed to strengthen incentives to invest.")
    assert texts(act, "motive").count(reason) == is_read


def test_a_repeated_sentence_shows_once_but_a_revised_figure_shows_again(corpus, act):
    revised = SIZE.replace("2.4", "2.7")
    report(corpus, 1963, MOTIVE)
    report(corpus, 1964, MOTIVE.replace("I recommend", "I again recommend"))
    report(corpus, 1966, f"{ENACTED} {revised}")
    assert sum("raise our long-run rate" in text for text in texts(act, "motive")) == 1
    assert {SIZE, revised} <= set(texts(act, "size"))


def test_no_quote_is_longer_than_the_limit(corpus, act):
    goods = ", ".join(f"vessels of class {n}" for n in range(80))
    paragraph = " ".join(MOTIVE.replace("growth", f"growth by {n} points") for n in range(12))
    report(corpus, 1964, f"{MOTIVE[:-1]} for {goods}.", paragraph)
    lengths = list(map(len, texts(act, "motive")))
    assert LONGEST_QUOTE / 2 < max(lengths) <= LONGEST_QUOTE


def test_a_row_of_a_table_of_sizes_is_quoted_whole(corpus, act):
    row = f"{ACT} ........ -1.2 -2.4 -2.6"
    rows = f"{row}\nAirport Levy Act of 1963 ........ 0.1 0.2 0.2\nTotal ........ -1.1 -2.2 -2.4"
    others = "Shipping income ........ 11.2 12.4 12.6\nSeamen's wages ........ 3.1 3.2 3.3"
    report(
        corpus,
        1966,
        f"Table 4. Revenue Effects of Tax Legislation\nAct 1964 1965 1966\n{rows}",
        f"Table 5. Incomes by Industry\n{others}",
    )
    sizes = texts(act, "size")
    assert row in sizes[:3]
    assert not any("11.2" in text for text in sizes)


def test_a_measures_own_row_is_its_first_size_and_the_next_row_is_none(corpus):
    row = "Harbour Duty: raise the rate Tax +115m +90m +170m on bulk cargo"
    other = "Salt Duty: freeze the rate Tax -5m -10m -15m for one year"
    budget = report(corpus, 2024, f"{FILLER}\n\n\n{row}\n\n\n{other}")
    make_run(budget, mention("Harbour Duty rise", 2024, row, named=False, package="Budget 2024"))
    assert texts(corpus.acts.get(), "size") == [row]


def test_an_act_with_no_passage_is_searched_for_by_its_name(corpus):
    report(corpus, 1965, FILLER, f"{ENACTED} {SIGNED} {SIZE}")
    act = corpus.acts.create(name=ACT, year=1964)
    assert (texts(act, "size")[0], texts(act, "date")[0]) == (SIZE, SIGNED)


def test_a_language_without_learned_words_is_ranked_by_its_cues(corpus):
    measure = "Kerajaan mencadangkan cukai pendapatan syarikat dikurangkan kepada 26 peratus."
    reason = "Langkah ini bertujuan untuk menggalakkan pelaburan dan meningkatkan daya saing."
    size = "Kehilangan hasil dianggarkan sebanyak RM900 juta setahun."
    when = "Kadar baharu ini berkuat kuasa mulai 1 Januari 2008."
    other = "Hasil tuaian padi di utara kekal seperti biasa."
    page = f"{other}\n\n{measure} {reason} {size} {when}"
    speech = report(corpus, 2007, page, language="ms")
    make_run(speech, mention("Pengurangan cukai syarikat", 2007, measure, named=False))
    act = corpus.acts.get()
    assert reason in texts(act, "motive")[0]
    assert (texts(act, "size")[0], texts(act, "date")[0]) == (size, when)
