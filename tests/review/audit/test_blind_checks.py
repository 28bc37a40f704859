"""The screens that check extraction give away no verdict that awaits its second review."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import transaction

from review.acts.decisions import add_act, judge_acts
from review.audit.results import mark_page
from review.models import Protocol
from tests.factories import make_run, mention, work
from tests.review.audit.conftest import MISSED, drawn

SCREENS = ("coverage/", "evaluate/", "audits/", "audits/2/", "audits/1/")
KNOWN = b"name,year\nHarbour Duty Act,1964\nWindow Tax Act,1920\nSalt Tax Act,1965\n"


@pytest.mark.parametrize("name", ["Harbour", "Salt", "Window"])
def test_the_second_reviewer_sees_the_same_whatever_the_first_decided(
    corpus, document, audit, reviewer, second_reviewer, client_of, capsys, name
):
    Protocol.objects.update_or_create(corpus=corpus, defaults={"second_review_percent": 100})
    for row in audit.pages.all():
        mark_page(drawn=row, mark="empty", by=reviewer)
    make_run(document, mention("Salt Tax Act of 1965", 1965, MISSED), extractor="claude")
    client = client_of(second_reviewer)
    client.post("/c/default/evaluate/known/", {"known": SimpleUploadedFile("acts.csv", KNOWN)})
    client.post("/c/default/evaluate/sample/", {"size": 9})
    client.post("/c/default/evaluate/cross-check/")
    work()

    @transaction.atomic
    def seen_after(value):
        act = corpus.acts.get(name__startswith=name)
        judge_acts(acts=[act], value=value, reason="other", by=reviewer)
        drawn(corpus, second_reviewer)
        paths = [*SCREENS, *(f"audits/1/{row.position}/" for row in audit.pages.all())]
        pages = [client.get(f"/c/default/{path}").text for path in paths]
        call_command("evaluate", format="json")
        transaction.set_rollback(True)
        random = r'name="(csrfmiddlewaretoken|seed)" value="\w+"'
        return [re.sub(random, "", page) for page in pages], capsys.readouterr().out

    assert seen_after("accepted") == seen_after("rejected")


def test_an_added_act_is_not_named_as_new_before_its_second_review(
    corpus, audit, passage, reviewer, second_reviewer, client_of
):
    Protocol.objects.update_or_create(corpus=corpus, defaults={"second_review_percent": 100})
    act = add_act(corpus=corpus, name="Salt Tax Act", year=1965, passages=[passage], by=reviewer)
    mark_page(drawn=audit.pages.get(page__number=2), mark="missed", by=reviewer)
    client = client_of(second_reviewer)
    assert "Salt Tax Act" not in client.get("/c/default/audits/1/").text
    judge_acts(acts=[act], value="accepted", by=second_reviewer)
    assert "Salt Tax Act" in client.get("/c/default/audits/1/").text
