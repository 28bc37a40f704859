"""`shockbook restore`: restores a backup."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from config.backups.restore import restore
from extraction.management.base import ShockbookCommand


class Command(ShockbookCommand):
    help = "Restore a backup into an empty home, on SQLite or PostgreSQL."
    takes_corpus = False
    prepares_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--replace", action="store_true", help="replace the data here, after copying it"
        )

    def handle(self, *, file: Path, replace: bool, **_: Any) -> None:
        restore(file, replace=replace, say=self.say)
        self.say("Restored.")
