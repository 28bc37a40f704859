"""Adopting and rolling back, and who may."""

import pytest
from django.urls import reverse

from extraction.errors import Refused
from extraction.models import Passage, Reading
from extraction.models.profiles import Proposal
from extraction.parsing.cleaned_text import CleanedText
from extraction.passages import quotes
from extraction.profiles import rules
from extraction.profiles.improve.records import cycle_of
from extraction.profiles.versions import adopt, roll_back
from tests.extraction.profiles.papers import import_texts, paper
from tests.factories import make_run, mention, work

QUOTE = "the collector shall repay what was overpaid."


def body(document):
    return CleanedText(Reading.objects.current_of(document).texts()).text


def last_accepted():
    return [proposal for proposal in Proposal.objects.all() if cycle_of(proposal).accepted][-1]


def test_adopting_cleans_again_and_rolling_back_restores(papers, improve, administrator, client_of):
    document = papers.documents.get(name="paper_a.txt")
    make_run(document, mention("Ferry Act", 1984, QUOTE))
    before, anchors = body(document), list(Passage.objects.values())
    improve()
    client = client_of(administrator)
    search = reverse("search", args=[papers.slug]) + "?q=private"
    assert "<mark>" in client.get(search).text

    client.post(last_accepted().get_absolute_url())
    assert body(document) == before
    work()
    document.refresh_from_db()
    assert "RECORD OFFICE" not in body(document)
    assert "<mark>" not in client.get(search).text
    assert document.metadata["bill_id"] == "AB 100"
    assert document.metadata["profile"] == "general, version 2"
    assert document.title == "Duties on Ferries and Their Collection"
    assert list(Passage.objects.values()) == anchors
    assert [quote.text for quote in quotes(Passage.objects.all())] == [QUOTE]

    version = papers.profile_versions.get()
    client.post(reverse("roll_back_profile", args=[papers.slug, version.pk]))
    work()
    document.refresh_from_db()
    assert (body(document), document.metadata) == (before, {})
    assert "<mark>" in client.get(search).text
    assert list(Passage.objects.values()) == anchors
    assert adopt(proposal=last_accepted(), by=administrator).number == 3


def test_later_imports_use_the_adopted_rules(papers, improve, tmp_path):
    improve()
    adopt(proposal=last_accepted(), by=None)
    import_texts(papers, tmp_path / "more", [paper(8)])
    assert papers.documents.latest("pk").metadata["bill_id"] == "AB 108"


def test_an_adopted_rule_spares_the_words_of_a_passage(papers, improve):
    improve()
    document = papers.documents.first()
    make_run(document, mention("Study Act", 1984, "Supplied for private study"))
    adopt(proposal=last_accepted(), by=None)
    work()
    assert body(document).startswith("Supplied for private study")


def test_a_rule_that_runs_away_later_is_left_out_and_named(papers, improve, tmp_path, monkeypatch):
    improve()
    version = adopt(proposal=last_accepted(), by=None)
    version.content["rules"].append({"name": "slow", "kind": "remove", "pattern": "(?:a|aa)+$"})
    version.save()
    monkeypatch.setattr(rules, "SECONDS", 0.1)
    import_texts(papers, tmp_path / "more", [paper(8) + "a" * 90 + "!"])
    document = papers.documents.latest("pk")
    assert (document.status, document.metadata["rules_that_timed_out"]) == ("ready", ["slow"])


def test_only_a_tested_and_current_proposal_can_be_adopted(papers, improve):
    improve()
    first, second, *_, idle = Proposal.objects.all()
    with pytest.raises(Refused, match="passed its test"):
        adopt(proposal=idle, by=None)
    older = adopt(proposal=first, by=None)
    newer = adopt(proposal=second, by=None)
    with pytest.raises(Refused, match="in force"):
        adopt(proposal=first, by=None)
    with pytest.raises(Refused, match="in force"):
        roll_back(version=older, by=None)
    roll_back(version=newer, by=None)
    improve(output="again")
    roll_back(version=older, by=None)
    with pytest.raises(Refused, match="have changed"):
        adopt(proposal=last_accepted(), by=None)


@pytest.mark.parametrize(
    ("role", "status"), [("reviewer", 403), ("viewer", 403), ("stranger", 404)]
)
def test_only_administrators_get_in(request, papers, improve, client_of, role, status):
    improve("--cycles", "1")
    proposal = last_accepted()
    version = adopt(proposal=proposal, by=None)
    client = client_of(request.getfixturevalue(role))
    for url in (
        reverse("profiles", args=[papers.slug]),
        proposal.get_absolute_url(),
        reverse("roll_back_profile", args=[papers.slug, version.pk]),
        reverse("loop_summary", args=[papers.slug, proposal.improvement_id]),
    ):
        assert client.post(url).status_code == status


def test_the_button_leaves_the_loop_to_the_worker(papers, administrator, client_of):
    client, url = client_of(administrator), reverse("profiles", args=[papers.slug])
    for _ in range(2):
        client.post(url, {"profile": "general", "cycles": 3, "reviewer": "builtin"})
    assert not Proposal.objects.exists()
    work()
    improvement = papers.improvements.get()
    assert (improvement.state, improvement.proposals.count()) == ("done", 3)
    listed = client.get(url).text
    assert "From general" in listed
    for proposal in improvement.proposals.all():
        assert f"<td>{proposal.record['document']}</td>" in listed
        assert (
            "From general" in client.get(reverse("proposal", args=[papers.slug, proposal.pk])).text
        )
    summary = client.get(reverse("loop_summary", args=[papers.slug, improvement.pk])).text
    assert summary == (improvement.folder / "summary_report.md").read_text("utf-8")
