from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.extractors.base import DocumentInfo, Excerpt
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.parsing.cleaned_text import JOIN, Cut, PageText, words_at
from extraction.sentences import split_sentences

ACT = "Harbor Revenue Act of 1957"
SENTENCE = f"The {ACT} raised the excise tax on fuel oil by one cent a gallon, and on coal by two."
PIECES = [
    *SENTENCE.split(" raised "),
    SENTENCE,
    "It also cut income taxes by $2 billion.",
    "I propose to exempt tyres from import duty",
    "Payroll taxes rose on January 1.",
    "Akta Kewangan (No. 2) 1957",
    "This Act may be cited as the",
    "P.L. 85-1 (",
    "CONTENTS\n1\n2\n3\n4",
    "İ ß ** __",
    "word " * 400,
    "x" * 1600,
    *(" ", "\n", "\n\n", "\f", "•", ". ", ")"),
]


def test_a_name_survives_a_line_break_a_hyphen_and_a_page_break():
    first, second = "Prices rose. The Harbor\nRev-", "enue Act of 1957 cut excise taxes."
    pages = PageText(1, first, (Cut(len(first) - 1, len(first), JOIN),)), PageText(2, second)
    [mention] = BuiltinExtractor().extract(Excerpt(DocumentInfo("", 1958), pages)).mentions
    [passage] = mention.passages
    assert mention.name == ACT
    assert (passage.place.page, passage.place.last_page) == (1, 2)


def test_a_long_account_is_quoted_four_sentences_at_a_time(read):
    more = " It also lowered the excise tax on rope by 5 percent."
    quotes = read(SENTENCE + more * 5, year=1958).quotes(ACT)
    assert [len(split_sentences(quote)) for quote in quotes] == [4, 2]


def test_a_sentence_cut_by_the_end_of_an_excerpt_is_left_to_the_next(read):
    start = SENTENCE.removesuffix(" and on coal by two.")
    assert read(start, year=1958, last_page=9).mentions == ()
    assert read(start, year=1958, last_page=1).names == [ACT]


def test_a_sentence_cut_by_the_start_of_an_excerpt_is_left_to_the_one_before(read):
    assert read(SENTENCE.removeprefix("The Harbor "), year=1958, first_page=21).mentions == ()
    assert read(SENTENCE, year=1958, first_page=21).names == [ACT]


def test_overlapping_excerpts_give_the_same_place(read):
    pages = ["Shipping was brisk."] * 9
    pages[4] = f"{SENTENCE} It also cut income taxes."
    early, late = read(*pages[:6], year=1958), read(*pages[3:], year=1958, first_page=4)
    assert early.mentions == late.mentions != ()


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["US en", "MY en", "MY ms"]))
def test_any_text_gives_short_passages_on_at_most_two_pages(pieces, locale):
    country, language = locale.split()
    pages = tuple(PageText(n, text) for n, text in enumerate(" ".join(pieces).split("\f"), 1))
    source = DocumentInfo("Budget 1958", 1958, language=language, country=country)
    for mention in BuiltinExtractor().extract(Excerpt(source, pages)).mentions:
        assert mention.name.strip()
        assert 0 <= mention.confidence <= 1
        for passage in mention.passages:
            assert passage.place.last_page - passage.place.page in (0, 1)
            assert 0 < len(words_at(pages, passage.place)) < 1500
