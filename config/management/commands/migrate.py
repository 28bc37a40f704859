"""Django's `migrate`, behind the same safeguards as the upgrade that every command makes."""

from typing import Any

from django.core.management.base import CommandError
from django.core.management.commands import migrate

from config.backups.upgrade import upgrading
from extraction.errors import Refused


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        if options["plan"] or options["check_unapplied"]:
            super().handle(*args, **options)
            return
        try:
            # With a target it may go backwards, though nothing is left to apply.
            with upgrading(in_any_case=bool(options["migration_name"])):
                super().handle(*args, **options)
        except Refused as refusal:
            raise CommandError(refusal) from refusal
