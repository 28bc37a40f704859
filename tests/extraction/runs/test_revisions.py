"""A document is due only while an extractor would be given something that it has not done."""

import pytest
from django.core.management import call_command

from extraction.ingest.document_actions import set_details
from extraction.ingest.progress import states_of
from extraction.ingest.tasks import clean_again
from extraction.models import ExtractedAct, RunDocument
from extraction.models.profiles import Improvement
from extraction.parsing.cleaned_text import ASIDE, JOIN, Cut, PageText
from extraction.profiles.rules import GENERAL, shipped_profiles
from extraction.profiles.versions import roll_back
from extraction.runs.options import undone
from extraction.runs.revisions import as_given
from review.acts.decisions import judge_acts
from review.models import EvidenceSource
from tests.extraction.ingest.files import fresh, one
from tests.factories import make_user, work

SALT = "The Salt Tax Act of 1964 reduced the tax by 5 percent."
WOOL = "The Wool Tax Act of 1964 raised the tax by 2 percent."
NOTICE = "This page intentionally left blank."


@pytest.fixture
def stamped(corpus, extract):
    """One of two extracted documents, of which only this one has a stamp."""
    one(corpus, "plain_1965.txt", f"{WOOL}\n\n  {NOTICE}  \n\nThe harvest was good.")
    document = one(corpus, "stamped_1965.txt", f"Printed in March 1965\nFILE COPY\n\n{SALT}")
    extract()
    return document


def adopt_rule(corpus, pattern):
    """Puts in force the general profile with one more rule, and cleans the documents."""
    content = shipped_profiles()[GENERAL].model_dump(mode="json")
    loop = corpus.improvements.create(
        start=content, reviewer=Improvement.Reviewer.BUILTIN, cycles=1, seed=1
    )
    content["version"] = corpus.profile_versions.count() + 2
    content["rules"].append({"name": "one-more", "kind": "remove", "pattern": pattern})
    version = corpus.profile_versions.create(
        name=GENERAL,
        number=content["version"],
        content=content,
        proposal=loop.proposals.create(number=1, record={}),
    )
    clean_again.enqueue(corpus, corpus.documents.values_list("pk", flat=True))
    work()
    return version


def take_back(version):
    roll_back(version=version, by=None)
    work()


def due(corpus):
    names = [document.name for document in undone(corpus, "builtin")]
    states = states_of(corpus.documents.order_by("name"))
    assert [state.document.name for state in states if state.key != "extracted"] == names
    return names


def runs_filed(document):
    sources = EvidenceSource.objects.filter(mention__document=document)
    return set(sources.values_list("mention__chunk__run_document__run", flat=True))


@pytest.mark.parametrize("has_digest", [True, False], ids=["new", "stored by release 0.1.0"])
def test_a_rule_makes_due_only_what_it_changes_until_it_is_rolled_back(corpus, stamped, has_digest):
    if not has_digest:
        RunDocument.objects.update(digest="")
    version = adopt_rule(corpus, "^FILE COPY$")
    assert due(corpus) == [stamped.name]
    take_back(version)
    assert due(corpus) == []


def test_work_with_no_digest_that_was_out_of_date_stays_so(corpus, stamped):
    RunDocument.objects.update(digest="")
    corpus.documents.filter(pk=stamped.pk).update(revision=stamped.revision + 1)
    take_back(adopt_rule(corpus, "^FILE COPY$"))
    assert due(corpus) == [stamped.name]


def test_cuts_that_leave_the_same_text_disturb_no_run(corpus, stamped):
    plain = corpus.documents.get(name="plain_1965.txt")
    cuts = plain.pages.get().readings.get().cuts
    adopt_rule(corpus, f"^ *{NOTICE} *$")
    assert plain.pages.get().readings.get().cuts != cuts
    assert (fresh(plain).revision, due(corpus)) == (plain.revision, [])


def test_filing_follows_the_run_that_read_the_text_in_force(corpus, stamped, extract, reviewer):
    judge_acts(acts=corpus.acts.filter(name__startswith="Wool"), value="accepted", by=reviewer)
    version = adopt_rule(corpus, "^FILE COPY$")
    extract()
    first, second = corpus.runs.order_by("pk").values_list("pk", flat=True)
    assert runs_filed(stamped) == {second}
    mentions = ExtractedAct.objects.count()

    take_back(version)
    assert (due(corpus), runs_filed(stamped)) == ([], {first})
    adopt_rule(corpus, "^FILE COPY$")
    assert (due(corpus), runs_filed(stamped)) == ([], {second})
    adopt_rule(corpus, "^FILE")
    assert due(corpus) == [stamped.name]
    assert ExtractedAct.objects.count() == mentions
    assert sorted(corpus.acts.live().values_list("status", flat=True)) == ["accepted", "proposed"]
    call_command("verify")


def test_a_rollback_does_not_pass_for_text_that_was_never_extracted(corpus, extract):
    version = adopt_rule(corpus, "^FILE COPY$")
    document = one(corpus, "stamped_1965.txt", f"FILE COPY\n\n{SALT}")
    extract()
    take_back(version)
    assert due(corpus) == [document.name]


@pytest.mark.parametrize(
    ("text", "these", "those"),
    [
        ("a re-", [Cut(4, 5, JOIN)], [Cut(4, 5, "rule")]),
        ("Body.\n\nNote.", [Cut(7, 12, ASIDE)], []),
    ],
    ids=["a word that runs on", "a footnote"],
)
def test_the_same_words_in_another_role_are_another_text(text, these, those):
    assert as_given(PageText(1, text, tuple(these))) != as_given(PageText(1, text, tuple(those)))


@pytest.mark.parametrize("has_digest", [True, False], ids=["new", "stored by release 0.1.0"])
def test_a_year_changed_and_changed_back_leaves_nothing_due(corpus, extract, has_digest):
    document = one(corpus, "report.txt", f"Economic Report\n\nMarch 1965\n\n{SALT}")
    extract()
    if not has_digest:
        RunDocument.objects.update(digest="")
    assert set_details(document=document, details={"year": 1975}).month is None
    assert due(corpus) == [document.name]
    assert set_details(document=document, details={"year": 1965}).month == 3
    assert due(corpus) == []


def test_a_year_changed_back_brings_back_the_acts_of_that_year(corpus, stamped, extract):
    for year, status in ((1975, "set_aside"), (1965, "proposed")):
        set_details(document=stamped, details={"year": year})
        extract()
        assert corpus.acts.live().get(name__startswith="Salt").status == status
    assert corpus.runs.count() == 2


def test_a_window_changed_and_changed_back_leaves_nothing_due(corpus, stamped, client_of):
    root = client_of(make_user("root", is_staff=True, is_superuser=True))
    for window, count in ((4, 2), (corpus.window, 0)):
        root.post(f"/admin/extraction/corpus/{corpus.pk}/change/", {"name": "A", "window": window})
        work()
        assert len(due(corpus)) == count
