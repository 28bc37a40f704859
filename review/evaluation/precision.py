"""Measures precision: the share of offered acts and passages that reviewers found real."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass

from extraction.intervals import Share, clustered_share, share
from extraction.models import Corpus, Passage
from extraction.passages import overlapping
from review.evaluation.predictions import CLAIMED, Predictions
from review.models import Act, Evidence, Verdict


@dataclass(frozen=True)
class Precision:
    acts: Share | None
    passages: Share | None
    undecided: int


def is_settled(act: Act) -> bool:
    """Returns whether reviewers have accepted or rejected the act.

    An imported acceptance does not count, since an imported list holds only true acts. An act that
    awaits a second review is still proposed, so this reveals no hidden verdict.
    """
    decided = act.status in (Act.Status.ACCEPTED, Act.Status.REJECTED)
    return decided and act.review_state != Act.ReviewState.IMPORTED


def is_settled_in_sample(act: Act) -> bool:
    """Returns whether a sampled act needs nothing more from a reviewer.

    A sample is fair only if all of it counts. So an imported act counts as accepted, and one that
    is set aside, with its passages dropped, as rejected. Checkpoint 1 asks about neither.
    """
    return act.status not in (Act.Status.PROPOSED, Act.Status.DEFERRED)


def rejection_reasons(corpus: Corpus) -> dict[str, str]:
    """Returns, by rejected act, the reason that its latest rejection gives."""
    rejections = Verdict.objects.filter(
        act__corpus=corpus, act__status=Act.Status.REJECTED, value=Verdict.Value.REJECTED
    )
    return dict(rejections.order_by("at").values_list("act", "reason"))


def real_acts(corpus: Corpus) -> set[str]:
    """Returns the ids of the acts that were accepted, or rejected only as outside the study."""
    reasons = rejection_reasons(corpus)
    outside = {pk for pk, reason in reasons.items() if reason == Verdict.Reason.OUTSIDE_STUDY}
    return outside.union(
        corpus.acts.filter(status=Act.Status.ACCEPTED).values_list("pk", flat=True)
    )


def kept_passages(predictions: Predictions) -> dict[str, tuple[int, int]]:
    """Returns, by reviewed act, the numbers of its offered passages not dropped and in all."""
    read = Evidence.objects.shown().exclude(act__review_state=Act.ReviewState.IMPORTED)
    links = read.filter(
        act__corpus=predictions.corpus,
        act__status__in=(Act.Status.ACCEPTED, Act.Status.REJECTED, Act.Status.SET_ASIDE),
        set_aside="",
        mentions__set_aside__in=CLAIMED,
        mentions__chunk__run_document__run__in=predictions.scope.runs,
    )
    kept: defaultdict[str, dict[Passage, bool]] = defaultdict(dict)
    for link in links.select_related("passage"):
        if link.passage:
            kept[link.act_id][link.passage] = link.ruling != Evidence.Ruling.DROPPED
    counts = {}
    for act_id, passages in kept.items():
        quotes = overlapping(passages)
        counts[act_id] = sum(any(map(passages.get, quote)) for quote in quotes), len(quotes)
    return counts


def precision(
    offered: Iterable[Act],
    real: Container[str],
    passages: dict[str, tuple[int, int]],
    counts: Callable[[Act], bool],
) -> Precision:
    acts = list(offered)
    settled = {act.pk: act.pk in real for act in acts if counts(act)}
    clusters = [
        (passages[pk][0] * is_real, passages[pk][1])
        for pk, is_real in settled.items()
        if pk in passages
    ]
    return Precision(
        share(sum(settled.values()), len(settled)),
        clustered_share(clusters),
        undecided=len(acts) - len(settled),
    )
