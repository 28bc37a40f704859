"""Gathers findings into mentions, and their sentences into passages."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from extraction.finding.builtin.findings import Act, Finding
from extraction.finding.builtin.prose import LONGEST_PASSAGE, Sentence, Shape
from extraction.finding.interface import Located, Mention, SetAside
from extraction.reading.view import View

MOST_SENTENCES = 4


def gather(findings: Iterable[Finding], sentences: list[Sentence], view: View) -> list[Mention]:
    piles: defaultdict[tuple[Act, SetAside | None], dict[int, Finding]] = defaultdict(dict)
    for finding in findings:
        piles[finding.act, finding.set_aside].setdefault(finding.sentence, finding)
    return [_mention(list(pile.values()), sentences, view) for pile in piles.values()]


def _mention(findings: list[Finding], sentences: list[Sentence], view: View) -> Mention:
    best = max(findings, key=lambda finding: finding.confidence)
    act = best.act
    passages = tuple(
        Located(view.place(sentences[first].start, sentences[last].end), round(confidence, 2))
        for first, last, confidence in _runs(findings, sentences)
    )
    # Each further sentence closes a tenth of the gap to certainty, up to four of them.
    doubt = (1 - best.confidence) * (1 if best.set_aside else 0.9 ** min(len(findings) - 1, 4))
    seen = Counter(topic for finding in findings for topic, _ in sentences[finding.sentence].topics)
    topics = tuple(topic for topic, _ in seen.most_common()) if act.named else act.topics
    return Mention(
        name=act.name,
        year=act.year,
        passages=passages,
        confidence=round(1 - doubt, 2),
        reasoning=best.reason,
        set_aside=best.set_aside,
        named=act.named,
        aliases=act.aliases,
        topics=topics,
        package=act.package,
        announced=act.announced,
    )


def _runs(findings: list[Finding], sentences: list[Sentence]) -> Iterator[tuple[int, int, float]]:
    """The first and last sentence of each passage, and its confidence."""
    run: tuple[int, int, float] | None = None
    for finding in sorted(findings, key=lambda finding: finding.sentence):
        index = finding.sentence
        if run and index - run[1] <= 2 and _is_quotable(sentences[run[0] : index + 1]):
            run = run[0], index, max(run[2], finding.confidence)
            continue
        leans = finding.leans_back and index > 0 and (not run or run[1] < index - 1)
        if run:
            yield run
        first = index - (leans and _is_quotable(sentences[index - 1 : index + 1]))
        run = first, index, finding.confidence
    if run:
        yield run


def _is_quotable(run: list[Sentence]) -> bool:
    first, last = run[0], run[-1]
    return (
        len(run) <= MOST_SENTENCES
        and last.end - first.start <= LONGEST_PASSAGE
        and last.last_page - first.page <= 1
        and all(sentence.shape is Shape.PROSE for sentence in run)
        and (first.block == last.block or not last.is_aside)
        and all(below.start - above.end < 12 for above, below in zip(run, run[1:]))
    )
