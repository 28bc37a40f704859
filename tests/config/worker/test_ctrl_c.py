"""Ctrl-C reaches the command alone, which then ends its children."""

import os
import subprocess
from unittest.mock import Mock

import pytest

from config.worker.spawn import start_module
from extraction.parsing import sandbox

# Windows sends Ctrl-C to every process of a console, unless it was started with one of these.
SHIELDS = {"CREATE_NEW_PROCESS_GROUP": 0x200, "CREATE_NO_WINDOW": 0x8000000}


def test_a_child_is_outside_the_terminals_process_group():
    with start_module("this", 0) as child:
        assert os.getpgid(child.pid) != os.getpgrp()


@pytest.mark.parametrize(
    "start", [lambda: start_module("this", 0), sandbox._Child], ids=["worker", "reader"]
)
def test_on_windows_a_child_is_shielded_from_ctrl_c(monkeypatch, start):
    for name, flag in SHIELDS.items():
        monkeypatch.setattr(subprocess, name, flag, raising=False)
    monkeypatch.setattr(subprocess, "Popen", popen := Mock(side_effect=InterruptedError))
    with pytest.raises(InterruptedError):
        start()
    assert popen.call_args.kwargs.get("creationflags", 0) & sum(SHIELDS.values())
