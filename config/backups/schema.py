"""Finds which migrations a database has, and what its models were at that point."""

from collections.abc import Iterable

from django.apps.registry import Apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from extraction.errors import Refused

Migration = tuple[str, str]
OUR_APPS = ("config", "extraction", "review")


def applied() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def known() -> set[Migration]:
    return set(MigrationLoader(None).disk_migrations)


def refuse_newer(migrations: Iterable[Migration], what: str) -> None:
    if unknown := sorted(set(migrations) - known()):
        raise Refused(
            f"{what} was written by a newer Shockbook (it has {'.'.join(unknown[0])}). "
            "Nothing was changed. Upgrade Shockbook to open it."
        )


def models_at(migrations: Iterable[Migration]) -> Apps:
    """Returns the models as they were after these migrations."""
    return MigrationLoader(None).project_state(sorted(migrations)).apps
