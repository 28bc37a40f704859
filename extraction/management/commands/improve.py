"""`shockbook improve`: runs the loop that proposes and tests reading rules."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from extraction.corpora import corpus_named, open_corpus
from extraction.errors import Refused
from extraction.llm.prices import dollars
from extraction.management.base import ShockbookCommand
from extraction.models.profiles import Improvement
from extraction.profiles.improve import tasks
from extraction.profiles.improve.downloads import Downloads
from extraction.profiles.improve.loop import CycleOutcome
from extraction.profiles.improve.records import cycles_of, start_of
from extraction.profiles.improve.report import SUMMARY, lines_of
from extraction.runs.options import parse_budget


class Command(ShockbookCommand):
    help = "Propose and test better reading rules. Nothing changes until a person adopts them."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--profile", default="", metavar="NAME", help="default: the one that reads most")
        add("--cycles", type=int, default=tasks.CYCLES, metavar="N", help="default: %(default)s")
        add("--reviewer", choices=Improvement.Reviewer.values, default="builtin")
        add("--seed", type=int, metavar="N", help="the same seed samples the same documents")
        add("--output", type=Path, metavar="DIR", help="default: under improvements/ in the home")
        add("--budget", metavar="USD", help="the most that the claude reviewer may cost")
        add(
            "--url",
            metavar="PATTERN",
            help="download the documents, as from 'https://example.org/LD{0001..2000}.pdf'",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        downloads = Downloads(options["url"]) if options["url"] else None
        name = options["corpus"]
        improvement = tasks.start_improvement(
            corpus=open_corpus(name=name) if downloads else corpus_named(name),
            profile=options["profile"],
            reviewer=options["reviewer"],
            cycles=options["cycles"],
            seed=options["seed"],
            output=options["output"] and Path(options["output"]),
            budget=parse_budget(options["budget"]) if options["budget"] else None,
            downloading=downloads is not None,
        )
        self.say(f"Improving {start_of(improvement)}, with seed {improvement.seed}.")
        sampler = downloads or tasks.corpus_sampler(improvement)
        try:
            for _ in range(improvement.cycles):
                self.stdout.write("\n".join(lines_of(tasks.advance(improvement, sampler))))
        finally:
            tasks.stop(improvement.pk, "The command ended early.")
        self._conclude(improvement)

    def _conclude(self, improvement: Improvement) -> None:
        done = cycles_of(improvement)
        accepted = sum(cycle.accepted for cycle in done)
        self.stdout.write(f"{accepted} of {len(done)} accepted. See {improvement.folder / SUMMARY}")
        if improvement.budget:
            self.say(f"It cost {dollars(improvement.budget.spent)}.")
        if accepted:
            self.say("Nothing has changed yet. Adopt a proposal under Documents, Reading rules.")
        if all(cycle.outcome == CycleOutcome.FAILED for cycle in done):
            raise Refused(f"Every cycle failed. {done[-1].reason}")
