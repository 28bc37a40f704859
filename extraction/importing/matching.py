"""Matches a manifest's rows to documents, and gives them its details."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db import transaction

from extraction.importing.changes import set_details
from extraction.importing.manifests import Entry, Manifest
from extraction.importing.settling import locked
from extraction.models import Document


class File(NamedTuple):
    path: str
    document: Document


class Applied(NamedTuple):
    documents: int
    warnings: list[str]


class _Index:
    """Files by name, with its ending and without, whatever the case."""

    def __init__(self, files: Sequence[File]) -> None:
        self._files = defaultdict(list)
        for file in files:
            name = _parts(file.path)[-1]
            for key in {name, name.rpartition(".")[0]}:
                self._files[key].append(file)

    def closest(self, path: str) -> tuple[int, list[File]]:
        """The files whose paths end as this one does in the most folders, and in how many."""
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
    """A zip counts as the folder that it would unpack to."""
    return [part.removesuffix(".zip") for part in path.casefold().split("/")]


def apply_manifest(manifest: Manifest, files: Sequence[File], earlier: Sequence[File]) -> Applied:
    """`files` came with the manifest. A row that names none of them may name an `earlier` one."""
    indexes, warnings = (_Index(files), _Index(earlier)), []
    claims: dict[Document, list[tuple[int, Entry]]] = defaultdict(list)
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
            _give(document, first)
            used += 1
    return Applied(used, [*warnings, *_unlisted(manifest, files or earlier, set(claims))])


def _unlisted(manifest: Manifest, files: Sequence[File], listed: set[Document]) -> Iterator[str]:
    for file in files:
        if file.document not in listed:
            yield f"{file.path} has no row in {manifest.name}."
    if manifest.unused_columns:
        yield f"{manifest.name}: these columns are not used: {', '.join(manifest.unused_columns)}."


@transaction.atomic
def _give(document: Document, entry: Entry) -> None:
    listed = locked(document.pk).listed
    if news := {name: value for name, value in entry.details.items() if listed.get(name) != value}:
        set_details(document=document, details=news)
        Document.objects.filter(pk=document.pk).update(listed=listed | news)
