"""How sentences with given chances become a list of motives."""

import pytest

from extraction.extractors.base import DocumentInfo
from extraction.parsing.cleaned_text import PageText, words_at
from review.method.terms import Question
from review.quotes.choosing import choose
from review.quotes.sentences import sentences_on
from review.quotes.wording import forms

LONG_RUN = [
    "It will improve the efficiency of our ports.",
    "Fairness between carriers demands nothing less.",
    "Productivity at sea depends upon it.",
    "The law now distorts every owner's choices.",
    "Our fleet must be competitive again.",
    "Long-term investment in vessels will follow.",
]
CYCLICAL = "We must also guard against another recession."


def listed(documents, chances):
    pages = [[PageText(1, text)] for text in documents]
    sentences = [
        one for pk, own in enumerate(pages) for one in sentences_on(pk, DocumentInfo("", 1964), own)
    ]
    wording = [forms(sentence) | {"reads as motive": 0} for sentence in sentences]
    chosen = choose(Question.MOTIVE, sentences, wording, dict(enumerate(chances)))
    return [words_at(pages[pk], place) for pk, place in chosen]


@pytest.mark.parametrize(("chance", "position"), [(0.3, 4), (0.05, 6)])
def test_a_likely_other_side_of_the_motive_is_among_the_first_five(chance, position):
    quotes = listed([*LONG_RUN, CYCLICAL], [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, chance])
    assert quotes.pop(position) == CYCLICAL
    assert quotes == LONG_RUN


def test_a_quote_takes_in_its_likely_neighbours_and_no_others():
    assert listed([" ".join(LONG_RUN[:4])], [0.01, 0.9, 0.3, 0.01]) == [" ".join(LONG_RUN[1:3])]


def test_a_quote_never_runs_on_into_another_document():
    assert listed(LONG_RUN[:2], [0.9, 0.8]) == LONG_RUN[:2]
