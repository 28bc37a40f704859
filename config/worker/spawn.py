"""Starts a module of this very copy of Shockbook, installed or not, as a child process."""

import os
import subprocess
import sys
from pathlib import Path


def start_module(name: str, argument: int, **environment: str) -> "subprocess.Popen[bytes]":
    """Starts the module with one argument, in a process group that Ctrl-C does not reach.

    The child's standard input closes however this process ends, which tells the child to exit.
    """
    root = str(Path(__file__).resolve().parents[2])
    path = os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", name, str(argument)],
        stdin=subprocess.PIPE,
        env={**os.environ, **environment, "PYTHONPATH": path},
        start_new_session=True,  # which Windows ignores
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
