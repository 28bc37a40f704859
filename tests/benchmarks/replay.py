"""Counts duplicate rows when a model's own answers to the real prompts are replayed.

python -m tests.benchmarks.replay FOLDER REPORT...

A prompt that has no answer in FOLDER is written there as NAME.txt. Save a model's reply to it as
NAME.json and run this again, until none is left. The answers quote the reports, so they stay out of
the project. This says nothing of the service, which never sees the prompts.
"""

import argparse
import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.fake_anthropic.replies import entries_in, found
from tests.fake_anthropic.server import StandIn
from tests.installation import Installation
from training.reports import SHARED


class Replay:
    def __init__(self, folder, consolidates):
        self.folder, self.consolidates, self.unanswered = folder, consolidates, set()

    def __call__(self, asked):
        # Both later steps rest on the answers for the pages.
        is_span, is_correction = bool(entries_in(asked)), "<answer>" in asked.text
        if is_span and (self.unanswered - {"span"} or not self.consolidates):
            return found()
        kind = "span" if is_span else "correction" if is_correction else "pages"
        prompt = f"{asked.system}\n\n{asked.text}"
        path = self.folder / f"{kind}-{hashlib.sha256(prompt.encode()).hexdigest()[:12]}.json"
        if path.exists():
            return path.read_text("utf-8")
        if not (is_correction and "pages" in self.unanswered):
            path.with_suffix(".txt").write_text(prompt, "utf-8")
        self.unanswered.add(kind)
        return found()


def measure(replay, reports):
    with (
        tempfile.TemporaryDirectory() as folder,
        StandIn(replay) as server,
        Installation(Path(folder, "home"), "", **server.env) as shockbook,
    ):
        shockbook.run("import_documents", *(path.resolve() for path in reports))
        said = shockbook.run("extract", "--extractor", "claude", "--samples", "1").stderr
        if replay.unanswered:
            sys.exit(f"Prompts in {replay.folder} await answers: {', '.join(replay.unanswered)}.")
        print("With consolidation" if replay.consolidates else "Without it", said, sep="\n")
        passages = replay.folder / f"passages-{'after' if replay.consolidates else 'before'}.csv"
        shockbook.run("export", "passages", "--all", "--output", passages.resolve())
    sys.stdout.flush()
    subprocess.run([sys.executable, SHARED / "score_queue.py", passages, "--list"], check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("reports", nargs="+", type=Path)
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    for consolidates in (True, False):
        measure(Replay(options.folder, consolidates), options.reports)
