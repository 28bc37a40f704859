"""Downloads documents for the loop from a URL pattern. They are tested on, but never imported."""

import http.client
import random
import re
import tempfile
import time
import urllib.error
import urllib.request
from concurrent.futures import Future
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

from extraction.errors import Refused
from extraction.parsing.cleaned_text import PageText
from extraction.parsing.cleaning.document import clean
from extraction.parsing.files import read_file
from extraction.parsing.pages import ReadError
from extraction.profiles.improve.loop import NEIGHBOURS, OTHERS, Sample
from extraction.profiles.improve.metrics import Specimen

LARGEST = 50 * 1000**2
"""Bytes in one download."""
SECONDS = 60
FEWEST_OTHERS = 4

_RANGE = re.compile(r"\{(\d{1,9})\.\.(\d{1,9})\}")


class Downloads:
    """A `Sampler` that fills each range in a URL, such as {0001..2000}, with a random number."""

    def __init__(self, pattern: str) -> None:
        bare = _RANGE.sub("1", pattern)
        if not re.fullmatch(r"(?i)https?://[^\s/{}]+(/[^\s{}]*)?", bare) or bare == pattern:
            raise Refused(
                "The URL pattern must begin with http:// or https:// and hold a range of numbers, "
                "as in 'https://example.org/bills/LD{0001..2000}.pdf'."
            )
        self.pattern = pattern
        self.known: dict[str, Specimen] = {}

    def __call__(self, chance: random.Random) -> Sample:
        specimen = self._draw(chance)
        # A patch is tested on other documents too, so the first cycle fetches a few.
        for _ in range(2 * FEWEST_OTHERS):
            if len(self.known) > FEWEST_OTHERS:
                break
            try:
                self._draw(chance)
            except Refused:
                continue
        rest = [other for other in self.known.values() if other is not specimen]
        return Sample(specimen, chance.sample(rest, min(len(rest), NEIGHBOURS + OTHERS)))

    def _draw(self, chance: random.Random) -> Specimen:
        def number(span: re.Match[str]) -> str:
            low, high = sorted(map(int, span.groups()))
            return str(chance.randint(low, high)).zfill(len(span[1]) * span[1].startswith("0"))

        url = _RANGE.sub(number, self.pattern)
        if url not in self.known:
            self.known[url] = _read(url, download(url))
        return self.known[url]


def download(url: str) -> bytes:
    """Returns the content at a URL, or raises `Refused`.

    A socket's timeout starts anew with each byte, so a thread is used to limit the total time.
    """
    result: Future[bytes] = Future()

    def fetch() -> None:
        try:
            result.set_result(_fetch(url, time.monotonic() + SECONDS))
        except Exception as error:
            result.set_exception(error)

    Thread(target=fetch, daemon=True).start()
    try:
        return result.result(SECONDS)
    except TimeoutError:
        raise Refused(f"{url} took more than {SECONDS:g} seconds to download.") from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = error.reason if type(error) is urllib.error.URLError else error
        raise Refused(f"{url} could not be downloaded: {cause}.") from error


def _fetch(url: str, deadline: float) -> bytes:
    # Only these handlers, so that a redirect cannot lead to another kind of address.
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler,
        urllib.request.UnknownHandler,
        urllib.request.HTTPHandler,
        urllib.request.HTTPSHandler,
        urllib.request.HTTPRedirectHandler,
        urllib.request.HTTPDefaultErrorHandler,
        urllib.request.HTTPErrorProcessor,
    ):
        opener.add_handler(handler())
    opener.addheaders = [("User-Agent", "Shockbook")]
    content = bytearray()
    with opener.open(url, timeout=SECONDS) as reply:
        while len(content) + (reply.length or 0) <= LARGEST:
            if time.monotonic() > deadline:
                raise TimeoutError
            if not (block := reply.read1(2**16)):
                if reply.length:
                    raise ValueError("the server broke off")
                return bytes(content)
            content += block
    raise ValueError(f"it is larger than the limit of {LARGEST / 1000**2:g} MB")


def _read(url: str, content: bytes) -> Specimen:
    if re.match(rb"(?i)\s*<(!doctype|html)", content):
        raise Refused(f"{url} is a web page, not a PDF or a text file.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / ("document.pdf" if b"%PDF-" in content[:1024] else "document.txt")
        path.write_bytes(content)
        try:
            pages = [
                PageText(p.number, p.text, tuple(p.cuts)) for p in read_file(path, path.name).pages
            ]
        except ReadError as error:
            raise Refused(f"{url}: {error}") from error
    if not any(page.text.strip() for page in pages):
        raise Refused(f"{url} has no text layer. Import it, so that it is read by OCR.")
    cleaned = zip(pages, clean(lambda: pages), strict=True)
    address = urlsplit(url)
    name = Path(address.path).name + f"?{address.query}" * bool(address.query)
    return Specimen(name or url, [PageText(p.number, p.text, c.cuts) for p, c in cleaned])
