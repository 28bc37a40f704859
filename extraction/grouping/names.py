"""Parses the names of acts, so that two ways of writing one name compare equal."""

import re
import unicodedata
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, cached_property, lru_cache

from extraction.lexicon.languages import available_languages
from extraction.ocr_slips import Slip, same_but_for_a_slip, slip_between

_DASH = re.compile(r"[‐-―−]")
_BROKEN_WORD = re.compile(r"(?<=[a-z])-\s+(?=[a-z])")
_DIGIT_IN_WORD = re.compile(r"(?<=[a-z])[01](?=[a-z])")
_MISREAD_YEAR = re.compile(r"\b(?:[1lI]9|2[0O])[\dlIO]{2}\b")
_AS_DIGITS = str.maketrans("lIO", "110")
_TOKEN = re.compile(r"\d+(?:[.,/-]\d+)*|[^\W\d_]+")
_YEAR = re.compile(r"(1[789]\d\d|20\d\d)(?:[/-]\d\d(?:\d\d)?)?")
_CITATION = r"(?P<series>(?:[A-Z][a-z]{0,9}\.? ?){1,3}?)(?:No\.? ?)?(?P<number>\d+(?: ?[/-] ?\d+)?)"
_ACRONYM = re.compile(
    r"(?:(?P<before>\d{4}) )?(?P<letters>[A-Z]{3,10}|(?:[A-Z]\.){3,})"
    r"(?P<kind> [A-Z][a-z]+)?(?:(?: of |[ -]?['’]?)(?P<after>\d\d|\d{4}))?"
)
_CITED_FIRST = re.compile(rf"(?P<aside>{_CITATION})(?:[,:] (?P<title>.+)| \((?P<gloss>.+)\))")
_CITED_LAST = re.compile(r"(?P<title>.+?)(?: \((?P<aside>[^()]+)\)|, (?P<tail>[^,]+))")
_LONGEST = 400
"""The most characters of a name that are parsed."""


@dataclass(frozen=True)
class Vocabulary:
    """The `[names]` tables of all the language files, whose comments explain each row."""

    fillers: frozenset[str]
    kinds: frozenset[str]
    drafts: frozenset[str]
    vague: frozenset[str]
    families: frozenset[str]
    taxing: frozenset[str]
    sequels: frozenset[str]
    english: dict[str, str]
    kin: dict[str, str]
    """Maps each of the topics that tend to change together to the first of them."""
    umbrellas: dict[str, frozenset[str]]
    general: frozenset[str]
    broad: frozenset[str]

    @cached_property
    def common(self) -> frozenset[str]:
        """The words that the titles of many acts have."""
        return self.vague | self.families | self.sequels


def plain(text: str) -> str:
    """Returns the text without accents, ligatures or invisible marks."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text)
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))


def singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("xes", "sses")) else word[:-1]


@cache
def vocabulary() -> Vocabulary:
    """Returns the vocabulary, read once a process: names are compared too often to check files."""
    languages = available_languages()

    def words(row: str) -> frozenset[str]:
        return frozenset(
            plain(word).casefold() for language in languages for word in language.names.get(row, ())
        )

    def lines(row: str) -> list[list[str]]:
        return [line.split() for line in sorted(words(row))]

    return Vocabulary(
        fillers=words("fillers"),
        kinds=words("kinds"),
        drafts=words("drafts"),
        vague=frozenset(map(singular, words("vague"))),
        families=frozenset(map(singular, words("families"))),
        taxing=frozenset(map(singular, words("taxing"))),
        sequels=frozenset(map(singular, words("sequels"))),
        english={pair[0]: pair[1] for pair in lines("english") if len(pair) == 2},
        kin={topic: line[0] for line in lines("kin") for topic in line},
        umbrellas={line[0]: frozenset(line) for line in lines("umbrellas")},
        general=words("general"),
        broad=words("broad"),
    )


class NameForm(IntEnum):
    """How a name is written. The forms that say most about the act come first."""

    TITLE = 0
    ACRONYM = 1
    CITATION = 2


@dataclass(frozen=True, slots=True)
class Name:
    form: NameForm
    words: tuple[str, ...]
    """The words that tell acts apart, in their order. A citation has its series and its number."""
    year: int | None = None
    """The year in the title, which need not be that of enactment."""
    formal: bool = False
    """Ends with its year, as a statute's own title does."""
    kind: str = ""
    """The word for "act" that it uses, if any."""
    compound: bool = False
    """Names two acts, as "the Harbour Act and Salt Act" does."""
    asides: tuple["Name", ...] = ()
    """Acronyms and numbers that are written into it."""

    @property
    def bag(self) -> tuple[str, ...]:
        """The words for comparing: a title's are sorted and without repeats."""
        return tuple(sorted(set(self.words))) if self.form == NameForm.TITLE else self.words

    @property
    def initials(self) -> set[str]:
        letters = "".join(word[0] for word in self.words)
        return (
            {letters, letters + "a"} if self.form == NameForm.TITLE and len(letters) > 1 else set()
        )


@lru_cache(maxsize=65536)
def parse(name: str) -> Name:
    text = " ".join(_BROKEN_WORD.sub("", _DASH.sub("-", plain(name[:_LONGEST]))).split())
    text = _MISREAD_YEAR.sub(lambda year: year[0].translate(_AS_DIGITS), text.strip(" .\"'“”"))
    first, _, rest = text.partition(" ")
    if rest and first.casefold() in vocabulary().fillers:
        text = rest
    if short := _abbreviation(text):
        return short
    if (found := _CITED_FIRST.fullmatch(text)) and (number := _abbreviation(found["aside"])):
        title = parse(found["title"] or found["gloss"])
        main, aside = (title, number) if title.kind or title.formal else (number, title)
        return replace(main, asides=(*main.asides, aside))
    if found := _CITED_LAST.fullmatch(text):
        pieces = re.split("[,;] ", found["aside"] or found["tail"])
        asides = [short for piece in pieces if (short := _abbreviation(piece))]
        if len(asides) == len(pieces):
            title = parse(found["title"])
            return replace(title, asides=(*title.asides, *asides))
    return _title(text)


def name_key(name: str) -> str:
    """Returns a key that ignores a name's case, punctuation, fillers and the place of its year."""
    parsed = parse(name)
    if not parsed.words or len(name) > _LONGEST:
        return " ".join(name.casefold().split())
    return " ".join([*parsed.words, str(parsed.year or "")]).strip()


def same_act(name: str, year: int | None, other_name: str, other_year: int | None) -> bool:
    """Whether two names, each with its year of enactment if known, are surely one act."""
    one, other = parse(name), parse(other_name)
    if not one.words or not other.words:
        return name_key(name) == name_key(other_name) and year == other_year
    if one.form > other.form:
        one, year, other, other_year = other, other_year, one, year
    return _same_time(one, year, other, other_year) and _same_words(one, other)


def is_law_number(name: Name) -> bool:
    """Returns whether a name is a number with its legislature or year, such as 89-44.

    Such a number belongs to one law, whereas a bill's plain number is used again.
    """
    return name.form == NameForm.CITATION and not name.words[-1].isdigit()


def _same_time(one: Name, year: int | None, other: Name, other_year: int | None) -> bool:
    if year and other_year and abs(year - other_year) > 1:
        return False
    if one.year is not None and other.year is not None:
        return one.year == other.year
    if year == other_year and (year or one.year == other.year):
        return True
    if is_law_number(other):
        return True
    if one.year is None and other.year is None:
        return not year or not other_year
    titled, told = (one.year, other_year) if one.year else (other.year, year)
    # With no year at all, "the Revenue Act" could be any of a dozen.
    return titled == told if told else len(one.words) > 2


def _same_words(one: Name, other: Name) -> bool:
    if one.bag == other.bag:
        return True
    if other.form == NameForm.TITLE:
        return same_but_for_a_slip(one.words, other.words)
    if (
        other.form == NameForm.ACRONYM
        and len(other.words[0]) > 3
        and other.words[0] in one.initials
    ):
        return True
    return any(a.bag == b.bag for x, b in ((one, other), (other, one)) for a in x.asides)


def _abbreviation(text: str) -> Name | None:
    words = vocabulary()
    if (found := _ACRONYM.fullmatch(text)) and found["letters"].lower() not in words.kinds:
        kind = (found["kind"] or "").strip().lower()
        year = found["before"] or found["after"]
        letters = found["letters"].replace(".", "").lower()
        known = words.english.get(letters, letters)
        if (not kind or kind in words.kinds) and known not in words.families | words.vague:
            return Name(NameForm.ACRONYM, (letters,), _full_year(year), kind=kind)
    # Initials keep their capitals, so that "PL 89-44" and "PUBLIC LAW 89-44" have one series.
    found = re.fullmatch(_CITATION, re.sub("[A-Za-z]{3,}", lambda word: word[0].title(), text))
    if not found or _YEAR.fullmatch(found["number"]) or found["series"].strip(". ") == "No":
        return None
    series = "".join(filter(str.isupper, found["series"])).lower()
    return Name(NameForm.CITATION, (series, found["number"].replace(" ", "")))


def _full_year(digits: str | None) -> int | None:
    if digits and len(digits) == 2:
        return int(digits) + (1900 if digits >= "60" else 2000)
    return int(digits) if digits else None


def _title(text: str) -> Name:
    words = vocabulary()
    text = _DIGIT_IN_WORD.sub(lambda digit: "ol"[int(digit[0])], text.casefold())
    tokens = _TOKEN.findall(text)
    year, formal = None, False
    if dates := [at for at, token in enumerate(tokens) if _YEAR.fullmatch(token)]:
        at = dates[-1]
        year, formal = int(tokens[at][:4]), at == len(tokens) - 1
        # Two letters between "Act" and its year can only be a misread "of".
        start = at - (at > 1 and len(tokens[at - 1]) == 2 and tokens[at - 2] in words.kinds)
        del tokens[start if tokens[start].isalpha() else at : at + 1]
    tokens = [singular(words.english.get(t, t)) for t in tokens if t not in words.fillers]
    if tokens and not words.kinds.intersection(tokens):
        misread = (k for k in sorted(words.kinds) if slip_between(tokens[-1], k) == Slip.LIKELY)
        tokens[-1] = next(misread, tokens[-1])
    kinds = [at for at, token in enumerate(tokens) if token in words.kinds]
    telling = tuple(token for token in tokens if token not in words.kinds)
    compound = bool(kinds) and kinds[-1] - kinds[0] >= len(kinds)
    return Name(NameForm.TITLE, telling, year, formal, tokens[kinds[0]] if kinds else "", compound)
