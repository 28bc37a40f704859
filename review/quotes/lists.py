"""An act's ranked quotes. They are kept in the cache folder, which may be emptied at any time."""

import hashlib
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from django.conf import settings
from django.db.models import Count, Max

from extraction.atomic_write import draft_in
from extraction.jobs import queue
from extraction.lexicon.toml_files import paths
from extraction.models import Corpus
from extraction.passages import Anchor, Quote, quotes_at
from review.method.terms import Question
from review.models import Act, Decision
from review.quotes import ranking
from review.quotes.archive import StoredArchive, links_of, rival_links, subject_of, year_of
from review.quotes.search import years_around

ACTS_PER_TURN = 10

QuoteLists = dict[Question, list[Quote]]
"""Up to twenty quotes for each question, the best first."""
_Kept = dict[str, list[tuple[int, str]]]
"""For each question, the id of each quote's document and its anchor."""


class QuoteFinder:
    """Finds the quotes of a corpus's acts. It is quickest if they come in order of year."""

    def __init__(self, corpus: Corpus) -> None:
        self._archive = StoredArchive(corpus)
        self._ranker = ranking.Ranker(self._archive)

    def ranked(self, act: Act) -> QuoteLists:
        return self._quotes(self.kept(act) or self.search(act))

    def ready(self, act: Act) -> QuoteLists | None:
        return self._quotes(kept) if (kept := self.kept(act)) else None

    def kept(self, act: Act) -> _Kept | None:
        """Returns the lists that were last found, if nothing that they rest on has changed."""
        if not (year := self._year(act)):
            return {question: [] for question in Question}
        with suppress(OSError, ValueError):
            digest, kept = json.loads(_path(act).read_bytes())
            if digest == self._digest(act, year):
                return dict(kept)
        return None

    def search(self, act: Act) -> _Kept:
        year = self._year(act) or 0
        digest, found = self._digest(act, year), self._ranker.quotes(subject_of(act, year))
        anchors = self._archive.anchors({one for some in found.values() for one in some})
        kept: _Kept = {
            question: [(one.document, str(anchors[one])) for one in some]
            for question, some in found.items()
        }
        # A full disk should slow the coder down, not hide the quotes.
        with suppress(OSError), draft_in(_path(act).parent) as draft:
            draft.write_text(json.dumps([digest, kept]), "utf-8")
            draft.replace(_path(act))
        return kept

    def _year(self, act: Act) -> int | None:
        """Returns the year around which to search, or None if there is nothing to search."""
        year = None if act.net else year_of(act)
        years = years_around(year) if year else ()
        return year if any(one.year in years for one in self._archive.stored.values()) else None

    def _digest(self, act: Act, year: int) -> str:
        documents = [
            (pk, one.sha256, one.revision, one.title)
            for pk, one in self._archive.stored.items()
            if one.year in years_around(year)
        ]
        own = list(links_of(act).values_list("passage", "set_aside", "ruling"))
        rivals = rival_links(act, year).aggregate(Count("pk"), Max("pk"))
        cues = [(path.name, path.stat().st_mtime_ns) for path in paths("languages")]
        facts = act.name, act.aliases, act.package, year, own, rivals, documents, cues
        return hashlib.sha256(repr((facts, _digest_of(ranking.WEIGHTS))).encode()).hexdigest()

    def _quotes(self, kept: _Kept) -> QuoteLists:
        places = [
            (question, (self._archive.stored[document], anchor))
            for question in Question
            for document, at in kept[question]
            if (anchor := Anchor.parse(at))
        ]
        found = list(zip(places, quotes_at([place for _, place in places]), strict=True))
        return {
            question: [quote for (asked, _), quote in found if quote and asked is question]
            for question in Question
        }


def _path(act: Act) -> Path:
    return Path(settings.CACHE) / "quotes" / f"{act.pk}.json"


@cache
def _digest_of(weights: Path) -> str:
    return hashlib.sha256(weights.read_bytes()).hexdigest()


def ranked_quotes(act: Act) -> QuoteLists:
    """Returns the act's lists. The first call searches the documents, which may take seconds."""
    return QuoteFinder(act.corpus).ranked(act)


def ready_quotes(act: Act) -> QuoteLists | None:
    """Returns the act's lists if that needs no search."""
    return QuoteFinder(act.corpus).ready(act)


@queue.task("find_quotes", queue.Priority.IDLE)
def find_quotes(decision_id: int) -> None:
    """Finds the quotes of a decision's accepted acts before a coder opens them, a few at a time."""
    if not (decision := Decision.objects.filter(pk=decision_id).first()):
        return
    acts = decision.acts.filter(status=Act.Status.ACCEPTED).order_by("year", "name")
    since = decision.at.timestamp()
    # Checking every list again at each turn would take time that grows as the square of the acts.
    waiting = [act for act in acts if not _path(act).exists() or _path(act).stat().st_mtime < since]
    finder, searched = QuoteFinder(decision.corpus), 0
    for act in waiting:
        if not finder.kept(act):
            finder.search(act)
            searched += _path(act).exists()
        if searched == ACTS_PER_TURN:
            raise queue.Later(0)
