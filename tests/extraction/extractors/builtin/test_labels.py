"""Labels are offsets, so a change in how text files are stored would move them in silence."""

import pytest

from extraction.parsing.cleaned_text import CleanedText
from extraction.sentences import sentences_of
from training.reports import labelled, pages_of


@pytest.mark.parametrize("name", ["erp_1948.txt", "erp_1982.txt", "erp_2013.txt"])
def test_the_labels_still_mark_sentences(shared, name):
    [(path, rows)] = [item for item in labelled(shared).items() if item[0].name == name]
    cleaned = CleanedText(pages_of(path))
    sentences = {cleaned.place(*span) for span in sentences_of(cleaned)}
    assert sum(place in sentences for place in rows) > 0.9 * len(rows)
