"""The small pattern language of the country and language files.

`tax*` is any word that begins so, `(a|b c)` a choice, `(a|b)?` a choice that may be absent, `#` a
number, and `...` up to six words within a sentence. Patterns match lower-case, flattened text.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from extraction.parsing.marks import VULGAR_FRACTIONS

_TOKEN = re.compile(r"\([^()]*\)\?(?: |$)| \.\.\. |.", re.DOTALL)
_FEW_INITIALS = 8
_MARKS = {
    "*": r"\w*",
    "#": rf"(?:\d+(?:[.,/]\d+)*[{VULGAR_FRACTIONS}]?|[{VULGAR_FRACTIONS}])",
    "(": "(?:",
    ")": ")",
    "|": "|",
    " ": "[ -]",
    "-": "[ -]?",
    "'": "['’]",
    " ... ": r",? (?:[^ ;]+ ){0,6}?",
}


def expression(phrase: str) -> str:
    """Returns a phrase as a regular expression. Raises ValueError if it is malformed."""
    phrase = " ".join(phrase.lower().split())
    if not re.search(r"[^\s*().|?]", phrase):
        raise ValueError("it has no words")
    if not re.fullmatch(r"(?:[^()|]|\([^()]+\))*", phrase):
        raise ValueError("a choice is written (one|other), with no brackets inside it")
    if phrase.endswith(")?"):
        raise ValueError("it may not end with an optional choice")
    return _translate(phrase)


def _translate(phrase: str) -> str:
    return "".join(
        f"(?:{_translate(token.rstrip()[:-1])}[ -])?"
        if token.startswith("(") and len(token) > 1
        else _MARKS.get(token) or re.escape(token)
        for token in _TOKEN.findall(phrase)
    )


def compile_phrases(phrases: Iterable[str]) -> re.Pattern[str]:
    """Returns a pattern for any of the phrases as whole words, trying longer phrases first."""
    by_initial: defaultdict[str, list[str]] = defaultdict(list)
    for phrase in sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase)):
        for source in _spell_out_first_choice(phrase):
            initial = source[0] if source[0].isalpha() else ""
            by_initial[initial].append(source[len(initial) :])
    # Branching on the first letter spares the engine from trying every phrase at every word. With
    # few initials the engine can skip straight to them, but only if the pattern begins with the
    # letter, so the check for a word's start then comes after it.
    is_sparse = len(by_initial) <= _FEW_INITIALS and "" not in by_initial
    before, after = ("", r"(?<!\w.)") if is_sparse else (r"(?<!\w)", "")
    branches = [f"{initial}{after}(?:{'|'.join(rest)})" for initial, rest in by_initial.items()]
    return re.compile(rf"{before}(?:{'|'.join(branches) or '(?!)'})(?:(?!\w)|(?<!\w))")


def _spell_out_first_choice(phrase: str) -> list[str]:
    choice = re.match(r"\(([^()]+)\)(?!\?)", phrase)
    if not choice:
        return [expression(phrase)]
    return [expression(option + phrase[choice.end() :]) for option in choice[1].split("|")]


def fold(text: str) -> str:
    """Returns the text in lower case at the same length, so that offsets carry over."""
    return text.replace("İ", "i").lower()
