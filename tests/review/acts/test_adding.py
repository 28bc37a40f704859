"""Adding an act or a comment twice makes one."""

import pytest

from review.acts.decisions import judge_acts, merge_acts
from review.decisions.log import NOTE_LENGTH
from tests.factories import make_act, make_document

NAME = "Lamp Oil Act of 1962"


@pytest.fixture
def add(corpus, reviewer, client_of):
    document = make_document(corpus, "The duty on lamp oil was cut.", "It cost a million.")

    def send(page=1, name=NAME, year="1962", **more):
        form = {"at": f"{page}.1.0-{page}.1.18", "name": name, "year": year, **more}
        return client_of(reviewer).post(f"/c/default/documents/{document.key}/selection/", form)

    return send


def test_a_retry_after_a_lost_reply_gets_the_same_reply(corpus, add):
    first, again = add(), add()
    assert (again.status_code, again.text) == (200, first.text)
    assert again["HX-Trigger"] == first["HX-Trigger"]
    assert (corpus.acts.count(), corpus.decisions.count()) == (1, 1)


@pytest.mark.parametrize(
    ("name", "year"), [(NAME, "1962"), ("the lamp oil act", "1962"), ("1962 Lamp Oil Act", "")]
)
def test_the_listed_act_is_offered_in_place_of_a_second(corpus, add, name, year):
    add()
    act, reply = corpus.acts.get(), add(2, name, year)
    assert reply.status_code == 422
    assert f'"other": "{act.pk}"' in reply.text
    assert f'value="{name}"' in reply.text
    assert add(2, do="attach", other=act.pk).status_code == 200
    assert corpus.acts.get().passage_count == 2


def test_a_name_that_was_merged_away_leads_to_the_survivor(corpus, add, reviewer):
    keep = make_act(corpus)
    merge_acts(keep=keep, absorb=[make_act(corpus, NAME, 1962)], by=reviewer)
    assert add().context["listed"] == keep


def test_a_rejected_namesake_is_offered_as_such(corpus, add, reviewer):
    judge_acts(acts=[make_act(corpus, NAME, 1962)], value="rejected", reason="other", by=reviewer)
    assert ">Rejected<" in add().text


def test_the_same_name_in_another_year_is_another_act(corpus, add):
    add(name="Finance Act")
    assert add(2, "Finance Act", "1963").status_code == 200
    assert corpus.acts.count() == 2


def test_a_comment_sent_twice_is_logged_once(corpus, reviewer, client_of):
    url = f"{make_act(corpus).get_absolute_url()}decide/comment/"
    for text in ("Check the date.", "Check the date.", "And the rate."):
        assert client_of(reviewer).post(url, {"note": text}).status_code == 200
    assert corpus.decisions.count() == 2


@pytest.mark.parametrize("action", ["comment", "defer"])
def test_an_overlong_comment_is_refused_and_kept_in_its_field(corpus, reviewer, client_of, action):
    url, text = f"{make_act(corpus).get_absolute_url()}decide/{action}/", "x" * (NOTE_LENGTH + 1)
    reply = client_of(reviewer).post(url, {"note": text})
    assert (reply.status_code, corpus.decisions.count()) == (422, 0)
    assert "5,000 characters at most" in reply.text
    assert text in reply.text
