"""Applies a corpus's profiles to its documents, for `ingest.postprocess` to store the result."""

import datetime
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from django.db.models.functions import Substr

from extraction.models import Corpus, Document, Reading
from extraction.parsing.cleaned_text import PageText, Place
from extraction.parsing.cleaning.document import Cleaned
from extraction.profiles import engine
from extraction.profiles.engine import FRONT, FRONT_PAGES, RULE, choose, overlaps
from extraction.profiles.fields import FIELDS, confidence
from extraction.profiles.rules import Profile, Rule, Runaway, shipped_profiles

_WORDS = re.compile(r"[^\W\d_]{2}")


def profiles_of(corpus: Corpus) -> dict[str, Profile]:
    """Returns the version of each profile that is in force, by name."""
    adopted = corpus.profile_versions.filter(rolled_back_at=None).order_by("number")
    return shipped_profiles() | {
        version.name: Profile.model_validate(version.content) for version in adopted
    }


def openings(corpus: Corpus, documents: Iterable[int]) -> dict[int, list[str]]:
    """Returns the start of each document's first pages, which is enough to choose its profile."""
    texts: dict[int, list[str]] = {pk: [] for pk in documents}
    rows = Reading.objects.filter(
        page__document__corpus=corpus, page__number__lte=FRONT_PAGES, current=True
    )
    if len(texts) == 1:
        rows = rows.filter(page__document__in=texts)
    starts = rows.order_by("page__number").values_list(
        "page__document", Substr("text", 1, 2 * FRONT)
    )
    for pk, text in starts.iterator():
        if pk in texts:
            texts[pk].append(text)
    return texts


def places_in(document: Document) -> list[Place]:
    rows = document.passages.filter(reading__current=True)
    return [Place(*row) for row in rows.values_list("page", "start", "last_page", "end")]


class Profiling:
    """One pass of the chosen profile over a document. A rule that times out is skipped."""

    def __init__(self, document: Document) -> None:
        self.document = document
        opening = openings(document.corpus, [document.pk])[document.pk]
        self.profile = engine.choose(profiles_of(document.corpus).values(), opening)
        self.skipped: list[Rule] = []

    def recut(self, cleaned: Iterable[Cleaned], pages: Iterable[PageText]) -> Iterator[Cleaned]:
        rules = self.profile.of_kind("remove", "line_numbers")
        for page, stored in zip(cleaned, pages, strict=True):
            spans = [span for rule in rules for span in self._spans(rule, stored)]
            kept = [span for span in spans if not self._hides_a_passage(stored, *span)]
            cuts = engine.with_cuts(PageText(page.number, stored.text, page.cuts), kept).cuts
            yield page._replace(cuts=cuts)

    def _spans(self, rule: Rule, page: PageText) -> list[tuple[int, int]]:
        try:
            return [] if rule in self.skipped else engine.spans_of(rule, page.text)
        except Runaway:
            self.skipped.append(rule)
            return []

    @cached_property
    def _places(self) -> list[Place]:
        return places_in(self.document)

    def _hides_a_passage(self, page: PageText, start: int, end: int) -> bool:
        """Whether a cut is new and would take words from a passage.

        Rules are tested only on a sample of documents, so this is checked for each.
        """
        if not _WORDS.search(page.text, start, end):
            return False
        if not any(overlaps(place, page, start, end) for place in self._places):
            return False
        reading = Reading.objects.current_of(self.document).filter(page__number=page.number)
        return (start, end, RULE) not in reading.texts()[0].cuts

    def details(self) -> dict[str, object]:
        """Returns the document's fields that the profile fills. Call it once cuts are stored."""
        rules = self.profile.of_kind("capture")
        pages = Reading.objects.current_of(self.document).texts() if rules else []
        captures = []
        for rule in rules:
            try:
                captures += engine.captures_of(rule, pages)
            except Runaway:
                self.skipped.append(rule)
        values = engine.values_of(captures)
        metadata: dict[str, object] = {}
        if rules:
            metadata = {n: values.get(n, [] if f.many else None) for n, f in FIELDS.items()}
            metadata |= {"extraction_confidence": confidence(values), "profile": str(self.profile)}
        if self.skipped:
            metadata["rules_that_timed_out"] = [rule.name for rule in self.skipped]
        details: dict[str, object] = {"metadata": metadata}
        if "title" in values:
            details["title"] = values["title"]
        if "introduced_date" in values:
            date = datetime.date.fromisoformat(str(values["introduced_date"]))
            details |= {"year": date.year, "month": date.month}
        return details


def documents_by_profile(corpus: Corpus) -> dict[str, list[int]]:
    """Returns the ids of the readable documents for which each profile is chosen."""
    profiles = profiles_of(corpus)
    readable = corpus.documents.filter(
        status__in=[Document.Status.READY, Document.Status.NEEDS_YEAR]
    ).order_by("sha256")
    chosen: dict[str, list[int]] = {name: [] for name in profiles}
    for pk, opening in openings(corpus, readable.values_list("pk", flat=True)).items():
        chosen[choose(profiles.values(), opening).name].append(pk)
    return chosen
