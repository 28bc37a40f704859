"""`shockbook export`: one table of a corpus."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from extraction.corpora import corpus_named
from extraction.db_snapshot import snapshot
from extraction.errors import Refused
from extraction.management.base import ShockbookCommand, output
from extraction.models import Corpus
from extraction.spreadsheets.writer import FORMATS, WriteError, write
from review.exports.registry import DESCRIPTIONS, export
from review.models import Act
from review.series.current import SCOPES


class Command(ShockbookCommand):
    help = "Write one table of a corpus: by default, of its accepted acts."
    takes_output = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("table", choices=list(DESCRIPTIONS))
        parser.add_argument("--all", action="store_true", help="add every other status")
        parser.add_argument(
            "--format", choices=FORMATS, help="default: by the ending of --output, or else csv"
        )
        parser.add_argument(
            "--instrument",
            default="",
            metavar="NAME",
            help=f"for quarterly (default: taxes) and shocks: {', '.join(SCOPES)}",
        )

    def handle(self, **options: Any) -> None:
        corpus = corpus_named(options["corpus"])
        asked = {"everything": options["all"], "instrument": options["instrument"]}
        try:
            with snapshot(), output(options["output"]) as file:
                made = export(corpus, options["table"], **asked)
                write(made.table, options["format"] or _format_of(options["output"]), file)
        except WriteError as error:
            raise Refused(str(error)) from error
        for warning in made.warnings:
            self.say(f"Warning: {warning}")
        if options["table"] in ("acts", "passages") and not options["all"]:
            self._say_what_waits(corpus)

    def _say_what_waits(self, corpus: Corpus) -> None:
        if waiting := corpus.acts.filter(status=Act.Status.PROPOSED).count():
            self.say(f"Acts left out as they await review: {waiting:,}. --all adds them.")


def _format_of(path: Path | None) -> str:
    ending = path.suffix.lower().lstrip(".") if path else ""
    return ending if ending in FORMATS else "csv"
