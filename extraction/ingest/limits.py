"""Limits on the files and zips of an import. Those on pages are in `parsing.pages`."""

from extraction.errors import Refused
from extraction.parsing.pages import MB

FILE_BYTES = 1000 * MB
ZIP_BYTES = 20_000 * MB
"""The most that a zip may unpack to, including the zips inside it."""
ZIP_ENTRIES = 10_000
ZIP_LIST_BYTES = 10 * MB
"""The largest list of entries: enough for `ZIP_ENTRIES` names of a thousand characters."""
ZIP_DEPTH = 3


def check_file_size(size: int) -> None:
    if size > FILE_BYTES:
        raise Refused(
            f"The file is larger than the limit of {FILE_BYTES // MB:,} MB. Divide it into parts."
        )
