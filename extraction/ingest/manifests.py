"""Matches a manifest's rows to documents, and gives them its details."""

import calendar
import datetime
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction

from extraction.errors import Refused
from extraction.ingest.discovery import tidy
from extraction.ingest.document_actions import set_details
from extraction.ingest.postprocess import locked
from extraction.models import Document
from extraction.parsing.language import LANGUAGES, tesseract_name
from extraction.spreadsheets import values
from extraction.spreadsheets.reader import Row, TableError, read_sheet

ENDINGS = ("csv", "xlsx")
ALIASES = {
    **dict.fromkeys(("filename", "file_name", "path", "document"), "file"),
    **dict.fromkeys(("published", "publication_date", "year_or_date"), "date"),
    **dict.fromkeys(("url", "source", "link"), "source_url"),
    "publication_year": "year",
    "lang": "language",
    "type": "kind",
}
COLUMNS = ("file", "title", "year", "date", "language", "kind", "source_url")
ERRORS_SHOWN = 5

_LONGEST = {"title": 500, "kind": 60, "source_url": 2000}
_YEAR_AND_NUMBER = re.compile(
    r"(?P<fiscal>(?i:fy) ?)?(?P<year>\d{4}) ?[-‐‑‒–—−/_] ?(?P<number>\d\d?|\d{4})"
)
_LANGUAGES = {
    spelling: code
    for code, name in LANGUAGES.items()
    for spelling in (code, name.lower(), tesseract_name(code))
} | {"bahasa melayu": "ms", "bahasa malaysia": "ms"}


@dataclass(frozen=True)
class ManifestRow:
    row: int
    file: str
    details: dict[str, object] = field(compare=False)


@dataclass(frozen=True)
class Manifest:
    name: str
    entries: list[ManifestRow]
    unused_columns: list[str]
    remarks: list[str]


def read_manifest(data: bytes, name: str) -> Manifest:
    """Parses a manifest. Raises `Refused` for the whole of it if any row is invalid."""
    try:
        sheet = read_sheet(data, name, required=["file"], aliases=ALIASES)
    except TableError as error:
        raise Refused(f"{error} Nothing in this manifest was applied.") from error
    entries, errors = [], []
    for row in sheet.rows:
        try:
            entries.append(_entry(row))
        except TableError as error:
            errors.append(str(error))
    if errors:
        more = len(errors) - ERRORS_SHOWN
        causes = " ".join(errors[:ERRORS_SHOWN] + [f"And {more} more."] * (more > 0))
        raise Refused(f"{causes} {_nothing_applied(len(entries))}")
    unused = [sheet.headers[column] for column in sheet.columns if column not in COLUMNS]
    return Manifest(name, entries, unused, sheet.remarks)


def _nothing_applied(good_rows: int) -> str:
    good = "its good row" if good_rows == 1 else f"its {good_rows:,} good rows"
    loss = f", not even {good}" if good_rows else ""
    return f"Nothing in this manifest was applied{loss}. Correct it and give it again."


def _entry(row: Row) -> ManifestRow:
    details: dict[str, object] = {}
    for column, longest in _LONGEST.items():
        if len(text := " ".join(row.text(column).split())) > longest:
            raise row.error(column, f"is longer than {longest} characters")
        if text:
            details[column] = text
    if "source_url" in details:
        details["source_url"] = row.parse("source_url", _address) or ""
    if language := row.parse("language", _language):
        details["language"] = language
    dates = [date for column in ("date", "year") if (date := _date(row, column))]
    if len({year for year, _ in dates}) > 1:
        raise row.error("year", "is not the year of its date")
    if dates:
        details["year"] = dates[0][0]
    if months := [month for _, month in dates if month]:
        details["month"] = months[0]
    return ManifestRow(row.number, tidy(row.text("file")), details)


def _address(text: str) -> str:
    address = (text if "://" in text else f"https://{text}").replace(" ", "%20")
    try:
        URLValidator(["http", "https"])(address)
    except ValidationError:
        raise ValueError("is not a web address") from None
    return address


def _language(text: str) -> str:
    if code := _LANGUAGES.get(re.split("[-_]", text.lower())[0]):
        return code
    raise ValueError(f"is not one of {', '.join(sorted(LANGUAGES))}; leave it empty for any other")


def _date(row: Row, column: str) -> tuple[int, int | None] | None:
    order = row.sheet.date_order(column)
    date = row.parse(column, lambda text: _year_and_month(text, order))
    if date and date[0] > datetime.date.today().year + 1:
        raise row.error(column, "is in the future")
    return date


def _year_and_month(text: str, order: values.DateOrder | None) -> tuple[int, int | None]:
    if match := _YEAR_AND_NUMBER.fullmatch(text):
        year, rest = values.parse_year(match["year"]), int(match["number"])
        if match["fiscal"] or len(match["number"]) == 4 or not 1 <= rest <= 12:
            raise ValueError("is a span of years; give the year of publication")
        if str(year + 1).endswith(match["number"]):
            named = f"{calendar.month_name[rest]} {year}"
            raise ValueError(
                f"could be a span of years or a month; give the year of publication, "
                f"or write {named} if that is meant"
            )
        return year, rest
    # Where the day and the month could be either way round, the year is still certain.
    first, second = (values.parse_loose_date(text, order or way) for way in ("day", "month"))
    agree = first.day and second.day and first.day.month == second.day.month
    return first.year, first.day.month if first.day and agree else first.month


class File(NamedTuple):
    path: str
    document: Document


class Applied(NamedTuple):
    documents: int
    warnings: list[str]


class _FileIndex:
    """Looks files up by name, with or without the extension, ignoring case."""

    def __init__(self, files: Sequence[File]) -> None:
        self._files = defaultdict(list)
        for file in files:
            name = _parts(file.path)[-1]
            for key in {name, name.rpartition(".")[0]}:
                self._files[key].append(file)

    def closest(self, path: str) -> tuple[int, list[File]]:
        """Returns the most trailing path parts that a file shares with `path`, and those files."""
        wanted = _parts(path)
        found = defaultdict(list)
        for file in self._files.get(wanted[-1], []):
            parts = _parts(file.path)
            depth = min(len(parts), len(wanted))
            if parts[-depth:-1] == wanted[-depth:-1]:
                found[depth].append(file)
        depth = max(found, default=0)
        return depth, found[depth]


def _parts(path: str) -> list[str]:
    """Splits a path, treating a zip as the folder that it would unpack to."""
    return [part.removesuffix(".zip") for part in path.casefold().split("/")]


def apply_manifest(manifest: Manifest, files: Sequence[File], earlier: Sequence[File]) -> Applied:
    """Gives each document the details in its row of the manifest.

    A row is matched to `files`, which came with the manifest, or failing that to `earlier` imports.
    """
    indexes, warnings = (_FileIndex(files), _FileIndex(earlier)), []
    claims: dict[Document, list[tuple[int, ManifestRow]]] = defaultdict(list)
    for entry in manifest.entries:
        depth, found = indexes[0].closest(entry.file)
        if not found:
            depth, found = indexes[1].closest(entry.file)
        where = f"{manifest.name}, row {entry.row}"
        if not entry.file:
            warnings.append(f"{where}: it names no file.")
        elif not found:
            warnings.append(f"{where}: there is no file {entry.file}.")
        elif len({file.document for file in found}) > 1:
            warnings.append(
                f"{where}: {entry.file} could be {' or '.join(f.path for f in found[:3])}, "
                "so the row was not used. Write its folder too."
            )
        else:
            claims[found[0].document].append((depth, entry))
    used = 0
    for document, rows in claims.items():
        deepest = max(depth for depth, _ in rows)
        first, *others = (entry for depth, entry in rows if depth == deepest)
        if clash := next((other for other in others if other.details != first.details), None):
            warnings.append(
                f"{manifest.name}, rows {first.row} and {clash.row} disagree about "
                f"{document.place}, so neither was used."
            )
        else:
            _apply_row(document, first)
            used += 1
    return Applied(used, [*warnings, *_unlisted(manifest, files or earlier, set(claims))])


def _unlisted(manifest: Manifest, files: Sequence[File], listed: set[Document]) -> Iterator[str]:
    for file in files:
        if file.document not in listed:
            yield f"{file.path} has no row in {manifest.name}."
    yield from (f"{manifest.name}: {remark}" for remark in manifest.remarks)
    if manifest.unused_columns:
        yield f"{manifest.name}: these columns are not used: {', '.join(manifest.unused_columns)}."


@transaction.atomic
def _apply_row(document: Document, entry: ManifestRow) -> None:
    """Sets only the details that differ from the last manifest's, so later corrections stay."""
    listed = locked(document.pk).listed
    if changes := {
        name: value for name, value in entry.details.items() if listed.get(name) != value
    }:
        set_details(document=document, details=changes)
        Document.objects.filter(pk=document.pk).update(listed=listed | changes)
