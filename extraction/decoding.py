"""Turns the bytes of a user's file into text."""

from collections.abc import Sequence
from math import inf

import charset_normalizer

NARROW = ("ascii", "utf_8", "cp1252")
_ENCODINGS = (*NARROW, "utf_16", "utf_16_le", "utf_16_be")


def decoded(data: bytes, encodings: Sequence[str] = _ENCODINGS) -> str:
    """Returns the text, or raises `UnicodeError` with a message to put after the file's name."""
    # With a threshold, the library takes a page of dotted tables for no text at all.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=list(encodings), threshold=inf, preemptive_behaviour=False
    )
    # Its best guess for a short file can be that the UTF-8 of "Año" is the Windows-1252 of "AÃ±o".
    utf8 = (match for match in matches if match.encoding == "utf_8" and match.multi_byte_usage)
    if (match := next(utf8, matches.best())) is None:
        raise UnicodeError(
            "is not a text file in UTF-8, UTF-16 or Windows-1252, or is damaged. Save it as UTF-8"
        )
    return str(match)
