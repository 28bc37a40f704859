"""Applies a profile: decides whether it fits a document, what it cuts and what it captures."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import regex

from extraction.parsing.cleaned_text import CleanedText, Cut, PageText, Place, flatten
from extraction.profiles.fields import FIELDS, Values, iso_date
from extraction.profiles.line_numbers import counted
from extraction.profiles.rules import GENERAL, PLACEHOLDER, SECONDS, Profile, Rule, Runaway

RULE = "rule"
"""The kind of every cut that a profile makes."""
FRONT_PAGES = 3
FRONT = 4000
"""The characters of a document's opening in which its front matter is sought."""


class Capture(NamedTuple):
    rule: Rule
    value: str
    cued: bool
    """Whether a word that announces such a field stands near it."""

    @property
    def is_sound(self) -> bool:
        return FIELDS[self.rule.field].is_sound(self.value)


def tidy(text: str) -> str:
    """Returns the text as capture rules see it: one space between words, and no empty lines."""
    return "\n".join(filter(None, map(flatten, text.split("\n"))))


def front_of(pages: Sequence[PageText]) -> str:
    return tidy(CleanedText(pages[:FRONT_PAGES]).text)[:FRONT]


def applies(profile: Profile, opening: Sequence[str]) -> bool:
    """Whether a profile fits a document. `opening` is the stored text of its first pages."""
    text = tidy("\n".join(page[: 2 * FRONT] for page in opening[:FRONT_PAGES]))[:FRONT]
    rules = profile.of_kind("applies")
    try:
        return not rules or any(rule.matches(text) for rule in rules)
    except Runaway:
        return False


def choose(profiles: Iterable[Profile], opening: Sequence[str]) -> Profile:
    ranked = sorted(profiles, key=lambda profile: profile.name == GENERAL)
    return next(profile for profile in ranked if applies(profile, opening))


def spans_of(rule: Rule, text: str) -> list[tuple[int, int]]:
    """Returns the spans that a cleaning rule cuts from a page's stored text."""
    if rule.kind == "line_numbers":
        found = [match.span("number") for match in rule.matches(text) if match["number"]]
        return counted(text, sorted(found))
    return [match.span() for match in rule.matches(text) if match[0].strip()]


def with_cuts(page: PageText, spans: Iterable[tuple[int, int]]) -> PageText:
    made = {cut[:2] for cut in page.cuts}
    added = {Cut(*span, RULE) for span in spans if span not in made}
    return replace(page, cuts=tuple(sorted({*page.cuts, *added}))) if added else page


def captures_of(rule: Rule, pages: Sequence[PageText]) -> list[Capture]:
    """Returns what a capture rule finds in cleaned pages: all values of a list, else the first."""
    whole = rule.field == "amended_code_refs"
    texts = (tidy(CleanedText([page]).text) for page in pages) if whole else [front_of(pages)]
    found = [capture for text in texts for capture in captures_in(rule, text)]
    return found if FIELDS[rule.field].many else found[:1]


def captures_in(rule: Rule, text: str) -> Iterator[Capture]:
    field = FIELDS[rule.field]
    cue, (before, after) = re.compile(field.cue, re.IGNORECASE), field.reach
    parts = [(0, len(text))]
    if rule.within:
        parts = [match.span() for match in rule.matches(text, pattern=rule.within)]
    # The parts share one time limit, or `within` could multiply it by thousands.
    deadline = time.thread_time() + SECONDS
    for start, end in parts:
        if time.thread_time() > deadline:
            raise Runaway(rule)
        for match in rule.matches(text[start:end]):
            if value := _value(rule, match):
                names = [name for name, _ in PLACEHOLDER.findall(rule.template)] or ["value"]
                begins = start + min(map(match.start, names))
                first = start if rule.within else begins
                last = start + max(map(match.end, names))
                near = cue.search(text, max(first - before, 0), last + after)
                decoy = field.decoy and re.compile(field.decoy).match(text, begins)
                yield Capture(rule, value, bool(near) and not decoy)


def _value(rule: Rule, match: regex.Match[str]) -> str:
    def filled(slot: re.Match[str]) -> str:
        text = flatten(match[slot[1]] or "")
        return text.replace(" ", "").zfill(int(slot[2])) if slot[2] and text else text

    value = PLACEHOLDER.sub(filled, rule.template or "{value}").strip()
    # Text layers put stray spaces around hyphens and before commas.
    value = re.sub(r"(?<=\w) (?=-\w|,)|(?<=\w-) (?=[A-Z])", "", value)
    return iso_date(value) if rule.field == "introduced_date" else value


def values_of(captures: Iterable[Capture]) -> Values:
    """Returns each field's value, from the captures that have the right form.

    A single value comes from the first rule that finds one. A list gathers from every rule.
    """
    captures = [capture for capture in captures if capture.is_sound]
    values: dict[str, str | list[str]] = {}
    for name, field in FIELDS.items():
        found = [capture for capture in captures if capture.rule.field == name]
        # Two sponsors may share a surname, so only another rule's repeat is dropped.
        finder = {c.value: c.rule for c in reversed(found)}
        listed = [c.value for c in found if finder[c.value] is c.rule]
        if listed:
            listed = listed if name == "sponsors" else list(dict.fromkeys(listed))
            values[name] = listed if field.many else listed[0]
    return values


@dataclass(frozen=True)
class Extraction:
    pages: list[PageText]
    captures: list[Capture]

    @property
    def values(self) -> Values:
        return values_of(self.captures)

    @property
    def body(self) -> str:
        return tidy(CleanedText(self.pages).text)


def extract(profile: Profile, pages: Sequence[PageText]) -> Extraction:
    """Apply every rule to a document. A pattern that takes too long raises `Runaway`."""
    cleaning = profile.of_kind("remove", "line_numbers")
    cleaned = [
        with_cuts(page, [span for rule in cleaning for span in spans_of(rule, page.text)])
        for page in pages
    ]
    rules = profile.of_kind("capture")
    return Extraction(cleaned, [found for rule in rules for found in captures_of(rule, cleaned)])


def overlaps(place: Place, page: PageText, start: int, end: int) -> bool:
    return place.overlaps(Place(page.number, start, page.number, end))
