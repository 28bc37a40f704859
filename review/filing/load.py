"""Loads the mentions that filing works on."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from rapidfuzz import fuzz

from extraction.grouping.resolve import Group, MentionRecord
from extraction.mentions import RECORD_COLUMNS, record_of
from extraction.models import Corpus, Document, ExtractedAct, ExtractedPassage, Passage, Run
from extraction.parsing.cleaned_text import Place
from extraction.passages import quotes
from extraction.runs.consolidation import joins_in_force
from extraction.runs.succession import Succession
from extraction.set_aside import SetAside
from review.filing.plan import FiledLink, MentionPassage
from review.filing.succession import Spot, overlaps_between
from review.models import EvidenceSource

REPEATED_SHARE = 0.6
"""The share of a passage's characters that a link must cover for the passage to repeat it."""
REPEATED_SIMILARITY = 85
"""The least fuzzy score, out of 100, at which two readings have the same words."""


class Mentions:
    """A corpus's mentions in force, and the outdated or removed ones that decided acts cite."""

    def __init__(self, corpus: Corpus) -> None:
        self.records: dict[int, MentionRecord] = {}
        self.in_force: dict[int, list[MentionPassage]] = {}
        self.documents: dict[int, int] = {}
        self._reasons: dict[int, str] = {}
        self._spots: dict[int | None, Spot] = {}
        # Read first, so that work which ends meanwhile replaces nothing until all of it is loaded.
        work = Succession(corpus)
        # Mentions are read before passages, so that one stored meanwhile is never loaded without
        # its passages. It waits for the next filing.
        rows = list(
            ExtractedAct.objects.filter(document__corpus=corpus).values_list(
                *RECORD_COLUMNS,
                *("document_id", "chunk__run_document"),
                "chunk__run_document__run__extractor",
                named=True,
            )
        )
        cited = self._load_passages(corpus)
        documents = corpus.documents.in_bulk()
        out_of_force = work.out_of_force
        relied_on = set(
            EvidenceSource.objects.filter(
                evidence__home__corpus=corpus, evidence__home__last_decision__gt=0
            ).values_list("mention", flat=True)
        )
        self.joins = joins_in_force(corpus)
        self.displaced = {
            row.pk
            for row in rows
            if row.chunk__run_document in work.replaced
            and not (row.set_aside or row.pk in relied_on)
        }
        self.predecessors = self._predecessors(rows, cited, work)
        for row in rows:
            document = documents[row.document_id]
            self.documents[row.pk], self._reasons[row.pk] = document.pk, row.set_aside
            withdrawn = document.status == Document.Status.WITHDRAWN
            if not withdrawn and row.chunk__run_document not in out_of_force:
                self.in_force[row.pk] = [
                    MentionPassage(row.pk, pk) for pk in cited[row.pk] or [None]
                ]
            elif row.pk not in relied_on:
                continue
            places = sorted(self._spots[pk].place for pk in cited[row.pk])
            self.records[row.pk] = record_of(row, document.sha256, document.year, places)

    def rule(self, groups: Iterable[Group]) -> None:
        """Gives each mention the standing that the whole corpus shows it to have."""
        for one in groups:
            for pk, reason in one.rulings.items():
                self.records[pk] = replace(
                    self.records[pk], offered=not reason, set_aside=reason or ""
                )
                self._reasons[pk] = reason or ""

    def _load_passages(self, corpus: Corpus) -> dict[int, list[int | None]]:
        cited: dict[int, list[int | None]] = defaultdict(list)
        columns = [f"passage__{name}" for name in ("document", "reading", *Place._fields)]
        rows = ExtractedPassage.objects.filter(mention__document__corpus=corpus)
        for mention, pk, document, reading, *place in rows.values_list(
            "mention", "passage", *columns
        ):
            cited[mention].append(pk)
            self._spots[pk] = Spot(document, reading, Place(*place))
        return cited

    def _predecessors(
        self, rows: list[Any], cited: dict[int, list[int | None]], work: Succession
    ) -> dict[MentionPassage, set[MentionPassage]]:
        found: dict[MentionPassage, set[MentionPassage]] = {}
        for extractor in Run.Extractor.values if work.outdated else ():
            new: list[MentionPassage] = []
            old: list[MentionPassage] = []
            for row in rows:
                if row.chunk__run_document__run__extractor == extractor:
                    sources = old if row.chunk__run_document in work.outdated else new
                    sources += [MentionPassage(row.pk, pk) for pk in cited[row.pk]]
            found |= overlaps_between(new, old, self._spots)
        return found

    def set_aside(self, sources: Iterable[MentionPassage]) -> str:
        """Returns "" unless all of a link's mentions are set aside.

        The reason is then that it is doubtful, if any is, and otherwise the commonest.
        """
        reasons = Counter(self._reasons[source.mention] for source in sources)
        if "" in reasons:
            return ""
        if SetAside.DOUBTFUL in reasons:
            return SetAside.DOUBTFUL.value
        return max(sorted(reasons), key=reasons.__getitem__)

    def is_within(self, passage: int | None, others: Iterable[int]) -> bool:
        """Returns whether one of the other passages has all of this one's words."""
        spot = self._spots.get(passage)
        known = (self._spots[pk] for pk in others if pk in self._spots)
        return spot is not None and any(other.contains(spot) for other in known)

    def repeats(self, passage: int, link: FiledLink) -> bool:
        """Returns whether a passage mostly repeats the link's, in another reading or span."""
        new, old = self._spots[passage], self._spots.get(link.passage)
        if old is None or (new.document, new.place.page) != (old.document, old.place.page):
            return False
        if new.reading != old.reading:
            ours, theirs = (
                quotes(Passage.objects.filter(pk=pk or 0))[0].text for pk in (passage, link.passage)
            )
            return (
                len(theirs) >= REPEATED_SHARE * len(ours)
                and fuzz.partial_ratio(ours, theirs) >= REPEATED_SIMILARITY
            )
        # Overlapping passages show as one quote anyway, unless a person moved or dropped one.
        if not (link.moved or link.dropped):
            return False
        if new.place.last_page > new.place.page:
            return old.place.last_page > old.place.page
        end = old.place.end if old.place.last_page == old.place.page else new.place.end
        shared = min(new.place.end, end) - max(new.place.start, old.place.start)
        return shared >= REPEATED_SHARE * (new.place.end - new.place.start)
