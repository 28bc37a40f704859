"""Tells whether a document presents a budget, and names that budget as the document does."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from extraction.extractors.base import DocumentInfo
from extraction.extractors.builtin.context import Context
from extraction.extractors.builtin.sentence import Sentence, SentenceShape
from extraction.lexicon.countries import Language, load_country, load_language
from extraction.lexicon.patterns import fold
from extraction.parsing.cleaned_text import PageText

_COVER = 600
"""The characters in which a document says what it is."""
_OPENING = 12_000
"""The characters in which a speech says what it presents, after any contents and courtesies."""
_VOICE = 15_000
"""A speech has a sign of its speaker at least once in so many characters."""
_COVER_SENTENCE_WORDS = 30
_LEAST_VOTES = 2
"""The support that a name needs if it is found only in the body. One plain mention gives 1."""
_YEAR = r"(?:1[89]|20)\d\d"
_YEARS = rf"(?<![\d/-])(?:fy ?)?{_YEAR}(?: ?[-–—‑/] ?(?:{_YEAR}|\d\d))?(?![\d]|[-/.]\d)"


class _Name(NamedTuple):
    words: str
    """Such as "Interim Budget"."""
    years: str = ""

    def __str__(self) -> str:
        return f"{self.words} {self.years}"

    @property
    def year(self) -> int:
        return int(self.years.removeprefix("FY")[:4])

    @property
    def is_span(self) -> bool:
        return not self.years.isdigit()


class _Forms(NamedTuple):
    name: re.Pattern[str]
    motion: re.Pattern[str]
    """The year in "I present the estimates for the year 1950-51"."""
    date: re.Pattern[str]


@lru_cache(maxsize=8)
def _forms(language: Language) -> _Forms:
    def cue(*names: str) -> str:
        return f"(?:{language.pattern(*names).pattern})"

    kind, filler = cue("budget_kind"), rf"(?:[ ,:(]+{cue('before_budget_year')}\)?)"
    month = f"(?:{'|'.join(re.escape(fold(name)) for name in language.months)})"
    day = r"\d\d?(?:st|nd|rd|th|hb)?"
    date = rf"(?:{day} (?:of )?{month}|{month} {day}),? {_YEAR}"
    return _Forms(
        re.compile(
            rf"(?:(?P<month>{month},? )?(?P<early>{_YEARS}) (?:{cue('budget_owner')} )?)?"
            rf"(?:(?P<kind>{kind})[ -])?(?P<word>{cue('budget_name', 'budget_statement')})"
            rf"(?: (?P<kind_after>{kind}))?"
            rf"(?:(?P<filler>{filler}{{0,6}})[ ,:–-]+(?P<late>{_YEARS}))?"
            rf"(?: ?\((?P<bracketed>{kind})\))?"
        ),
        re.compile(
            rf"{cue('for_budget_year')}[.,]? (?:(?P<years>{_YEARS})|(?:\w+ )?(?P<first>{date})"
            rf" \w+ (?P<last>{date}))"
        ),
        re.compile(rf"\b{date}\b|\b(?P<iso>{_YEAR}-(?:0[1-9]|1[0-2])-[0-3]\d)\b"),
    )


def is_budget(source: DocumentInfo, pages: Sequence[PageText]) -> bool:
    """Returns whether a document presents a budget, without splitting it into sentences."""
    country = load_country(source.country)
    language = load_language(source.language or country.languages[0])
    text = " ".join(word for page in pages for word in page.text.split())
    return country.announcements_count and _presents_a_budget(source, fold(text), language)


def package_of(context: Context) -> str:
    """Returns the name of the budget that a whole document presents, or "" if it presents none."""
    source, language = context.source, context.language
    text = " ".join(sentence.text for sentence in context.sentences)
    if not _presents_a_budget(source, fold(text), language):
        return ""
    cover, title = _cover(context), _title(source)
    motions = list(_motions(context))
    declared = [
        *_names(cover, language),
        *(n for m in motions[:1] for n in _names(m, language)[:1]),
    ]
    # The kind may be printed apart from the year: "Interim Budget", and then "for 2004-05".
    plain = _plain_word(language)
    kinds = (name.words for name in declared + _names(title, language) if name.words != plain)
    words = next(kinds, plain)
    years = (
        _first_near(_names(cover, language), source)
        or _year_moved(motions, context)
        or _first_near(_names(title, language, delivered=source.year), source)
    )
    if years:
        return f"{words} {years}"
    if words == plain and (nickname := _nickname(motions, language)):
        words = nickname
    elif (name := _commonest(context)) and words in (plain, name.words):
        return str(name)
    if date := _printed_date(cover, context):
        return language.wording.get("budget_of_day", "{topic} {year}").format(
            topic=words, year=date
        )
    own = (
        words if words != plain else " ".join(title.replace(str(source.year), "").split()) or plain
    )
    template = language.wording.get("budget_delivered", "{topic} ({year})")
    return template.format(topic=own[0].upper() + own[1:], year=source.year)


def package_named_in(sentence: Sentence, context: Context) -> str:
    """Returns the recent budget that a sentence of some other document names, if any."""
    source = context.source
    for name in _names(sentence.text, context.language):
        if name.years and source.year - source.window <= name.year <= source.year + 1:
            return str(name)
    return ""


def _title(source: DocumentInfo) -> str:
    return " ".join(source.title.replace("_", " ").split())


def _plain_word(language: Language) -> str:
    return next(iter(language.cues.get("budget_name", ())), "")


def _presents_a_budget(source: DocumentInfo, low: str, language: Language) -> bool:
    def has(text: str, *cues: str) -> bool:
        return bool(language.pattern(*cues).search(text))

    label = fold(f"{_title(source)} {source.kind.replace('_', ' ')}")
    cover, opening = low[:_COVER], low[:_OPENING]
    if has(opening, "enacting_formula", "short_title") and not has(cover, "speaker", "addresses"):
        return False
    if has(opening, "presents_budget") or has(f"{label} . {cover}", "budget_speech"):
        return not has(label, "about_a_budget")
    if has(label, "budget_name", "budget_statement"):
        return not has(label, "about_a_budget")
    heading = _forms(language).name.search(cover[: _COVER // 6])
    if (
        heading
        and (heading["early"] or heading["late"])
        and not has(heading.string, "cites_budget")
    ):
        return not has(f"{label} . {cover}", "about_a_budget")
    voice = len(language.pattern("speaker", "addresses", "this_budget").findall(low))
    return voice >= max(2, len(low) / _VOICE) and has(low, "budget_name", "tax")


def _names(text: str, language: Language, delivered: int | None = None) -> list[_Name]:
    hits = _forms(language).name.finditer(fold(text))
    return [_name(hit, language, delivered) for hit in hits]


def _name(hit: re.Match[str], language: Language, delivered: int | None = None) -> _Name:
    """In a title such as "Budget speech 1996", the year `delivered` may be only the speech's."""
    word = hit["word"] if language.count(hit["word"], "budget_statement") else _plain_word(language)
    parts = (hit["kind"] or hit["bracketed"], word, hit["kind_after"])
    years = hit["late"] or (not hit["month"] and hit["early"]) or ""
    years = re.sub("[–—‑]", "-", years.replace(" ", "").upper())
    if hit["filler"] and years == str(delivered):
        years = ""
    elif years.isdigit() and "fy" in (hit["filler"] or ""):
        years = f"FY{years}"
    return _Name(" ".join(filter(None, parts)).title(), years)


def _first_near(names: list[_Name], source: DocumentInfo) -> str:
    return next((n.years for n in names if n.years and abs(n.year - source.year) <= 1), "")


def _cover(context: Context) -> str:
    """Returns the headings above the first sentence of the text itself."""

    def is_heading(sentence: Sentence) -> bool:
        if sentence.has("presents_budget", "cites_budget"):
            return False
        return sentence.shape is not SentenceShape.PROSE or (
            not sentence.text.endswith(".") and len(sentence.text.split()) < _COVER_SENTENCE_WORDS
        )

    listed = (SentenceShape.CONTENTS, SentenceShape.TABLE)
    first = next(iter(context.sentences), None)
    sentences = (s for s in context.sentences if s is first or s.shape not in listed)
    return " ".join(sentence.text for sentence in takewhile(is_heading, sentences))[:_COVER]


def _motions(context: Context) -> Iterator[str]:
    """Yields the opening's words from each "I rise to present" to the end of its sentence."""
    sentences = takewhile(lambda sentence: sentence.start < _OPENING, context.sentences)
    text = " ".join(sentence.text for sentence in sentences)
    for hit in context.language.pattern("presents_budget").finditer(fold(text)):
        if context.language.count(hit[0], "cites_budget"):
            continue
        rest = re.split(r"(?<=\w\w\w)[.;](?! \d)", text[hit.end() : hit.end() + 200])[0]
        cited = context.language.pattern("cites_budget").search(fold(rest))
        yield text[hit.start() : hit.end()] + rest[: cited.start() if cited else None]


def _year_moved(motions: list[str], context: Context) -> str:
    for motion in motions:
        if years := _first_near(_names(motion, context.language)[:1], context.source):
            return years
        if hit := _forms(context.language).motion.search(fold(motion)):
            if hit["years"]:
                return re.sub("[–—‑]", "-", hit["years"].replace(" ", "").upper())
            return _year_between(hit["first"][-4:], hit["last"][-4:], context)
    return ""


def _year_between(first: str, last: str, context: Context) -> str:
    """Returns the document's name for the fiscal year that it gives by its first and last days."""
    if first == last:
        return first
    if (name := _commonest(context)) and name.years == first:
        return first
    country = context.country
    number = first if country.fiscal_year_named_for == "start" else last
    short = re.compile(rf"\bfy ?(?:{number}|{number[2:]})\b(?![-/]\d)")
    if country.has_file and any(short.search(sentence.low) for sentence in context.sentences):
        return f"FY{number}"
    return f"{first}-{last[2:]}"


def _nickname(motions: list[str], language: Language) -> str:
    """Returns "Resilience Budget" for a speech that presents one, as a year's second may be."""
    for motion in motions:
        for hit in islice(language.pattern("budget_name").finditer(fold(motion)), 1):
            word = motion[: hit.start()].rstrip().rpartition(" ")[2]
            if word.isalpha() and word.istitle() and not language.count(word, "budget_owner"):
                return f"{word} {_plain_word(language)}"
    return ""


def _commonest(context: Context) -> _Name | None:
    """Returns the budget that the body speaks of as its own, and not as past or yet to come."""
    language, year = context.language, context.source.year
    votes: Counter[_Name] = Counter()
    for sentence in context.sentences:
        if not sentence.has("budget_name", "budget_statement"):
            continue
        for hit in _forms(language).name.finditer(sentence.low):
            name = _name(hit, language)
            if not name.years or not year <= name.year <= year + 1:
                continue
            if language.pattern("budget_as_accounts").match(sentence.low, hit.end("word") + 1):
                continue
            if sentence.has("cites_budget"):
                votes[name] -= 1
            # A fiscal year that begins next year is a forecast, unless a motion presents it.
            elif not name.is_span or name.year == year:
                is_subject = sentence.words_between(0, hit.start()) <= 1
                votes[name] += 1 + (is_subject or name.is_span)
    best = max(votes, key=lambda name: (votes[name], name.year), default=None)
    return best if best and votes[best] >= _LEAST_VOTES else None


def _printed_date(cover: str, context: Context) -> str:
    """Returns the day of delivery on the cover, written one way however it is printed."""
    months, year = context.language.months, context.source.year
    for hit in _forms(context.language).date.finditer(fold(cover)):
        numbers = [int(number) for number in re.findall(r"\d+", hit[0])]
        if hit["iso"] and numbers[0] == year:
            return f"{numbers[2]} {months[numbers[1] - 1]} {year}"
        if numbers[-1] == year:
            return f"{numbers[0]} {next(m for m in months if fold(m) in hit[0])} {year}"
    return ""
