"""The seven metadata fields, and what a value of each must look like. No rule can change this."""

import calendar
import datetime
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from extraction.parsing.metadata.infer import FIRST_YEAR

Values = Mapping[str, str | list[str]]

MONTH = "|".join(calendar.month_name[1:])
OFFICES = "Senators?|Representatives?|President|Speaker|Clerk|Secretary|Sen|Rep|Hon|Mrs?|Ms|Dr"
_DATES = ("%B %d %Y", "%d %B %Y", "%b %d %Y", "%d %b %Y", "%Y-%m-%d")
_NO_NAME = re.compile(
    rf"(?i)\b({OFFICES}|of|and|the|by|senate|legislature|session|summary|committee|act)\b"
)
_LINKS = {"and", "of", "on", "the", "for", "to", "in", "&"}
_NO_TITLE = re.compile(
    r"\b(?:Reference|Referred) to the [\w ]{0,20}Committee"
    r"|\b(?:Presented|Cosponsored|Sponsored|Introduced) by (?:Senator|Representative)"
    r"|^(?:\w+ )?(?:Document|Bill) No\. ?\d+$"
)
_ANY_COMMITTEE = {"The", "Joint", "Standing", "Select", "Committee"}


def iso_date(text: str) -> str:
    """Returns the date as YYYY-MM-DD, or the text unchanged if it is not a date."""
    words = " ".join(re.sub(r"[,.]|(?<=\d)(st|nd|rd|th)\b", " ", text).split())
    for form in _DATES:
        try:
            return datetime.datetime.strptime(words, form).date().isoformat()
        except ValueError:
            continue
    return text


def _is_date(value: str) -> bool:
    try:
        date = datetime.date.fromisoformat(value)
    except ValueError:
        return False
    return value == date.isoformat() and FIRST_YEAR <= date.year <= datetime.date.today().year + 1


def _is_title(value: str) -> bool:
    sentences = re.search(r"[a-z]{4}\.(?: [A-Z]|$)|\d\.$", value)
    unfinished = value.split()[-1] in _LINKS or value.endswith((",", ":", ";"))
    fits = len(value.split()) >= 3 and len(value) <= 500 and value[0].isupper()
    return fits and not sentences and not unfinished and not _NO_TITLE.search(value)


def _is_person(value: str) -> bool:
    letters = re.fullmatch(r"[^\W\d_](?:[^\W\d_]|[ .'’-]|, (?=[A-Z]\.))+", value)
    named = len(value.split()) <= 4 and not value.split()[-1].islower()
    return bool(letters) and named and not _NO_NAME.search(value)


def _is_committee(value: str) -> bool:
    words = value.replace(",", " ").split()
    if not 0 < len(words) <= 14 or re.search(r"[\d.:;]|,$|(?i:\bcommittee on\b)", value):
        return False
    if set(words) <= _ANY_COMMITTEE:
        return False
    ends = words[0][0].isupper() and words[-1][0].isupper()
    return ends and all(word[0].isupper() or word in _LINKS for word in words)


def _like(pattern: str) -> Callable[[str], bool]:
    return lambda value: bool(re.fullmatch(pattern, value))


class Field(NamedTuple):
    form: str
    is_sound: Callable[[str], bool]
    cue: str
    """A pattern for the words of which one must stand near a true value."""
    weight: float
    many: bool = False
    reach: tuple[int, int] = (120, 60)
    """How many characters before and after the value its cue may stand."""
    decoy: str = ""
    """A pattern that matches at the start of a false value that has the right form and cue."""
    coded: bool = False
    """Whether a template may add letters of its own, as the LD of 131-LD-0273."""


FIELDS = {
    "bill_id": Field(
        "a short code of capitals and digits",
        _like(r"(?=.{3,30}$)(?:\d+[ /-])?(?:[A-Z]{1,5}\.?[ /-]?){1,4}\d[\dA-Z/-]*"),
        r"\bno\b|number|\bbill\b|\bL\.? ?D\b",
        0.2,
        coded=True,
    ),
    "session": Field(
        "a session's number or years",
        _like(r"[1-9]\d{0,2}|(?:1[7-9]|20)\d\d(?:[-–/]\d{2,4})?"),
        "session|legislature|congress|parliament",
        0.1,
        reach=(30, 40),
    ),
    "title": Field(
        "a title alone, of three words or more",
        _is_title,
        r"\b(?:act|bill|resolve|resolution|report|title|subject)\b",
        0.25,
    ),
    "sponsors": Field(
        "a person's name, with no title or town",
        _is_person,
        r"sponsor|author|(?:presented|introduced|reported|moved) by",
        0.15,
        many=True,
        # A member's town, or the officer who signs the print.
        decoy=r"(?<=\bof\s)|.+\n(?:Clerk|Secretary)(?: of the \w+)?(?:\n|$)",
    ),
    "committee": Field("a committee's name", _is_committee, "committee", 0.1),
    "introduced_date": Field(
        "a date", _is_date, r"introduced|\bdated?\b|filed|tabled|senate|house|assembly", 0.15
    ),
    "amended_code_refs": Field(
        "a citation of a code",
        _like(
            r"(?=.{5,60}$)(?:[\w.-]+ ){0,3}[A-Z][A-Za-z.]+,? "
            r"(?:§§? ?|c\. |Art\. |[Ss]ection )\d[\w.-]*"
        ),
        r"amend|repeal|enact|\bsec\b",
        0.05,
        many=True,
        coded=True,
    ),
}


def confidence(values: Values) -> float:
    """Returns a score from 0 to 1: the fields found, weighted by how well each names a document."""
    return round(sum(FIELDS[name].weight for name in values), 2)
