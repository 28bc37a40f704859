"""Checks a corpus's acts against its decision log and its extracted mentions."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db.models import Exists, F, OuterRef, Q

from extraction.models import Corpus, Document, ExtractedAct, ExtractedPassage
from extraction.runs.succession import Succession
from review.decisions.derived_columns import batches, summaries
from review.decisions.draft import stored
from review.filing.tasks import file_acts
from review.models import Act, Evidence, EvidenceSource, Verdict
from review.models.shocks import Coding, PackageDefaults, Release, Shock

Expected = dict[Any, tuple[int, dict[str, Any] | None]]
"""By primary key: the decision that last wrote a row, and its values, or None if it deleted it."""


def faults(corpus: Corpus) -> Iterator[str]:
    """Yields a message for each inconsistency in the corpus."""
    expected = _replayed(corpus)
    yield from _differences(expected)
    yield from _unlogged(corpus, expected)
    yield from _retitled(corpus)
    for release in Release.objects.filter(corpus=corpus).iterator(1):
        if hashlib.sha256(release.content).hexdigest() != release.sha256:
            yield f"release {release.number} has changed since it was signed off"
    # Until a queued filing has run, acts rightly lag behind mentions and removals.
    if not file_acts.jobs().filter(corpus=corpus).exists():
        yield from _unfiled(corpus)
        yield from _stale_summaries(corpus)


def _replayed(corpus: Corpus) -> dict[str, Expected]:
    rows: dict[str, Expected] = defaultdict(dict)
    for pk, changes in corpus.decisions.in_effect().order_by("pk").values_list("pk", "changes"):
        for change in changes:
            earlier = rows[change["model"]].get(change["pk"], (0, None))[1] or {}
            after = change["after"]
            rows[change["model"]][change["pk"]] = pk, None if after is None else earlier | after
    return rows


def _differences(expected: dict[str, Expected]) -> Iterator[str]:
    for label, rows in expected.items():
        model = apps.get_model(label)
        for batch in batches(rows):
            found = model._default_manager.in_bulk(batch)
            for pk in batch:
                decision, values = rows[pk]
                what = f"{model._meta.verbose_name} {pk}"
                if pk not in found:
                    if values is not None:
                        yield f"{what} is missing, but decision {decision} recorded it"
                elif values is None:
                    yield f"{what} exists, but decision {decision} deleted it"
                else:
                    now = stored(found[pk])
                    # Filing sets this again whenever a link comes to count anew.
                    now.pop("unread", None)
                    for name, value in values.items():
                        if name in now and now[name] != value:
                            yield (
                                f"{what} has {name} {now[name]!r}, "
                                f"but the log says {value!r} (decision {decision})"
                            )


def _retitled(corpus: Corpus) -> Iterator[str]:
    logged: dict[str, list[Any]] = {}
    for titles in corpus.decisions.order_by("pk").values_list("titles", flat=True):
        logged |= titles
    judged = corpus.acts.filter(decisions__in=corpus.decisions.in_effect().exclude(kind="comment"))
    for pk, *title in judged.distinct().values_list("pk", "name", "year"):
        if title != logged.get(pk):
            yield f"act {pk} has the name and year {title}, but was decided as {logged.get(pk)}"


def _unlogged(corpus: Corpus, expected: dict[str, Expected]) -> Iterator[str]:
    """Reports rows that only a person can have made, but that no decision in effect records."""
    by_hand = Q(mentions=None) | Q(moved=True) | ~Q(ruling="")
    querysets = [
        Evidence.objects.filter(by_hand, act__corpus=corpus),
        *(model._default_manager.filter(act__corpus=corpus) for model in (Verdict, Coding, Shock)),
    ]
    for rows in querysets:
        meta = rows.model._meta
        for pk, act in rows.values_list("pk", "act").distinct():
            if pk not in expected[meta.label_lower]:
                yield f"{meta.verbose_name} {pk} of act {act} is in no decision"
    for pk, package in PackageDefaults.objects.filter(corpus=corpus).values_list("pk", "package"):
        if pk not in expected[PackageDefaults._meta.label_lower]:
            yield f"the dates and motive of “{package}” are in no decision"


def _unfiled(corpus: Corpus) -> Iterator[str]:
    in_force = (
        ExtractedAct.objects.filter(document__corpus=corpus)
        .exclude(document__status=Document.Status.WITHDRAWN)
        .exclude(chunk__run_document__in=Succession(corpus).out_of_force)
    )
    link = EvidenceSource.objects.filter(mention=OuterRef("mention"), passage=OuterRef("passage"))
    for lost in ExtractedPassage.objects.filter(~Exists(link), mention__in=in_force):
        yield f"passage {lost.passage_id} of “{lost.mention.name}” is filed under no act"
    for stray in Evidence.objects.filter(home__corpus=corpus).exclude(
        act=F("home"), home__merged_into=None
    ):
        if stray.act != stray.home.survivor():
            yield f"evidence {stray.pk} is under act {stray.act_id}, where no merge put it"


def _stale_summaries(corpus: Corpus) -> Iterator[str]:
    for act, summary in summaries(
        corpus, Act.objects.filter(corpus=corpus).values_list("pk", flat=True)
    ):
        for column, value in summary.items():
            if getattr(act, column) != value:
                yield (
                    f"act {act.pk} (“{act}”) has {column} {getattr(act, column)!r}, "
                    f"but its evidence and decisions give {value!r}"
                )
