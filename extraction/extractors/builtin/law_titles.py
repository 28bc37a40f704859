"""Finds the titles and numbers of laws in a sentence, by their form alone."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from extraction.lexicon.countries import Language

YEAR = r"(?:1[89]|20)\d\d"
_TOKEN = re.compile(r"\([^()]{1,40}\)|(?:[A-Z]\.){2,}|\d\.\d\b|\w[\w'’-]*|\S")
_BRACKET = re.compile(
    r""",? ?\((?:the |or |hereafter )*["“]?([^()"”,;]{2,50})["”]?(?:[,;][^()]*)?\)"""
)
_ACRONYM = re.compile(r"[A-Z][A-Z-]{1,9}(?:[ -]?\d\d|[ -]?\d{4})?(?: Act)?")
_LONGEST = 22
"""The most tokens of a title before or after its word for "Act"."""


@dataclass(frozen=True, slots=True)
class Title:
    name: str
    start: int
    end: int
    year: int | None = None
    """The year in the title, which need not be the year of enactment."""
    stem: str = ""
    """The title's words in lower case, without its year."""
    aliases: tuple[str, ...] = ()
    is_bill: bool = False
    is_number: bool = False
    has_article: bool = False
    """Whether an article precedes it. If not, a heading's words may have run into the title."""


class Grammar:
    """How one language builds a title."""

    def __init__(self, language: Language) -> None:
        def words(*cues: str) -> frozenset[str]:
            return frozenset(word.lower() for cue in cues for word in language.cues.get(cue, ()))

        self.language = language
        self.joins, self.links = words("title_joins"), words("title_links")
        self.articles, self.openers = words("title_article"), words("openers")
        self.ends, self.begins = (
            words("title_ends", "bill_ends"),
            words("title_begins", "bill_begins"),
        )
        self.pointers = words("definite", "title_article") | {"a", "an"}
        self.bills = words("bill_ends", "bill_begins")
        self.head = language.pattern(
            "title_ends",
            "title_begins",
            "bill_ends",
            "bill_begins",
            "fiscal_title_ends",
            "plural_title_ends",
        )
        self.plurals = words("plural_title_ends")
        joins = "|".join(map(re.escape, sorted(self.joins)))
        self.further_year = re.compile(
            rf"(?:,? (?:{joins})|,(?= {YEAR},? (?:{joins}|{YEAR}))) ({YEAR})(?![\d-]| [A-Z])"
        )
        self.year = _year_form(words("title_year"))
        self.year_link = next(iter(language.cues.get("title_year", ())), "")
        self.misread_link = re.compile(r"\bo\w\b")
        self.fiscal_year = _year_form(words("title_year", "yearly_title_year"))


def _year_form(links: frozenset[str]) -> re.Pattern[str]:
    # Any two letters from "o" may be a scanner's "of".
    choices = "|".join([*map(re.escape, sorted(links)), r"o[^nr\s]"])
    return re.compile(rf"(?:,| (?:{choices}))? ?({YEAR})(?!\d|-\d)", re.IGNORECASE)


@lru_cache(maxsize=8)
def grammar(language: Language) -> Grammar:
    return Grammar(language)


def find_titles(text: str, low: str, language: Language) -> list[Title]:
    """Returns the titles and law numbers in one flattened sentence. `low` is its lower case."""
    rules = grammar(language)
    titles: list[Title] = []
    for head in rules.head.finditer(low):
        if not text[head.start()].isupper() or rules.head.match(low, head.end() + 1):
            continue
        if any(
            hit.start() <= head.start() < hit.end()
            for hit in language.pattern("not_a_title").finditer(low)
        ):
            continue
        floor = titles[-1].end if titles else 0
        if head.start() < floor:
            continue
        start, end = head.span()
        if head[0] in rules.begins:
            end = _end_of_title(text, end, rules)
        else:
            start = _start_of_title(text, floor, start, rules)
        if (start, end) == head.span():
            continue
        title = _complete(text, start, end, head[0] in rules.bills, rules)
        if head[0] in rules.plurals and title.year:
            titles += _one_a_year(title, head[0], text, rules)
        elif _is_a_law(title, head[0], text, rules):
            titles.append(title)
    return _with_numbers(_with_other_names(titles, low, rules), text, low, language)


def _one_a_year(title: Title, head: str, text: str, rules: Grammar) -> list[Title]:
    """Returns a title for each year in "the Harbor Acts of 1956 and 1957"."""
    if head not in rules.ends:
        one = next(iter(rules.language.cues.get("title_ends", ())), head)
        name = title.name.replace(head.title(), one)
        title = replace(title, name=name, stem=title.stem.replace(head, one.lower()))
    titles = [title]
    while year := rules.further_year.match(text, titles[-1].end):
        name = title.name.replace(str(title.year), year[1])
        titles.append(Title(name, *year.span(1), int(year[1]), title.stem, has_article=True))
    return titles


def _is_a_law(title: Title, head: str, text: str, rules: Grammar) -> bool:
    """Returns whether a title is really a law's.

    A "Law" or a "Bill" may be a person or a column's head, and a "Plan" anything at all.
    """
    language = rules.language
    if head in language.cues.get("doubtful_title_ends", ()):
        is_person = text[title.end : title.end + 2].strip().isupper() and title.name.endswith(
            head.title()
        )
        return bool(title.year) or (title.has_article and not is_person)
    if head in rules.ends | rules.begins:
        return True
    after = text[title.end : title.end + 28].lower()
    verb = language.pattern("changed", "provided", "enacted").search(after)
    acts = verb is not None and verb.start() <= 4
    return bool(language.pattern("fiscal_title").search(title.stem) and (title.year or acts))


def _start_of_title(text: str, floor: int, head: int, rules: Grammar) -> int:
    """Returns the offset at which a title starts, walking back from "Act".

    Commas and prepositions count as part of the title only if an article opens it.
    """
    tokens = list(_TOKEN.finditer(text, floor, head))[-_LONGEST:]
    sure = start = head
    joined = doubtful = False
    for index in range(len(tokens) - 1, -1, -1):
        word = tokens[index][0]
        low = word.lower()
        if _article_is_inside(tokens, index, rules):
            doubtful = True
        elif low in rules.articles or re.fullmatch(YEAR, low) or _is_modifier(low, rules):
            return start
        elif low in rules.joins and start < head:
            joined = True
        elif (low in rules.links and start < head) or (word == "," and joined):
            doubtful = True
        elif _is_title_word(tokens, index, rules):
            if low in rules.ends and start < head:
                return sure
            start = tokens[index].start()
            sure = sure if doubtful else start
        else:
            return sure
    # A list entry or a table's row has no article to show where the title begins.
    return start if start == 0 else sure


def _is_title_word(tokens: list[re.Match[str]], index: int, rules: Grammar) -> bool:
    """A word such as "First" or "Under" owes its capital to the title only in mid-sentence."""
    word = tokens[index][0]
    if word.lower() in rules.openers:
        follows_word = index > 0 and tokens[index - 1][0].isalpha()
        return word.istitle() and follows_word and word.lower() not in rules.pointers
    return word.lstrip("(")[:1].isupper() or bool(re.fullmatch(r"\d\d(?:st|th)|\d\.0", word))


def _is_modifier(low: str, rules: Grammar) -> bool:
    """Whether a word precedes a title, as "President's" and "Treasury-backed" do.

    "Children's" does not: it is part of the title.
    """
    modifies, belongs = map(rules.language.pattern, ("title_modifier", "title_word"))
    return bool(modifies.fullmatch(low.rpartition("-")[2])) and not belongs.fullmatch(low)


def _article_is_inside(tokens: list[re.Match[str]], index: int, rules: Grammar) -> bool:
    """Returns whether an article is inside a title, as in "Insurance for the Aged Act".

    One word must follow it, and a title's words precede it.
    """
    return (
        index > 2
        and index == len(tokens) - 2
        and tokens[index][0] in rules.articles
        and tokens[index - 1][0] in rules.language.cues.get("title_inner_link", ())
        and all(token[0][0].isupper() for token in tokens[index - 3 : index - 1])
    )


def _end_of_title(text: str, head: int, rules: Grammar) -> int:
    end = head
    for token in list(_TOKEN.finditer(text, head))[:_LONGEST]:
        low = token[0].lower()
        if low in rules.joins | rules.links:
            continue
        if not token[0].lstrip("(")[:1].isupper() or low in rules.openers | rules.begins:
            break
        end = token.end()
    return end


def _complete(text: str, start: int, end: int, is_bill: bool, rules: Grammar) -> Title:
    """Returns the title, with the year before or after it and the short names in brackets."""
    words, aliases, year = text[start:end], [], None
    if inner := re.search(r" \(([A-Z]{3,9})\)(?= \w+$)", words if not words.isupper() else ""):
        words = words.replace(inner[0], "")
        aliases.append(f"{inner[1]} {words.split()[-1]}")
    name = words = _title_case(words, rules)
    is_yearly = rules.language.pattern("yearly_title").search(words.lower())
    year_form = rules.fiscal_year if is_yearly else rules.year
    for _ in range(3):
        if not year and (after := year_form.match(text, end)):
            written = rules.misread_link.sub(rules.year_link, after[0].lower())
            name, year, end = name + written, int(after[1]), after.end()
        elif (bracket := _BRACKET.match(text, end)) and _is_short_name(bracket[1], rules):
            aliases.append(bracket[1])
            end = bracket.end(1) + (bracket.end() - bracket.end(1) <= 2)
    if not year and (before := re.search(rf"(?<![\d-])({YEAR}) $", text[:start])):
        name, year, start = f"{before[1]} {name}", int(before[1]), before.start()
    has_article = not rules.articles.isdisjoint(text[:start].lower().split()[-1:])
    return Title(name, start, end, year, words.lower(), tuple(aliases), is_bill, False, has_article)


def _is_short_name(words: str, rules: Grammar) -> bool:
    if _ACRONYM.fullmatch(words):
        return True
    return words[0].isupper() and " " in words and words.split()[-1].lower() in rules.ends


def _title_case(words: str, rules: Grammar) -> str:
    if not words.isupper():
        return words
    small = rules.joins | rules.links | rules.articles
    return " ".join(w.lower() if w.lower() in small else w.title() for w in words.split())


def _with_other_names(titles: list[Title], low: str, rules: Grammar) -> list[Title]:
    """Returns the titles, with one that follows "also known as" as an alias of the one before."""
    kept = titles[:1]
    for title in titles[1:]:
        last = kept[-1]
        gap = [
            w for w in re.findall(r"\w+", low[last.end : title.start]) if w not in rules.articles
        ]
        # A bare "or" may as well offer a choice of two laws.
        if len(gap) > 1 and rules.language.pattern("also_called").fullmatch(" ".join(gap)):
            kept[-1] = replace(
                last, end=title.end, aliases=(*last.aliases, title.name, *title.aliases)
            )
        else:
            kept.append(title)
    return kept


def _with_numbers(titles: list[Title], text: str, low: str, language: Language) -> list[Title]:
    """Returns the titles with any number beside one as its alias, and any lone law number."""
    alone = []
    for number in language.pattern("law_number", "bill_number").finditer(low):
        start, end = number.span()
        name = re.sub("[–—‑]", "-", text[start:end])
        for index, title in enumerate(titles):
            gap = low[title.end : start] if title.end <= start else low[end : title.start]
            gap = language.pattern("also_called").sub("", gap)
            is_beside = len(gap) < 12 and set(re.findall(r"\w+", gap)) <= grammar(language).articles
            if is_beside and (title.end <= start or ")" not in gap):
                titles[index] = replace(title, aliases=(*title.aliases, name))
                break
        else:
            if language.pattern("law_number").fullmatch(number[0]):
                alone.append(Title(name, start, end, stem=name.lower(), is_number=True))
    return sorted(titles + alone, key=lambda title: title.start)
