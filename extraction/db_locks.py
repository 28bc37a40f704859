"""Locks in the database that belong to no corpus."""

from django.db import connection

SITE_LOCK = 0x5B00C
"""The number of a PostgreSQL advisory lock. Any would do."""


def lock_site() -> None:
    """Makes others who would create a corpus or an account wait until this transaction ends.

    On SQLite every transaction holds the only write lock already.
    """
    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_advisory_xact_lock(%s)", [SITE_LOCK])
