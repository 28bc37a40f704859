"""Users' files give the same text in each documented encoding, however short they are."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.decoding import decoded

WORDS = ["Café", "Año", "1964Q2", "£5", "€3", "7½", "“tax”", "it’s", "–", "São Paulo", "rate", "\n"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=30))
def test_unicode_is_never_taken_for_another_encoding(words):
    text = " ".join(words)
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert decoded(text.encode(encoding)) == text
    table = f"act_name,date_signed,quarter,amount\n{text}"
    for encoding in ("cp1252", "utf-16-le", "utf-16-be"):
        assert decoded(table.encode(encoding)) == table


def test_bytes_in_no_encoding_are_refused():
    with pytest.raises(UnicodeError, match="Save it as UTF-8"):
        decoded(b"tax \x81\x8d\x90")
