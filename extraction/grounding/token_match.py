"""Splits a quote and its source into tokens, and says which differences may be forgiven.

Only listed kinds of difference are forgiven, so a changed word is refused in any language.
"""

import re
import unicodedata
from functools import lru_cache

from extraction.ocr_slips import Slip, same_shape, shape, slip_between

TOKEN = re.compile(
    r"""[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]   # scripts written without spaces
    | [¼-¾⅐-⅞] | [^\W\d_¼-¾⅐-⅞²³¹⁰-⁹]+ | \d+ | %
    | (?<=\d)[./⁄](?=\s*\d) | (?<=[\s$(])\.(?=\d)   # marks that are part of a number
    | (?<=\d),(?=\s*\d\d?(?!\d))
    | (?<=[\s(])[-−–](?=\$?\d)""",
    re.VERBOSE,
)
NUMBER_MARKS = frozenset("./,-")
ARTICLES = frozenset({"the", "a", "an"})
NEGATIONS = frozenset(
    {"no", "not", "nor", "non", "never", "neither", "none", "cannot", "without", "t"}
    | {"tidak", "tak", "bukan", "belum", "tiada", "tanpa"}
)
AUXILIARIES = frozenset(
    {"yet", "be", "been", "being", "have", "to", "longer"}
    | {"akan", "lagi", "pernah", "dapat", "boleh", "perlu", "jadi"}
)
"""Words that can stand between a negation and its verb."""
NUMBER_WORDS = re.compile(
    r"one|two|three|four|five|six|seven|eight|nine|(twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundred|thousand|half|(third|quarter|fourth|fifth|tenth)s?"
    r"|satu|dua|tiga|empat|lima|enam|tujuh|lapan|sembilan|belas|(se)?(puluh|ratus|ribu)"
)
"""Two of these side by side are one number."""
_EXACTING = re.compile(
    r"one|two|three|four(th)?|five|six(th|ty)?|seven(th|ty)?|eight[hy]?|nine(ty)?|ninth|ten(th)?"
    r"|fift[hy]|forty|thirty|third|half|up|down|off|cuts?|rises?|raises?|rose|fell|falls?|more|less"
)
"""Words that are a letter away from another word of different meaning."""
_TWINS = re.compile(
    r"employe[er]s?|re[pv]ea[lt](s|ed)?|ex[pt][ae]nd(s|ed)?|re[gt]ain(s|ed)?|[ivx]+"
    r"|ex(em|ce)ptions?|sebela[hs]|dilu[lp]uskan"
)
"""Words that a scanner may garble, but that must not be taken for one another."""
_RANGE = re.compile(r"(\d+)[-–—](\d+)")
_MONEY = re.compile(r"([$£€¥])\s?(\d+)")

_PLAIN = str.maketrans({"⁄": "/", "−": "-", "–": "-", "%": "percent"})
_AS_DIGITS = str.maketrans("lios", "1105")


@lru_cache(maxsize=50_000)
def fold(token: str) -> str:
    """A token without its case, accents or ligatures."""
    letters = unicodedata.normalize("NFKD", token.casefold())
    return "".join(c for c in letters if not unicodedata.combining(c)).translate(_PLAIN)


def may_stand_for(quoted: str, printed: str) -> bool:
    """Whether the two words differ by an OCR slip that cannot have changed the meaning."""
    if _has_digit(quoted):
        return (_has_digit(printed) and printed.translate(_AS_DIGITS) == quoted) or (
            quoted == "1" and printed in ("l", "i")
        )
    if printed.isdigit():
        return False
    return same_shape(quoted, printed) or (
        slip_between(quoted, printed) != Slip.NONE and not _meaning_may_differ(quoted, printed)
    )


def _meaning_may_differ(word: str, other: str) -> bool:
    return (
        shape(word)[0] != shape(other)[0]
        or any(each in NEGATIONS or _EXACTING.fullmatch(each) for each in (word, other))
        or _holds_a_word_more(word, other)
        or _holds_a_word_more(other, word)
        or bool(_TWINS.fullmatch(word) and _TWINS.fullmatch(other))
    )


def figures_differ(quote: str, source: str) -> bool:
    """Whether marks that are not words change an amount: "3-5" for "35", or "£5" for "$5"."""
    for one, other in ((quote, source), (source, quote)):
        joined = {low + high for low, high in _RANGE.findall(one)}
        if joined & (set(re.findall(r"\d+", other)) - set(re.findall(r"\d+", one))):
            return True
    printed = set(_MONEY.findall(source))
    amounts = {amount for _, amount in printed}
    return any(amount in amounts for _, amount in set(_MONEY.findall(quote)) - printed)


def _holds_a_word_more(longer: str, shorter: str) -> bool:
    return len(longer) > len(shorter) + 1 and shorter in longer


def _has_digit(word: str) -> bool:
    return not word.isalpha() and any(c.isdigit() for c in word)
