"""`shockbook verify`: the integrity check."""

from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser
from django.db import IntegrityError, connection

from extraction import integrity as document_integrity
from extraction.corpora import corpus_named
from extraction.db_snapshot import snapshot
from extraction.errors import Refused
from extraction.management.base import ShockbookCommand, output, progress
from extraction.models import Corpus
from review.acts import integrity as act_integrity


class Command(ShockbookCommand):
    help = "Check every file, passage and act, and name what is wrong."
    takes_corpus = False
    takes_output = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--corpus", metavar="NAME", help="default: all of them")

    def handle(self, **options: Any) -> None:
        corpora = [corpus_named(options["corpus"])] if options["corpus"] else Corpus.objects.all()
        with snapshot(), progress() as bars:
            faults = list(_database_faults())
            for corpus in corpora:
                held = bars.track(corpus.documents.order_by("name"), description=corpus.name)
                found = [
                    fault for document in held for fault in document_integrity.faults(document)
                ]
                faults += [
                    f"{corpus.slug}: {fault}" for fault in (*found, *act_integrity.faults(corpus))
                ]
        with output(options["output"]) as file:
            file.writelines(f"{fault}\n".encode() for fault in faults)
        if faults:
            raise Refused(f"Faults found: {len(faults)}. The first: {faults[0]}")
        self.say("Every file, passage and act is as it should be.")


def _database_faults() -> Iterator[str]:
    """Yields the faults in a SQLite file, which can be damaged from outside.

    PostgreSQL checks its own pages and foreign keys.
    """
    if connection.vendor == "sqlite":
        for (line,) in connection.cursor().execute("PRAGMA quick_check").fetchall():
            if line != "ok":
                yield f"database: {line}"
        try:
            connection.check_constraints()
        except IntegrityError as error:
            yield f"database: {error}"
