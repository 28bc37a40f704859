"""Which pages a paid model is sent, and what the run learns from a sample of the rest."""

from dataclasses import replace

import pytest

from extraction.extractors.base import DocumentInfo
from extraction.extractors.learned_screen import sample_of, screen_for_a_model
from extraction.parsing.cleaned_text import PageText
from tests.extraction.extractors.test_screening import TABLE, WEATHER

REPORT = DocumentInfo("Annual Report", 1965)
ENACTED = "The tax on fuel was raised by 2 cents in July under the law passed last spring."
THEORY = (
    "Economists often ask how a law on the safety of mines might alter the supply of labour, "
    "and the research on that question suggests that the answer may depend on the model."
)
FRENCH = (
    "La récolte fut bonne et les ports de la côte très actifs pendant le long été de cette année "
    "pour une fois dans les provinces du nord."
)
MALAY = "Cuaca sangat baik pada tahun ini dan hasil tuaian di seluruh negara juga amat baik sekali."
DAMAGED = "Tlie tnx ou fnel wns rnised bv twn ceuts iu Jnly nnder tlie lnw pnssed lnst spriug heie."


def screened(*texts, length=30, **source):
    """What is left out of the first pages of a document, whose other pages are blank."""
    pages = [PageText(n, text) for n, text in enumerate([*texts, *[""] * length][:length], 1)]
    out = screen_for_a_model(replace(REPORT, **source), pages)
    return {number: why for number, why in out.items() if number <= len(texts)}


def test_a_page_that_only_uses_the_words_is_left_out():
    assert screened(THEORY, TABLE, WEATHER, ENACTED) == {
        1: "unlikely to tell of a recent act",
        2: "table",
        3: "no fiscal wording",
    }


def test_a_page_that_names_a_recent_law_stays():
    assert not screened(THEORY.replace("a law on the safety of mines", "the Mines Act of 1964"))


@pytest.mark.parametrize("text", [FRENCH, MALAY, DAMAGED])
def test_prose_that_is_not_plain_english_stays_in_an_english_report(text):
    assert list(screened(WEATHER, text)) == [1]


@pytest.mark.parametrize("language", ["ms", "fr", ""])
def test_all_prose_stays_in_a_language_that_the_model_does_not_know(language):
    assert screened(MALAY, TABLE, language=language) == {2: "table"}


@pytest.mark.parametrize("kind", [{"country": "SG"}, {"length": 25}])
def test_the_model_has_no_say_where_announcements_count_or_on_a_short_document(kind):
    assert list(screened(THEORY, WEATHER, **kind)) == [2]


@pytest.mark.parametrize(("count", "size"), [(0, 0), (9, 0), (10, 1), (59, 1), (260, 6)])
def test_the_sample_is_small_seeded_and_has_no_blank_page(count, size):
    out = dict.fromkeys(range(count), "table") | dict.fromkeys(range(500, 900), "no text")
    sample = sample_of(out, "seed")
    assert len(sample) == size
    assert sample == sample_of(dict(reversed(out.items())), "seed")
    assert all(out[number] == "table" for number in sample)
