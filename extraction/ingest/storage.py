"""Keeps each file once, under the hash of its bytes."""

import filecmp
import hashlib
from pathlib import Path
from typing import IO, NamedTuple

from django.conf import settings

from extraction.atomic_write import draft_in, synced
from extraction.ingest import limits
from extraction.models import Document

BLOCK = 2**20


class Stored(NamedTuple):
    sha256: str
    size: int


def store(source: IO[bytes]) -> Stored:
    digest, size = hashlib.sha256(), 0
    with draft_in(Path(settings.FILES)) as draft:
        with synced(draft) as file:
            while block := source.read(BLOCK):
                size += len(block)
                limits.check_file_size(size)
                digest.update(block)
                file.write(block)
        path = Document(sha256=digest.hexdigest()).path
        path.parent.mkdir(exist_ok=True)
        # Windows cannot replace a file that is open, so only a damaged copy is replaced.
        if not (path.is_file() and filecmp.cmp(draft, path, shallow=False)):
            draft.replace(path)
    return Stored(digest.hexdigest(), size)
