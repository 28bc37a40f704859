"""The invented sample, taken through every stage: a little of everything that is stored."""

import tempfile
from pathlib import Path

from django.core.management import call_command

from extraction.ingest.sample import open_sample
from extraction.jobs.foreground import drain
from extraction.models import Job, Role
from extraction.passages import passages_at
from review.acts import decisions, evidence
from review.coding import decisions as coding
from review.decisions.undo import undo
from review.exports.releases import digest_of, release_warnings, sign_off
from review.models.shocks import Shock
from review.series.current import Dataset
from tests.factories import make_user, place_of

TABLES = ("documents", "pages", "acts", "passages", "shocks", "quarterly")
IMPORTS = {
    "import_shocks": "act_name,date_signed,quarter,amount,motivation\n"
    "Café Levy Act of 1970,1970-03-02,1970Q2,0.25,Deficit-driven\n",
    "import_gdp": "quarter,gdp\n1970Q1,40\n1970Q2,41.5\n",
}


def work_through_sample():
    owner = make_user("owner", is_superuser=True, is_staff=True)
    corpus = open_sample(by=owner)
    drain(Job.objects.all())
    by = make_user("reviewer", corpus, Role.REVIEWER)
    first, second, third, fourth = corpus.acts.offered().order_by("-passage_count", "name")[:4]
    decisions.judge_acts(acts=[first, second], value="accepted", by=by)
    decisions.judge_acts(acts=[third], value="rejected", reason="proposal", note="Not yet.", by=by)
    decisions.rename_act(act=second, name="=Ley de “Año” Nuevo", year=second.year, by=by)
    undo(decision=decisions.merge_acts(keep=first, absorb=[third], by=by), by=owner)
    decisions.merge_acts(keep=first, absorb=[fourth], by=by)
    decisions.comment_on(act=first, text="Check the date.", by=owner)
    evidence.drop_passages(act=first, link_ids=[first.evidence.counted().earliest("pk").pk], by=by)
    document = corpus.documents.earliest("name")
    passages = list(passages_at(document, [place_of(document, "the")]).values())
    decisions.add_act(corpus=corpus, name="An added act", year=1971, passages=passages, by=by)
    with tempfile.TemporaryDirectory() as folder:
        for command, text in IMPORTS.items():
            (path := Path(folder, "table.csv")).write_text(text, "utf-8")
            call_command(command, str(path), corpus=corpus.slug)
    for figures in ("0.6 + 0.15", "0.2"):
        dates = {"date_signed": "1971-02-26", "date_effective": "1971-01-01"}
        shock = Shock(direction=-1, figures=figures, motivation="long_run", **dates)
        coding.save_shock(act=first, shock=shock, by=by)
    # The newest shock is deleted, so its id lives on only in the log.
    coding.remove_shock(act=first, key=Shock.objects.latest("pk").key, by=by)
    drain(Job.objects.all())
    sign_off(corpus=corpus, by=owner, acknowledged=digest_of(release_warnings(Dataset(corpus))))


def exports(installation):
    return {
        table: installation.run("export", table, "--all", "--corpus", "sample").stdout
        for table in TABLES
    }
