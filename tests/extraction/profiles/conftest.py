"""A corpus of the invented assembly's bills, and the loop run on it."""

import io
import json

import pytest
from django.core.management import call_command

from tests.extraction.profiles.papers import import_texts, paper


@pytest.fixture
def papers(corpus, tmp_path):
    import_texts(corpus, tmp_path / "papers", map(paper, range(6)))
    return corpus


@pytest.fixture
def improve(corpus, tmp_path):
    """Runs the command, and gives the lines of results.jsonl."""

    def run(*arguments, output="out"):
        run.printed, run.folder = io.StringIO(), tmp_path / output
        options = "--corpus", corpus.slug, "--output", run.folder, "--seed", "1"
        call_command("improve", *options, *arguments, stdout=run.printed)
        lines = (run.folder / "results.jsonl").read_text().splitlines()
        return [json.loads(line) for line in lines]

    return run
