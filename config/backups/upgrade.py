"""Creates or upgrades the database, after copying it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from filelock import FileLock

from config.backups import schema
from config.backups.backup import keep_copy

ADVISORY_LOCK = 0x53484F43
"""The key of PostgreSQL's lock on migrating: "SHOC" in ASCII."""


def prepare() -> None:
    if schema.applied() != schema.known():
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


@contextmanager
def upgrading(*, in_any_case: bool = False) -> Iterator[None]:
    """Wraps a migration: takes a lock, refuses a newer database, and backs up an older one.

    `in_any_case` backs up a database that is up to date, too.
    """
    with _alone():
        applied = schema.applied()
        schema.refuse_newer(applied, "This database")
        if any(app == "config" for app, _ in applied) and (
            in_any_case or applied != schema.known()
        ):
            path = keep_copy("before-upgrade")
            print(f"Upgrading the database. A copy of it is in {path}", file=sys.stderr)
        yield


@contextmanager
def _alone() -> Iterator[None]:
    if connection.vendor != "postgresql":
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    connection.cursor().execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
    try:
        yield
    finally:
        connection.cursor().execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])
