"""`shockbook classify`: says whether each passage in a file describes a fiscal act."""

import json
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from extraction import corpora
from extraction.errors import Refused
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.extractors.claude.extractor import ClaudeExtractor
from extraction.lexicon.countries import Country, DataFileError, load_country
from extraction.llm.client import new_budget, open_model
from extraction.llm.prices import dollars_up_to
from extraction.management.base import ShockbookCommand, output, progress
from extraction.models import Run
from extraction.runs.options import parse_budget
from review.evaluation.classify import MOST_BYTES, Item, classify_items, read_items


class Command(ShockbookCommand):
    help = "Say of each passage in a JSON Lines file whether it describes a fiscal act."
    takes_output = True

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", metavar="FILE", help="lines of {id, year, text}; - for standard input")
        add("--extractor", choices=Run.Extractor.values, default="builtin", help="default: builtin")
        add("--country", metavar="CODE", help="default: the corpus's, or US if there is none")
        add("--budget", metavar="USD", help="stop before Claude can cost more than this")

    def handle(self, *args: Any, **options: Any) -> None:
        items = _read(options["file"])
        country, window = _rules(options["corpus"], options["country"])
        model = None
        if options["extractor"] == Run.Extractor.CLAUDE:
            limit = None if options["budget"] is None else parse_budget(str(options["budget"]))
            model = open_model("classify", budget=new_budget("classify", limit))
        elif options["budget"] is not None:
            raise Refused("--budget needs --extractor claude: builtin makes no calls and is free.")
        answers = classify_items(
            items,
            ClaudeExtractor(model) if model else BuiltinExtractor(),
            country=country,
            window=window,
            threads=model.setup.calls if model else 1,
        )
        with progress() as bars:
            done = list(bars.track(answers, total=len(items), description="Passages"))
        with output(options["output"]) as file:
            file.writelines(f"{json.dumps(answer)}\n".encode() for answer in done)
        if model and model.setup.price:
            self.say(f"Cost: {dollars_up_to(model.budget.spent, model.budget.unseen)}.")


def _read(name: str) -> list[Item]:
    if name == "-":
        return read_items(sys.stdin.buffer.read(MOST_BYTES + 1), "Standard input")
    with Path(name).open("rb") as file:
        return read_items(file.read(MOST_BYTES + 1), Path(name).name)


def _rules(corpus_name: str, country: str | None) -> tuple[Country, int]:
    """Returns the country and the window in years."""
    corpus = corpora.corpus_or_default(corpus_name)
    try:
        return load_country(country or corpus.country), corpus.window
    except DataFileError as error:
        raise Refused(str(error)) from error
