"""Creates or upgrades the database before a command uses it."""

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def prepare() -> None:
    if _behind():
        with FileLock(settings.HOME / "migrate.lock"):
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def _behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
