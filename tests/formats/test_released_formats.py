"""Data stored by any release opens whole. The frozen folders beside this file never change."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.formats.freeze import exported
from tests.installation import Installation

pytestmark = pytest.mark.slow

FORMATS = sorted(path.parent for path in Path(__file__).parent.glob("*/exports.json"))
UNDO_EVERYTHING = """
from review.decisions.undo import undo
from review.models import Decision
for decision in Decision.objects.in_effect().order_by("-pk"):
    undo(decision=decision, by=None)
"""


def opens_whole(installation, folder):
    installation.run("verify")
    now = exported(installation)
    for table, rows in json.loads((folder / "exports.json").read_text()).items():
        assert rows
        # Later releases may add columns.
        assert [{column: row[column] for column in rows[0]} for row in now[table]] == rows
    installation.python(UNDO_EVERYTHING)
    assert installation.export("acts", "--corpus", "sample") == []


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_released_database_is_upgraded_whole(folder, tmp_path):
    with Installation(tmp_path / "home", "") as installation, ZipFile(folder / "home.zip") as home:
        home.extractall(installation.home)
        opens_whole(installation, folder)


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_released_backup_is_restored_whole(folder, installation):
    installation.run("restore", folder / "backup.zip")
    opens_whole(installation, folder)


def test_rows_imported_in_0_1_0_are_still_known_and_undo_no_edit(tmp_path):
    frozen, table = Path(__file__).with_name("0.1.0") / "home.zip", tmp_path / "shocks.csv"
    table.write_text(
        "act_name,date_signed,quarter,amount,motivation\n"
        "Café Levy Act of 1970,1970-03-02,1970Q2,0.25,Deficit-driven\n",
        "utf-8",
    )
    with Installation(tmp_path / "home", "") as installation, ZipFile(frozen) as home:
        home.extractall(installation.home)
        installation.sql("UPDATE review_shock SET figures = '9', imported = 0 WHERE imported")
        said = installation.run("import_shocks", table, "--corpus", "sample").stderr
        assert "1 act has been changed in Shockbook since these rows were imported" in said


def test_evidence_that_was_new_in_0_1_0_is_still_new(tmp_path):
    frozen = Path(__file__).with_name("0.1.0") / "home.zip"
    with Installation(tmp_path / "home", "") as installation, ZipFile(frozen) as home:
        home.extractall(installation.home)
        # Decision 14 was the last on the act of links 2 and 3.
        installation.sql("UPDATE review_evidence SET arrived_after = 13 WHERE id = 2")
        installation.sql("UPDATE review_evidence SET arrived_after = 14 WHERE id = 3")
        installation.sql("UPDATE review_act SET new_evidence = 1 WHERE last_judged = 14")
        installation.run("verify")
        assert installation.sql("SELECT group_concat(id) FROM review_evidence WHERE unread") == "3"


def test_a_corpus_of_0_1_0_is_redone_on_request_and_keeps_its_decisions(tmp_path):
    frozen = Path(__file__).with_name("0.1.0") / "home.zip"
    with Installation(tmp_path / "home", "") as installation, ZipFile(frozen) as home:
        home.extractall(installation.home)

        def decided():
            acts = installation.export("acts", "--all", "--corpus", "sample")
            columns = ("act_id", "act_name", "year", "status", "reviewed_at")
            return [[act[name] for name in columns] for act in acts if act["reviewed_at"]]

        def from_the_release_and_undecided():
            return installation.sql(
                "SELECT COUNT(*) FROM review_evidencesource source "
                "JOIN review_evidence link ON link.id = source.evidence_id "
                "JOIN review_act act ON act.id = link.home_id "
                f"WHERE act.last_decision = 0 AND source.mention_id <= {last_mention}"
            )

        assert (
            "earlier builtin extracted: 3."
            in installation.run("extract", "--corpus", "sample").stderr
        )
        last_mention = installation.sql("SELECT MAX(id) FROM extraction_extractedact")
        acts, passages = decided(), installation.export("passages", "--corpus", "sample")
        assert from_the_release_and_undecided() > 0

        said = installation.run("extract", "--again", "--corpus", "sample").stderr
        assert "earlier builtin" not in said
        assert (decided(), from_the_release_and_undecided()) == (acts, 0)
        now = installation.export("passages", "--corpus", "sample")
        for old in passages:
            assert any(new["act_id"] == old["act_id"] and old["text"] in new["text"] for new in now)
        installation.run("verify")
