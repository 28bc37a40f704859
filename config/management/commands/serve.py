"""`shockbook serve`: the web server and the worker together."""

import gc
import socket
import threading
import webbrowser
from contextlib import ExitStack, suppress
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.core.wsgi import get_wsgi_application
from waitress.server import TcpWSGIServer, create_server

from config.accounts import first_admin
from config.worker.supervisor import Supervisor, until_stopped
from extraction.errors import Refused
from extraction.management.base import ShockbookCommand
from review.screens.act_lookup import learn_names

THREADS = 16
LARGEST_REQUEST = 8 * 2**30


class Command(ShockbookCommand):
    help = "Run the web server and the worker until Ctrl-C."
    takes_corpus = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
        parser.add_argument("--no-worker", action="store_true", help="run the web server alone")

    def handle(self, *, host: str, port: int, no_browser: bool, no_worker: bool, **_: Any) -> None:
        self.check()
        server = _listen(host, port)
        # A faulty language file is reported on the screens, where it can be read.
        with suppress(Refused):
            learn_names()
        shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]", "::1": "[::1]"}.get(host, host)
        url = f"http://{shown}:{getattr(server, 'effective_port', port)}"
        url = settings.PUBLIC_URL or url
        with until_stopped(), ExitStack() as running:
            if not no_worker:
                running.enter_context(Supervisor())
            lines = [
                f"Shockbook is at {url}/ (Ctrl-C stops it).",
                f"Your data is in {settings.HOME}",
            ]
            if path := first_admin.link():
                url += path
                lines += ["Create the first administrator with this one-time link:", url]
            self.stdout.write("\n".join(lines))
            self.stdout.flush()
            if not no_browser:
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
            # What is loaded by now is never freed, and the garbage collector would stall a request
            # now and then by scanning it.
            gc.freeze()
            server.run()


def _listen(host: str, port: int) -> Any:
    if not 0 <= port <= 65535:
        raise Refused(f"A port is a number up to 65535, not {port}.")
    proxied: dict[str, Any] = {
        "url_scheme": "https",
        "trusted_proxy": settings.PROXY,
        "trusted_proxy_headers": "x-forwarded-for",
    }
    if exclusive := getattr(socket, "SO_EXCLUSIVEADDRUSE", None):
        # On Windows, the SO_REUSEADDR that waitress sets lets two servers listen on one port.
        TcpWSGIServer.set_reuse_addr = lambda self: self.socket.setsockopt(  # type: ignore
            socket.SOL_SOCKET, exclusive, 1
        )
    try:
        return create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=THREADS,
            max_request_body_size=LARGEST_REQUEST,
            **(proxied if settings.PUBLIC_URL else {}),
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Refused(
            f"Cannot listen on {host}:{port}: {cause}. If Shockbook is already running, use "
            "that one; otherwise choose another --port or --host."
        ) from error
