"""The cuts and printed labels that only a whole document can show."""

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
    """Every page's final cuts and label. `pages` is called twice, and gives the pages in order.

    `labels` are the PDF's own, by page number. Cuts and labels from an earlier call may be passed
    back in, so the stored ones will do: only a page's own asides, line numbers and marks stay.
    """
    vocabulary = Spelling()
    edges = {}
    for page in pages():
        text = blanked(page.text, (cut for cut in page.cuts if cut.kind in (LINE_NUMBER, MARK)))
        vocabulary.learn(text)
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
        cuts = {*page.cuts, *vocabulary.joins(body, following), *_aside_joins(page, vocabulary)}
        yield Cleaned(page.number, tuple(sorted(cuts)), numbering.labels.get(page.number, ""))


def _aside_joins(page: PageText, vocabulary: Spelling) -> Iterator[Cut]:
    for aside in page.cuts:
        if aside.kind == ASIDE:
            text = blanked(page.text, (cut for cut in page.cuts if cut.kind != ASIDE))
            for start, end, _ in vocabulary.joins(text[aside.start : aside.end]):
                yield Cut(aside.start + start, aside.start + end, JOIN)
