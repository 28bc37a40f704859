"""`shockbook import_gdp`: nominal GDP from a CSV file or a workbook."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from extraction.corpora import open_corpus
from extraction.management.base import ShockbookCommand
from review.imports.gdp import import_gdp, read_gdp
from review.imports.read_shocks import file_bytes
from review.method.terms import Unit


class Command(ShockbookCommand):
    help = "Import nominal GDP: quarterly at annual rates, as FRED gives it, or annual."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--country", help="of a new corpus; default: US")
        parser.add_argument(
            "--unit",
            choices=[unit.value for unit in Unit],
            default=Unit.BILLIONS.value,
            help="default: %(default)s",
        )

    def handle(self, **options: Any) -> None:
        path, unit = options["file"], Unit(options["unit"])
        data = file_bytes(path)
        # A file that is refused must leave no new corpus behind.
        read_gdp(data, path.name, unit)
        corpus = open_corpus(name=options["corpus"], country=options["country"])
        self.say(import_gdp(corpus=corpus, data=data, name=path.name, by=None, unit=unit))
