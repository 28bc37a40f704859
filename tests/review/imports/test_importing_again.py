"""Importing over later edits, and over blind work."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from extraction.errors import Refused
from review.acts.decisions import judge_acts, merge_acts
from review.acts.integrity import faults
from review.agreement.reviewers import set_second_review
from review.coding.decisions import (
    code_no_shock,
    finish_coding,
    move_shock,
    remove_shock,
    save_shock,
)
from review.coding.settings import set_second_coding
from review.coding.status import CodingState, coding_status_of
from review.decisions.undo import undo
from review.method.terms import NoShock
from review.models.shocks import Shock
from tests.factories import make_act
from tests.review.coding.coders import HEADER, accepted_act, bring, code, exported, rows, shocks

SALT = "Salt Act of 1970,1970-01-05,1970Q1,2,long run"
LATER = SALT.replace("1970Q1", "1971Q1")
HARBOUR = "Harbour Duty Act of 1964,1964-02-26,1964Q2,-8.4,long run"


@pytest.fixture
def send(administrator, client_of):
    client = client_of(administrator)

    def sent(*lines, **fields):
        file = SimpleUploadedFile("mine.csv", "\n".join([HEADER, *lines]).encode())
        fields = {"file": file, **fields}
        headers = {} if "previewed" in fields else {"HX-Request": "true"}
        return client.post("/c/default/dataset/import/", fields, headers=headers, follow=True)

    return sent


def finish(act, by, figures):
    shock = Shock(
        date_signed="1964-02-26",
        quarter="1964Q2",
        direction=-1,
        figures=figures,
        motivation="long_run",
    )
    save_shock(act=act, shock=shock, by=by)
    finish_coding(act=act, by=by)


@pytest.mark.parametrize("change", ["tax_cut", "spending_cut", "remove"])
def test_only_replace_brings_back_rows_that_were_changed_since(corpus, reviewer, send, change):
    bring(corpus, SALT, LATER)
    act, key = corpus.acts.get(), rows(corpus, "shocks")[0]["shock_id"]
    original = exported(corpus, "shocks")
    if change == "remove":
        remove_shock(act=act, key=key, by=reviewer)
    else:
        code(reviewer, act, replacing=key, change=change)
    edited = exported(corpus, "shocks")

    preview = send(SALT, LATER).text
    assert "already there" not in preview.lower()
    assert "1 act has been changed in Shockbook since" in preview
    bring(corpus, SALT, LATER)
    assert exported(corpus, "shocks") == edited

    assert "Ready to import" in send(SALT, LATER, replace="on").text
    bring(corpus, SALT, LATER, replace=True)
    assert exported(corpus, "shocks") == original
    assert "All of this file is already there" in send(SALT, LATER, replace="on").text
    assert list(faults(corpus)) == []


@pytest.mark.parametrize("edit", [{"retroactive": "5"}, {"instrument": "personal"}])
def test_replace_undoes_an_edit_to_a_column_that_the_file_lacks(corpus, reviewer, edit):
    bring(corpus, SALT)
    original, old = exported(corpus, "shocks"), Shock.objects.get()
    save_shock(act=old.act, shock=Shock(**old.content() | edit), replacing=old.key, by=reviewer)
    assert bring(corpus, SALT).summary == "0 shocks (acts: 1 kept)"
    bring(corpus, SALT, replace=True)
    assert exported(corpus, "shocks") == original


def test_replace_knows_a_shock_turned_to_spending_by_the_files_own_id(corpus, reviewer):
    line, header = f"{SALT},salt1", f"{HEADER},shock_id"
    bring(corpus, line, header=header)
    original = exported(corpus, "shocks")
    code(reviewer, corpus.acts.get(), replacing="salt1", change="spending_cut")
    bring(corpus, line, header=header, replace=True)
    assert exported(corpus, "shocks") == original


def test_only_replace_brings_back_an_acts_only_shock(corpus, reviewer):
    bring(corpus, SALT)
    remove_shock(act=corpus.acts.get(), key=Shock.objects.get().key, by=reviewer)
    with pytest.raises(Refused, match="moved, merged or removed"):
        bring(corpus, SALT)
    bring(corpus, SALT, replace=True)
    assert shocks(corpus) == [("1970Q1", "2")]


def test_a_moved_shock_that_is_brought_back_has_another_id_and_a_warning(corpus, reviewer):
    bring(corpus, SALT)
    act, key = corpus.acts.get(), Shock.objects.get().key
    move_shock(act=act, key=key, to=accepted_act(corpus, reviewer), by=reviewer)
    assert "Both count" in bring(corpus, SALT, replace=True).remarks[0]
    assert len(set(rows(corpus, "shocks", "shock_id"))) == 2


def test_replace_keeps_what_a_merge_added_to_rows_that_are_all_there(corpus, reviewer):
    bring(corpus, SALT, HARBOUR)
    harbour, salt = corpus.acts.order_by("name")
    merge_acts(keep=salt, absorb=[harbour], by=reviewer)
    assert not bring(corpus, SALT, replace=True).changing


def test_a_second_click_on_import_says_that_it_is_done(corpus, send):
    digest = send(SALT).context["digest"]
    assert "Imported 1 shock" in send(SALT, previewed=digest).text
    again = send(SALT, previewed=digest).text
    assert "All of this file is already there" in again
    assert "Imported 0" not in again
    assert corpus.decisions.count() == 1


def test_replace_does_not_overrule_a_coding_that_the_preview_did_not_show(corpus, reviewer, send):
    act = accepted_act(corpus, reviewer)
    digest = send(HARBOUR, replace="on").context["digest"]
    code(reviewer, act, figures="5")
    page = send(HARBOUR, replace="on", previewed=digest).text
    assert shocks(corpus) == [("1964Q2", "-5")]
    assert "has changed since the preview" in page
    assert "in place of 1964Q2 −5" in page


@pytest.mark.parametrize("replace", [False, True])
def test_an_import_does_not_end_a_dispute_between_coders(corpus, administrator, reviewer, replace):
    act = accepted_act(corpus, reviewer)
    set_second_coding(corpus=corpus, required=True, by=administrator)
    finish(act, reviewer, "8.4")
    finish(act, administrator, "5")
    with pytest.raises(Refused, match="two codings disagree"):
        bring(corpus, HARBOUR, replace=replace)
    assert coding_status_of(act).state is CodingState.DISPUTED


def previews(send):
    return send(HARBOUR).text, send(HARBOUR, replace="on").text


def test_the_preview_is_the_same_whatever_a_hidden_coding_holds(
    corpus, administrator, reviewer, send
):
    act = accepted_act(corpus, reviewer)
    set_second_coding(corpus=corpus, required=True, by=administrator)
    seen = set()
    for figures in ("8.4", "5", None):
        if figures:
            finish(act, reviewer, figures)
        else:
            code_no_shock(act=act, reason=next(iter(NoShock)), by=reviewer)
            finish_coding(act=act, by=reviewer)
        seen.update(previews(send))
        for decision in corpus.decisions.in_effect().filter(kind="code").order_by("-pk"):
            undo(decision=decision, by=reviewer)
    (preview,) = seen
    assert "second coding is not finished" in preview


def test_the_preview_is_the_same_whatever_a_hidden_verdict_or_its_coding_is(
    corpus, administrator, reviewer, send
):
    act = make_act(corpus)
    set_second_review(corpus=corpus, percent=100, by=administrator)
    new, seen, again = HARBOUR.replace("-8.4", "-5"), set(), set()
    other, replacing = set(), set()
    for has_coding in (False, True):
        if has_coding:
            bring(corpus, HARBOUR)
        for verdict in ({"value": "accepted"}, {"value": "rejected", "reason": "other"}):
            judge_acts(acts=[act], by=reviewer, **verdict)
            other.add(send(new).text)
            replacing.add(send(HARBOUR, replace="on").text)
            (again if has_coding else seen).add(send(HARBOUR).text)
            undo(decision=corpus.decisions.latest("pk"), by=reviewer)
    (preview,), (repeated,), (of_other,) = seen | replacing, again, other
    assert "second review is not settled" in preview
    assert "second review is not settled" in of_other
    assert "those changes stay" in repeated


def test_rows_imported_before_a_second_review_do_not_stop_new_ones(corpus, administrator, reviewer):
    bring(corpus, SALT)
    set_second_review(corpus=corpus, percent=100, by=administrator)
    judge_acts(acts=[corpus.acts.get()], value="accepted", by=reviewer)
    assert bring(corpus, SALT, HARBOUR).summary == "1 shock (acts: 1 new, 1 kept)"
