"""Wrote the two archives beside it. It runs only on release 0.1.0 (commit 8dd324a).

In a checkout of that release, with SHOCKBOOK_HOME naming an empty folder:

    export ANTHROPIC_BASE_URL=http://127.0.0.1:0  # stored in the runs, and never called
    python manage.py migrate
    python manage.py shell -c "import runpy; runpy.run_path('PATH/TO/make.py')"
"""

import socket  # noqa: I001 (ruff cannot place the modules that have since moved)
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from config.models import User
from extraction.corpora import create_corpus
from extraction.foreground import drain
from extraction.importing.sample import open_sample
from extraction.improving.cycles import next_cycle, start_improvement
from extraction.improving.versions import adopt
from extraction.models import Job
from extraction.runs import start_run
from review.checkpoint.decisions import judge_acts
from review.checkpoint.drawing import start_audit
from review.dataset.suggestions import ask_for_suggestions
from review.evaluation.crosscheck import start_cross_check
from tests.extraction.feedback.papers import paper
from tests.extraction.importing.files import offer, pdf

HERE = Path(__file__).parent
socket.gethostname = lambda: "host.invalid"  # a call that waits for a batch stores it
owner = User.objects.create(username="owner")


def pages(subject):
    return (
        f"Report for 1965\n\nThe {subject} Duty Act of 1964 reduced the tax on {subject.lower()} "
        "by $2 billion a year, effective July 1, 1964.",
        "The harvest was good, and the ports were busy throughout the year.",
    )


def report(subject):
    return {"report_1965.txt": "\f".join(pages(subject))}


def work_up_to(task, corpus):
    drain(corpus.jobs.exclude(task__endswith=f".{task}"))


def corpus_for(task, files):
    corpus = create_corpus(name=task, country="US", by=owner)
    offer(corpus, files)
    work_up_to(task, corpus)
    return corpus


def extracted(task, files, **order):
    corpus = corpus_for(task, files)
    start_run(corpus=corpus, **order)
    work_up_to(task, corpus)
    return corpus


def improved(task):
    corpus = corpus_for(task, {f"paper_{c}.txt": paper(n) for n, c in enumerate("abcdef")})
    improvement = start_improvement(corpus=corpus, seed=1, cycles=3, by=owner)
    next_cycle.enqueue(corpus, [improvement.pk])
    work_up_to(task, corpus)
    return improvement


corpus_for("read_document", report("Salt"))
corpus_for("read_by_ocr", {"scan_1965.pdf": pdf(pages("Wool")[0], scanned=[1], garbage=4)})
work_up_to("extract_sample", open_sample(by=owner))
extracted("plan_document", report("Timber"))
extracted("read_chunk", report("Copper"))
extracted("ask_about_chunk", report("Sugar"), extractor="claude")
extracted("tend_batches", report("Coffee"), extractor="claude", batch=True)
extracted("file_acts", report("Cotton"))
extracted("render_ahead", {"report_1965.pdf": pdf(*pages("Paper"))})
start_audit(corpus=extracted("draw_audit", report("Glass")), size=10, seed=1, by=owner)
start_cross_check(corpus=extracted("cross_check", report("Leather")))
corpus = extracted("suggest", report("Tea"))
judge_acts(acts=list(corpus.acts.all()), value="accepted", by=owner)
ask_for_suggestions(corpus=corpus, acts=corpus.acts.all(), limit=None)
improved("next_cycle")
accepted = [each for each in improved("clean_again").proposals.all() if each.cycle.accepted]
adopt(proposal=accepted[-1], by=owner)
assert Job.objects.values("task").distinct().count() == 14

call_command("backup", str(HERE / "backup.zip"))
connection.cursor().execute("VACUUM")
connection.close()
with ZipFile(HERE / "home.zip", "w", ZIP_DEFLATED) as home:
    for path in [settings.HOME / "shockbook.sqlite3", *settings.HOME.glob("files/*/*")]:
        home.write(path, path.relative_to(settings.HOME))
