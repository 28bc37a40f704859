"""`shockbook export`: one table of a corpus."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from extraction.commands import ShockbookCommand, output
from extraction.corpora import corpus_named
from extraction.errors import Refused
from extraction.spreadsheets.writing import FORMATS, WriteError, write
from review.dataset.exports import EXPORTS


class Command(ShockbookCommand):
    help = "Write one table of a corpus: by default, of its accepted acts."
    takes_output = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("table", choices=list(EXPORTS))
        parser.add_argument("--all", action="store_true", help="add every other status")
        parser.add_argument(
            "--format", choices=FORMATS, help="default: by the ending of --output, or else csv"
        )

    def handle(self, **options: Any) -> None:
        corpus = corpus_named(options["corpus"])
        table = EXPORTS[options["table"]].table(corpus, options["all"])
        try:
            with output(options["output"]) as file:
                write(table, options["format"] or _format_of(options["output"]), file)
        except WriteError as error:
            raise Refused(str(error)) from error


def _format_of(path: Path | None) -> str:
    ending = path.suffix.lower().lstrip(".") if path else ""
    return ending if ending in FORMATS else "csv"
