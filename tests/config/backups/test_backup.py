import csv
import json
import threading
import zipfile

import pytest

from config.backups.backup import MANIFEST
from tests.archive import write_archive
from tests.http_client import Visitor, reviewers
from tests.installation import Installation, health, wait_until
from tests.worked_sample import exports

GO_ON = """
from config.models import User
from review.decisions.undo import undo
from review.coding.decisions import save_shock
from review.models import Act, Decision
from review.models.shocks import Shock
by, removal = User.objects.get(username="reviewer"), Decision.objects.latest("pk")
shock = Shock(direction=1, figures="1", motivation="long_run", quarter="1972Q1")
save_shock(act=Act.objects.get(name="An added act"), shock=shock, by=by)
undo(decision=removal, by=by)
print(Shock.objects.count())
"""


def entries(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(path, content):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in content.items():
            archive.writestr(name, data)
    return path


def test_a_restored_home_exports_the_same_bytes_and_work_goes_on(restored, worked):
    assert exports(restored) == worked.exports
    assert (restored.home / "prompts" / "mine.md").read_text() == "My own prompt."
    assert restored.sql("SELECT count(*) FROM extraction_search") > 0
    assert restored.python(GO_ON).strip() == "4"
    restored.run("verify")


def test_a_backup_moves_to_postgresql_and_back(worked, postgresql, tmp_path):
    backup = worked.backup
    for name, server_url in (("server", postgresql), ("laptop", "")):
        with Installation(tmp_path / name, server_url) as installation:
            installation.run("restore", backup)
            installation.run("verify")
            assert exports(installation) == worked.exports
            installation.run("backup", backup := tmp_path / f"{name}.zip")
            assert installation.python(GO_ON).strip() == "4"


def test_only_its_owner_may_read_a_backup(worked):
    assert worked.backup.stat().st_mode & 0o077 == 0


def test_a_backup_holds_no_key(worked):
    everything = b"".join(entries(worked.backup).values())
    assert b"Ley de" in everything
    assert b"a-dummy-key" not in everything
    assert worked.key.encode() not in everything


def test_a_damaged_or_foreign_archive_is_refused_and_changes_nothing(restored, worked, tmp_path):
    whole, content = worked.backup.read_bytes(), entries(worked.backup)
    manifest, acts = json.loads(content[MANIFEST]), "tables/review.act.jsonl"

    def saved(name, data):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    def declaring(name, **fields):
        changed = {MANIFEST: json.dumps(manifest | fields), "files/../escaped": b""}
        return rewritten(tmp_path / name, content | changed)

    middle = len(whole) // 2
    for path, cause in [
        (saved("cut.zip", whole[:middle]), "damaged"),
        (saved("flipped.zip", whole[:middle] + bytes(200) + whole[middle + 200 :]), "damaged"),
        (rewritten(tmp_path / "edited.zip", content | {acts: content[acts] + b"[]"}), "its hash"),
        (rewritten(tmp_path / "other.zip", {"notes.txt": b""}), "not a Shockbook backup"),
        (declaring("newer.zip", migrations=[["review", "9999_next"]]), "newer Shockbook"),
        (declaring("out.zip", sha256=manifest["sha256"] | {"files/../escaped": ""}), "outside"),
        (tmp_path / "absent.zip", "No such file"),
    ]:
        done = restored.run("restore", path, "--replace", check=False)
        assert done.returncode == 1
        assert cause in done.stderr.splitlines()[-1]
    assert exports(restored) == worked.exports


def test_data_is_replaced_only_when_asked_and_a_copy_is_kept(installation, worked, tmp_path):
    installation.run(
        "import_documents", write_archive(tmp_path / "r", documents=1, pages=2, acts=1)
    )
    mine = installation.export("pages")
    assert "--replace" in installation.run("restore", worked.backup, check=False).stderr
    server = installation.serve()
    assert "Stop it" in installation.run("restore", worked.backup, "--replace", check=False).stderr
    server.terminate()
    server.wait()
    installation.run("restore", worked.backup, "--replace")
    assert exports(installation) == worked.exports
    (copy,) = (installation.home / "backups").iterdir()
    installation.run("restore", copy, "--replace")
    installation.run("verify")
    assert installation.export("pages") == mine


def test_a_damaged_database_is_set_aside_for_a_restore(worked, tmp_path):
    with Installation(tmp_path / "home", "") as installation:
        (installation.home / "shockbook.sqlite3").write_bytes(b"Not a database. " * 500)
        assert "is damaged" in installation.run("restore", worked.backup, check=False).stderr
        installation.run("restore", worked.backup, "--replace")
        installation.run("verify")
        assert list(installation.home.glob("backups/*-damaged/shockbook.sqlite3"))


def test_a_backup_made_while_people_decide_is_consistent(installation, tmp_path):
    reports = write_archive(tmp_path / "reports", documents=4, pages=60, acts=8)
    installation.run("import_documents", reports)
    installation.run("extract")
    ids = [row["act_id"] for row in installation.export("acts", "--all")]
    server = installation.serve()
    visitor, stop = Visitor(server, *reviewers(installation, 1)), threading.Event()
    wait_until(lambda: health(server)["worker"] == "ok")

    def decide():
        turn = 0
        while not stop.is_set():
            action = ("accept", "defer")[turn // len(ids) % 2]
            visitor.post(f"/c/default/review/{ids[turn % len(ids)]}/decide/{action}/", note="n")
            turn += 1

    count = "SELECT count(*) FROM review_decision"
    (deciding := threading.Thread(target=decide)).start()
    try:
        wait_until(lambda: installation.sql(count))
        installation.run("backup", tmp_path / "backup.zip")
        by_then = installation.sql(count)
        wait_until(lambda: installation.sql(count) > by_then)
    finally:
        stop.set()
        deciding.join()
    with Installation(tmp_path / "copy") as copy:
        copy.run("restore", tmp_path / "backup.zip")
        copy.run("verify")
        assert 0 < copy.sql(count) < installation.sql(count)


@pytest.mark.parametrize("command", ["verify", "migrate"])
def test_a_database_from_a_newer_version_is_refused(installation, command):
    installation.run("migrate")
    installation.sql(
        "INSERT INTO django_migrations (app, name, applied) "
        "VALUES ('review', '9999_next', '2030-01-01 00:00:00')"
    )
    done = installation.run(command, check=False)
    assert done.returncode == 1
    assert "newer Shockbook" in done.stderr


def test_an_upgrade_first_copies_the_database_as_it_was(restored, worked):
    restored.run("migrate", "extraction", "0001")
    assert "Upgrading the database" in restored.run("verify").stderr
    copy = max((restored.home / "backups").iterdir())
    migrations = json.loads(entries(copy)[MANIFEST])["migrations"]
    assert ["extraction", "0002_search"] not in migrations
    upgraded = exports(restored)
    restored.run("restore", copy, "--replace")
    assert exports(restored) == upgraded
    # The old schema has no place for an act's instrument and direction, the last two columns.
    was, now = (
        tables | {"acts": [row[:-2] for row in csv.reader(tables["acts"].splitlines())]}
        for tables in (worked.exports, upgraded)
    )
    assert now == was
