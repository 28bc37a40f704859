"""Finds the cuts and page labels that depend on the whole document."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, pairwise
from typing import NamedTuple

from extraction.parsing.cleaned_text import ASIDE, JOIN, LINE_NUMBER, Cut, PageText, blanked
from extraction.parsing.cleaning.hyphens import Spelling
from extraction.parsing.cleaning.page_labels import number_pages
from extraction.parsing.cleaning.running_heads import RunningLines, edges_of
from extraction.parsing.marks import MARK


class Cleaned(NamedTuple):
    number: int
    cuts: tuple[Cut, ...]
    label: str


def clean(
    pages: Callable[[], Iterable[PageText]], labels: Mapping[int, str] | None = None
) -> Iterator[Cleaned]:
    """Yields each page's final cuts and label. `pages` is called twice, and gives pages in order.

    `labels` are the PDF's own, by page number. Cuts and labels from an earlier call may be passed
    back in: of the cuts passed in, only asides, line numbers and marks are kept.
    """
    spelling = Spelling()
    edges = {}
    for page in pages():
        text = blanked(page.text, (cut for cut in page.cuts if cut.kind in (LINE_NUMBER, MARK)))
        spelling.learn(text)
        edges[page.number] = edges_of(text)
    numbering = number_pages(edges, labels or {})
    running = RunningLines(edges)

    def trimmed() -> Iterator[tuple[PageText, str]]:
        for page in pages():
            cuts = [cut for cut in page.cuts if cut.kind in (ASIDE, LINE_NUMBER, MARK)]
            cuts += running.cuts(page.number, numbering.lines.get(page.number))
            yield PageText(page.number, page.text, tuple(cuts)), blanked(page.text, cuts)

    for (page, body), (after, next_body) in pairwise(chain(trimmed(), [(PageText(0, ""), "")])):
        following = next_body.lstrip()[:100] if after.number == page.number + 1 else ""
        cuts = {*page.cuts, *spelling.joins(body, following), *_aside_joins(page, spelling)}
        yield Cleaned(page.number, tuple(sorted(cuts)), numbering.labels.get(page.number, ""))


def _aside_joins(page: PageText, spelling: Spelling) -> Iterator[Cut]:
    for aside in page.cuts:
        if aside.kind == ASIDE:
            text = blanked(page.text, (cut for cut in page.cuts if cut.kind != ASIDE))
            for start, end, _ in spelling.joins(text[aside.start : aside.end]):
                yield Cut(aside.start + start, aside.start + end, JOIN)
