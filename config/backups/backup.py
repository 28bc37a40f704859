"""Writes a backup: one archive of the tables, as they stood at one moment, and the files."""

import hashlib
import json
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from django.conf import settings
from django.utils import timezone

from config.backups import schema, table_dump
from extraction.db_snapshot import snapshot
from extraction.management.base import output

FORMAT = 1
MANIFEST = "shockbook-backup.json"
USERS_FOLDERS = ("countries", "languages", "prompts")


def folders() -> dict[str, Path]:
    """Returns the folders to back up, by their names in an archive. None holds a secret key."""
    return {"files": Path(settings.FILES)} | {name: settings.HOME / name for name in USERS_FOLDERS}


def write_backup(
    file: BinaryIO, *, with_files: bool = True, tick: Callable[[], None] = lambda: None
) -> dict[str, str]:
    """Writes the archive to `file`, and returns the SHA-256 of each entry."""
    hashes: dict[str, str] = {}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def add(name: str, blocks: Iterable[bytes]) -> None:
            digest = hashlib.sha256()
            with archive.open(name, "w", force_zip64=True) as entry:
                for block in blocks:
                    digest.update(block)
                    entry.write(block)
            hashes[name] = digest.hexdigest()
            tick()

        with snapshot():
            migrations = schema.applied()
            tables = table_dump.tables(schema.models_at(migrations))
            for label, table in tables.items():
                with closing(table_dump.dump(table)) as lines:
                    add(f"tables/{label}.jsonl", lines)
            last_ids = {label: table_dump.last_id(table) for label, table in tables.items()}
        # A file is stored before any row names it, so every file that the snapshot names exists.
        for name, path in _files(with_files):
            with suppress(FileNotFoundError), path.open("rb") as stored:
                add(name, iter(lambda: stored.read(2**20), b""))
        manifest = {
            "format": FORMAT,
            "shockbook": version("shockbook"),
            "created_at": timezone.now().isoformat(),
            "migrations": sorted(migrations),
            "last_ids": last_ids,
            "sha256": hashes,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return hashes


def _files(with_documents: bool) -> Iterator[tuple[str, Path]]:
    for name, folder in folders().items():
        if name not in USERS_FOLDERS and not with_documents:
            continue
        for path in sorted(folder.rglob("*")):
            inner = path.relative_to(folder)
            if path.is_file() and not any(part.startswith(".") for part in inner.parts):
                yield f"{name}/{inner.as_posix()}", path


def keep_copy(occasion: str) -> Path:
    """Backs up before an upgrade or restore, and returns the archive's path.

    The documents' files are left out, since neither changes them.
    """
    path: Path = settings.HOME / "backups" / f"{timezone.now():%Y-%m-%d-%H%M%S-%f}-{occasion}.zip"
    path.parent.mkdir(exist_ok=True)
    with output(path, private=True) as file:
        write_backup(file, with_files=False)
    return path
