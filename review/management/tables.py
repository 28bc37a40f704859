"""What the commands that read someone else's table share: its flags, and the list of its faults."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from extraction.corpora import DEFAULT_COUNTRY, country_code, slug_of
from extraction.errors import Refused
from extraction.management.base import ShockbookCommand
from extraction.models import Corpus
from extraction.spreadsheets.reader import TableError, storable, table_file
from review.imports.captions import UNITS
from review.imports.faults import BadRows
from review.imports.guesses import guesses
from review.imports.shock_table import ShockMapping, ShockTable, open_shocks


def _pair(argument: str) -> tuple[str, str]:
    left, equals, right = storable(argument).partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{argument!r} needs an equals sign")
    return left.strip(), right.strip()


def _translation(argument: str) -> tuple[str, str]:
    _pair(argument)
    theirs, _, ours = storable(argument).rpartition("=")
    return theirs.strip(), ours.strip()


class TableCommand(ShockbookCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a CSV file or .xlsx workbook")
        parser.add_argument(
            "--sheet", type=storable, default="", metavar="NAME", help="of a workbook"
        )
        for flag, parse, form, meaning in (
            ("--column", _pair, "OURS=THEIRS", "the file's header for one of our columns"),
            ("--value", _translation, "[COLUMN:]THEIRS=OURS", "our value for one of its codes"),
            ("--where", _pair, "COLUMN=VALUE", "keep only these rows"),
        ):
            parser.add_argument(
                flag, type=parse, action="append", metavar=form, help=f"{meaning}; repeatable"
            )
        parser.add_argument("--unit", choices=UNITS, help="default: the file's, or else billions")

    def execute(self, *args: Any, **options: Any) -> Any:
        self.options = options
        return super().execute(*args, **options)

    def file(self) -> tuple[bytes, str]:
        try:
            return table_file(self.options["file"])
        except TableError as error:
            raise Refused(str(error)) from None

    def mapping_flags(self) -> dict[str, Any]:
        options = self.options
        return {
            "sheet": options["sheet"],
            "columns": dict(options["column"] or ()),
            "values": dict(options["value"] or ()),
            "where": options["where"] or (),
            "unit": options["unit"] or "",
        }

    def corpus_so_far(self) -> Corpus:
        """Returns the corpus, or an empty stand-in: a file that is refused must make none."""
        found = Corpus.objects.filter(slug=slug_of(self.options["corpus"])).first()
        # No corpus has the id 0, so this one has no documents and no acts.
        return found or Corpus(
            pk=0, country=country_code(self.options["country"] or DEFAULT_COUNTRY)
        )


class ShocksCommand(TableCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--flip-signs",
            action="store_true",
            help="the file's positive amounts lower the budget balance, as costs do",
        )
        parser.add_argument(
            "--skip-unusable", action="store_true", help="leave out the rows that cannot be used"
        )

    @contextmanager
    def shocks(self) -> Iterator[ShockTable]:
        """Opens the table, says how it is read, and lists all the faults that the block finds."""
        choices = {flag: self.options[flag] for flag in ("flip_signs", "skip_unusable")}
        table = open_shocks(*self.file(), ShockMapping(**self.mapping_flags(), **choices))
        if table.flags and not table.is_own_format:
            self.say(f"Reading it as: {table.flags}")
        if table.unit and not table.given.unit:
            self.say(f"Its amounts are read in {table.unit}, as it says.")
        if guessed := guesses(table).flags:
            self.say(f"Its cells suggest these flags too. They are not applied: {guessed}")
        try:
            yield table
        except BadRows as error:
            for fault in error.faults if len(error.faults) > 1 else ():
                self.say(fault)
            if error.unusable:
                self.say(
                    f"Rows that cannot be used: {error.unusable:,}. --value translates a code, and "
                    "--skip-unusable leaves those rows out."
                )
            raise
