"""Shortens the label of a costing table's row into a name."""

import re

from extraction.lexicon.effects import effect_of
from extraction.lexicon.languages import Language
from extraction.lexicon.patterns import fold

LONGEST_NAME = 100
"""In characters."""
LONGEST_SUBJECT = 70
FEWEST_WORDS = 4
"""The fewest words that are kept of what a label says after its subject."""


def short_name(label: str, direction: int | None, language: Language) -> str:
    """Returns the label's own words, less its dates, up to where a long one can be cut."""
    months = "|".join(map(re.escape, language.months))
    date = rf"(?:\d\d? )?(?:(?:{months}) (?:\d\d?, )?)?(?:19|20)\d\d(?:[-–/]\d+)?\b(?! to \d)"
    name = re.sub(rf"(?i),? (?:{language.pattern('label_date').pattern}) {date}", "", label)
    # Where single spaces part the cells, a column of dates ends the label.
    ended = re.search(rf"(\S+)( \d\d? (?:{months}) \d{{4}})$", name)
    if ended and not language.count(ended[1], "label_goes_on", "label_date_ends"):
        name = name.removesuffix(ended[2])
    name = name.replace(":,", ":").strip(" .:;,")
    if len(name) <= LONGEST_NAME:
        return name or label
    name = re.sub(r" \([^()]*\)", "", name)
    subject = name.find(": ", 0, LONGEST_SUBJECT) + 1
    name = name[:subject] + _from_main_change(name[:subject], name[subject:], direction, language)
    shortest = subject + len(" ".join(name[subject:].split()[:FEWEST_WORDS]))
    text, size = fold(name), len(name)
    changes = {hit.start() for _, hit in language.rows_in("changes", text)}
    clauses = re.finditer(r"[;:] | [–-] |$|,? and |, ", text)
    whole = [
        hit for hit in clauses if hit[0] not in (", ", " and ", ", and ") or hit.end() in changes
    ]
    phrases = re.finditer(rf" (?:{language.pattern('label_breaks').pattern})", text)
    for hits, mark in ((whole, ""), (phrases, ""), (re.finditer(r",? ", text), "…")):
        if ends := [hit.start() for hit in hits if shortest <= hit.start() <= LONGEST_NAME]:
            return name[: ends[-1]].rstrip(" ,;") + mark
    return name[:LONGEST_NAME] + "…" * (size > LONGEST_NAME)


def _from_main_change(subject: str, rest: str, direction: int | None, language: Language) -> str:
    """Skips a label's first change if only a later one goes the way that its figures do."""
    tax = language.cues["tax"][0]
    starts = [0, *(hit.start() + 1 for hit in re.finditer("[,;] ", rest))]
    for start in starts if subject and direction else ():
        clause = re.split("[,;] ", rest[start:])[0]
        opens = [hit for _, hit in language.rows_in("changes", fold(clause)) if hit.start() < 2]
        if opens and effect_of(f"{tax} {subject}{clause}", language).direction == direction:
            return rest[start:]
    return rest
