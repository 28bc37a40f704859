"""A corpus of one report and four acts: three offered, and one set aside as a proposal."""

import pytest

from extraction.set_aside import SetAside
from tests.factories import make_document, make_run, mention

HARBOUR = "The Harbour Duty Act of 1964, signed in May, cut the excise tax by $2 billion."
HARBOUR_AGAIN = "The Harbour Duty Act of 1964 also repealed the tax on moorings."
PAYROLL = "Payroll taxes rose on January 1 under the law passed last year."
WEATHER = "The weather in the northern ports was unusually mild."
PROPOSAL = "The proposed Salt Tax Act of 1965 would raise the tax on salt."


@pytest.fixture
def report(corpus):
    pages = (f"Trade grew quickly. {HARBOUR} Ports welcomed it.", HARBOUR_AGAIN, PAYROLL)
    return make_document(corpus, *pages, WEATHER, PROPOSAL, year=1965)


@pytest.fixture
def run(report):
    return make_run(
        report,
        mention("Harbour Duty Act of 1964", 1964, HARBOUR, HARBOUR_AGAIN),
        mention("1965 payroll tax increase", 1965, PAYROLL, named=False, topics=("payroll_tax",)),
        mention("Mild Weather Act of 1963", 1963, WEATHER),
        mention("Salt Tax Act of 1965", 1965, PROPOSAL, set_aside=SetAside.PROPOSAL),
    )


@pytest.fixture
def act(corpus, run):
    return lambda words: corpus.acts.live().get(name__contains=words)
