"""Where the sentences that a search found stand in print, and which of them are filed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, pairwise

from review.quotes.search import Mark
from review.quotes.sentences import Sentence

FAR = 40
"""More sentences than any distance that matters."""


class Layout:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._sentences = sentences
        gaps = [at for at, pair in enumerate(pairwise(sentences), 1) if not follows(*pair)]
        self._stretches = [range(*ends) for ends in pairwise([0, *gaps, len(sentences)])]

    def marked(self, marks: Iterable[Mark]) -> dict[int, list[Mark]]:
        """Returns the marks on each sentence that has any, by its index."""
        by_page = defaultdict(list)
        for mark in marks:
            for page in {mark.place.page, mark.place.last_page}:
                by_page[mark.document, page].append(mark)
        found = {
            at: [mark for mark in on_page if mark.place.overlaps(one.place)]
            for at, one in enumerate(self._sentences)
            if (on_page := by_page.get((one.document, one.place.page)))
        }
        return {at: some for at, some in found.items() if some}

    def mean(self, values: Sequence[float], reach: int) -> list[float]:
        """Returns the mean of each sentence's value and those of `reach` on each side."""
        sums = [0, *accumulate(values)]
        return [
            (sums[min(at + reach + 1, run.stop)] - sums[max(at - reach, run.start)])
            / (2 * reach + 1)
            for run in self._stretches
            for at in run
        ]

    def distances(self, marked: Collection[int]) -> tuple[list[int], list[int]]:
        """Returns how many sentences back, and how many ahead, the nearest marked one is."""
        back, ahead = [FAR] * len(self._sentences), [FAR] * len(self._sentences)
        for run in self._stretches:
            for distances, order in ((back, run), (ahead, run[::-1])):
                since = FAR
                for at in order:
                    distances[at] = since = 0 if at in marked else min(since + 1, FAR)
        return back, ahead


def follows(one: Sentence, after: Sentence) -> bool:
    """Whether no page lies between two sentences. An aside is followed only on its own page."""
    is_alike = (one.document, one.is_aside) == (after.document, after.is_aside)
    return is_alike and after.place.page <= one.place.last_page + (not one.is_aside)
