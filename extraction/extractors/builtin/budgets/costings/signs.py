"""Reads what a table's caption, header and notes say about the sign of its figures."""

import re
from collections.abc import Iterator

from extraction.extractors.builtin.budgets.costings.lines import plain
from extraction.lexicon.languages import Language

_SYMBOL = re.compile(
    r"""[("'‘“]\s?([-+])(?:ve)?\s?[)"'’”]|(?<![^\s(\[])([-+])(?:ve\b| ?=| sign)"""
    r"|(?:^|(?<=[(\[,;/:])) ?([-+]) (?=[a-z])|(?<![^\s=])([-+])(?=[),;]|$)|(?<!\S)(\+)(?!\S)"
)
_PLUS, _MINUS = "⊕", "⊖"


def stated_sign(text: str, language: Language) -> int:
    """Returns 1 if the text says that a yield is positive, -1 if negative, and otherwise 0."""
    votes = sum(
        sign
        for sentence in re.split(r"(?<=[a-z)]{2})\. | \* ", plain(text))
        if not language.pattern("explains_nil").search(sentence)
        for sign in _statements(sentence, language)
    )
    return (votes > 0) - (votes < 0)


def implied_sign(text: str, language: Language) -> int:
    """Returns 1 if a heading speaks only of yields, -1 if only of costs, and otherwise 0."""
    signs = {sign for _, sign in _effects(plain(text), language)}
    return signs.pop() if len(signs) == 1 else 0


def _statements(sentence: str, language: Language) -> Iterator[int]:
    # In "cost/(saving)", the brackets are the sign.
    for pair in re.finditer(r"\w ?/ ?\(([a-z ]+)\)|\(([a-z ]+)\) ?/ ?\w", sentence):
        yield -implied_sign(pair[1] or pair[2], language)
    marked = _SYMBOL.sub(lambda hit: f" {_PLUS if '+' in hit[0] else _MINUS} ", sentence)
    marked = language.pattern("positive_sign").sub(_PLUS, marked)
    marked = language.pattern("negative_sign").sub(_MINUS, marked)
    for clause in re.split(rf"[,;/()\[\]]|{language.pattern('sign_clauses').pattern}", marked):
        words = " ".join(re.sub(f"[{_PLUS}{_MINUS}]", " ", clause).split())
        effects = _effects(words, language)
        signs = list(re.finditer(f"[{_PLUS}{_MINUS}]", clause))
        if len(signs) == len(effects):
            pairs = list(zip(signs, effects, strict=True))
        elif signs and effects:
            # A statement follows its sign, unless the sign ends it: "costs are positive".
            before = len(" ".join(clause[: signs[0].start()].split()))
            pairs = [(signs[0], next((e for e in effects if e[0] > before), effects[-1]))]
        else:
            continue
        yield from (effect if sign[0] == _PLUS else -effect for sign, (_, effect) in pairs)


def _effects(text: str, language: Language) -> list[tuple[int, int]]:
    """Returns where each phrase for a gain or a loss ends, and which it is."""
    return [
        (hit.end(), 1 if language.pattern("balance_gain").fullmatch(hit[0]) else -1)
        for hit in language.pattern("balance_gain", "balance_loss").finditer(text)
    ]
