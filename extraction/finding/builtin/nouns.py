"""Lifts a short noun phrase out of a sentence, to say in a name what a measure applies to."""

import re

from extraction.finding.builtin.prose import Sentence

WORD = re.compile(r"[^\W_][\w'’/&-]*|\([^()]*\)|\S")
_LONGEST_OBJECT = 8


def noun_phrase(sentence: Sentence, start: int, end: int) -> str:
    language = sentence.language
    ends, vague = language.pattern("object_ends"), language.pattern("vague_object")
    skipped = language.pattern("filler", "definite")
    words: list[re.Match[str]] = []
    for word in WORD.finditer(sentence.plain, start, end):
        if word[0][0] == "(" or (not words and skipped.fullmatch(word[0])):
            continue
        if word[0] == ":" and len(words) == 1:
            words = []
            continue
        # "Companies" says too little without the clause that follows it.
        goes_on = 0 < len(words) < 3 and vague.fullmatch(words[0][0])
        if (
            not word[0][0].isalpha()
            or len(words) == _LONGEST_OBJECT
            or (ends.fullmatch(word[0]) and not goes_on)
        ):
            break
        words.append(word)
    loose = language.pattern("openers", "filler", "object_ends", "participle")
    while words and loose.fullmatch(words[-1][0]):
        words.pop()
    phrase = " ".join(map(sentence.quote, words))
    unfit = language.pattern(
        "not_an_object", "announces", "changed", "changing", "change", "tax", "concession"
    )
    is_verb = any(hit.start() == 0 for _, hit in language.rows_in("changes", phrase.lower()))
    return (
        "" if is_verb or unfit.match(phrase.lower()) or vague.fullmatch(phrase.lower()) else phrase
    )
