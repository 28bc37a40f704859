"""A home folder with the real `shockbook` command run against it, as a user would."""

import csv
import io
import json
import os
import re
import secrets
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

import psutil

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"
PATIENCE = 300


def wait_until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.05)
    return result


def health(server):
    try:
        return json.load(urlopen(f"{server.url}/health/"))
    except HTTPError as error:
        return json.load(error)


def running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Installation:
    """On SQLite, or in a new database of the PostgreSQL server in TEST_DATABASE_URL."""

    def __init__(self, home, server_url=None, **environment):
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        self.env = {**os.environ, "SHOCKBOOK_HOME": str(home), "DATABASE_URL": "", **environment}
        self.env["PYTHONPATH"] = str(MANAGE.parent)
        for name in ("DJANGO_ALLOW_ASYNC_UNSAFE", "PYTHONDONTWRITEBYTECODE"):
            self.env.pop(name, None)
        self.processes = []
        if server_url is None:
            server_url = os.environ.get("TEST_DATABASE_URL")
        self._server_url, self._database = server_url, f"shockbook_{secrets.token_hex(6)}"
        if server_url:
            self._administer(f"CREATE DATABASE {self._database}")
            self.env["DATABASE_URL"] = urlsplit(server_url)._replace(path=self._database).geturl()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self.processes:
            if process.poll() is None:
                process.send_signal(signal.SIGINT)
                try:
                    process.wait(20)
                except subprocess.TimeoutExpired:
                    process.kill()
                    process.wait()
        if self._server_url:
            self._administer(f"DROP DATABASE {self._database} WITH (FORCE)")

    def customise(self, code):
        """Run code at the start of every Python process, to imitate another platform."""
        folder = self.home.parent / f"{self.home.name}-site"
        folder.mkdir()
        (folder / "sitecustomize.py").write_text(code, "utf-8")
        self.env["PYTHONPATH"] += f"{os.pathsep}{folder}"

    def run(self, *arguments, check=True, **options):
        done = subprocess.run(
            self._command(arguments),
            env=self.env,
            cwd=self.home,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            **options,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def start(self, *arguments):
        """Start a command. Its output goes to the file `process.log`."""
        log = self.home.parent / f"{self.home.name}-{len(self.processes)}.log"
        with log.open("wb") as file:
            process = subprocess.Popen(
                self._command(arguments), env=self.env, cwd=self.home, stdout=file, stderr=file
            )
        process.log = log
        self.processes.append(process)
        return process

    def serve(self, *arguments):
        """Start the server. The process has `url`, and `setup_url` on a first start."""
        process = self.start("serve", "--no-browser", "--port", "0", *arguments)

        def started():
            assert process.poll() is None, process.log.read_text()
            return re.search(r"Shockbook is at (\S+)/", process.log.read_text())

        process.url = wait_until(started)[1]
        link = re.search(r"http\S+/setup/\S+", process.log.read_text())
        process.setup_url = link and link[0]
        return process

    def python(self, code):
        """Run code with Django set up on this installation, and return what it prints."""
        return self.run("shell", "--no-imports", "--command", code).stdout

    def sql(self, statement, *, wait=60):
        """The first value that a statement gives, straight from the database, or None."""
        if self._server_url:
            import psycopg

            connection = psycopg.connect(self.env["DATABASE_URL"], autocommit=True)
        else:
            path = self.home / "shockbook.sqlite3"
            connection = sqlite3.connect(path, wait, isolation_level=None)
        with closing(connection):
            cursor = connection.execute(statement)
            row = cursor.fetchone() if cursor.description else None
            return row and row[0]

    def export(self, *arguments):
        text = self.run("export", *arguments).stdout.removeprefix("\ufeff")
        return list(csv.DictReader(io.StringIO(text)))

    def _command(self, arguments):
        return [sys.executable, str(MANAGE), *map(str, arguments)]

    def _administer(self, statement):
        import psycopg

        with psycopg.connect(self._server_url, autocommit=True) as connection:
            connection.execute(statement)
