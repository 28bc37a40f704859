"""Names a finance bill's change of tax, and gives its instrument and direction."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import takewhile
from typing import NamedTuple

from extraction.extractors.builtin.sentence import Sentence
from extraction.extractors.builtin.spans.measures import worded
from extraction.lexicon.effects import ANY_TAX, SIGNS, Effect, effect_of
from extraction.lexicon.languages import Language
from extraction.lexicon.patterns import fold

_OBJECT_WORDS = 7
"""The most words that a name gives to what the change applies to."""
_OLD_AND_NEW = re.compile(r"(\d+(?:\.\d+)?) ?(?:%|per ?\w+)? \w+ (\d+(?:\.\d+)?) ?(?:%|per)")


class Change(NamedTuple):
    name: str
    effect: Effect


def described(note: list[Sentence], tax: str) -> Change | None:
    """Returns the change of a rate, a relief or a tax that a note describes, if it does."""
    language = note[0].language
    for at, sentence in enumerate(note):
        if sentence.has("present_law"):
            continue
        if sentence.has("procedure"):
            return None
        # A list, or a sentence that a page's foot has broken, runs on.
        is_open = not sentence.text.endswith(".")
        text = " ".join(one.text for one in note[at : at + 1 + is_open])
        low = fold(text)
        for cue in ("tax_rate", "tax_relief", "new_tax"):
            if hit := language.pattern(cue).search(low):
                if cue == "tax_relief" and language.count(low, "tax_withheld"):
                    return None
                return _change(cue, _kind(cue, low, language), text, hit, tax, language)
    return None


def substituted(
    sentence: Sentence, heading: str, tax: str, old: Decimal, new: Decimal
) -> Change | None:
    """Returns the change that a clause makes by putting one figure in place of another."""
    language, kind = sentence.language, "increase" if new > old else "cut"
    if language.count(f"{heading} {sentence.text}", "procedure"):
        return None
    for text in (sentence.text, heading):
        for cue in ("tax_relief", "tax_rate"):
            if hit := language.pattern(cue).search(fold(text)):
                own = _tax_in(text, language) or _tax_in(heading, language) or tax
                return _change(cue, kind, text, hit, own, language)
    tax = _tax_in(sentence.text, language) or _tax_in(heading, language) or tax
    if not tax or not sentence.has("rate"):
        return None
    # With no word on what the percentage is of, a higher one may be more tax or more relief.
    section = re.search(rf"(?:{language.pattern('section').pattern}) \w+", sentence.low)
    topic = worded("percentage_in", tax, language) + (
        f" ({sentence.quote(section)})" if section else ""
    )
    return Change(
        _capital(worded(f"long_{kind}", topic, language)), Effect(_instrument(tax, "", language))
    )


def _kind(cue: str, low: str, language: Language) -> str:
    """Returns the kind of change, as a row of the language's `changes`, or "" if it is unclear."""
    if cue == "tax_relief":
        if language.count(low, "relief_ends"):
            return "repeal"
        if language.count(low, "relief_narrows"):
            return "restriction"
    kinds = [
        kind
        for kind, hit in language.rows_in("changes", low)
        if not language.count(hit[0], "tax_relief")
    ]
    if cue == "new_tax":
        return "repeal" if "repeal" in kinds else "introduction"
    if moved := next((kind for kind in kinds if kind in ("cut", "increase")), ""):
        return moved
    if language.count(low, "relief_grows"):
        return "increase" if cue == "tax_relief" else ""
    if cue == "tax_relief":
        return "expansion" if {"extension", "expansion"} & {*kinds} else "introduction"
    if figures := _OLD_AND_NEW.search(low):
        return "increase" if Decimal(figures[2]) > Decimal(figures[1]) else "cut"
    return ""


def _change(
    cue: str, kind: str, text: str, hit: re.Match[str], tax: str, language: Language
) -> Change | None:
    own = _tax_in(text[hit.start() :], language) if cue != "tax_relief" else ""
    tax = (tax if own in tax else own) or _tax_in(text, language) or worded("tax", "", language)
    target = next(filter(None, _objects(text, hit, language)), "")
    if cue == "tax_relief":
        relief = _relief(hit, language)
        if not target and " " not in relief:
            return None
        topic = worded("relief_from", tax, language).replace("*", relief)
    else:
        topic = worded("rate_of", tax, language) if cue == "tax_rate" else tax
    if target and fold(target) not in fold(topic):
        topic = f"{topic} {language.wording.get('for', '')} {target}"
    is_new_relief = cue == "tax_relief" and kind == "introduction"
    name = topic if is_new_relief else worded(f"long_{kind or 'other'}", topic, language)
    sign = SIGNS.get(kind, 0) * (-1 if cue == "tax_relief" else 1)
    payers = f"{hit[0]} {target}" if cue == "tax_rate" and target else text
    return Change(_capital(name), Effect(_instrument(tax, payers, language), sign or None))


def _tax_in(text: str, language: Language) -> str:
    """Returns the first tax that the text names, by its topic or else by the words before "tax"."""
    low = fold(text)
    for _, hit in language.rows_in("topics", low):
        if language.count(hit[0], "tax"):
            printed = text[hit.start() : hit.end()]
            return printed if printed.isupper() and " " not in printed else hit[0].replace("-", " ")
    other = re.search(rf"((?:[a-z]+ ){{1,2}})({language.pattern('tax_noun').pattern})", low)
    if not other:
        return ""
    small = language.pattern("object_stop", "object_filler", "object_lead", "object_joint")
    words = list(takewhile(lambda word: not small.fullmatch(word), reversed(other[1].split())))
    return " ".join([*reversed(words), other[2]]) if words else ""


def _relief(hit: re.Match[str], language: Language) -> str:
    """Returns the relief as a noun: "deduction" for "deductible"."""
    for noun in ("deduction", "exemption"):
        if language.pattern(f"{noun}_words").fullmatch(hit[0]):
            return language.cues[f"{noun}_words"][0]
    return hit[0]


def _instrument(tax: str, payers: str, language: Language) -> str:
    if "income_tax" not in language.topics_in(tax):
        return effect_of(tax, language).instrument or ANY_TAX
    if language.count(tax, "corporate_payer"):
        return "corporate"
    # One income tax law may cover people and companies alike.
    kinds = [kind for kind in ("personal", "corporate") if language.count(payers, f"{kind}_payer")]
    return kinds[0] if len(kinds) == 1 else ANY_TAX


def _objects(text: str, hit: re.Match[str], language: Language) -> Iterator[str]:
    """Yields the phrases that may say what a change applies to, the likeliest first."""
    low, leads = fold(text), language.pattern("object_lead")

    def after(pattern: re.Pattern[str], start: int, end: int = len(low)) -> Iterator[str]:
        return (_phrase(text[lead.end() :], language) for lead in pattern.finditer(low, start, end))

    subjects = list(after(language.pattern("subject_lead"), 0, hit.start()))
    if any(hit.start() - word.end() == 1 for word in language.pattern("as_a").finditer(low)):
        yield from reversed(subjects)
    if not leads.match(low, hit.end() + 1):
        yield _phrase(text[hit.end() :], language)
    yield from after(leads, hit.end())
    yield from after(language.pattern("amount_lead"), hit.end())
    yield from reversed(subjects)


def _phrase(text: str, language: Language) -> str:
    """Returns the noun phrase that opens the text, or "" if it is a figure or is vague."""
    text = re.split(r"[,;.(\"“)]", re.sub(r"^[\s:]*\(\w\)", "", text))[0]
    words: list[str] = []
    low = fold(text)
    stop = language.pattern("object_stop").search(low)
    for word in text[: stop.start() if stop else None].split():
        is_filler = language.pattern("object_filler").fullmatch(fold(word))
        if not is_filler and (words or not _is_joint(word, language)):
            words.append(word)
    if (
        not words
        or re.search(r"\d", words[0])
        or language.pattern("no_object").match(fold(" ".join(words)))
    ):
        return ""
    if len(words) > _OBJECT_WORDS:
        joints = [at for at in range(2, _OBJECT_WORDS + 1) if _is_joint(words[at], language)]
        words = words[: joints[-1] if joints else _OBJECT_WORDS]
    while words and _is_joint(words[-1], language):
        words.pop()
    return " ".join(words)


def _is_joint(word: str, language: Language) -> bool:
    return bool(language.pattern("object_joint", "object_lead").fullmatch(fold(word)))


def _capital(name: str) -> str:
    return name[0].upper() + name[1:]
