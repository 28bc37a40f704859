"""`import_documents` expands the patterns that a shell on Windows hands over as typed."""

from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from tests.extraction.ingest.files import ACT

FILES = ["a.txt", "b.txt", "c.md", "report 1.md", "report [1].md", "why?.md", "whys.md"]


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old [2]").mkdir()
    for name in (*FILES, "old [2]/d.txt"):
        Path(name).write_text(f"{ACT} See {name}.")


def names(corpus):
    return sorted(corpus.documents.values_list("name", flat=True))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("*.txt", ["a.txt", "b.txt"]),
        ("?.md", ["c.md"]),
        ("old [2]/*.txt", ["d.txt"]),
        ("**/*.txt", ["a.txt", "b.txt", "d.txt"]),
        ("report [1].md", ["report [1].md"]),
        ("why?.md", ["why?.md"]),
    ],
)
def test_a_pattern_is_expanded_unless_a_file_has_that_name(corpus, typed, expected):
    call_command("import_documents", typed)
    assert names(corpus) == expected


def test_a_pattern_that_matches_nothing_is_named(corpus):
    with pytest.raises(CommandError, match=r"No file or folder matches \*\.pdf"):
        call_command("import_documents", "*.pdf")


def test_a_pattern_that_matches_nothing_fails_alone(corpus):
    with pytest.raises(CommandError, match=r"\*\.pdf: There is no such file"):
        call_command("import_documents", "*.pdf", "*.txt")
    assert names(corpus) == ["a.txt", "b.txt"]
