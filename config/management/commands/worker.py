"""`shockbook worker`: the worker without the web server."""

import time
from typing import Any

from config.worker.supervisor import Supervisor, until_stopped
from extraction.management.base import ShockbookCommand


class Command(ShockbookCommand):
    help = "Run a worker until Ctrl-C. Any number may share one PostgreSQL database."
    takes_corpus = False

    def handle(self, **options: Any) -> None:
        with until_stopped(), Supervisor():
            self.say("The worker is running (Ctrl-C stops it).")
            while True:
                time.sleep(3600)
