"""The classifier's second opinion on each passage, and where it differs from the extractor's."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils import timezone

from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.jobs import queue
from extraction.models import Corpus, Document, Passage
from extraction.passages import Quote, Quoter, overlapping
from extraction.runs.planning import info_of
from extraction.set_aside import SetAside
from review.evaluation.predictions import CLAIMED, Predictions
from review.models import Act, EvidenceSource
from review.models.evaluations import CrossCheck

Answers = Mapping[str, list[Any]]


@dataclass(frozen=True)
class Disagreement:
    quote: Quote
    act: Act
    set_aside: str
    """The extractor's reason, or empty if it offered the passage."""
    confidence: float
    reasoning: str

    @property
    def extractor(self) -> str:
        return f"set aside ({self.set_aside})" if self.set_aside else "offered"

    @property
    def classifier(self) -> str:
        return "an act" if self.set_aside else "no act"


@dataclass(frozen=True)
class Comparison:
    checked: int
    unchecked: int
    differing: int
    disagreements: list[Disagreement]


def classify_passages(corpus: Corpus, tick: Callable[[int], None] = lambda total: None) -> Answers:
    """Returns the built-in classifier's answer for each extracted passage, read on its own."""
    extracted = Passage.objects.filter(document__corpus=corpus, evidence__mentions__isnull=False)
    documents = corpus.documents.filter(pk__in=extracted.values("document")).exclude(
        status=Document.Status.WITHDRAWN
    )
    classifier, answers = BuiltinExtractor(), {}
    for document in documents:
        passages = list(extracted.filter(document=document).distinct())
        quoter, info = Quoter(passages), info_of(document)
        for passage in passages:
            answer = classifier.classify(quoter.quotes([passage])[0].text, info)
            answers[str(passage.pk)] = [answer.contains_act, answer.confidence, answer.reasoning]
        tick(len(documents))
    return answers


@transaction.atomic
def start_cross_check(*, corpus: Corpus) -> None:
    """Queues the cross-check, unless it is under way."""
    check, _ = CrossCheck.objects.get_or_create(corpus=corpus)
    if CrossCheck.objects.filter(pk=check.pk, running=False).update(running=True, error=""):
        cross_check.enqueue(corpus, [check.pk])


def _give_up(check_id: int, cause: str) -> None:
    CrossCheck.objects.filter(pk=check_id).update(running=False, error=cause)


@queue.task("cross_check", queue.Priority.EXTRACT, give_up=_give_up)
def cross_check(check_id: int) -> None:
    answers = classify_passages(CrossCheck.objects.get(pk=check_id).corpus)
    CrossCheck.objects.filter(pk=check_id).update(answers=answers, running=False, at=timezone.now())


def compare(predictions: Predictions, answers: Answers, limit: int | None = None) -> Comparison:
    """Returns the passages on which the classifier and the extractor disagree.

    Possible misses come first, then possible false acts, each with the most confident at the top.
    """
    sources = EvidenceSource.objects.filter(
        mention__chunk__run_document__run__in=predictions.scope.runs,
        evidence__passage__isnull=False,
    ).exclude(evidence__document__status=Document.Status.WITHDRAWN)
    acts = {found.act.pk: found.act for found in predictions.candidates if found.act}
    cited = defaultdict(list)
    for pk, own, filed, act in sources.values_list(
        "evidence__passage", "mention__set_aside", "evidence__set_aside", "evidence__act"
    ):
        if act in acts:
            cited[pk].append((filed if own in CLAIMED else own, acts[act].name, act))
    passages = Passage.objects.filter(pk__in=sources.values("evidence__passage"))
    quotes = overlapping(passage for passage in passages if passage.pk in cited)
    differing, checked = [], 0
    for quote in quotes:
        # Words that are offered for any act are offered, whatever else they were set aside for.
        reason, _, act = min(citation for passage in quote for citation in cited[passage.pk])
        opinions = [answers[str(passage.pk)] for passage in quote if str(passage.pk) in answers]
        if opinions:
            checked += 1
            contains_act, confidence, reasoning = max(opinions)
            if contains_act == bool(reason):
                differing.append((quote, acts[act], reason, confidence, reasoning))
    differing.sort(key=lambda row: (not row[2], -row[3], row[1].name, row[0][0].place))
    quoter = Quoter(passage for row in differing[:limit] for passage in row[0])
    disagreements = [
        Disagreement(quoter.quotes(quote)[0], act, reason and SetAside(reason).label, *answer)
        for quote, act, reason, *answer in differing[:limit]
    ]
    return Comparison(checked, len(quotes) - checked, len(differing), disagreements)
