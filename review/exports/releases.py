"""Signs a dataset off as a numbered zip that never changes."""

import hashlib
import io
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from extraction.access import User
from extraction.db_snapshot import snapshot
from extraction.errors import Refused
from extraction.ingest.progress import partly_read_pages
from extraction.models import Corpus, Document, Page, RunDocument
from extraction.runs.failures import failures_of
from extraction.runs.unsupported_languages import language_warnings
from extraction.spreadsheets.writer import Column, Table, available_formats, to_bytes, write_zip
from review.coding.status import CodingSlot, coding_statuses
from review.decisions import blinding
from review.exports import evidence_tables, series_tables, shock_tables
from review.exports.appendix import appendix, dataset_warnings
from review.exports.datapackage import codebook, datapackage
from review.exports.methods_note import methods_note
from review.method.terms import Instrument
from review.models import Act
from review.models.shocks import Release
from review.series.current import Dataset
from review.series.variants import Borderline, Variant
from review.series.wording import count

DECISIONS = (
    Column("decision", "integer", "Number of the decision. decisions.jsonl has what it changed."),
    Column("at", "datetime", "When it was made, in UTC."),
    Column("by", "string", "Who made it."),
    Column("kind", "string", "Kind of decision."),
    Column("act_ids", "string", "The acts that it touched."),
    Column("summary", "string", "What was decided."),
    Column("note", "string", "The reason given."),
    Column("undoes", "integer", "The decision that it reverses."),
)


def release_warnings(dataset: Dataset) -> list[str]:
    corpus = dataset.corpus
    documents = corpus.documents.exclude(status=Document.Status.WITHDRAWN)
    unread = (Page.State.UNREAD, Page.State.AWAITING_OCR)
    ready = documents.filter(status=Document.Status.READY)
    failures = failures_of(ready)
    counts = {
        ("act", "Undecided at Checkpoint 1, so left out"): corpus.acts.filter(
            status__in=(Act.Status.PROPOSED, Act.Status.DEFERRED)
        ),
        ("act", "New evidence has come since the decision on"): corpus.acts.live().filter(
            new_evidence=True
        ),
        ("page", "Unread, so any act on them is missed"): Page.objects.filter(
            document__in=documents, state__in=unread
        ),
        ("page", "Partly unread by OCR, so never searched in full"): partly_read_pages(documents),
        ("document", "Failed, still being read or without a year"): documents.exclude(pk__in=ready),
        ("document", "Not yet searched for acts"): ready.exclude(pk__in=failures).exclude(
            pk__in=RunDocument.objects.filter(
                state=RunDocument.State.DONE, revision=F("document__revision")
            ).values("document")
        ),
    }
    found = [
        f"{problem}: {count(number, noun)}."
        for (noun, problem), rows in counts.items()
        if (number := rows.count())
    ]
    found += [
        f"Extraction failed, so acts may be missing from {document.place}. {failures[document.pk]} "
        f"It can be retried from run {failures[document.pk].run}, on the Extract page."
        for document in ready.filter(pk__in=failures).order_by("year", "name", "sha256")
    ]
    found += language_warnings(ready)
    return found + dataset_warnings(dataset)


def digest_of(warnings: Sequence[str]) -> str:
    return hashlib.sha256("\n".join(warnings).encode()).hexdigest()


class AlreadySigned(Refused):
    def __init__(self, release: Release) -> None:
        super().__init__(
            f"Release {release.number} was signed off already, by {release.by.get_username()} at "
            f"{release.at:%H:%M} UTC on {release.at:%Y-%m-%d}. No other was made."
        )
        self.release = release


def sign_off(
    *, corpus: Corpus, by: User, note: str = "", acknowledged: str = "", number: int | None = None
) -> Release:
    """Stores a release. `acknowledged` is the digest of the warnings that the person accepts.

    `number` is the one that they expect it to get, so that a form sent twice makes one release.
    """
    signed = corpus.releases.defer("content")
    # Building the zip takes a while, and reviewers need not wait for it.
    with snapshot():
        if number and (earlier := signed.filter(number=number).first()):
            raise AlreadySigned(earlier)
        release = _built(corpus, by, note, acknowledged)
    with transaction.atomic():
        corpus.lock()
        if earlier := signed.filter(number=release.number).first():
            raise AlreadySigned(earlier)
        release.save()
    return release


def _built(corpus: Corpus, by: User, note: str, acknowledged: str) -> Release:
    dataset = Dataset(corpus)
    if not dataset.coding_statuses:
        raise Refused("There is nothing to release yet. Accept and code some acts first.")
    warnings = release_warnings(dataset)
    if warnings and acknowledged != digest_of(warnings):
        raise Refused("Read the warnings as they stand now, and tick the box to accept them.")
    release = Release(
        corpus=corpus,
        number=corpus.releases.count() + 1,
        by=by,
        at=timezone.now().replace(microsecond=0),
        note=note,
        warnings=warnings,
        shock_count=len(dataset.lines),
    )
    write_zip(_files(dataset, release).items(), archive := io.BytesIO())
    release.content = archive.getvalue()
    release.sha256 = hashlib.sha256(archive.getvalue()).hexdigest()
    return release


def _files(dataset: Dataset, release: Release) -> dict[str, bytes]:
    corpus, log = dataset.corpus, list(_log(dataset.corpus))
    coded = {
        "The coded shocks of accepted acts.": shock_tables.shocks_table(dataset, dataset.lines),
        **dict(_series(dataset)),
    }
    described = coded | {
        "How each accepted act was coded, or why it has no shock.": shock_tables.codings_table(
            dataset
        ),
        "Every act that was considered, whatever its status.": evidence_tables.acts_table(
            corpus, True
        ),
        "The evidence for accepted acts.": evidence_tables.passages_table(corpus),
        "Every document, with its SHA-256.": evidence_tables.documents_table(corpus, True),
        "The decision log.": Table(
            "decisions", DECISIONS, [[entry[column.name] for column in DECISIONS] for entry in log]
        ),
    }
    files = {f"{table.name}.csv": to_bytes(table, "csv") for table in described.values()}
    if "dta" in available_formats():
        files |= {f"{table.name}.dta": to_bytes(table, "dta") for table in coded.values()}
    lines = (
        json.dumps(entry, ensure_ascii=False, sort_keys=True, default=datetime.isoformat)
        for entry in log
    )
    files["decisions.jsonl"] = "".join(f"{line}\n" for line in lines).encode()
    files["codebook.md"] = codebook(described, dataset.currency).encode()
    files["methods.md"] = methods_note(dataset, release).encode()
    files["appendix.html"] = appendix(dataset, release)
    return files | {"datapackage.json": datapackage(release, described, files)}


def _series(dataset: Dataset) -> Iterator[tuple[str, Table]]:
    """Yields each table of the series, after its description."""
    variants = {"": ("tax shocks", Variant())}
    if Instrument.SPENDING in dataset.sides:
        variants["_spending"] = "spending shocks", Variant(Instrument.SPENDING)
    for ending, (shocks, variant) in list(variants.items()):
        if any(row.alternative for row in dataset.lines if row.within(variant.scope)):
            for way in (Borderline.DROP, Borderline.ALTERNATIVE):
                varied = f"{shocks}, with {way.label.lower()}", replace(variant, borderline=way)
                variants[f"{ending}_borderline_{way}"] = varied
    for annual in (False, True):
        for ending, (shocks, variant) in variants.items():
            table = series_tables.series_table(dataset, variant, annual=annual)
            yield f"The {table.name} series of {shocks}.", replace(table, name=table.name + ending)
        yield (
            f"The {table.name} series of each tax, one under another.",
            series_tables.by_tax_table(dataset, annual=annual),
        )
    yield (
        "What each act adds to each quarter. Subtract an act's rows to leave it out of the series.",
        series_tables.acts_by_quarter_table(dataset),
    )


def _log(corpus: Corpus) -> Iterator[dict[str, Any]]:
    """Yields the decision log, without what would spoil a blind review or coding under way.

    Every member may download a release, so it hides this from all of them.
    """
    acts_coded = corpus.acts.live().filter(codings__slot__in=(CodingSlot.FIRST, CodingSlot.SECOND))
    coded = coding_statuses(corpus, acts_coded.distinct())
    blind = {one.act.pk for one in coded if not (one.counted or one.pair)}
    blind |= set(blinding.blind_acts(None).filter(corpus=corpus).values_list("pk", flat=True))
    merged = dict(corpus.acts.filter(merged_into__isnull=False).values_list("pk", "merged_into"))
    while absorbed := {pk for pk, survivor in merged.items() if survivor in blind} - blind:
        blind |= absorbed
    touched: dict[int, list[str]] = defaultdict(list)
    for decision_id, act_id in corpus.decisions.filter(acts__isnull=False).values_list(
        "pk", "acts"
    ):
        touched[decision_id].append(act_id)
    numbers = {
        pk: n
        for n, pk in enumerate(corpus.decisions.order_by("pk").values_list("pk", flat=True), 1)
    }
    for decision in blinding.visible(corpus.decisions.select_related("by").order_by("pk"), None):
        acts = sorted(touched[decision.pk])
        yield {
            "decision": numbers[decision.pk],
            "at": decision.at,
            "by": decision.who,
            "kind": decision.kind,
            "act_ids": "; ".join(acts),
            "summary": decision.summary,
            "note": decision.note,
            "undoes": numbers.get(decision.undoes_id or 0),
            "changes": decision.changes if blind.isdisjoint(acts) else None,
        }
