"""Finds a model's quote in the pages that it was shown.

A slip is one forgivable difference between the quote and the page, such as a misread word, a
dropped article or a footnote mark. Where they are compared, `i` indexes the quote's words and `j`
the pages' words.
"""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise, product

from extraction.grounding.token_match import (
    ARTICLES,
    AUXILIARIES,
    NEGATIONS,
    NUMBER_MARKS,
    NUMBER_WORDS,
    TOKEN,
    figures_differ,
    fold,
    may_stand_for,
)
from extraction.parsing.cleaned_text import CleanedText, PageText, Place
from extraction.sentences import stretches

SHORTEST = 10
"""The fewest letters in a quote. A shorter one could be anywhere."""
SHINGLE = 10
"""The letters in each piece of a quote that is looked up, to find where an inexact one starts."""
WORDS_PER_SLIP = 5
"""A quote may have one slip, and one more for each this many words."""
LONGEST_RUNNING_HEAD = 25
"""The most words of running heads that cleaning may have left at a page break."""
LONGEST_ELLIPSIS = 400
"""The most words that an ellipsis may leave out."""
JOINED_ELLIPSIS = 60
"""The most omitted words within one passage. A longer omission divides it in two."""

_ELLIPSIS = re.compile(r"[\[(]?(?:\.\s?\.\s?\.(?:\s?\.)?|…)[\])]?")
_MARKUP = re.compile(r"</?page\b[^>]*>|\[sic\]", re.IGNORECASE)
_BEFORE_FOOTNOTE_MARK = re.compile(r"(?:[a-z)][.,;]?|\d{4}[.,])[”\"’]?\Z")
_OPENING = re.compile(r"[$£€“\"(]*\Z")
_CLOSING = re.compile(r"[.!?。”\"’)]*")
_JOINS = sorted(product(range(1, 5), repeat=2), key=sum)

WordRange = tuple[int, int]


class Grounder:
    """Build one for some pages, then `locate` any number of quotes in them."""

    def __init__(self, pages: Sequence[PageText]) -> None:
        self.cleaned = CleanedText(pages)
        self._stretch_starts = [start for start, _ in stretches(self.cleaned)]
        tokens = list(TOKEN.finditer(self.cleaned.text))
        self._spans = [token.span() for token in tokens]
        self._words = [fold(token[0]) for token in tokens]
        self._letters = "".join(self._words)
        self._starts = [0, *accumulate(map(len, self._words))]
        self._known: dict[tuple[str, frozenset[int]], tuple[Place, ...]] = {}

    def locate(self, quote: str, near: Collection[int] = ()) -> tuple[Place, ...]:
        """Returns a quote's places: none, one, or several if one passage cannot hold it.

        `near`, the pages that the model named, only chooses between repeats of the same words.
        """
        key = quote, frozenset(near)
        if key not in self._known:
            matches = [
                self._places(ranges)
                for ranges in self._alignments(_MARKUP.sub(" ", quote))
                if not figures_differ(quote, " ".join(map(self._text, ranges)))
            ]
            self._known[key] = min(
                filter(None, matches), key=lambda places: places[0].page not in near, default=()
            )
        return self._known[key]

    def holds(self, name: str) -> bool:
        """Returns whether a name, however short, is in the pages word for word."""
        letters = "".join(_words(name))
        return bool(letters) and any(
            self._between_words(at) and self._between_words(at + len(letters))
            for at in self._occurrences(letters)
        )

    def _between_words(self, at: int) -> bool:
        return self._starts[bisect_right(self._starts, at) - 1] == at

    def _alignments(self, quote: str) -> list[list[WordRange]]:
        """Returns each way to match a quote: one range, or one for each part between ellipses."""
        words = _words(quote)
        if sum(map(len, words)) < SHORTEST:
            return []
        parts = [part for part in map(_words, _ELLIPSIS.split(quote)) if part]
        alignments = [[found] for found in self._matches(words)]
        if alignments or len(parts) == 1:
            return alignments
        alignments = [[found] for found in self._matches(parts[0])]
        for part in parts[1:]:
            matches = sorted(self._matches(part))
            alignments = [
                [*alignment, following]
                for alignment in alignments
                if (following := self._after_ellipsis(alignment[-1][1], matches))
            ]
        return sorted(alignments, key=lambda alignment: alignment[-1][1] - alignment[0][0])

    def _after_ellipsis(self, end: int, matches: list[WordRange]) -> WordRange | None:
        for match in matches:
            if 0 <= match[0] - end <= LONGEST_ELLIPSIS:
                # "was ... enacted" must not stand for "was not yet enacted".
                omitted = self._words[end : match[0]]
                return match if NEGATIONS.isdisjoint(omitted[:2] + omitted[-3:]) else None
        return None

    def _matches(self, words: list[str]) -> list[WordRange]:
        """Returns the ranges of the pages' words that match `words` with the fewest slips."""
        letters = "".join(words)
        exact = {bisect_right(self._starts, at) - 1 for at in self._occurrences(letters)}
        for starts in (exact, self._likely_starts(letters)):
            walks = [(walk, start) for start in starts if (walk := self._walk(words, start))]
            found = sorted(
                (slips, start, end) for (end, slips), start in walks if self._whole(start, end)
            )
            if found:
                return [(start, end) for slips, start, end in found if slips == found[0][0]]
        return []

    def _occurrences(self, letters: str) -> Iterator[int]:
        at = self._letters.find(letters)
        while at >= 0:
            yield at
            at = self._letters.find(letters, at + 1)

    def _likely_starts(self, letters: str) -> Iterator[int]:
        seen: set[int] = set()
        for offset in range(0, min(len(letters) - SHINGLE + 1, 8 * SHINGLE), SHINGLE // 2):
            for at in self._occurrences(letters[offset : offset + SHINGLE]):
                middle = bisect_right(self._starts, at - offset) - 1
                starts = set(range(max(middle - 1, 0), middle + 3)) - seen
                seen |= starts
                yield from starts

    def _walk(self, words: list[str], start: int) -> tuple[int, int] | None:
        """Returns the end and the slips of a match that begins at `start`, or None."""
        allowed = 1 + len(words) // WORDS_PER_SLIP
        paths, seen = [(0, start, 0)], set()
        while paths:
            i, j, slips = paths.pop()
            while i < len(words) and j < len(self._words) and words[i] == self._words[j]:
                if j > start and self._at_page_break(j):
                    paths += [(i, k, slips + 1) for k in self._past_running_heads(words, i, j)]
                i, j = i + 1, j + 1
            if slips > allowed or (i, j) in seen:
                continue
            if i == len(words):
                return j, slips
            seen.add((i, j))
            steps = list(self._steps(words, i, j))
            paths += [(next_i, next_j, slips + cost) for next_i, next_j, cost in reversed(steps)]
        return None

    def _steps(self, words: list[str], i: int, j: int) -> Iterator[tuple[int, int, int]]:
        """Yields the ways past a difference, likeliest first, as the next `i`, `j` and slips."""
        if j >= len(self._words):
            return
        pairs = [
            (m, n, words[i : i + m], self._words[j : j + n])
            for m, n in _JOINS
            if i + m <= len(words) and j + n <= len(self._words)
        ]
        for m, n, quoted, printed in pairs:
            if "".join(quoted) == "".join(printed):
                yield i + m, j + n, 0
                return
        for m, n, quoted, printed in pairs:
            single = min(m, n) == 1 and NEGATIONS.isdisjoint(quoted[1:] + printed[1:])
            if single and may_stand_for("".join(quoted), "".join(printed)):
                yield i + m, j + n, 1
        if not i:
            return
        if words[i] in ARTICLES:
            yield i + 1, j, 1
        if self._words[j] in ARTICLES or self._is_footnote_mark(j):
            yield i, j + 1, 1
        if self._words[j] in NUMBER_MARKS and self._is_footnote_mark(j + 1):
            yield i, j + 2, 1
        if self._words[j] == "-" and re.fullmatch(r"\d{4}", self._words[j - 1]):
            yield i, j + 1, 1  # "1964 -65" is a span of years, and has no minus sign
        for k in self._past_running_heads(words, i, j):
            yield i, k, 1

    def _past_running_heads(self, words: list[str], i: int, j: int) -> Iterator[int]:
        """Yields where the quote may resume after whole lines that stand at a page break."""
        if not self._starts_line(j):
            return
        for k in range(j + 1, min(j + LONGEST_RUNNING_HEAD, len(self._words) - 1) + 1):
            if self._words[k - 1] in NEGATIONS:
                return
            resumes = self._words[k] == words[i] and self._starts_line(k)
            if resumes and self._page(j - 1) != self._page(k):
                yield k

    def _whole(self, start: int, end: int) -> bool:
        """Returns False if the range cuts a number short, or omits a "not" or "no" before it."""
        before = self._words[start - 1] if start else ""
        after = self._words[end] if end < len(self._words) else ""
        if self._words[start][0].isdigit() and before in NUMBER_MARKS and not self._is_new(start):
            return False
        cut_short = after in NUMBER_MARKS and self._spans[end][1] == self._spans[end + 1][0]
        if self._words[end - 1].isdigit() and cut_short and not self._is_footnote_mark(end + 1):
            return False
        return not (self._in_number(start) or self._in_number(end) or self._is_negated(start))

    def _is_new(self, j: int) -> bool:
        """Whether the mark before a figure is punctuation, as before a paragraph's number."""
        after_year = j > 1 and re.fullmatch(r"\d{4}", self._words[j - 2])
        return self._starts_line(j) or bool(after_year and self._gap(j))

    def _in_number(self, j: int) -> bool:
        """Whether a word continues the number before it, as in "11,500" and "twenty-five"."""
        if not 0 < j < len(self._words):
            return False
        before, word = self._words[j - 1 : j + 1]
        if before.isdigit() and word.isdigit():
            return self._gap(j) == "," and len(before) <= len(word) == 3
        spelled = NUMBER_WORDS.fullmatch(before) and NUMBER_WORDS.fullmatch(word)
        return bool(spelled) and self._runs_on(j)

    def _is_negated(self, j: int) -> bool:
        while j and self._runs_on(j):
            j -= 1
            if self._words[j] not in AUXILIARIES:
                is_initial = self._words[j] == "t" and self._gap(j) not in ("'", "’")
                return self._words[j] in NEGATIONS and not is_initial
        return False

    def _runs_on(self, j: int) -> bool:
        return self._gap(j).strip() in ("", "-")

    def _text(self, words: WordRange) -> str:
        """Returns the text of a range, with the currency sign that may come just before it."""
        left, right = self._spans[words[0]][0], self._spans[words[1] - 1][1]
        return self.cleaned.text[max(left - 1, 0) : right]

    def _is_footnote_mark(self, j: int) -> bool:
        if j >= len(self._words) or not self._words[j].isdigit() or len(self._words[j]) > 2:
            return False
        at = self._spans[j][0]
        return bool(_BEFORE_FOOTNOTE_MARK.search(self.cleaned.text, max(at - 6, 0), at))

    def _gap(self, j: int) -> str:
        return self.cleaned.text[self._spans[j - 1][1] : self._spans[j][0]]

    def _starts_line(self, j: int) -> bool:
        return "\n" in self._gap(j)

    def _at_page_break(self, j: int) -> bool:
        return self._page(j - 1) != self._page(j)

    def _page(self, j: int) -> int:
        return self.cleaned.page_at(self._spans[j][0])

    def _fit_one_passage(self, first: int, last: int) -> bool:
        """Whether two words stand in one stretch, and on one page or on two in a row."""
        # A hyphenated word may end on the page after that on which it begins.
        ends = self._spans[first][0], self._spans[last][1] - 1
        ours, theirs = (bisect_right(self._stretch_starts, at) for at in ends)
        return ours == theirs and self.cleaned.page_at(ends[1]) - self.cleaned.page_at(ends[0]) <= 1

    def _places(self, ranges: list[WordRange]) -> tuple[Place, ...]:
        joined = [ranges[0]]
        for start, end in ranges[1:]:
            is_short = start - joined[-1][1] <= JOINED_ELLIPSIS
            if is_short and self._fit_one_passage(joined[-1][1] - 1, start):
                joined[-1] = joined[-1][0], end
            else:
                joined.append((start, end))
        return tuple(place for start, end in joined for place in self._divide(start, end))

    def _divide(self, start: int, end: int) -> Iterator[Place]:
        """Yields a range of words as places, divided wherever one passage could not go on."""
        starts = [start]
        for j in range(start + 1, end):
            if not self._fit_one_passage(starts[-1], j):
                starts.append(j)
        text = self.cleaned.text
        for first, last in pairwise([*starts, end]):
            left, right = self._spans[first][0], self._spans[last - 1][1]
            if opening := _OPENING.search(text, max(left - 2, 0), left):
                left = opening.start()
            if closing := _CLOSING.match(text, right):
                right = closing.end()
            yield self.cleaned.place(left, right)


def _words(quote: str) -> list[str]:
    return [fold(token) for token in TOKEN.findall(f" {quote}")]
