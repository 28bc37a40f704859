"""A file that a command writes replaces the old one whole, and leaves nothing behind."""

import errno
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from config.backups.backup import keep_copy
from extraction.management.base import output

WRITER = """
import sys, django, pathlib
django.setup()
from extraction.management.base import output
with output(pathlib.Path(sys.argv[1])) as file:
    file.write(b"whole")
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def link(tmp_path):
    target = tmp_path / "elsewhere" / "archive.zip"
    target.parent.mkdir()
    target.write_bytes(b"earlier")
    target.chmod(0o644)
    link = tmp_path / "latest.zip"
    link.symlink_to("elsewhere/archive.zip")
    return link


def writing(path):
    """Another process, which has begun the file and finishes it when its input is closed."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    process = subprocess.Popen([sys.executable, "-c", WRITER, path], **pipes)
    assert process.stdout.readline()
    return process


def write(path):
    with output(path) as file:
        file.write(b"later")


def test_a_links_target_stays_whole_until_its_successor_is(link):
    with output(link) as file:
        file.write(b"later")
        file.flush()
        assert link.read_bytes() == b"earlier"
    assert (link.is_symlink(), link.read_bytes()) == (True, b"later")


def test_a_link_to_nothing_yet_stays_a_link(link):
    link.resolve().unlink()
    write(link)
    assert (link.is_symlink(), link.read_bytes()) == (True, b"later")


@pytest.mark.django_db(transaction=True)
def test_every_backup_is_private(link):
    call_command("backup", link)
    assert link.read_bytes().startswith(b"PK")
    assert [path.stat().st_mode & 0o077 for path in (link, keep_copy("test"))] == [0, 0]


def test_a_replaced_export_keeps_its_permissions(link):
    link.chmod(0o640)
    write(link.resolve())
    assert link.stat().st_mode & 0o777 == 0o640


@pytest.fixture
def windows_files(monkeypatch):
    """Windows replaces no file that is open, as all are here, and deletes no read-only one."""

    def replace(draft, target):
        raise PermissionError(errno.EACCES, "Access is denied", str(draft), None, str(target))

    def unlink(path, missing_ok=False, real=Path.unlink):
        if path.exists() and not path.stat().st_mode & 0o200:
            raise PermissionError(errno.EACCES, "Access is denied", str(path))
        real(path, missing_ok)

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(Path, "unlink", unlink)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("mode", [0o644, 0o444], ids=["writable", "read-only"])
@pytest.mark.parametrize("command", [["export", "acts", "--output"], ["backup"]], ids=str)
def test_a_file_open_in_excel_is_named_and_kept(corpus, windows_files, tmp_path, command, mode):
    (path := tmp_path / "acts.csv").write_bytes(b"earlier")
    path.chmod(mode)
    with pytest.raises(CommandError, match=r"acts\.csv cannot be replaced.*close it") as refusal:
        call_command(*command, str(path))
    assert ".part" not in str(refusal.value)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"earlier")


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    (link := tmp_path / "link").symlink_to(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(link)
        assert reader.read() == b"later"


def test_a_file_that_the_caller_holds_open_is_written_to_and_not_replaced(tmp_path):
    with (tmp_path / "held").open("w+b") as held:
        write(Path(f"/dev/fd/{held.fileno()}"))
        held.seek(0)
        assert held.read() == b"later"


def test_a_name_may_be_as_long_as_the_disk_allows(tmp_path):
    write(path := tmp_path / ("é" * 125))
    assert path.read_bytes() == b"later"


def test_a_killed_writers_draft_is_cleared_and_a_running_ones_is_not(tmp_path):
    with writing(tmp_path / "running.zip") as running, writing(tmp_path / "killed.zip") as killed:
        killed.kill()
        killed.wait()
        write(tmp_path / "next.zip")
        assert len(list(tmp_path.glob(".*.part"))) == 1
    assert running.returncode == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["next.zip", "running.zip"]


def test_a_draft_from_elsewhere_is_cleared_after_a_day_and_other_files_never(tmp_path):
    old = [f".a.zip.{'0' * 16}.part", f".b.zip.00000000-1.{'0' * 16}.part"]
    fresh, foreign = f".c.zip.00000000-4000000.{'0' * 16}.part", ".film.mp4.part"
    for name in (*old, fresh, foreign):
        (tmp_path / name).touch()
    for name in (*old, foreign):
        os.utime(tmp_path / name, (time.time() - 25 * 3600,) * 2)
    write(tmp_path / "next.zip")
    assert {path.name for path in tmp_path.iterdir()} == {fresh, foreign, "next.zip"}
