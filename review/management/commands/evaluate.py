"""`shockbook evaluate`: recall against known acts, and precision from review decisions."""

import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from extraction.corpora import corpus_named
from extraction.errors import Refused
from extraction.management.base import ShockbookCommand, output, progress
from extraction.spreadsheets.reader import TableError, table_file
from review.evaluation.crosscheck import classify_passages, compare
from review.evaluation.known_acts import Known, read_known
from review.evaluation.output import as_json, as_text
from review.evaluation.predictions import ALL, scope_called
from review.evaluation.report import score

DISAGREEMENTS_SHOWN = 20


class Command(ShockbookCommand):
    help = "Measure recall against your own list of acts, and precision from review decisions."
    takes_output = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--known",
            type=Path,
            metavar="FILE",
            help="CSV or xlsx with act_name, year or date_signed, and aliases if you have them",
        )
        parser.add_argument(
            "--run",
            action="append",
            help="a run's number, an extractor's name, or all (the default); twice to compare",
        )
        parser.add_argument("--format", choices=("text", "json"), default="text")

    def handle(self, *args: Any, **options: Any) -> None:
        known, remarks = _known(options["known"]) if options["known"] else ([], [])
        for remark in remarks:
            self.say(remark)
        corpus = corpus_named(options["corpus"])
        if not corpus.runs.exists():
            raise Refused("Nothing has been extracted yet. Begin with: shockbook extract")
        scopes = [scope_called(corpus, key) for key in options["run"] or [ALL]]
        scores = [score(corpus, scope, known) for scope in scopes]
        with progress() as bars:
            bar = bars.add_task("Cross-checking documents", total=None)
            answers = classify_passages(corpus, lambda n: bars.update(bar, total=n, advance=1))
        if options["format"] == "json":
            comparisons = [compare(each.findings, answers) for each in scores]
            text = json.dumps(as_json(scores, comparisons), indent=1, ensure_ascii=False) + "\n"
        else:
            comparisons = [compare(each.findings, answers, DISAGREEMENTS_SHOWN) for each in scores]
            text = as_text(scores, comparisons)
        with output(options["output"]) as file:
            file.write(text.encode())


def _known(path: Path) -> tuple[list[Known], list[str]]:
    try:
        return read_known(*table_file(path))
    except TableError as error:
        raise Refused(str(error)) from error
