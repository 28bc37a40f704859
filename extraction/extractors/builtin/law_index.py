"""Collects what a whole excerpt says of each law that it names: its year and its other names."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field, replace
from operator import itemgetter

from extraction.extractors.builtin.candidates import ActName
from extraction.extractors.builtin.context import Context, enactment
from extraction.extractors.builtin.law_titles import YEAR, Title
from extraction.extractors.builtin.sentence import Sentence
from extraction.extractors.builtin.spans.dates import nearest, year_under_review

# Led by a letter and not by `\b`, so that the engine can skip from capital to capital.
_CAPITALS = re.compile(
    r"([A-Z](?<!\w.)[A-Z]{2,8})(?:[ -]?(['’]?\d\d|(?:19|20)\d\d)(?![\d.,]\d|\d| percent))?\b"
)


@dataclass(slots=True)
class KnownLaw:
    """One law, under one title."""

    title: Title
    year: int | None
    aliases: dict[str, None] = field(default_factory=dict)
    is_enacted: bool = False
    """Some sentence says outright that it was enacted."""
    is_dated: bool = False
    """Some sentence says when it was enacted."""
    is_sure: bool = False
    """An article somewhere shows that the title has no heading's words in it."""
    latest_year: int | None = None
    """The latest year that the law's number allows, for when nothing gives the year itself."""

    @property
    def act(self) -> ActName:
        return ActName(
            self.title.name,
            self.year,
            aliases=tuple(self.aliases),
            year_stated=self.is_dated,
            loose_title=not self.is_sure,
        )


class LawIndex:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._laws: dict[tuple[str, int | None], KnownLaw] = {}
        self._short: dict[str, KnownLaw] = {}
        self._not_laws: set[str] = set()
        self._titled: list[tuple[int, KnownLaw]] = []
        self._dated: defaultdict[str, list[tuple[int, KnownLaw]]] = defaultdict(list)
        titled = [(i, t) for i, sentence in enumerate(context.sentences) for t in sentence.titles]
        self._sure = {(t.stem, t.year): t for _, t in titled if t.has_article}
        self._sure_stems = {stem for stem, _ in self._sure}
        for index, title in sorted(titled, key=lambda pair: pair[1].year is None):
            self._learn(index, title)
        self._named = [self._find(index) for index in range(len(context.sentences))]

    def laws_in(self, index: int) -> list[tuple[Title, KnownLaw]]:
        return self._named[index]

    def _find(self, index: int) -> list[tuple[Title, KnownLaw]]:
        sentence = self._context.sentences[index]
        found = [(title, self._law(index, title)) for title in sentence.titles]
        acronyms = self._acronyms(sentence)
        for title, law in acronyms:
            if sentence.followed_by("enacted", title.end, 6):
                self._learn_enactment(index, title, law)
        return sorted(found + acronyms, key=lambda pair: pair[0].start)

    def of_year(self, year: int, index: int) -> list[KnownLaw]:
        """Returns the laws of a year that the text has named up to a sentence."""
        return [
            law for at, law in self._titled if year in (law.year, law.title.year) and index >= at
        ]

    def _law(self, index: int, title: Title) -> KnownLaw:
        title = self._without_heading(title)
        if title.year is None:
            if title.stem in self._short:
                return self._short[title.stem]
            # "The Revenue Act" means the dated one that was named last.
            if dated := self._dated.get(title.stem):
                return dated[max(bisect_right(dated, index, key=itemgetter(0)) - 1, 0)][1]
        key = title.stem, title.year
        if key not in self._laws:
            self._laws[key] = KnownLaw(title, self._year_by_title(title))
        return self._laws[key]

    def _without_heading(self, title: Title) -> Title:
        """Returns the title without the words of a heading or chart label that ran into it.

        The true title is one that the prose also gives by itself, after an article.
        """
        if title.has_article or title.stem in self._sure_stems:
            return title
        inside = [
            sure
            for sure in self._sure.values()
            if title.stem.endswith(f" {sure.stem}")
            and sure.year
            and title.year in (None, sure.year)
        ]
        return max(inside, key=lambda sure: len(sure.stem), default=title)

    def _year_by_title(self, title: Title) -> int | None:
        source = self._context.source
        # An appropriation is titled for its fiscal year, and voted before or early in that year.
        is_yearly = self._context.language.pattern("yearly_title").search(title.stem)
        return title.year and min(
            title.year, year_under_review(source) if is_yearly else source.year
        )

    def _learn(self, index: int, title: Title) -> None:
        law, sentence = self._law(index, title), self._context.sentences[index]
        law.is_sure |= title.has_article or sentence.preceded_by("indefinite", title.start, 1)
        self._titled.append((index, law))
        if title.year:
            self._dated[law.title.stem].append((index, law))
        # "ERTA (the Economic Recovery Tax Act)" defines the acronym the other way round.
        before = re.search(r"\b([A-Z]{3,9}) \((?:the )?$", sentence.text[: title.start])
        for alias in (*title.aliases, *(before.groups() if before else ())):
            law.aliases[alias] = None
            self._short.setdefault(alias.lower(), law)
        for name in (title.name, *title.aliases):
            law.latest_year = law.latest_year or self._year_of_number(name)
        for label in sentence.find("dated_law"):
            digits = re.search(YEAR, label[0])
            # "The 2017 tax act (Public Law 115-97)" dates what stands in the brackets.
            if digits and sentence.plain[label.end() : title.start].startswith(" ("):
                law.year = law.year or int(digits[0])
        for date in self._context.dates(index) if not law.year else ():
            # A heading or a list gives "Harbor Act, April 24, 1957".
            if date.stated and date.month and sentence.text[title.end : date.start] in (", ", " ("):
                law.year = date.year
        self._learn_enactment(index, title, law)

    def _learn_enactment(self, index: int, title: Title, law: KnownLaw) -> None:
        sentence = self._context.sentences[index]
        cue = enactment(sentence)
        if cue and is_about(sentence, cue, title) and not amends(sentence, title):
            if not law.is_dated and (year := self._year_enacted(index, cue, law.title)):
                law.year, law.is_dated = year, True
            elif not (law.year or self._context.years(index)):
                law.year = self._context.year_before(index)
            law.is_enacted = True

    def _year_enacted(self, index: int, cue: re.Match[str], title: Title) -> int | None:
        sentence, dates = self._context.sentences[index], self._context.dates(index)
        date = nearest(dates, *cue.span(), 26)
        if date is None and dates and sentence.words_between(0, dates[0].start) <= 2:
            date = dates[0] if dates[0].is_when and dates[0].end < cue.start() else None
        if date is None or date.is_fiscal or date.year > self._context.source.year:
            return None
        if title.year is None:
            return date.year
        # A law signed in January can bear the year in which it was drafted.
        return (
            date.year if date.stated and date.month and abs(date.year - title.year) <= 1 else None
        )

    def _year_of_number(self, name: str) -> int | None:
        country, number = self._context.country, re.search(r"(\d{2,3})-\d", name)
        if not (number and country.legislature_years):
            return None
        return country.first_legislature + int(number[1]) * country.legislature_years - 1

    def _acronyms(self, sentence: Sentence) -> list[tuple[Title, KnownLaw]]:
        found = []
        for hit in _CAPITALS.finditer(sentence.text) if not sentence.text.isupper() else ():
            if any(
                title.start - 7 <= hit.end() and hit.start() < title.end
                for title in sentence.titles
            ):
                continue
            title = Title(hit[0], *hit.span(), stem=hit[0].lower())
            law = self._short.get(title.stem) or self._short.get(hit[1].lower())
            if law is None and self._reads_as_a_law(sentence, hit):
                title = replace(title, year=self._year_in_acronym(hit[2]))
                law = self._law(0, title)
            if law:
                found.append((title, law))
        return found

    def _reads_as_a_law(self, sentence: Sentence, hit: re.Match[str]) -> bool:
        """Returns whether an acronym that the excerpt does not define stands for a law.

        It may be defined in another chapter. It must end in the initial of "Act", and be used as a
        law's name is, in a sentence about a tax or an enactment.
        """
        letters, language = hit[1], sentence.language
        if sentence.text[hit.start() - 1 : hit.start()] == "(":
            self._not_laws.add(letters)
        initials = {word[0].upper() for word in language.cues.get("title_ends", ())[:1]}
        if letters[-1] not in initials or letters in self._not_laws:
            return False
        # Three letters after "the" are more often an agency.
        if len(hit[0]) < 4 and (
            sentence.preceded_by("definite", hit.start(), 1)
            or not sentence.followed_by("changed", hit.end(), 2)
        ):
            return False
        if language.pattern("not_an_act").fullmatch(letters.lower()):
            return False
        acts = any(
            0 < verb.start() - hit.end() < 8
            for verb in sentence.find("provides", "change", "tax", "enacted")
        )
        under = any(0 < hit.start() - word.end() < 6 for word in sentence.find("by_law"))
        return (acts or under) and sentence.has("tax", "enacted")

    def _year_in_acronym(self, digits: str | None) -> int | None:
        if not digits:
            return None
        now, year = self._context.source.year, int(digits.lstrip("'’"))
        return year if year > 100 else now - (now - year) % 100


def amends(sentence: Sentence, title: Title) -> re.Match[str] | None:
    """Returns the words which say that this law is the one amended, if any."""
    for cue in sentence.find("amended"):
        if 0 <= title.start - cue.end() <= 1 or 0 <= cue.start() - title.end <= 2:
            return cue
    return None


def is_about(sentence: Sentence, cue: re.Match[str], title: Title) -> bool:
    """Whether the words of enactment stand next to this title."""
    if cue.start() < title.start:
        between = sentence.plain[cue.end() : title.start]
        is_part = sentence.preceded_by("part_of", title.start, 5)
        return len(between.split()) <= 7 and "xx act" not in between and not is_part
    # The cue may begin with another title's last word: "... Act passed".
    is_another_between = "xx act" in sentence.plain[title.end : cue.end()]
    return sentence.words_between(title.end, cue.start()) <= 6 and not is_another_between
