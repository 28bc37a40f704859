"""Zip files whose bytes depend on their content alone."""

import zipfile
from collections.abc import Iterable
from typing import BinaryIO


def write_zip(entries: Iterable[tuple[str, bytes]], file: BinaryIO) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in entries:
            entry = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
            entry.create_system = 3
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
