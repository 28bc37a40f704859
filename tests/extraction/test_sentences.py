import pytest

from extraction.parsing.cleaned_text import flatten
from extraction.sentences import split_sentences

LINE = "Receipts rose in every quarter of the year, and rose fastest under"


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Taxes fell. Did output rise? It did.", ["Taxes fell.", "Did output rise?", "It did."]),
        ("Mr. Lee cited H.R. 12 and U.S. Steel.", ["Mr. Lee cited H.R. 12 and U.S. Steel."]),
        ("It cost $2.5 billion. Rs. 40 is due.", ["It cost $2.5 billion.", "Rs. 40 is due."]),
        ('He said "no." Taxes fell.3 Pay rose.', ['He said "no."', "Taxes fell.3", "Pay rose."]),
        ("FISCAL POLICY\nTaxes fell.", ["FISCAL POLICY", "Taxes fell."]),
        (f"Fiscal Policy\n{LINE} it.", ["Fiscal Policy", f"{LINE} it."]),
        (f"{LINE}\n\nthe new rates.", [f"{LINE} the new rates."]),
        (f"{LINE}\nFederal rules.", [f"{LINE} Federal rules."]),
        ("It will:\n• cut taxes\n• raise pay", ["It will:", "cut taxes", "raise pay"]),
        ("41. Taxes fell.\n42.Pay rose.", ["Taxes fell.", "Pay rose."]),
        (" \n\n", []),
    ],
)
def test_text_is_split_where_a_reader_would_split_it(text, sentences):
    assert [flatten(text[start:end]) for start, end in split_sentences(text)] == sentences
