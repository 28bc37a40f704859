"""Joins words that are divided at a line's end, and decides whether the hyphen stays.

The document's own spelling decides: "tax-" and "exempt" keep their hyphen in a report that writes
"tax-exempt" elsewhere, and "in-" and "come" lose theirs in one that writes "income".
"""

import re
from collections import Counter
from collections.abc import Iterator

from extraction.parsing.cleaned_text import JOIN, Cut
from extraction.parsing.cleaning.ligatures import LigatureGaps

SOFT_HYPHEN = "\xad"
_LONGEST_WORD = 40
_WORD = re.compile(r"[^\W\d_]+")
_HYPHEN = re.compile(r"[-‐](?=\w)")
_LINE_END = re.compile(r"[-‐\xad](?<=\w.)[ \t]*\n\s*(\w+)")
_LAST_WORD = re.compile(r"\w+$")
_CONJUNCTIONS = {"and", "or", "to", "dan", "atau", "und", "oder", "et", "ou"}
_PREFIXES = {"con", "for", "inter", "out", "over", "per", "pre", "pro", "the", "under", "with"}
_ENDING = re.compile(
    r"(?:[ai]ble|[ai]bility|a?[ts]ions?|ments?|ness|less|ings?|ship|[ae]nces?|ages?|ful|ally"
    r"|i?ties|ity|ized?|ive|ers|ors|ures?|kan|nya)"
)


class Spelling:
    """A document's words and compounds. Call `learn` on every page before `joins`."""

    def __init__(self) -> None:
        self._words: Counter[str] = Counter()
        self._compounds: Counter[tuple[str, str]] = Counter()
        self._divided: Counter[tuple[str, str]] = Counter()
        self._compounding: set[str] = set()
        self._ligatures = LigatureGaps(self._words)
        self._soft = 0
        self._divides: bool | None = None

    def learn(self, text: str) -> None:
        self._ligatures.learn(text)
        text = text.lower()
        self._words.update(_WORD.findall(text))
        self._soft += text.count(SOFT_HYPHEN)
        for hyphen in _HYPHEN.finditer(text):
            if second := _WORD.match(text, hyphen.end()):
                first = _word_before(text, hyphen.start())
                self._compounds[first, second[0]] += 1
                self._compounding.add(first)
        for match in _LINE_END.finditer(text):
            halves = _word_before(text, match.start()), match[1]
            self._words.subtract(halves)
            if match[0][0] != SOFT_HYPHEN:
                self._divided[halves] += 1

    def joins(self, text: str, following: str = "") -> Iterator[Cut]:
        """Yields the cuts that join divided words. `following` starts the next page's body."""
        for match in _LINE_END.finditer(f"{text}\n{following}"):
            at = match.start()
            if at >= len(text):
                break
            first, second = _word_before(text, at), match[1]
            if text[at] == SOFT_HYPHEN:
                yield Cut(at, at + 1, JOIN)
            elif first.isdigit() != second.isdigit() and match[0].count("\n") > 1:
                continue
            elif second in _CONJUNCTIONS and not self._seen(first.lower(), second):
                # As in "short- and long-term".
                continue
            else:
                yield Cut(at + self._keeps_hyphen(first, second), at + 1, JOIN)
        for match in re.finditer(rf"{SOFT_HYPHEN}(?=\w)", text):
            yield Cut(*match.span(), JOIN)
        yield from self._ligatures.joins(text)

    def _seen(self, first: str, second: str) -> bool:
        return self._words[first + second] > 0 or self._compounds[first, second] > 0

    def _keeps_hyphen(self, first: str, second: str) -> bool:
        if not (first + second).isalpha() or (second[0].isupper() and not first.isupper()):
            return True
        first, second = first.lower(), second.lower()
        if self._seen(first, second):
            return self._compounds[first, second] > self._words[first + second]
        if first == second or not self._divides_words():
            return True
        stem = first + second.removesuffix("s")
        if self._words[stem] > 0 or self._words[stem + "s"] > 0 or _ENDING.fullmatch(second):
            return False
        if min(len(first), len(second)) < 3 or first in _PREFIXES:
            return False
        # Halves on either side of a page's end were counted as words themselves.
        itself = (first, second) not in self._divided
        if self._words[first] <= itself:
            return False
        # A needless hyphen does less harm than two words run together.
        return self._words[second] > itself or len(second) >= 5 - (first in self._compounding)

    def _divides_words(self) -> bool:
        """Whether the document divides ordinary words with a plain hyphen at a line's end.

        Word processors break lines only at real hyphens, and some typesetters use soft hyphens.
        """
        if self._divides is None:
            known = [halves for halves in self._divided if self._seen(*halves)]
            divided = sum(self._words[a + b] > self._compounds[a, b] for a, b in known)
            self._divides = divided >= (len(known) + self._soft) / 8 - 0.5
        return self._divides


def _word_before(text: str, end: int) -> str:
    found = _LAST_WORD.search(text, max(end - _LONGEST_WORD, 0), end)
    return found[0] if found else ""
