"""`shockbook import_shocks`: coded shocks from a CSV file or a workbook."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from extraction.corpora import open_corpus, slug_of
from extraction.management.base import ShockbookCommand
from extraction.models import Corpus
from review.imports.apply import import_shocks
from review.imports.plan import StepOutcome, check_for_new_corpus
from review.imports.read_shocks import file_bytes


class Command(ShockbookCommand):
    help = "Import shocks (act_name, date_signed, quarter, amount, motivation): all rows or none."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--country", help="of a new corpus; default: US")
        parser.add_argument(
            "--replace", action="store_true", help="overrule coding that was done in Shockbook"
        )

    def handle(self, **options: Any) -> None:
        path = options["file"]
        data = file_bytes(path)
        if not Corpus.objects.filter(slug=slug_of(options["corpus"])).exists():
            check_for_new_corpus(data, path.name)
        corpus = open_corpus(name=options["corpus"], country=options["country"])
        plan = import_shocks(
            corpus=corpus, data=data, name=path.name, by=None, replace=options["replace"]
        )
        for step in plan.steps:
            if step.outcome is StepOutcome.REPLACED:
                self.say(f"The file's rows replace the shocks of “{step.act}”.")
        for remark in plan.remarks:
            self.say(remark)
        self.say(plan.report)
