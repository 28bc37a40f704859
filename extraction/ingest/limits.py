"""How much one import may bring. The limits on a file's pages are the reader's."""

from extraction.errors import Refused

MB = 1000**2
FILE_BYTES = 1000 * MB
ZIP_BYTES = 20_000 * MB
"""Unpacked, with the zips inside it."""
ZIP_ENTRIES = 10_000
ZIP_LIST_BYTES = 10 * MB
"""Room for that many entries with names of a thousand characters."""
ZIP_DEPTH = 3


def check_file_size(size: int) -> None:
    if size > FILE_BYTES:
        raise Refused(
            f"The file is larger than the limit of {FILE_BYTES // MB:,} MB. Divide it into parts."
        )
