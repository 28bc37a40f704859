"""Freezes today's format: `python -m tests.formats.freeze NAME` adds the folder NAME here."""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from tests.fake_anthropic.fallible import Fallible
from tests.fake_anthropic.server import StandIn
from tests.installation import Installation

TABLES = ("documents", "pages", "acts", "passages", "shocks", "quarterly", "annual")


def exported(installation):
    return {table: installation.export(table, "--all", "--corpus", "sample") for table in TABLES}


def freeze(folder):
    folder.mkdir()
    with (
        tempfile.TemporaryDirectory() as name,
        StandIn(Fallible(0.2, 0.5, 0.2, 0)) as server,
        Installation(Path(name, "home"), "", **server.env) as made,
    ):
        made.run("migrate")
        made.python("from tests.worked_sample import *; work_through_sample()")
        made.run("extract", "--extractor", "claude", "--budget", "5", "--corpus", "sample")
        made.run("backup", folder / "backup.zip")
        (folder / "exports.json").write_text(json.dumps(exported(made), indent=0) + "\n")
        with closing(sqlite3.connect(made.home / "shockbook.sqlite3")) as database:
            database.execute("VACUUM")
        with ZipFile(folder / "home.zip", "w", ZIP_DEFLATED) as home:
            for path in [made.home / "shockbook.sqlite3", *made.home.glob("files/*/*")]:
                home.write(path, path.relative_to(made.home))


if __name__ == "__main__":
    freeze(Path(__file__).resolve().parent / sys.argv[1])
