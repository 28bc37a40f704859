"""`shockbook backup`: one archive of everything."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from config.safekeeping.backing_up import write_backup
from extraction.commands import ShockbookCommand, output, progress
from extraction.models import Document


class Command(ShockbookCommand):
    help = "Write one archive of every corpus, account and file. Shockbook may be running."
    takes_corpus = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **_: Any) -> None:
        with progress() as bars, output(file) as archive:
            bar = bars.add_task("Tables and files", total=None)
            write_backup(archive, tick=lambda: bars.advance(bar))
        for document in Document.objects.all():
            if not document.path.exists():
                self.say(f"Warning: the file of {document.name} is missing, so it is not included.")
        self.say(f"Wrote {file}")
