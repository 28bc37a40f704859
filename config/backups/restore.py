"""Restores a backup. The database is replaced in one transaction: wholly, or not at all."""

import hashlib
import shutil
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath, PureWindowsPath

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from pydantic import BaseModel

from config.backups import schema, table_dump
from config.backups.backup import FORMAT, MANIFEST, folders, keep_copy
from config.models import Worker
from extraction.errors import Refused
from extraction.management.base import output
from extraction.models import Document, Job
from extraction.search.index import rebuild_index

OUR_TABLES = tuple(f"{app}_" for app in (*schema.OUR_APPS, "auth", "django"))


class BackupManifest(BaseModel):
    format: int
    migrations: list[schema.Migration]
    last_ids: dict[str, int]
    sha256: dict[str, str]


def restore(path: Path, *, replace: bool, say: Callable[[str], None]) -> None:
    with path.open("rb") as file:
        say("Checking the archive.")
        try:
            archive = zipfile.ZipFile(file)
            manifest = _checked(archive)
        except (
            *(zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError),
            *(NotImplementedError, RuntimeError, ValueError),
        ) as error:
            cause = str(error).splitlines()[0] if str(error) else "it is cut short"
            raise Refused(f"{path} is damaged, or is not a Shockbook backup: {cause}.") from error
        _make_way(replace, say)
        say("Restoring.")
        for name, sha256 in manifest.sha256.items():
            # A document that was already damaged when it was backed up replaces no copy here.
            damaged = name.startswith("files/") and not name.endswith(sha256)
            if (target := _target(name)) and not (damaged and target.exists()):
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(name) as source, output(target) as copy:
                    shutil.copyfileobj(source, copy)
        # SQLite can change tables inside a transaction only if this was switched off before it.
        with connection.constraint_checks_disabled(), transaction.atomic():
            _drop_tables()
            _load(archive, manifest)
            executor = MigrationExecutor(connection, _check_after_each)
            executor.migrate(executor.loader.graph.leaf_nodes())
            Job.objects.exclude(claim="").update(claim="", attempts=0)
            rebuild_index()
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    if missing := sum(not document.path.exists() for document in Document.objects.all()):
        say(f"Warning: the files of {missing} documents are not in {settings.FILES}. Copy them in.")


def _check_after_each(action: str, *_: object) -> None:
    """PostgreSQL alters no table while a check of an earlier migration's rows is pending."""
    if action == "apply_success" and connection.vendor == "postgresql":
        connection.check_constraints()


def _checked(archive: zipfile.ZipFile) -> BackupManifest:
    manifest = BackupManifest.model_validate_json(archive.read(MANIFEST))
    if manifest.format > FORMAT:
        raise Refused("This backup was written by a newer Shockbook. Upgrade to open it.")
    schema.refuse_newer(manifest.migrations, "This backup")
    for label in table_dump.tables(schema.models_at(manifest.migrations)):
        if f"tables/{label}.jsonl" not in manifest.sha256 or label not in manifest.last_ids:
            raise ValueError(f"the table {label} is missing")
    for name, expected in manifest.sha256.items():
        _target(name)
        with archive.open(name) as entry:
            digest = hashlib.sha256()
            while block := entry.read(2**20):
                digest.update(block)
        if digest.hexdigest() != expected:
            raise ValueError(f"{name} does not match its hash")
    return manifest


def _target(name: str) -> Path | None:
    """Returns the path to which an entry is restored, or None for a table."""
    folder, *inner = PurePosixPath(name).parts
    if folder == "tables":
        return None
    plain = all(part != ".." and PureWindowsPath(part).name == part for part in inner)
    if not (folder in folders() and inner and plain):
        raise ValueError(f"{name!r} is outside its folders")
    return folders()[folder].joinpath(*inner)


def _make_way(replace: bool, say: Callable[[str], None]) -> None:
    """Refuses if the database here may not be replaced, and otherwise keeps a copy of its data."""
    if connection.vendor == "sqlite" and (cause := _damage()):
        if not replace:
            raise Refused(f"The database here is damaged ({cause}). Add --replace to set it aside.")
        say(f"The damaged database is now in {_set_aside()}")
    applied = schema.applied()
    schema.refuse_newer(applied, "The database here")
    tables = table_dump.tables(schema.models_at(applied)) if applied else {}
    watched = Worker._meta.db_table in connection.introspection.table_names()
    if watched and Worker.objects.supervised():
        raise Refused("Shockbook is running on this database. Stop it, then restore.")
    in_use = any(
        table._base_manager.exists()
        for label, table in tables.items()
        if label in ("config.user", "extraction.corpus")
    )
    if in_use and not replace:
        raise Refused(
            "There is already data here. Restore into an empty SHOCKBOOK_HOME, or add --replace."
        )
    if in_use:
        say(f"A copy of the database being replaced is in {keep_copy('before-restore')}")


def _damage() -> str:
    try:
        (verdict,) = connection.cursor().execute("PRAGMA quick_check(1)").fetchone()
    except OperationalError:
        raise
    except DatabaseError as error:
        verdict = str(error)
    return "" if verdict == "ok" else " ".join(verdict.split())


def _set_aside() -> Path:
    connection.close()
    folder: Path = settings.HOME / "backups" / f"{timezone.now():%Y-%m-%d-%H%M%S}-damaged"
    folder.mkdir(parents=True)
    for ending in ("", "-wal", "-shm"):
        if (path := Path(f"{connection.settings_dict['NAME']}{ending}")).exists():
            shutil.move(path, folder)
    return folder


def _drop_tables() -> None:
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for name in connection.introspection.table_names():
            if name.startswith(OUR_TABLES):
                cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(name)}{cascade}")


def _load(archive: zipfile.ZipFile, manifest: BackupManifest) -> None:
    """Creates and fills the tables of the version that wrote the archive, ready for upgrading."""
    executor = MigrationExecutor(connection)
    graph, wanted = executor.loader.graph, set(manifest.migrations)
    order = dict.fromkeys(key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf))
    executor.migrate(None, plan=[(graph.nodes[key], False) for key in order if key in wanted])
    if connection.vendor == "postgresql":
        # Migrations that add a foreign key leave it checked at once for the whole transaction.
        connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")
    for label, table in table_dump.tables(schema.models_at(wanted)).items():
        with archive.open(f"tables/{label}.jsonl") as lines:
            table_dump.load(table, lines)
        if last := manifest.last_ids[label]:
            table_dump.set_last_id(table, last)
    connection.check_constraints()
