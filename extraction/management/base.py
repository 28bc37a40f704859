"""What every command shares: a ready database, one-line errors, `--corpus` and `--output`."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError
from django.utils.module_loading import import_string
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from extraction import corpora
from extraction.atomic_write import draft_in, synced
from extraction.db_locks import BUSY, is_busy
from extraction.errors import Refused


class ShockbookCommand(BaseCommand):
    # The checks load every view, which a command does not need. `serve` runs them.
    requires_system_checks: Any = []
    takes_corpus = True
    takes_output = False
    prepares_database = True

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        self.suppressed_base_arguments = {
            "--version",
            "--verbosity",
            "--settings",
            "--pythonpath",
            "--traceback",
            "--no-color",
            "--force-color",
        }
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        if self.takes_corpus:
            parser.add_argument(
                "--corpus", default=corpora.DEFAULT, metavar="NAME", help="default: %(default)s"
            )
        if self.takes_output:
            parser.add_argument(
                "--output", type=Path, metavar="FILE", help="default: standard output"
            )
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        self.stderr.style_func = None  # progress goes there too, and is no error
        try:
            if self.prepares_database:
                import_string(settings.PREPARE_DATABASE)()
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(refusal) from refusal
        except BrokenPipeError:
            # The reader, such as `head`, closed the pipe. Python would complain again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        except OSError as error:
            place = f": {error.filename}" if error.filename else ""
            raise CommandError(f"{error.strerror or error}{place}") from error
        except DatabaseError as error:
            if is_busy(error):
                raise CommandError(BUSY) from error
            cause = " ".join(str(error).split())
            hint = f". Is there room in {settings.HOME}?" if "disk" in cause else ""
            raise CommandError(f"The database failed: {cause}{hint}") from error

    def say(self, message: str) -> None:
        self.stderr.write(message)


@contextmanager
def output(path: Path | None, *, private: bool = False) -> Iterator[BinaryIO]:
    """Opens standard output, or a file that replaces `path` only once it is fully written.

    A symbolic link stays, and its target is replaced. A file that is not `private` keeps the
    permissions of the one that it replaces.
    """
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    target = Path(os.path.realpath(path))
    held_open = str(path).startswith(("/dev/std", "/dev/fd/", "/proc/"))
    if held_open or (path.exists() and not target.is_file()):  # or a pipe or a device
        with path.open("wb") as file:
            yield file
    elif not target.parent.is_dir():
        raise Refused(f"There is no folder {target.parent} to write {target.name} in.")
    else:
        with draft_in(target.parent) as draft:
            draft.touch(0o600 if private else 0o666)
            with synced(draft) as file:
                if not private:
                    with suppress(OSError):  # it is new, or the drive has no permissions
                        shutil.copymode(target, draft)
                yield file
            try:
                draft.replace(target)
            except PermissionError as error:
                raise Refused(
                    f"{path} cannot be replaced, and is unchanged: {error.strerror}. If it is open "
                    "in Excel or another program, close it and run the command again."
                ) from error


def progress() -> Progress:
    """Progress bars on standard error."""
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        redirect_stdout=False,
    )
