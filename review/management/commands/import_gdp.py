"""`shockbook import_gdp`: nominal GDP from a CSV file or a workbook."""

from typing import Any

from django.core.management.base import CommandParser

from extraction.corpora import open_corpus
from review.imports.gdp import import_gdp, plan_gdp
from review.imports.gdp_table import GdpMapping, open_gdp
from review.management.tables import TableCommand


class Command(TableCommand):
    help = (
        "Import nominal GDP, quarterly or annual, as FRED, the ONS, the World Bank or DOSM has it."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--country", help="of a new corpus; default: US")
        rate = parser.add_mutually_exclusive_group()
        rate.add_argument(
            "--not-annualised", action="store_true", help="each quarter holds three months' output"
        )
        rate.add_argument("--annualised", action="store_true", help="each is at an annual rate")
        parser.add_argument("--dry-run", action="store_true", help="only say what would be done")

    def handle(self, **options: Any) -> None:
        annualised = False if options["not_annualised"] else options["annualised"] or None
        file = open_gdp(*self.file(), GdpMapping(**self.mapping_flags(), annualised=annualised))
        corpus = self.corpus_so_far()
        if options["dry_run"] or not corpus.pk:
            plan = plan_gdp(corpus, file)
            report, warnings = f"Would import {plan.summary}. {plan.words}", plan.warnings
        if not options["dry_run"]:
            corpus = open_corpus(name=options["corpus"], country=options["country"])
            report, warnings = import_gdp(corpus=corpus, file=file, by=None)
        self.say(report)
        for warning in warnings:
            self.say(f"Warning: {warning}")
