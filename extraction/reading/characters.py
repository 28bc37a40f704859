"""The one spelling of characters that stored text uses."""

import re
import unicodedata

_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_SPACES = "\xa0\u202f" + "".join(map(chr, range(0x2000, 0x200B)))
_REPLACEMENTS = _LIGATURES | dict.fromkeys(_SPACES, " ")
_UNWANTED = re.compile(f"[\0-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfffﬀ-ﬆ{_SPACES}]")


def storable(text: str) -> str:
    """Composed accents, plain spaces, ligatures spelt out, and nothing a database would refuse."""
    return unicodedata.normalize("NFC", _UNWANTED.sub(lambda m: _REPLACEMENTS.get(m[0], ""), text))


def is_storable(text: str) -> bool:
    return (
        not _UNWANTED.search(text)
        and "\ufffd" not in text
        and unicodedata.is_normalized("NFC", text)
    )
