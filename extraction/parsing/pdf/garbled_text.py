"""Detects a text layer that is nonsense because its fonts do not map glyphs to characters."""

import re

# Control codes, unknown and private characters, and the phonetic, archaic and combining ranges
# that raw glyph numbers fall into. Letters of living languages there (ơ, ư, ș, ț, ə) are left out.
_STRANGE = re.compile(
    "[\0-\x08\x0b\x0e-\x1f\x80-\x9f\u0180-\u019f\u01a2-\u01ae\u01b1-\u0217\u021c-\u0258"
    "\u025c-\u02af\u0340-\u0373\u03d8-\u03ff\ue000-\uf8ff\ufffd]"
)
# Leaders and rules in sound documents are often one unmapped character repeated.
_REPEATED = re.compile(r"([^\w\s])\1{3,}")
_LONG_WORD = re.compile(r"(?<!\S)(?=\S*[A-Za-z]{2})[!-~]{5,}(?!\S)")
# Capitals or symbols in mid-word, as in "dZ^hZz" and "pA#kQ". "ProfileOfTheEconomy" has neither.
_JUMBLE = re.compile(r"[a-z][A-Z](?![a-z]{2})|[A-Za-z][#$%*+<=>@\\^`{|}~][A-Za-z]")
_VOWEL = re.compile("[aeiouAEIOU]")
_LETTER = re.compile("[A-Za-z]")
_SAMPLE = 60


def is_garbled(text: str) -> bool:
    """Whether a page's raw text layer, control codes included, is nonsense."""
    if _STRANGE.search(text):
        plain = _REPEATED.sub("", text)
        ink = len("".join(plain.split()))
        strange = len(_STRANGE.findall(plain))
        if strange >= 10 and strange > ink / 8:
            return True
        if ink < 20 and len(_STRANGE.findall(text)) > 200:
            return True
    return _is_scrambled(text)


def _is_scrambled(text: str) -> bool:
    """Whether glyph numbers have been read as ordinary letters, as when "the" reads "WKH"."""
    words = _LONG_WORD.findall(text, max(len(text) // 2 - 500, 0), len(text) // 2 + 500)
    words = list(dict.fromkeys(words))[:_SAMPLE]
    if len(words) < _SAMPLE / 3:
        return False
    joined = "".join(words)
    unpronounceable = len(_VOWEL.findall(joined)) < len(_LETTER.findall(joined)) / 5
    return unpronounceable or sum(bool(_JUMBLE.search(word)) for word in words) > len(words) / 2
