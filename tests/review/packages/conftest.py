import pytest

from review.acts.integrity import faults
from tests.factories import work
from tests.review.packages.budgets import small_budget


@pytest.fixture
def acts(corpus, reviewer):
    """A small budget, accepted. Whatever a test does to it must pass `verify`."""
    yield small_budget(corpus, accepted_by=reviewer)
    work()
    assert list(faults(corpus)) == []
