"""Import time against a bare PyMuPDF loop, and time and memory at 300 and 3,000 pages."""

import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import pymupdf

from tests.installation import Installation

PDFS = Path(__file__).resolve().parents[3] / "shared" / "corpus" / "pdf"
ROUNDS = 3
MOST_TIMES_BARE = 3
MOST_GROWTH = 1.25


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float = 0

    def less(self, start):
        return Cost(self.seconds - start.seconds, self.cpu - start.cpu, self.megabytes)


def bare():
    wall, cpu = time.perf_counter(), time.process_time()
    for path in sorted(PDFS.glob("*.pdf")):
        with pymupdf.open(path) as document:
            for page in document:
                page.get_text("words")
    return Cost(time.perf_counter() - wall, time.process_time() - cpu)


def imported(path, folder):
    """The real command in a new home. CPU time and memory include its child processes."""
    with Installation(Path(tempfile.mkdtemp(dir=folder)) / "home") as installation:
        installation.run("export", "documents", check=False)
        wall, cpu, peak = time.perf_counter(), children_cpu(), 0
        command = installation.start("import_documents", path)
        watched = psutil.Process(command.pid)
        while command.poll() is None:
            with suppress(psutil.Error):
                family = [watched, *watched.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
            time.sleep(0.03)
        assert command.returncode == 0, command.log.read_text()
        return Cost(time.perf_counter() - wall, children_cpu() - cpu, peak / 2**20)


def children_cpu():
    return os.times().children_user + os.times().children_system


def volume(pages, folder):
    """A hundred pages of the budget over and over, each copy with objects of its own."""
    document = pymupdf.open()
    for first in range(0, pages, 100):
        with pymupdf.open(PDFS / "budget_fy2025.pdf") as source:
            last = 9 + min(100, pages - first)
            document.insert_pdf(source, from_page=10, to_page=last, links=False, annots=False)
    path = folder / f"report_2024_{pages}.pdf"
    document.save(path)
    return path


def least(costs):
    return Cost(*map(min, zip(*costs, strict=True)))


def main():
    if not PDFS.is_dir():
        sys.exit("The real documents are not in ../shared.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        one_page = volume(1, folder)
        rounds = [
            (bare(), imported(one_page, folder), imported(PDFS, folder)) for _ in range(ROUNDS)
        ]
        loop, start, whole = map(least, zip(*rounds, strict=True))
        net = whole.less(start)
        print(f"best of {ROUNDS}            seconds    CPU")
        for label, cost in ("bare loop", loop), ("start-up", start), ("import, net", net):
            print(f"{label:<20}{cost.seconds:8.2f}{cost.cpu:7.2f}")
        times = net.seconds / loop.seconds
        print(f"{'times the bare loop':<20}{times:8.2f}{net.cpu / loop.cpu:7.2f}")
        short, long = (imported(volume(n, folder), folder).less(start) for n in (300, 3000))
        for pages, cost in (300, short), (3000, long):
            label = f"{pages:,} pages"
            print(f"{label:<20}{cost.seconds:8.2f}{cost.cpu:7.2f}{cost.megabytes:6.0f} MB at most")
    targets = {
        f"within {MOST_TIMES_BARE} times the bare loop": times <= MOST_TIMES_BARE,
        "time linear": long.seconds <= 10 * MOST_GROWTH * short.seconds,
        "memory flat": long.megabytes <= MOST_GROWTH * short.megabytes,
    }
    for target, met in targets.items():
        print(f"{target}: {'yes' if met else 'NO'}")
    sys.exit(not all(targets.values()))


if __name__ == "__main__":
    main()
