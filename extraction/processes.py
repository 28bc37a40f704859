"""Tells whether the process that left something behind has ended."""

import os
import re
import socket
import zlib

import psutil

MARK = re.compile(r"\b(?P<host>[0-9a-f]{8})-(?P<pid>\d{1,9})\b")


def own_mark() -> str:
    """Returns a short word for this process on this machine, to put in the name of what it owns."""
    return f"{_host()}-{os.getpid()}"


def owner_has_ended(name: str) -> bool:
    """Whether a name bears the mark of a process that has ended. For another machine's, False."""
    mark = MARK.search(name)
    return mark is not None and mark["host"] == _host() and has_ended(int(mark["pid"]))


def has_ended(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
    except psutil.AccessDenied:
        return False


def _host() -> str:
    return f"{zlib.crc32(socket.gethostname().encode()):08x}"
