"""Signing off freezes a zip that describes itself."""

import hashlib
import io
import zipfile

import frictionless
import pytest

from review.acts.decisions import judge_acts, merge_acts
from review.coding.settings import set_second_coding
from review.imports.gdp import import_gdp
from review.imports.gdp_table import open_gdp
from tests.factories import make_act, make_document, make_run, mention
from tests.review.coding.coders import accepted_act, code, exported, post
from tests.review.screens.reports import doubtful_acts

URL = "/c/default/releases/"


@pytest.fixture
def sign_off(administrator, client_of):
    def signed():
        client = client_of(administrator)
        client.post(
            URL, {"acknowledged": client.get(URL).context["digest"], "note": "For the paper."}
        )
        number = client.get(URL).context["releases"][0].number
        return client.get(f"{URL}{number}/").getvalue()

    return signed


@pytest.fixture
def act(corpus, reviewer):
    act = accepted_act(corpus, reviewer)
    code(reviewer, act, note="It's 'odd'; or; not", date_announced="1963", basis="one_off")
    code(reviewer, act, change="spending_rise", figures="", motivation="unclear")
    post(
        reviewer,
        accepted_act(corpus, reviewer, "Salt Act"),
        "no_shock",
        **{"none-reason": "extension"},
    )
    judge_acts(
        acts=[make_act(corpus, "Window Act")], value="rejected", reason="proposal", by=reviewer
    )
    return act


def test_the_methods_note_tells_doubtful_and_outside_acts_apart(corpus, act, reviewer, sign_off):
    tea, *_ = doubtful_acts(corpus)
    judge_acts(acts=[tea], value="rejected", reason="outside_study", by=reviewer)
    methods = zipfile.ZipFile(io.BytesIO(sign_off())).read("methods.md").decode()
    for fact in (
        "offered for review, after merges | 3 |",
        "Of those, doubtful | 2 |",
        "then rescued or judged | 1 |",
        "real, but outside this study: 1 act.",
    ):
        assert fact in methods


def test_the_methods_note_counts_an_act_that_the_corpus_offers(corpus, act, sign_off):
    words = "Incomes paid less."
    likely = mention("Income Tax Act of 1964", 1964, words, confidence=0.6, set_aside="doubtful")
    make_run(make_document(corpus, words), likely)
    methods = zipfile.ZipFile(io.BytesIO(sign_off())).read("methods.md").decode()
    assert "offered for review, after merges | 4 |" in methods
    assert "then rescued or judged | 0 |" in methods


def test_a_release_validates_and_tells_what_happened(corpus, act, sign_off, tmp_path):
    import_gdp(corpus=corpus, file=open_gdp(b"year,gdp\n1964,685", "accounts.csv"), by=None)
    zipfile.ZipFile(io.BytesIO(sign_off())).extractall(tmp_path)
    report = frictionless.validate(tmp_path / "datapackage.json")
    assert report.valid, report.flatten(["type", "note"])
    assert len(report.tasks) == len(list(tmp_path.iterdir())) - 1
    assert (tmp_path / "shocks.csv").read_bytes() == exported(corpus, "shocks")
    assert (tmp_path / "quarterly_spending.csv").exists()
    assert act.evidence.get().document.sha256 in (tmp_path / "documents.csv").read_text()
    assert "`exogenous_pct_gdp`" in (tmp_path / "codebook.md").read_text()
    methods = (tmp_path / "methods.md").read_text()
    for fact in (
        "or the 2 years before",
        "| builtin |",
        "offered for review, after merges | 3 |",
        "Rejected (only proposed: 1) | 1 |",
        "3 shocks from 1 act",
        "(extension: 1)",
        "No audit was made",
        "Imported GDP from accounts.csv: 4 quarters",
        "rescued from the set-aside list | 0 |",
    ):
        assert fact in methods


def test_later_work_leaves_a_release_as_it_was(corpus, reviewer, viewer, client_of, act, sign_off):
    first = sign_off()
    code(reviewer, act, figures="1")
    assert sign_off() != first
    assert client_of(viewer).get(f"{URL}1/").getvalue() == first
    release = corpus.releases.get(number=1)
    assert release.sha256 == hashlib.sha256(first).hexdigest()
    with pytest.raises(TypeError):
        release.save()


def test_warnings_must_be_seen_as_they_stand(corpus, administrator, reviewer, client_of, act):
    client = client_of(administrator)
    digest = client.get(URL).context["digest"]
    make_act(corpus, "Candle Act").evidence.get().document.pages.update(state="unread")
    page = client.post(URL, {"acknowledged": digest}).text
    assert "Undecided at Checkpoint 1, so left out: 1 act" in page
    assert "Unread, so any act on them is missed: 1 page" in page
    assert client_of(reviewer).post(URL).status_code == 403
    assert not corpus.releases.exists()


@pytest.mark.parametrize("merged", [False, True])
def test_a_release_does_not_spoil_a_blind_coding(corpus, administrator, reviewer, sign_off, merged):
    set_second_coding(corpus=corpus, required=True, by=administrator)
    code(reviewer, act := accepted_act(corpus, reviewer), figures="8.417")
    if merged:
        merge_acts(keep=accepted_act(corpus, reviewer, "Salt Act"), absorb=[act], by=reviewer)
    archive = zipfile.ZipFile(io.BytesIO(sign_off()))
    assert b"Accepted" in archive.read("decisions.csv")
    assert b"Coded" not in archive.read("decisions.csv")
    assert not any(
        b'8.417"' in archive.read(n) or b"8.417," in archive.read(n) for n in archive.namelist()
    )
