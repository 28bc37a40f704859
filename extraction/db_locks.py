"""Locks in the database: the one for the whole site, and how long to wait for any."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

BUSY_CODES = ("SQLITE_BUSY", "55P03", "40P01")
"""SQLite's code for a wait that ran out, then PostgreSQL's for that and for a deadlock."""
BUSY = "The database is busy with another job. Run the command again when that has ended."
MOMENT_SECONDS = 0.05
SITE_LOCK = 0x5B00C
"""The number of a PostgreSQL advisory lock. Any would do."""


def lock_site() -> None:
    """Makes others who would create a corpus or an account wait until this transaction ends.

    On SQLite every transaction holds the only write lock already.
    """
    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_advisory_xact_lock(%s)", [SITE_LOCK])


def error_code(error: BaseException | None) -> str | None:
    """Returns the database's own code for the error, or for one that led to it."""
    while error is not None:
        if code := getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None):
            return str(code)
        error = error.__cause__ or error.__context__
    return None


def is_busy(error: BaseException) -> bool:
    return (error_code(error) or "").startswith(BUSY_CODES)


def limit_wait(seconds: float) -> None:
    """Sets how long this thread's open connection waits for a lock."""
    setting = "PRAGMA busy_timeout" if connection.vendor == "sqlite" else "SET lock_timeout"
    connection.connection.execute(f"{setting} = {round(seconds * 1000)}")


@contextmanager
def unless_busy() -> Iterator[None]:
    """Gives up a write that hardly matters, rather than wait for SQLite's only write lock."""
    if connection.vendor != "sqlite":
        yield
        return
    connection.ensure_connection()
    (usual_ms,) = connection.connection.execute("PRAGMA busy_timeout").fetchone()
    limit_wait(MOMENT_SECONDS)
    try:
        yield
    except Exception as error:
        if not is_busy(error):
            raise
    finally:
        limit_wait(usual_ms / 1000)
