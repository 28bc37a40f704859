"""Names a measure in a budget speech with the speech's own words."""

import re
from typing import NamedTuple

from extraction.extractors.builtin.sentence import Sentence
from extraction.extractors.builtin.spans.measures import WORD, noun_phrase, worded


class NameParts(NamedTuple):
    tax: str
    """As in "stamp duty exemption"."""
    target: str
    """As in "on employment contracts", or empty."""
    change: str
    topic: str
    is_known: bool
    """The sentence says "the tax", as of one already brought up."""
    is_specific: bool
    """False for words as broad as "tax incentives"."""


def name_parts(sentence: Sentence, cue: re.Match[str]) -> NameParts | None:
    """Returns the parts of a name for the tax measure that `cue` announces, if there is one."""
    hits = [hit for _, hit in sentence.topics] + sentence.find("tax")
    hits = hits or sentence.find("concession")
    outcome = sentence.language.pattern("outcome")
    hits = [hit for hit in hits if not outcome.match(sentence.plain, hit.end() + 1)]
    if not hits:
        return None
    clause = sentence.plain.rfind(",", 0, cue.start()) + 1
    core = min(hits, key=lambda hit: (hit.start() < clause, hit.start(), -hit.end()))
    start, end, qualified = _widen(sentence, core)
    topic = next((row for row, hit in sentence.topics if start <= hit.start() < end), "")
    target = _target_after(sentence, end) or _target_elsewhere(sentence, cue, clause, (start, end))
    tax = re.sub(r" ?\([^()]*\)", "", sentence.text[start:end])
    if start == 0 and tax[1:].islower():
        tax = tax.lower()
    change = _change(sentence, cue, (start, end))
    is_known = any(word.end() + 1 == start for word in sentence.find("definite"))
    return NameParts(tax, target, change, topic, is_known, bool(topic or qualified or target))


def name(parts: NameParts, sentence: Sentence) -> str:
    language = sentence.language
    words = f"{parts.tax} {parts.target}".strip()
    is_concession = language.count(parts.tax, "concession")
    if parts.change and not (is_concession and parts.change in ("exemption", "introduction")):
        words = worded(f"long_{parts.change}", words, language)
    return words[0].upper() + words[1:]


def _widen(sentence: Sentence, core: re.Match[str]) -> tuple[int, int, bool]:
    """Returns the span of a tax's whole phrase, and whether a qualifying word was added.

    It widens "duty" to "tobacco excise duty exemption".
    """
    parts = [hit.span() for _, hit in sentence.topics]
    parts += [hit.span() for hit in sentence.find("tax") + sentence.find("concession")]
    start, end = core.span()
    for first, last in sorted(parts):
        if last > end and _is_glue(sentence, end, first):
            end = last
    for first, last in sorted(parts, reverse=True):
        if first < start and _is_glue(sentence, last, start):
            start = first
    stops = sentence.language.pattern(
        "openers", "object_ends", "filler", "changed", "changing", "change"
    )
    qualified = False
    for word in list(WORD.finditer(sentence.plain, 0, start))[:-4:-1]:
        if word[0][0] == "(":
            continue
        if (
            not word[0][0].isalpha()
            or stops.fullmatch(word[0])
            or sentence.language.rows_in("changes", word[0])
        ):
            break
        start, qualified = word.start(), True
    return start, end, qualified


def _is_glue(sentence: Sentence, start: int, end: int) -> bool:
    between = re.sub(r"\([^()]*\)", "", sentence.plain[start:end]).strip(" -")
    return not between or bool(sentence.language.pattern("tax_glue").fullmatch(between))


def _target_after(sentence: Sentence, offset: int) -> str:
    language = sentence.language
    for link in sentence.find("object_begins", "object_added"):
        is_near = link.start() >= offset and sentence.words_between(offset, link.start()) <= 14
        if is_near and (words := noun_phrase(sentence, link.end(), len(sentence.text))):
            is_added = language.pattern("object_added").fullmatch(link[0])
            return _for(words, sentence) if is_added else f"{link[0]} {words}"
    return ""


def _target_elsewhere(
    sentence: Sentence, cue: re.Match[str], clause: int, tax: tuple[int, int]
) -> str:
    """Returns what a tax falls on, where no link such as "on" follows the tax.

    It reads "exempt newsprint from duty", "exempt from duty newsprint" and "firms will be given".
    """
    changes = sentence.language.rows_in("changes", sentence.plain[: tax[0]])
    verbs = [(kind, hit) for kind, hit in changes if hit.start() >= cue.start()]
    if not verbs:
        stretches = [(cue.end(), tax[0]), (0, tax[0]), (clause, tax[0])]
    elif verbs[0][0] == "exemption":
        stretches = [
            (verbs[0][1].end(), tax[0]),
            (tax[1], len(sentence.text)),
            (clause, cue.start()),
        ]
    else:
        stretches = [(verbs[0][1].end(), tax[0])]
    for start, end in stretches:
        if words := noun_phrase(sentence, start, end):
            is_proper = start > 0 or not words[1:].islower()
            return _for(words if is_proper else words.lower(), sentence)
    return ""


def _for(words: str, sentence: Sentence) -> str:
    return f"{sentence.language.wording.get('for', '')} {words}".strip()


def _change(sentence: Sentence, cue: re.Match[str], tax: tuple[int, int]) -> str:
    """Returns the kind of change that is announced, or "" if none is.

    A verb before the announcement gives a purpose instead, as does an active one well after the
    tax.
    """
    start, end = tax
    for kind, hit in sentence.language.rows_in("changes", sentence.plain):
        at = hit.start()
        is_passive = any(sentence.preceded_by(verb, at, 11) for verb in ("passive", "be"))
        if min(cue.start(), start) <= at < start or (at >= end and (is_passive or at < end + 16)):
            return kind
    return ""
