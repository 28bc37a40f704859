"""Acts that may be the same one, for a reviewer to decide."""

from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz.distance import JaroWinkler

from extraction.finding.names import name_key

THRESHOLD = 0.85


@dataclass(frozen=True, slots=True)
class Listed:
    id: str
    name: str
    year: int | None
    aliases: tuple[str, ...]
    topics: tuple[str, ...]


def lookalikes(act: Listed, others: Iterable[Listed], limit: int = 5) -> list[str]:
    """The ids of the acts to offer as "Same act?", best first."""
    scored = []
    for other in others:
        if other.id == act.id or (act.year and other.year and abs(act.year - other.year) > 1):
            continue
        score = JaroWinkler.similarity(name_key(act.name), name_key(other.name))
        if score >= THRESHOLD:
            scored.append((-score, other.name, other.id))
    return [id for _, _, id in sorted(scored)[:limit]]
