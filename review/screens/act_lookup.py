"""Finds the act that a person means: by what they type, or by its likeness to another."""

import re
from collections import Counter

from django.db.models import Case, Exists, F, OuterRef, Q, When
from django.db.models.functions import Abs

from extraction.errors import Refused
from extraction.grouping.possible_duplicates import REMEMBERED, Listed, cluster, learn
from extraction.models import Corpus, Likeness
from review.models import Act, Evidence
from review.models.acts import ActQuerySet, EvidenceSource

OFFERS = 8
MOST_WORDS = 12
UNDATED_YEARS = 6
"""How long before its first report an act with no year may have been enacted."""
MOST_SHARING = 3
"""A word in more names of a package than this, such as "duty", does not tell what one is about."""


def acts_in(corpus: Corpus, ids: list[str]) -> list[Act]:
    found = corpus.acts.in_bulk([pk for pk in ids if pk.isalnum()])
    if found.keys() != set(ids):
        raise Refused("Choose an act from the list.")
    return [found[pk] for pk in dict.fromkeys(ids)]


def named(acts: ActQuerySet, typed: str) -> ActQuerySet:
    """Returns the acts with every typed word in their name, aliases, package or year."""
    for word in typed.split()[:MOST_WORDS]:
        anywhere = Q(name__icontains=word) | Q(aliases__icontains=word) | Q(package__icontains=word)
        if not word.isascii():
            # SQLite ignores case only in ASCII.
            anywhere |= Q(name__iregex=re.escape(word))
        if re.fullmatch(r"[0-9]{4}", word):
            anywhere |= Q(year=int(word))
        acts = acts.filter(anywhere | Q(pk=word))
    return acts


def alike(act: Act, limit: int) -> list[Act]:
    """Returns the possible duplicates to offer under "Same act?", first those that Claude saw."""
    mentions = EvidenceSource.objects.filter(evidence__act=act).values("mention")
    others = Likeness.objects.filter(mention__in=mentions).values("other")
    links = EvidenceSource.objects.filter(mention__in=others, evidence__act__status__in=Act.OFFERED)
    seen = sorted(set(links.values_list("evidence__act", flat=True)) - {act.pk})
    ids = list(dict.fromkeys([*seen, *_alike_by_name(act, limit)]))[:limit]
    # With the act itself, so that the number of queries is the same when nothing is alike.
    found = Act.objects.only("name", "year", "status").in_bulk([*ids, act.pk])
    return [found[pk] for pk in ids]


def _alike_by_name(act: Act, limit: int) -> list[str]:
    if not (year := act.year or _first_reported(act)):
        return []
    years = year - (1 if act.year else UNDATED_YEARS), year + 1
    links = Evidence.objects.filter(act=OuterRef("pk"))
    of_its_time = links.filter(document__year__range=(years[0], year + UNDATED_YEARS))
    undated = Q(year=None) & (Exists(of_its_time) | ~Exists(links))
    near = act.corpus.acts.offered().filter(Q(year__range=years) | undated)
    rows = near.values_list("pk", "name", "year", "aliases", "topics", "package")
    unrelated = _on_other_subjects(act, [(row[0], row[1], row[5]) for row in rows])
    return cluster(
        Listed(act.pk, act.name, act.year, tuple(act.aliases), tuple(act.topics)),
        [
            Listed(pk, name, year, tuple(also), tuple(topics))
            for pk, name, year, also, topics, _ in rows
            if pk not in unrelated
        ],
        limit,
    )


def _on_other_subjects(act: Act, near: list[tuple[str, str, str]]) -> set[str]:
    """Returns the budget measures whose names have only stock words in common with this one's.

    `near` has each act's id, name and package.
    """

    def words(name: str) -> set[str]:
        return {word.removesuffix("s") for word in re.findall(r"\w+", name.casefold())}

    measures = [(pk, words(name), package) for pk, name, package in near if package and act.package]
    usage = Counter(
        word for _, name, package in measures if package == act.package for word in name
    )
    own = words(act.name)
    telling = {word for word in own if usage[word] <= MOST_SHARING}
    return {pk for pk, name, _ in measures if not (name & telling or name <= own or own <= name)}


def learn_names() -> None:
    """Caches parsed names at start-up, so that the first act opened in each year is not slow."""
    for name, aliases in Act.objects.offered().values_list("name", "aliases")[:REMEMBERED]:
        learn(name, tuple(aliases))


def _first_reported(act: Act) -> int | None:
    years = act.evidence.exclude(document__year=None).values_list("document__year", flat=True)
    return years.order_by("document__year").first()


def choices(
    corpus: Corpus, typed: str, *, year: int | None, besides: Act | None = None
) -> list[Act]:
    """Returns the acts to pick from, the likeliest first."""
    first = alike(besides, OFFERS) if besides and not typed else []
    acts = named(corpus.acts.live(), typed) if typed else corpus.acts.offered()
    acts = acts.exclude(pk__in=[act.pk for act in (*first, besides) if act])
    fit = Case(When(name__iexact=typed, then=0), When(status__in=Act.OFFERED, then=1), default=2)
    distance = Abs(F("year") - (year or 0)).asc(nulls_last=True)
    nearest = acts.order_by(fit, distance, "name", "pk")
    return [*first, *nearest[: OFFERS - len(first)]]
