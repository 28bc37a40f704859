"""Names a budget's measure from its own verb and that verb's object, so that the name is true."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extraction.extractors.builtin.budgets.changes import (
    KEEP,
    RELIEF,
    TAX,
    Change,
    Thing,
    Voice,
    subject_before,
    thing_in,
)
from extraction.extractors.builtin.budgets.lines import Line
from extraction.extractors.builtin.sentence import Sentence
from extraction.extractors.builtin.spans.measures import worded
from extraction.lexicon.languages import Language

LONGEST = 10
"""The most words in what a name says is changed."""
_QUOTED = 15
"""The most words that a name quotes, where it can only quote."""
_WORD = re.compile(r"[^\s,;:()“”\"]+")
_END = re.compile(r"[;:#•]|\.(?:\s*$| [A-Z])| [-–—] |—")
_BRACKETS = re.compile(r"\([^()]*\)")
_TITLED = re.compile(r"(?:[\d.]+ )?([^\W\d_][^–—.]{5,110}?) [–—] [A-Z]")
_NUMBERED = re.compile(r"^\W*(?:[A-Z]?[\d.]+|[IVX]+\.) ")
_LOOK_BACK = 8
"""How many sentences before a measure may say what "it" or "the duty" is."""
_WORDING = {"grant": "", "easing": "expansion"}


class _Part(NamedTuple):
    link: str
    words: list[str]
    is_quantity: bool


def name_of(lines: Sequence[Line], members: Sequence[int], direction: int | None) -> str:
    """Returns the name of a measure. Its sentences come with the best announcement first."""
    head = lines[members[0]]
    language = head.sentence.language
    titled = _TITLED.match(head.sentence.text)
    if titled and not language.count(titled[1], "speakers", "auxiliary"):
        return _capital(titled[1])
    main = next((c for c in head.changes[:1] if c.voice is not Voice.ASIDE or c.direction), None)
    others = [(head, c) for c in head.changes[1:2] if c.is_fiscal]
    others += [
        (lines[at], c)
        for at in members[1:3]
        for c in lines[at].changes[:1]
        if c.is_announced and c.is_fiscal
    ]
    for line, change in [*([(head, main)] if main else []), *others]:
        agrees = not direction or change.direction != -direction
        if agrees and (name := name_of_change(line.sentence, change)):
            return name
    own = phrase(head.sentence, *main.words) if main else ""
    if main and main.is_fiscal and not _is_specific(own, language):
        # "It" or "the duty" is named in a sentence just before.
        for words in _antecedents(lines, members[0]):
            is_same = own.rpartition(" ")[2].lower() in words.lower() or language.count(
                own, "stands_for"
            )
            if is_same and _thing(words, language) is main.thing and main.direction == direction:
                return _worded(main.kind, words, language)
            if _thing(words, language) is not Thing.OTHER:
                return _by_direction(words, direction, language)
    return _by_direction(opening_of(head), direction, language)


def name_of_spending(line: Line) -> str:
    sentence, language = line.sentence, line.sentence.language
    for change in sorted(line.changes, key=lambda change: not change.is_announced)[:2]:
        words = phrase(sentence, *change.words, kind="grant")
        if change.voice is not Voice.ASIDE and _is_specific(words, language) and " " in words:
            is_plain = change.kind in ("grant", "taxing", "spend")
            return _worded("spend" if is_plain else change.kind, words, language)
    return named("spending_measure", opening_of(line), language)


def name_of_change(sentence: Sentence, change: Change) -> str:
    """Returns a name such as "Cut in duty on tea", or "" if the clause does not say enough."""
    language, kind = sentence.language, change.kind
    if kind == KEEP:
        return ""
    words = phrase(sentence, *change.words, kind=kind)
    after = phrase(sentence, change.verb[1], len(sentence.text), kind=kind)
    joins = language.wording.get("for", "")
    if kind == "exemption":
        who, tax = _exempt(sentence, change)
        if not _is_specific(f"{who} {tax}", language):
            return ""
        if tax:
            return _worded(kind, f"{tax} {joins} {who}" if who else tax, language)
        is_tax = _thing(who, language) is Thing.TAX
        return _worded(kind if is_tax else "exempt", who, language)
    if change.voice is Voice.PASSIVE and _thing(words, language) is Thing.OTHER:
        who = words if _is_specific(words, language) else ""
        if _thing(after, language) is not Thing.OTHER and kind in (
            "grant",
            "taxing",
            "introduction",
        ):
            link = joins if kind == "grant" else language.wording.get("on", joins)
            words = f"{after} {link} {who}" if who and len(after.split()) < 6 else after
            kind = "grant"
    elif change.voice is Voice.PASSIVE and kind in (
        "extension",
        "expansion",
        "grant",
        "introduction",
    ):
        to = language.pattern("name_links", "new_figure").match(sentence.low, change.verb[1] + 1)
        if to and _is_specific(after, language) and len(f"{words} {after}".split()) < _QUOTED:
            words = f"{words} {to[0]} {after}"
    if not _is_specific(words, language):
        return ""
    if kind == "taxing" and _thing(words, language) is not Thing.OTHER:
        kind = "grant"
    # "Cigars will go up" raises no cigars, so a name must hold a tax or a relief.
    if _thing(words, language) is Thing.OTHER and (kind != "taxing" or not change.is_announced):
        return ""
    about = language.pattern("about").match(sentence.low)
    if about and not language.count(words, "name_links"):
        comma = sentence.text.find(",", about.end())
        if what := _short(phrase(sentence, about.end(), max(comma, 0)), language):
            words = f"{words} {joins} {what}"
    return _worded(kind, words, language)


def subject_of(line: Line) -> str:
    """Returns the tax or relief that a sentence is about, if it says which."""
    language = line.sentence.language
    phrases = (words for words in _fiscal_phrases(line.sentence) if _is_specific(words, language))
    return next((words for words in phrases if _thing(words, language) is not Thing.OTHER), "")


def opening_of(line: Line) -> str:
    """Returns the first words of a sentence's main clause, as they stand."""
    sentence = line.sentence
    verb = sentence.language.pattern("has_decided", "decides", "auxiliary").search(sentence.low)
    start = verb.start() if verb else 0
    if verb and not sentence.language.pattern("speakers").match(sentence.low, start):
        start = subject_before(sentence, start)[0]
    words = _NUMBERED.sub("", sentence.text[start:]).split()
    return f"“{' '.join(words[:_QUOTED]).rstrip('.,;:')}{'…' * (len(words) > _QUOTED)}”"


def _antecedents(lines: Sequence[Line], head: int) -> Iterator[str]:
    """Yields what a sentence and those before it are about, back to a heading or a measure."""
    for line in lines[max(head - _LOOK_BACK, 0) : head + 1][::-1]:
        if line.is_heading:
            words = _NUMBERED.sub("", line.sentence.text).strip(" .:")
            if len(words.split()) <= _QUOTED and not words.isupper():
                yield from filter(None, [_short(words, line.sentence.language)])
            return
        is_near = lines[head].sentence.block - line.sentence.block <= 1
        if is_near and (words := subject_of(line)):
            yield words
        if line.is_decided and line is not lines[head]:
            return


def named(template: str, words: str, language: Language) -> str:
    return _capital(worded(template, words, language))


def phrase(sentence: Sentence, start: int, end: int, kind: str = "") -> str:
    """Returns the noun phrase that opens a range, without its figures, dates and conditions."""
    language = sentence.language
    kept: list[str] = []
    is_dropping = False
    for link, words, is_quantity in _parts(sentence, start, end):
        is_of = bool(language.pattern("possessive").fullmatch(link))
        fits: object = language.pattern("name_links").fullmatch(link) or (
            kind in ("extension", "expansion", "grant", "restriction")
            and language.pattern("new_figure").fullmatch(link)
        )
        if (
            kind == "repeal"
            and language.pattern("freed_from").fullmatch(link)
            and not (is_of or is_quantity)
        ):
            fits = not _is_specific(" ".join(kept), language)
            link = language.wording.get("on", link)
        if is_dropping and link in kept and not is_of:
            break
        if kept and (is_quantity or not fits or (is_dropping and is_of)):
            if not is_quantity and not is_of and _is_specific(" ".join(kept), language):
                break
            is_dropping = True
        elif not kept and language.pattern("infinitive").fullmatch(link):
            return ""
        elif kept and not is_of and not _is_specific(" ".join(words), language):
            is_dropping = True
        elif words and (kept or not (is_quantity and link)):
            room = LONGEST - len(kept) - bool(kept)
            if len(words) > room and (room < 3 or _is_specific(" ".join(kept), language)):
                break
            kept += [*([link] if kept else []), *words[:room]]
            is_dropping = False
    loose = language.pattern(
        "title_joins", "links", "name_filler", "adverb", "auxiliary", "dangling"
    )
    while kept and loose.fullmatch(kept[-1].lower().rstrip(",")):
        kept.pop()
    text = " ".join(kept).rstrip(",.-")
    if language.count(text, "has_decided", "announces"):
        return ""
    opens = not sentence.text[:start].strip(" 0123456789.")
    is_plain = kept and kept[0][1:].islower() and not (len(kept) > 1 and kept[1][0].isupper())
    return text[0].lower() + text[1:] if opens and is_plain else text


def _parts(sentence: Sentence, start: int, end: int) -> Iterator[_Part]:
    """Yields the stretches between prepositions, up to the end of the clause."""
    language = sentence.language
    text = _BRACKETS.sub(lambda hit: " " * len(hit[0]), sentence.text)
    low = _BRACKETS.sub(lambda hit: " " * len(hit[0]), sentence.low)
    ends = language.pattern("name_ends", "auxiliary", "next_clause")
    stops = [
        hit.start() for hit in _END.finditer(text, start, end) if not _abbreviates(sentence, hit)
    ]
    first = _WORD.search(text, start, end)
    stops += [
        hit.start()
        for hit in ends.finditer(low, first.end() if first else end, end)
        if low[hit.start() - 1] != "-"
    ]
    if first and language.pattern("auxiliary", "relative", "reports_it").fullmatch(
        first[0].lower()
    ):
        return
    end = min([end, *stops])
    links = [
        hit
        for hit in language.pattern("links").finditer(low, start, end)
        if "-" not in (low[hit.start() - 1 : hit.start()], low[hit.end() : hit.end() + 1])
    ]
    edges = [start, *(edge for hit in links for edge in hit.span()), end]
    quantity, filler = language.pattern("quantity"), language.pattern("name_filler")
    verbs = language.pattern("title_joins", "bare_verb")
    months = {month.lower() for month in language.months}
    for number, (left, right) in enumerate(zip(edges[::2], edges[1::2], strict=True)):
        words = [
            hit[0] + "," * (text[hit.end() : hit.end() + 1] == ",")
            for hit in _WORD.finditer(text, left, right)
        ]
        bare = [word.lower().strip(",.") for word in words]
        counts = [
            any(map(str.isdigit, word))
            or not any(map(str.isalpha, word))
            or word in months
            or bool(quantity.fullmatch(word))
            for word in bare
        ]
        own = [w for w, b, counted in zip(words, bare, counts, strict=True) if not counted]
        while own and (
            filler.fullmatch(own[0].lower().strip(","))
            or (len(own) > 1 and verbs.fullmatch(own[0]))
        ):
            own.pop(0)
        link = links[number - 1][0] if number else ""
        # "On 15 kinds of paper" still says what is taxed, and "by Rs 2 a kilo" does not.
        names_a_thing = language.pattern("object_begins").fullmatch(link) and own and not counts[-1]
        is_quantity = (
            any(counts) and not names_a_thing and _thing(" ".join(own), language) is Thing.OTHER
        )
        # "For one year and a smaller rebate" goes on to another matter.
        is_quantity |= bool(
            number and counts[:1] == [True] and language.count(" ".join(bare), "title_joins")
        )
        is_unit = bool(language.pattern("unit_link").fullmatch(link))
        # "A 5 per cent levy" goes on after its "per".
        if is_unit and _thing(" ".join(own), language) is not Thing.OTHER:
            link, is_quantity = "", False
        yield _Part(
            link, [] if is_quantity and not number else own, is_quantity or (is_unit and bool(link))
        )


def _abbreviates(sentence: Sentence, stop: re.Match[str]) -> bool:
    word = sentence.low[: stop.start()].rpartition(" ")[2]
    return stop[0][0] == "." and word in sentence.language.abbreviations


def _exempt(sentence: Sentence, change: Change) -> tuple[str, str]:
    """Returns what is exempted and from which tax. Either may be empty."""
    language, low = sentence.language, sentence.low
    start = change.verb[1]
    for link in language.pattern("freed_from").finditer(low, start):
        tax = next(_parts(sentence, link.end(), len(low)), None)
        last = [
            hit.end() for hit in language.pattern(*TAX).finditer(low, link.end(), link.end() + 45)
        ]
        if not (tax and last):
            continue
        words = phrase(sentence, link.end(), last[-1])
        if _thing(words, language) is not Thing.TAX:
            continue
        if change.voice is Voice.PASSIVE:
            return _short(phrase(sentence, *change.words), language), words
        who = phrase(sentence, start, link.start()) or phrase(sentence, last[-1], len(low))
        return _short(who, language), words
    return _short(phrase(sentence, *change.words), language), ""


def _short(words: str, language: Language) -> str:
    return words if _is_specific(words, language) else ""


def _fiscal_phrases(sentence: Sentence) -> Iterator[str]:
    """Yields the phrase around each word for a tax or a relief."""
    language = sentence.language
    stops = language.pattern(
        *("links", "name_ends", "name_filler", "auxiliary", "adverb", "determiner", "title_joins"),
        *("speakers", "quantity", "participle", "continuous", "changing", "proposal"),
    )
    for hit in language.pattern(*TAX, *RELIEF, "bounds").finditer(sentence.low):
        start = hit.start()
        for word in list(_WORD.finditer(sentence.low, 0, start))[:-3:-1]:
            is_verb = language.rows_in("budget_changes", word[0])
            if (
                is_verb
                or stops.fullmatch(word[0])
                or not word[0][0].isalpha()
                or sentence.low[word.end()] != " "
            ):
                break
            start = word.start()
        yield phrase(sentence, start, len(sentence.text))


def _thing(words: str, language: Language) -> Thing:
    return thing_in(words.lower(), language)


def _is_specific(words: str, language: Language) -> bool:
    empty = language.pattern("generic", "links", "adverb", "participle")
    return any(
        not empty.fullmatch(word.lower()) for word in _WORD.findall(words) if word[0].isalpha()
    )


def _worded(kind: str, words: str, language: Language) -> str:
    kind = _WORDING.get(kind, kind)
    return named(f"long_{kind}", words, language) if kind else _capital(words)


def _by_direction(words: str, direction: int | None, language: Language) -> str:
    return named({1: "tax_rise", -1: "tax_cut", None: "long_other"}[direction], words, language)


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]
