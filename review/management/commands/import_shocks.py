"""`shockbook import_shocks`: coded shocks from a CSV file or a workbook."""

from typing import Any

from django.core.management.base import CommandParser

from extraction.corpora import open_corpus
from review.imports.apply import import_shocks
from review.imports.plan import StepOutcome, plan_import
from review.management.tables import ShocksCommand


class Command(ShocksCommand):
    help = "Import shocks, in our own columns or as they were published: all rows or none."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--country", help="of a new corpus; default: US")
        parser.add_argument(
            "--replace", action="store_true", help="overrule coding that was done in Shockbook"
        )
        parser.add_argument("--dry-run", action="store_true", help="only say what would be done")

    def handle(self, **options: Any) -> None:
        corpus, replace = self.corpus_so_far(), options["replace"]
        with self.shocks() as table:
            if options["dry_run"] or not corpus.pk:
                plan = plan_import(corpus, table, replace=replace)
            if not options["dry_run"]:
                corpus = open_corpus(name=options["corpus"], country=options["country"])
                plan = import_shocks(corpus=corpus, table=table, by=None, replace=replace)
        for step in plan.steps:
            if step.outcome is StepOutcome.REPLACED:
                self.say(f"The file's rows replace the shocks of “{step.act}”.")
        for remark in plan.remarks:
            self.say(remark)
        would = f"Would import {plan.summary}. {plan.left_alone}".strip()
        self.say(would if options["dry_run"] else plan.report)
