"""Makes a list of quotes from sentences and their chances of answering a question."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from extraction.parsing.cleaned_text import Place
from extraction.scorers import Features
from review.method.terms import Question
from review.quotes.layout import follows
from review.quotes.sentences import LONGEST_QUOTE, Sentence
from review.quotes.wording import SIDES

FIRST, MOST = 5, 20
"""The quotes that a coder sees at once, and in all."""
LEAST_CHANCE = 0.02
LEAST_MOTIVE = -3.5
"""The log odds, by wording alone, that the best sentence of a motive's quote must have."""
NEARBY, NEARBY_SHARE = 15, 0.7
"""A quote within this many sentences of a better one keeps this share of its worth."""
GROWS_BY, GROWS_OVER_BREAK_BY = 0.1, 0.3
"""The share of its best sentence's chance that a neighbour needs to join a motive's quote."""
SIDE_SHARE = 0.25
"""A motive's other side displaces a first quote if it has this share of that one's chance."""
REPEATS = 0.6
"""The share of their terms that two sentences must have in common to be near-duplicates."""


class Chosen(NamedTuple):
    document: int
    place: Place


def choose(
    question: Question,
    sentences: Sequence[Sentence],
    wording: Sequence[Features],
    chances: Mapping[int, float],
) -> list[Chosen]:
    """Returns the quotes, the best first. A motive's may have several sentences."""
    free = dict(chances)
    runs: list[range] = []
    quoted: list[Sentence] = []
    for at in sorted(chances, key=lambda at: (-chances[at], at)):
        if chances[at] < LEAST_CHANCE or len(runs) == 2 * MOST:
            break
        is_plain = question is Question.MOTIVE and wording[at]["reads as motive"] < LEAST_MOTIVE
        if at in free and not (is_plain or any(_repeats(sentences[at], one) for one in quoted)):
            run = _grown(at, sentences, free) if question is Question.MOTIVE else range(at, at + 1)
            runs.append(run)
            quoted += [sentences[each] for each in run]
            free = {each: chance for each, chance in free.items() if each not in run}
    if question is Question.MOTIVE:
        runs = _with_each_side(_varied(runs, sentences, chances), wording, chances)
    return [
        Chosen(sentences[run[0]].document, _place(sentences[run[0]], sentences[run[-1]]))
        for run in runs[:MOST]
    ]


def _place(first: Sentence, last: Sentence) -> Place:
    return Place(*first.place[:2], *last.place[2:])


def _repeats(one: Sentence, other: Sentence) -> bool:
    """Whether two sentences say the same. A new figure, such as a revised estimate, is news."""
    differing = one.terms ^ other.terms
    is_close = len(differing) <= (1 - REPEATS) * len(one.terms | other.terms)
    return is_close and not any(term[0].isdigit() and " " not in term for term in differing)


def _grown(best: int, sentences: Sequence[Sentence], free: Mapping[int, float]) -> range:
    run = range(best, best + 1)
    while True:
        longer = {
            at: range(min(at, run.start), max(at + 1, run.stop))
            for at, later in ((run.start - 1, run.start), (run.stop, run.stop))
            if at in free
            and free[at] / free[best]
            > (GROWS_OVER_BREAK_BY if sentences[later].opens else GROWS_BY)
        }
        able = [at for at, more in longer.items() if _is_quotable([sentences[n] for n in more])]
        if not able:
            return run
        run = longer[max(able, key=free.__getitem__)]


def _is_quotable(run: Sequence[Sentence]) -> bool:
    return (
        all(map(follows, run, run[1:]))
        and run[-1].place.last_page <= run[0].place.page + 1
        and sum(sentence.gap + len(sentence.text) for sentence in run) - run[0].gap <= LONGEST_QUOTE
    )


def _side(run: range, wording: Sequence[Features], chances: Mapping[int, float]) -> str:
    """Returns the side of a motive that a quote mostly takes, or "" if it is not plain."""
    weights = Counter({side: sum(chances[at] * wording[at][side] for at in run) for side in SIDES})
    (side, most), (_, next_most) = weights.most_common(2)
    return side if most > next_most else ""


def _varied(
    runs: list[range], sentences: Sequence[Sentence], chances: Mapping[int, float]
) -> list[range]:
    """Orders quotes by worth. Neighbours are right or wrong together, so each later one loses."""
    worth, order = {run: sum(chances[at] for at in run) for run in runs}, []
    while worth:
        order.append(best := max(worth, key=worth.__getitem__))
        del worth[best]
        for run in worth:
            is_alike = sentences[run[0]].document == sentences[best[0]].document
            worth[run] *= NEARBY_SHARE if is_alike and abs(run[0] - best[0]) < NEARBY else 1
    return order


def _with_each_side(
    runs: list[range], wording: Sequence[Features], chances: Mapping[int, float]
) -> list[range]:
    """Brings the best quote for each side of a motive among the first."""
    best = {run: max(chances[at] for at in run) for run in runs}
    least = SIDE_SHARE * min((best[run] for run in runs[:FIRST]), default=0)
    likely = [run for run in runs if best[run] >= least]
    leaders = {_side(run, wording, chances): run for run in reversed(likely)}
    first = {*runs[:1], *(run for side, run in leaders.items() if side)}
    first.update([run for run in runs if run not in first][: FIRST - len(first)])
    return sorted(runs, key=lambda run: run not in first)
