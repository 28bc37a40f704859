"""A package's coding survives a backup, and `verify` watches over it."""

from review.acts.integrity import faults
from review.models.shocks import PackageDefaults
from tests.installation import Installation
from tests.review.packages.budgets import BUDGET, small_budget

PREAMBLE = """
from django.test.utils import setup_test_environment
from config.models import User
from extraction.corpora import create_corpus
from extraction.models import Corpus
from tests.factories import make_user
from tests.review.packages.budgets import *
setup_test_environment()
"""
CODE = """
corpus = create_corpus(name="default", country="US")
coder = make_user("coder", corpus, "reviewer")
acts = small_budget(corpus, accepted_by=coder)
OpenGrid(coder, corpus).code(acts[FUEL], netted=[acts[WINE]]).send()
"""
RECODE = 'OpenGrid(User.objects.get(), Corpus.objects.get()).code(motivation="unclear").send()'


def test_a_restored_package_exports_the_same_and_still_inherits(installation, tmp_path):
    installation.run("migrate")
    installation.python(PREAMBLE + CODE)
    installation.run("backup", tmp_path / "backup.zip")
    with Installation(tmp_path / "restored") as restored:
        restored.run("restore", tmp_path / "backup.zip")
        restored.run("verify")
        assert restored.export("shocks") == installation.export("shocks")
        restored.python(PREAMBLE + RECODE)
        assert [row["motivation"] for row in restored.export("shocks")] == ["unclear"] * 6


def test_verify_finds_defaults_that_no_decision_gave(corpus, reviewer):
    small_budget(corpus)
    PackageDefaults.objects.create(corpus=corpus, package=BUDGET, by=reviewer)
    assert list(faults(corpus)) == [f"the dates and motive of “{BUDGET}” are in no decision"]
