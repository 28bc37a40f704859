"""Normalises the characters of text before it is stored."""

import re
import unicodedata

from extraction.parsing.marks import with_fractions

_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_SPACES = "\xa0\u202f" + "".join(map(chr, range(0x2000, 0x200B)))
_REPLACEMENTS = _LIGATURES | dict.fromkeys(_SPACES, " ")
_UNWANTED = re.compile(f"[\0-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfffﬀ-ﬆ{_SPACES}]")


def storable(text: str) -> str:
    """Returns text with composed accents and fractions, plain spaces and ligatures spelt out.

    It holds nothing that a database would refuse.
    """
    plain = _UNWANTED.sub(lambda match: _REPLACEMENTS.get(match[0], ""), text)
    return with_fractions(unicodedata.normalize("NFC", plain))
