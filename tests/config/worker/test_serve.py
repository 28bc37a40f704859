import errno
import json
import os
import signal
import socket
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import psutil
import pytest
from django.core.exceptions import ImproperlyConfigured

from config.home_folder import open_home
from tests.installation import PATIENCE, Installation, health, running, wait_until

ENV = '# A comment\r\n\r\nSHOCKBOOK_WORKERS = "C:\\new\\Zoë #2"  # no number\r\n'
# Windows' SO_REUSEADDR shares a port, as SO_REUSEPORT does here.
WINDOWS_SOCKETS = """
import socket

def setsockopt(self, level, option, value, real=socket.socket.setsockopt):
    if (level, option) == (socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE):
        return print("exclusive:", value)
    if (level, option) == (socket.SOL_SOCKET, socket.SO_REUSEADDR):
        option = socket.SO_REUSEPORT
    real(self, level, option, value)

socket.SO_EXCLUSIVEADDRUSE, socket.socket.setsockopt = -5, setsockopt
"""
# Windows kills one process at a time, and the others run on meanwhile.
WINDOWS_KILLING = """
import multiprocessing, os, time, psutil

def kill(process, real=psutil.Process.kill):
    real(process)
    time.sleep(1)

multiprocessing.set_start_method("spawn")
psutil.Process.kill = kill
del os.killpg
"""


def listening(server):
    return [c.laddr for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_however_the_server_ends_no_process_is_left(installation, how):
    server = installation.serve()
    wait_until(lambda: health(server)["worker"] == "ok")
    family = psutil.Process(server.pid).children(recursive=True)
    assert len(family) > 1
    server.send_signal(how)
    assert server.wait(PATIENCE) == (-how if how == signal.SIGKILL else 0)
    wait_until(lambda: not any(map(running, family)))
    assert "Traceback" not in server.log.read_text()


def test_on_windows_a_killed_server_leaves_no_process(installation):
    installation.customise(WINDOWS_KILLING)
    installation.env["SHOCKBOOK_WORKERS"] = "1"
    server = installation.serve()
    wait_until(lambda: health(server)["worker"] == "ok")
    (cluster,) = (child for child in psutil.Process(server.pid).children() if child.children())
    # This leaves out multiprocessing's resource tracker, which Windows does not have.
    family = [one for one in cluster.children(True) if "spawn_main" in " ".join(one.cmdline())]
    server.kill()
    try:
        wait_until(lambda: not any(map(running, [cluster, *family])), 30)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(cluster.pid, signal.SIGKILL)
    assert "reincarnated" not in server.log.read_text()


def test_a_killed_servers_worker_is_not_reported_as_stalled(installation):
    killed = installation.serve()
    wait_until(lambda: health(killed)["worker"] == "ok")
    killed.kill()
    killed.wait()
    server = installation.serve("--no-worker")
    # As if it had died too lately to be forgotten, and had long been silent.
    installation.sql("UPDATE config_worker SET answered_at = '2000-01-01 00:00:00'")
    installation.sql("UPDATE config_worker SET watched_at = '2999-01-01 00:00:00'")
    assert health(server)["worker"] == "absent"
    restarted = installation.serve()
    assert health(restarted)["worker"] in ("starting", "ok")
    assert installation.sql("SELECT count(*) FROM config_worker") == 1


def test_a_first_start_is_private_to_this_computer_and_has_its_own_key(installation):
    server = installation.serve("--no-worker")
    assert [address.ip for address in listening(server)] == ["127.0.0.1"]
    key = installation.home / "secret_key"
    assert (len(key.read_text()) > 50, key.stat().st_mode & 0o077) == (True, 0)
    assert b"first administrator" in urlopen(server.setup_url).read()
    with pytest.raises(HTTPError) as missing:
        urlopen(f"{server.url}/nowhere/")
    assert b"DEBUG" not in missing.value.read()


def test_a_port_in_use_is_named(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = installation.run("serve", "--port", taken.getsockname()[1], check=False)
    assert done.returncode == 1
    assert "already in use" in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_on_windows_a_second_server_does_not_share_the_port(installation):
    installation.customise(WINDOWS_SOCKETS)
    first = installation.serve("--no-worker")
    port = listening(first)[0].port
    second = installation.start("serve", "--no-browser", "--no-worker", "--port", port)
    wait_until(lambda: second.poll() is not None or "Shockbook is at" in second.log.read_text())
    assert second.poll() == 1
    assert f"Cannot listen on 127.0.0.1:{port}" in second.log.read_text()
    assert "exclusive: 1" in first.log.read_text()


@pytest.mark.slow
def test_a_name_that_the_outputs_code_page_lacks_does_not_stop_the_server(tmp_path):
    with Installation(tmp_path / "Łukasz", PYTHONIOENCODING="cp1252") as installation:
        assert r"\u0141ukasz" in installation.serve("--no-worker").log.read_text()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SHOCKBOOK_CHUNK_PAGES", "many"),
        ("SHOCKBOOK_CHUNK_OVERLAP", "25"),
        ("SHOCKBOOK_URL", "shockbook.example.org"),
        ("DATABASE_URL", "mysql://127.0.0.1:0/shockbook"),
    ],
)
def test_a_bad_setting_is_refused_by_name(installation, name, value):
    installation.env[name] = value
    done = installation.run("verify", check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert name in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_settings_are_read_from_an_env_file_as_windows_saves_it(installation, encoding):
    (installation.home / ".env").write_bytes(ENV.encode(encoding))
    assert repr(r"C:\new\Zoë #2") in installation.run("verify", check=False).stderr


def denying(function, folder):
    """Permissions do not bind root, who may be running the tests."""

    def denied(path, *arguments, **options):
        if Path(path).parent == folder:
            raise PermissionError(errno.EACCES, "Permission denied")
        return function(path, *arguments, **options)

    return denied


def test_a_command_works_from_a_folder_that_its_user_may_not_read(monkeypatch, settings, tmp_path):
    monkeypatch.chdir(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", denying(os.stat, tmp_path))
        home = open_home()
    assert home == settings.HOME


def test_an_env_file_that_cannot_be_read_is_named(monkeypatch, settings):
    (settings.HOME / ".env").touch()
    monkeypatch.setattr(Path, "read_bytes", denying(Path.read_bytes, settings.HOME))
    with pytest.raises(ImproperlyConfigured, match=r"\.env cannot be read: Permission denied"):
        open_home()


def test_a_team_server_passes_the_deployment_check_and_trusts_its_proxy(installation):
    installation.env["SHOCKBOOK_URL"] = "https://shockbook.example.org"
    installation.run("check", "--deploy", "--fail-level", "WARNING")
    server = installation.serve("--no-worker")
    assert server.setup_url.startswith("https://shockbook.example.org/")
    local = f"http://127.0.0.1:{listening(server)[0].port}"
    reply = urlopen(Request(f"{local}/accounts/login/", headers={"Host": "shockbook.example.org"}))
    assert "Secure" in reply.headers["Set-Cookie"]
    assert "max-age" in reply.headers["Strict-Transport-Security"]
    assert json.load(urlopen(f"{local}/health/"))["worker"] == "absent"
    with pytest.raises(HTTPError, match="400"):
        urlopen(Request(f"{local}/health/", headers={"Host": "another.example.org"}))
