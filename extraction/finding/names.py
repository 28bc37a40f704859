"""Names of acts, taken apart so that two ways of writing one name compare equal."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

_FILLERS = frozenset({"the", "of", "and", "a", "an", "dan", "tahun"})
_TOKEN = re.compile(r"\d+(?:[.,/-]\d+)*|[^\W\d_]+")
_YEAR = re.compile(r"1[789]\d\d|20\d\d")
_DASHES = re.compile(r"[‐-―−]")


@dataclass(frozen=True, slots=True)
class Name:
    words: tuple[str, ...]
    """In their order, without fillers and the title's year."""
    year: int | None
    """The year in the title, which need not be that of enactment."""


@lru_cache(maxsize=65536)
def parse(name: str) -> Name:
    text = unicodedata.normalize("NFKD", _DASHES.sub("-", name).casefold())
    text = "".join(c for c in text if not unicodedata.combining(c))
    tokens = [token for token in _TOKEN.findall(text) if token not in _FILLERS]
    years = [index for index, token in enumerate(tokens) if _YEAR.fullmatch(token)]
    year = int(tokens.pop(years[-1])) if years else None
    return Name(tuple(tokens), year)


def name_key(name: str) -> str:
    """Equal for names that differ only in case, punctuation, fillers or the place of the year."""
    parsed = parse(name)
    return " ".join([*parsed.words, str(parsed.year or "")]).strip() or name.strip().casefold()


def same_act(name: str, year: int | None, other_name: str, other_year: int | None) -> bool:
    """Whether two names, each with its year of enactment if known, are surely one act."""
    one, other = parse(name), parse(other_name)
    if not one.words or sorted(one.words) != sorted(other.words):
        return False
    if one.year and other.year:
        return one.year == other.year and (not year or not other_year or abs(year - other_year) < 2)
    years = {one.year, year} - {None}, {other.year, other_year} - {None}
    return bool(years[0] & years[1]) or not any(years)
