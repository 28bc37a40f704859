"""`shockbook compare`: the corpus's shocks beside a published table."""

import json
from typing import Any

from django.core.management.base import CommandParser

from extraction.corpora import corpus_named
from extraction.errors import Refused
from extraction.management.base import output
from review.comparison.output import as_json, as_text
from review.comparison.report import compare
from review.imports.faults import BadRows
from review.management.tables import ShocksCommand


class Command(ShocksCommand):
    help = "Set the corpus's shocks beside a published table, changing neither."
    takes_output = True

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--format", choices=("text", "json"), default="text")

    def handle(self, **options: Any) -> None:
        corpus = corpus_named(options["corpus"])
        try:
            with self.shocks() as table:
                comparison = compare(corpus, table)
        except BadRows as error:
            raise Refused(f"{error.faults[0]} Nothing was compared.") from None
        for remark in comparison.remarks:
            self.say(remark)
        if options["format"] == "json":
            text = json.dumps(as_json(comparison), indent=1, ensure_ascii=False) + "\n"
        else:
            text = as_text(comparison)
        with output(options["output"]) as file:
            file.write(text.encode())
