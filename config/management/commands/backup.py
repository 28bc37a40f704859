"""`shockbook backup`: one archive of everything."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from config.backups.backup import write_backup
from extraction.management.base import ShockbookCommand, output, progress
from extraction.models import Document


class Command(ShockbookCommand):
    help = "Write one archive of every corpus, account and file. Shockbook may be running."
    takes_corpus = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **_: Any) -> None:
        documents = list(Document.objects.values_list("name", "sha256"))
        # The archive is private because it holds the accounts' password hashes.
        with progress() as bars, output(file, private=True) as archive:
            bar = bars.add_task("Tables and files", total=None)
            hashes = write_backup(archive, tick=lambda: bars.advance(bar))
        intact = set(hashes.values())
        for name, sha256 in documents:
            if sha256 not in intact:
                self.say(f"Warning: the file of {name} is missing or damaged. Import it again.")
        self.say(f"Wrote {file}")
