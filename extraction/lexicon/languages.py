"""Loads the words in which a language writes about fiscal acts from its data file."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain

from extraction.lexicon.patterns import compile_phrases, fold
from extraction.lexicon.toml_files import (
    SHIPPED,
    DataFileError,
    Stamp,
    TomlTable,
    code_of,
    paths,
    stamp,
)

_PHRASE_TABLES = ("cues", "topics", "changes", "announcements", "years", "countries", "names")
_RETIRED = {
    "cues": (
        "by_new_law",
        "decided",
        "lawmaker",
        "spends",
        "large_amount",
        "tax_glue",
        "object_added",
    )
}
"""Rows that a user's file may still have from a release. Nothing reads them."""


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str
    months: tuple[str, ...] = ()
    abbreviations: frozenset[str] = frozenset()
    """Lower case, without the last full stop. A sentence does not end at one."""
    cues: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Phrases by what they signal, in the pattern language of `patterns.py`."""
    topics: dict[str, tuple[str, ...]] = field(default_factory=dict)
    changes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    announcements: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """More words for the kinds of change, which count only in a budget."""
    years: dict[str, tuple[str, ...]] = field(default_factory=dict)
    countries: dict[str, tuple[str, ...]] = field(default_factory=dict)
    names: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Words for matching the names of acts."""
    wording: dict[str, str] = field(default_factory=dict)
    """Templates for the names of acts that a document only describes."""
    _patterns: dict[tuple[str, ...], re.Pattern[str]] = field(default_factory=dict, repr=False)

    @property
    def fiscal_words(self) -> tuple[str, ...]:
        return self.cues.get("tax", ()) + self.cues.get("spending", ())

    @property
    def budget_changes(self) -> dict[str, tuple[str, ...]]:
        kinds = self.announcements | self.changes
        return {k: self.announcements.get(k, ()) + self.changes.get(k, ()) for k in kinds}

    def pattern(self, *cues: str) -> re.Pattern[str]:
        """Returns a pattern for any phrase of these cues, in flattened lower-case text."""
        if cues not in self._patterns:
            phrases = [phrase for cue in cues for phrase in self.cues.get(cue, ())]
            self._patterns[cues] = compile_phrases(phrases)
        return self._patterns[cues]

    def rows_in(self, table: str, text: str) -> list[tuple[str, re.Match[str]]]:
        """Returns each match of a table's rows in flattened lower-case text, in order."""
        any_row, rows = _compiled(self, table)
        found = []
        for hit in any_row.finditer(text):
            start = hit.start()
            matches = [(row, match) for row, words in rows if (match := words.match(text, start))]
            found.append(max(matches, key=lambda pair: pair[1].end()))
        return found

    def topics_in(self, text: str) -> tuple[str, ...]:
        """Returns the taxes and programmes that raw text speaks of, the most frequent first."""
        found = Counter(row for row, _ in self.rows_in("topics", fold(" ".join(text.split()))))
        return tuple(row for row, _ in found.most_common())

    def count(self, text: str, *cues: str) -> int:
        """Returns how often these cues occur in raw text."""
        return len(self.pattern(*cues).findall(fold(" ".join(text.split()))))


@lru_cache(maxsize=64)
def _compiled(
    language: Language, table: str
) -> tuple[re.Pattern[str], list[tuple[str, re.Pattern[str]]]]:
    """Returns a pattern for the whole of a table, and one for each row."""
    rows: dict[str, tuple[str, ...]] = getattr(language, table)
    each = [(row, compile_phrases(phrases)) for row, phrases in rows.items()]
    return compile_phrases(chain.from_iterable(rows.values())), each


def load_language(code: str) -> Language:
    """Returns the language with this code, or English if it has no file."""
    if found := stamp("languages", code):
        return _read(code.lower(), found)
    return _read("en", stamp("languages", "en"))


def language_codes() -> list[str]:
    return sorted(set(map(code_of, paths("languages"))))


def available_languages() -> list[Language]:
    return [load_language(code) for code in language_codes()]


@lru_cache(maxsize=32)
def _read(code: str, files: Stamp) -> Language:
    language = None
    for path, _, _ in files:
        language = _lay_over(language, code, TomlTable.read(path))
    assert language is not None
    if not language.fiscal_words:
        raise DataFileError(f"{files[-1][0]}: cues.tax is missing: list the words for taxes.")
    return language


def _lay_over(earlier: Language | None, code: str, file: TomlTable) -> Language:
    file.allow_only(("name", "months", "abbreviations", "wording", *_PHRASE_TABLES))
    name = file.get("name", str, earlier.name if earlier else None)
    months = file.words("months", earlier.months if earlier else None)
    if len(months) != 12:
        file.refuse("months", f"must list twelve names, not {len(months)}")
    earlier = earlier or Language(code, name)
    abbreviations = {word.lower().rstrip(".") for word in file.words("abbreviations")}
    tables = {}
    for key in _PHRASE_TABLES:
        table, below = file.table(key), getattr(earlier, key)
        if key in ("cues", "years") and not file.path.is_relative_to(SHIPPED):
            table.allow_only([*getattr(_shipped_english(), key), *_RETIRED.get(key, ())])
        tables[key] = below | {row: table.phrases(row, below.get(row, ())) for row in table.values}
    return Language(
        code,
        name,
        months,
        earlier.abbreviations | abbreviations,
        wording=earlier.wording | _wording(file.table("wording")),
        _patterns={},
        **tables,
    )


@cache
def _shipped_english() -> Language:
    """Returns English without the user's files. Its rows are those that the extractor knows."""
    shipped = tuple(file for file in stamp("languages", "en") if file[0].is_relative_to(SHIPPED))
    return _read("en", shipped)


def _wording(table: TomlTable) -> dict[str, str]:
    wording = {key: table.get(key, str, None) for key in table.values}
    for key, template in wording.items():
        if re.search("[{}]", re.sub("{(topic|year)}", "", template)):
            table.refuse(key, "may hold only {topic} and {year} in braces")
    return wording
