"""Joins a described act to the act that rests on the same sentences."""

from collections import Counter, defaultdict

from extraction.grouping.clusters import Cluster
from extraction.grouping.topics import Subjects
from extraction.parsing.cleaned_text import Place


def resolve_by_sentences(
    titled: list[Cluster], described: list[Cluster], subjects: Subjects
) -> list[Cluster]:
    """Adds descriptions to the one act that quotes most of their passages, and returns the rest.

    Two titles stay apart, as do descriptions of different changes: there the sentence names two.
    """
    quoted: defaultdict[tuple[str, int], list[tuple[Place, Cluster]]] = defaultdict(list)

    def index(head: Cluster) -> None:
        for document, place in _places(head):
            quoted[document, place.page].append((place, head))

    for head in titled:
        index(head)
    apart = []
    for head in sorted(described, key=lambda head: -len(_places(head))):
        places = _places(head)
        shares = Counter(
            other
            for document, place in places
            for other in {
                other
                for page in range(place.page - 1, place.last_page + 1)
                for at, other in quoted[document, page]
                if at.overlaps(place)
            }
        )
        same = [
            other
            for other, shared in shares.items()
            if 2 * shared > len(places) and not _are_two(head, other, subjects)
        ]
        if len(same) == 1:
            same[0].others.append(head)
        else:
            apart.append(head)
            index(head)
    return apart


def _places(head: Cluster) -> set[tuple[str, Place]]:
    return {(r.document, place) for r in head.members() if r.offered for place in r.places}


def _are_two(head: Cluster, other: Cluster, subjects: Subjects) -> bool:
    ours, theirs = (min(c.records, key=lambda record: record.name) for c in (head, other))
    one, another = subjects.of(ours.name), subjects.of(theirs.name)
    return bool(
        (ours.package and theirs.package)
        or (ours.year and other.enacted and ours.year != other.enacted)
        or (one.topics and another.topics and one.covers.isdisjoint(another.covers))
        or one.is_social_insurance != another.is_social_insurance
        or (one.goods and another.goods and one.goods != another.goods)
        or not one.agrees_with(another)
    )
