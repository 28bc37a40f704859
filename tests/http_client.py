"""A signed-in person at a real server, without a browser."""

import json
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

TOKEN = "t" * 32
BOUNDARY = "between-the-files-of-one-upload"
HTMX = {"HX-Request": "true"}
SIGN_IN = """
import json
from django.test import Client
from extraction.models import Corpus
from tests.factories import make_user
sessions = []
for number in range({count}):
    client = Client()
    client.force_login(make_user(f"reviewer{{number}}", Corpus.objects.get(), "{role}"))
    sessions.append(client.cookies["shockbook_session"].value)
print(json.dumps(sessions))
"""


def reviewers(installation, count, role="reviewer"):
    """The sessions of new reviewers of the installation's only corpus."""
    return json.loads(installation.python(SIGN_IN.format(count=count, role=role)))


class Visitor:
    def __init__(self, server, session):
        self._connection = HTTPConnection(urlsplit(server.url).netloc, timeout=120)
        self._headers = {
            "Cookie": f"shockbook_session={session}; shockbook_csrf={TOKEN}",
            "X-CSRFToken": TOKEN,
            "Content-Type": "application/x-www-form-urlencoded",
        }

    def get(self, path, *, htmx=False):
        return self._ask("GET", path, None, HTMX if htmx else {})

    def post(self, path, **fields):
        return self._ask("POST", path, urlencode(fields, doseq=True), HTMX)

    def upload(self, path, file):
        """Send a file as the page's script does, and return the tally."""
        head = f'Content-Disposition: form-data; name="files"; filename="{file.name}"'
        opening, closing = f"--{BOUNDARY}\r\n{head}\r\n\r\n", f"\r\n--{BOUNDARY}--\r\n"
        body = opening.encode() + file.read_bytes() + closing.encode()
        kind = f"multipart/form-data; boundary={BOUNDARY}"
        headers = {"Content-Type": kind, "Accept": "application/json"}
        return json.loads(self._ask("POST", path, body, headers))

    def _ask(self, method, path, body, headers):
        self._connection.request(method, path, body, self._headers | headers)
        reply = self._connection.getresponse()
        content = reply.read()
        assert reply.status == 200, f"{method} {path} answered {reply.status}"
        return content
