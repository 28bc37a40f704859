"""shockbook import_documents"""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from extraction import foreground
from extraction.commands import ShockbookCommand
from extraction.corpora import open_corpus
from extraction.importing.intake import take_in
from extraction.importing.sources import on_disk
from extraction.importing.tasks import read_by_ocr, read_document


class Command(ShockbookCommand):
    help = "Import files, folders or zips of .pdf and .txt."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--country")

    def handle(self, *args: Any, **options: Any) -> None:
        corpus = open_corpus(name=options["corpus"], country=options["country"])
        documents = list(take_in(corpus, on_disk(options["paths"])))
        foreground.drain((read_document.jobs() | read_by_ocr.jobs()).filter(corpus=corpus))
        self.say(f"{len(documents)} documents.")
