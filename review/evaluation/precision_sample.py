"""A random sample of the offered acts, whose review measures precision without bias."""

import random
import secrets

from django.db import transaction
from django.db.models import QuerySet

from extraction.access import User
from extraction.errors import Refused
from extraction.models import Corpus
from review.evaluation.predictions import ALL, predictions_of, scope_called, survivors
from review.models import Act
from review.models.evaluations import ReviewSample


def draw_sample(
    *, corpus: Corpus, size: int, seed: int | None, by: User | None, replaces: int | None = None
) -> ReviewSample:
    """Draws and stores a sample of the offered acts, with a new seed if none is given.

    Decided acts are included: without them the sample would favour acts that reviewers avoid.
    `replaces` is the id of the sample that this person last saw, or 0 if there was none. Asking
    again returns the same sample.
    """
    candidates = predictions_of(corpus, scope_called(corpus, ALL)).candidates
    offered = [found.act.pk for found in candidates if found.offered and found.act]
    if not offered:
        raise Refused("No act has been offered yet, so there is nothing to draw from.")
    size = min(size, len(offered))
    with transaction.atomic():
        corpus.lock()
        made = current_sample(corpus)
        if made and replaces not in (None, made.pk):
            if (made.by, len(made.acts)) == (by, size) and seed in (None, made.seed):
                return made
            raise Refused(
                "Another sample has been drawn since you opened this page. "
                "Draw again if you want to replace it."
            )
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        drawn = random.Random(seed).sample(offered, size)
        return corpus.review_samples.create(seed=seed, acts=drawn, population=len(offered), by=by)


def current_sample(corpus: Corpus) -> ReviewSample | None:
    return corpus.review_samples.order_by("pk").last()


def sampled_acts(corpus: Corpus) -> QuerySet[Act]:
    """Returns the acts of the latest sample, following any merges since."""
    sample = current_sample(corpus)
    return corpus.acts.live().filter(pk__in=survivors(corpus, sample.acts if sample else ()))
