"""`shockbook extract`: extracts what is not yet done, and files the acts."""

from typing import Any

from extraction.commands import ShockbookCommand
from extraction.corpora import corpus_named
from extraction.foreground import drain
from extraction.jobs import Priority
from extraction.runs import start_run


class Command(ShockbookCommand):
    help = "Extract the acts from the documents that an extractor has not done yet."

    def handle(self, **options: Any) -> None:
        corpus = corpus_named(options["corpus"])
        start_run(corpus=corpus)
        drain(corpus.jobs.filter(priority__in=[Priority.EXTRACT, Priority.FILE]))
