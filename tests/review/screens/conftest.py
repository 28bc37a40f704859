"""Fixtures for the desk's views."""

import pytest

from review.models import Ledger
from tests.review.screens.reports import three_acts


@pytest.fixture
def acts(corpus):
    return three_acts(corpus)


@pytest.fixture
def decide(corpus, client_of):
    """Sends one of the desk's forms, as drawn just now unless `seen` says otherwise."""

    def send(user, act, action, query="", seen=None, **values):
        seen = Ledger.now(corpus) if seen is None else seen
        url = f"{act.get_absolute_url()}decide/{action}/?{query}&seen={seen}"
        response = client_of(user).post(url, values, headers={"HX-Request": "true"})
        act.refresh_from_db()
        return response

    return send
