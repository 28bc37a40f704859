"""`shockbook export`: one table of a corpus, or its narrative appendix."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from extraction.corpora import corpus_named
from extraction.db_snapshot import snapshot
from extraction.errors import Refused
from extraction.management.base import ShockbookCommand, output
from extraction.models import Corpus
from extraction.spreadsheets.writer import FORMATS, WriteError, write
from review.exports.appendix import APPENDIX, appendix, dataset_warnings
from review.exports.registry import DESCRIPTIONS, export
from review.models import Act
from review.series.current import SCOPES, Dataset
from review.series.variants import Borderline


class Command(ShockbookCommand):
    help = "Write one table of a corpus (by default, of its accepted acts), or its appendix."
    takes_output = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("table", choices=[*DESCRIPTIONS, APPENDIX])
        parser.add_argument(
            "--all", action="store_true", help="add every other status (for quotes: undecided acts)"
        )
        parser.add_argument(
            "--format",
            choices=(*FORMATS, "html"),
            help="default: by the ending of --output, or else csv; the appendix is always html",
        )
        parser.add_argument(
            "--instrument",
            default="",
            metavar="NAME",
            help=f"for quarterly, annual (default: taxes) and shocks: {', '.join(SCOPES)}",
        )
        parser.add_argument(
            "--borderline",
            choices=[one.value for one in Borderline],
            default=Borderline.KEEP.value,
            help="for quarterly and annual: keep borderline shocks as coded (the default), drop "
            "them, or count them under their alternative motive",
        )

    def handle(self, **options: Any) -> None:
        corpus = corpus_named(options["corpus"])
        write_it = _write_appendix if options["table"] == APPENDIX else _write_table
        for warning in write_it(corpus, options):
            self.say(f"Warning: {warning}")
        if options["table"] in ("acts", "passages", "quotes") and not options["all"]:
            self._say_what_waits(corpus)

    def _say_what_waits(self, corpus: Corpus) -> None:
        if waiting := corpus.acts.filter(status=Act.Status.PROPOSED).count():
            self.say(f"Acts left out as they await review: {waiting:,}. --all adds them.")


def _write_table(corpus: Corpus, options: dict[str, Any]) -> list[str]:
    asked = {"everything": options["all"], "instrument": options["instrument"]}
    asked["borderline"] = Borderline(options["borderline"])
    ending = _ending(options["output"])
    try:
        with snapshot(), output(options["output"]) as file:
            made = export(corpus, options["table"], **asked)
            write(made.table, options["format"] or (ending if ending in FORMATS else "csv"), file)
    except WriteError as error:
        raise Refused(str(error)) from error
    return made.warnings


def _write_appendix(corpus: Corpus, options: dict[str, Any]) -> list[str]:
    format = options["format"] or _ending(options["output"])
    if format in (*FORMATS, "pdf", "docx"):
        raise Refused(
            f"The appendix is an HTML file, and cannot be written as {format}. Use --output "
            "appendix.html with no --format; a browser prints that to PDF."
        )
    if options["all"]:
        raise Refused("The appendix is of accepted acts only, so --all does not apply to it.")
    if options["instrument"]:
        raise Refused("The appendix covers every instrument, so --instrument does not apply to it.")
    if options["borderline"] != Borderline.KEEP:
        raise Refused("The appendix shows shocks as coded, so --borderline does not apply to it.")
    with snapshot(), output(options["output"]) as file:
        dataset = Dataset(corpus)
        file.write(appendix(dataset))
        return dataset_warnings(dataset)


def _ending(path: Path | None) -> str:
    return path.suffix.lower().lstrip(".") if path else ""
