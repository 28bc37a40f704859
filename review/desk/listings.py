"""Keeps each person's unfiltered queue between requests, until the corpus's ledger moves on.

Listing thousands of acts is the largest part of a step at the desk. Whatever changes an act's
place or standing advances the ledger, so a listing made at the present moment is still true.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from extraction.access import User
from extraction.models import Corpus

Standings = Mapping[str, str]


@dataclass
class Listing:
    """Threads share it, so its moment and standings are replaced together and never edited."""

    _latest: tuple[int, Standings] | None = None

    def at(self, moment: int) -> Standings | None:
        latest = self._latest
        return latest[1] if latest and latest[0] == moment else None

    def keep(self, moment: int, standings: Standings) -> None:
        """Read the moment first, so that the standings are at least as recent."""
        self._latest = moment, standings


def listing_of(corpus: Corpus, user: User) -> Listing:
    return _listing(corpus.pk, corpus.created_at, user.pk)


@lru_cache(maxsize=64)
def _listing(corpus: int, created_at: datetime, user: int) -> Listing:
    return Listing()
