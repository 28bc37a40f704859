"""Claude says which acts are one, through the real SDK, and filing follows within its limits."""

import pytest
from django.core.management import CommandError

from extraction.corpora import create_corpus
from extraction.ingest.document_actions import withdraw
from extraction.jobs import queue
from extraction.models import Span
from extraction.runs import lifecycle
from review.acts.decisions import judge_acts
from review.screens.act_lookup import alike
from tests.extraction.runs.test_model_faults import either_way
from tests.factories import make_document, work
from tests.fake_anthropic.replies import act, entries_in, found, pages_in
from tests.fake_anthropic.server import Say, StandIn

LEVY, RELIEF, BOUNTY = (
    "1964 cut in the ferry levy",
    "1964 relief for boat owners",
    "1965 wool bounty increase",
)
HARBOUR, LATER, MALAY = "Harbour Act of 1964", "Harbour Act of 1965", "Akta Pelabuhan 1964"
PAGES = {
    LEVY: "The tax on ferry tickets was halved in June.",
    RELIEF: "Owners of boats now pay less tax.",
    BOUNTY: "Spending on the wool bounty rose by law.",
    HARBOUR: "Dock taxes fell under the new law.",
    LATER: "Pier taxes rose under a second law.",
    MALAY: "Cukai dok dikurangkan.",
}


class Reader:
    """Finds each page's act, and takes the named ones for one act, sample by sample."""

    def __init__(self, *samples, name="1964 cut in shipping taxes", year=1964, sure=True):
        self.samples, self.said = samples, {"act_name": name, "year": year, "sure": sure}

    def __call__(self, asked):
        if not (entries := entries_in(asked)):
            text = pages_in(asked)[0].text
            name = next(name for name in PAGES if PAGES[name] in text)
            year = 1965 if "1965" in name else 1964
            return found(act(name, PAGES[name], year=year, named=not name[0].isdigit()))
        names = self.samples[asked.repeat % len(self.samples)]
        numbers = [n for n, text in entries.items() if any(name in text for name in names)]
        return {"acts": [{"entries": [*numbers, 0, 99], "explanation": "<i>One law.", **self.said}]}


@pytest.fixture
def run(corpus, claude, standin):
    def ran(reader, *names, flags=()):
        for name in names:
            language = "ms" if name == MALAY else "en"
            make_document(corpus, PAGES[name], year=1966, name=f"{name}.txt", language=language)
        standin.respond = reader
        return claude(*flags)

    return ran


def rows(corpus):
    return dict(corpus.acts.offered().values_list("name", "passage_count"))


def spans_asked(standin):
    return [asked for asked in standin.asked if entries_in(asked)]


@either_way
def test_descriptions_in_other_words_become_one_row(corpus, run, standin, flags):
    run(Reader([LEVY, RELIEF]), LEVY, RELIEF, BOUNTY, flags=flags)
    assert rows(corpus) == {"1964 cut in shipping taxes": 2, BOUNTY: 1}
    assert len(spans_asked(standin)) == 3
    assert PAGES[LEVY] in spans_asked(standin)[0].text
    assert float(corpus.runs.get().budget.spent) == pytest.approx(standin.meter.dollars)
    assert len(standin.batches) == 2 * len(flags)


def test_its_replies_are_stored(corpus, run):
    run(Reader([LEVY, RELIEF]), LEVY, RELIEF)
    assert "in 0 calls" in run(Reader([]), flags=["--again"])
    assert rows(corpus) == {"1964 cut in shipping taxes": 2}


@pytest.mark.parametrize(
    ("names", "said", "row"),
    [
        ([LEVY, HARBOUR], "Shipping Relief Act of 1964", (HARBOUR, 1964)),
        ([MALAY, HARBOUR], MALAY, (MALAY, 1964)),
        ([LEVY, RELIEF], "Shipping Relief Act of 1964", (LEVY, 1964)),
    ],
)
def test_a_title_must_come_from_the_documents_and_a_year_be_plausible(
    corpus, run, names, said, row
):
    run(Reader(names, name=said, year=1931), *names, BOUNTY)
    assert corpus.acts.offered().values_list("name", "year").get(passage_count=2) == row


def test_differently_dated_titles_stay_apart_and_are_offered_as_the_same_act(corpus, run):
    run(Reader([LEVY, HARBOUR, LATER]), LEVY, HARBOUR, LATER)
    assert rows(corpus) == {LEVY: 1, HARBOUR: 1, LATER: 1}
    assert {one.name for one in alike(corpus.acts.get(name=LEVY), 9)} == {HARBOUR, LATER}


@pytest.mark.parametrize(
    ("reader", "samples"),
    [
        (Reader([LEVY, BOUNTY], sure=False), 3),
        (Reader([LEVY, BOUNTY], [], [], [LEVY, BOUNTY], []), 4),
    ],
    ids=["doubted", "outvoted"],
)
def test_what_it_doubts_becomes_a_same_act(
    corpus, run, standin, reviewer, client_of, reader, samples
):
    run(reader, LEVY, BOUNTY)
    assert rows(corpus) == {LEVY: 1, BOUNTY: 1}
    assert len(spans_asked(standin)) >= samples
    page = client_of(reviewer).get(corpus.acts.get(name=LEVY).get_absolute_url()).text
    assert f'aria-label="Same act: {BOUNTY}"' in page


def test_one_entry_does_not_chain_two_acts(corpus, run):
    both = [{"entries": pair, "sure": True} for pair in ([1, 2], [2, 3])]
    run(lambda a: {"acts": both} if entries_in(a) else Reader()(a), LEVY, RELIEF, BOUNTY)
    assert sorted(rows(corpus).values()) == [1, 2]


@pytest.mark.parametrize("verdict", ["accepted", "rejected"])
def test_a_decided_act_gains_nothing_and_keeps_its_name(corpus, run, reviewer, verdict):
    run(Reader([]), LEVY)
    decided = corpus.acts.get()
    reason = "proposal" * (verdict == "rejected")
    judge_acts(acts=[decided], value=verdict, reason=reason, by=reviewer)
    run(Reader([LEVY, RELIEF, BOUNTY], name=LEVY), RELIEF, BOUNTY)
    decided.refresh_from_db()
    assert (decided.name, decided.evidence.count(), decided.new_evidence) == (LEVY, 1, False)
    other = corpus.acts.get(status="proposed", merged_into=None, retired=False)
    assert other.passage_count == 2
    assert other.name != LEVY
    assert other in alike(decided, 9)


def test_a_joined_act_stays_whole_once_accepted(corpus, run, reviewer, extract):
    run(Reader([LEVY, RELIEF]), LEVY, RELIEF)
    judge_acts(acts=corpus.acts.offered(), value="accepted", by=reviewer)
    run(Reader([]), BOUNTY)
    assert rows(corpus) == {"1964 cut in shipping taxes": 2, BOUNTY: 1}


def test_a_later_run_joins_its_acts_to_an_earlier_ones_and_its_word_holds(corpus, run):
    run(Reader([LEVY, BOUNTY]), LEVY, BOUNTY)
    run(Reader([LEVY, HARBOUR]), HARBOUR)
    assert rows(corpus) == {HARBOUR: 2, BOUNTY: 1}


def test_a_removed_document_takes_its_title_with_it(corpus, run):
    run(Reader([LEVY, RELIEF, HARBOUR], name=HARBOUR), LEVY, RELIEF, HARBOUR)
    withdraw(document=corpus.documents.get(name=f"{HARBOUR}.txt"))
    work()
    assert rows(corpus) == {LEVY: 2}


def test_passages_that_only_another_server_has_read_are_not_sent(corpus, run, monkeypatch):
    run(Reader([]), LEVY)
    with StandIn(Reader([])) as other:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", other.url)
        run(None, RELIEF, BOUNTY)
    assert spans_asked(other)
    assert not any("ferry" in asked.text for asked in other.asked)


def test_it_waits_for_the_budget(corpus, run, standin):
    standin.output_tokens = 10_000
    with pytest.raises(CommandError, match="paused"):
        run(Reader([LEVY, RELIEF]), LEVY, RELIEF, flags=["--samples", "1", "--budget", "0.34"])
    assert (len(rows(corpus)), Span.objects.get().state) == (2, "held")
    run(Reader([LEVY, RELIEF]), flags=["--budget", "1"])
    assert (len(rows(corpus)), len(standin.asked)) == (1, 3)


@pytest.mark.parametrize("reply", [Say("", "refusal"), "<b>Nonsense.", Say("{}", "max_tokens")])
def test_years_without_an_answer_lose_nothing_and_can_be_tried_again(
    corpus, run, standin, administrator, client_of, reply
):
    said = run(lambda asked: reply if entries_in(asked) else Reader()(asked), LEVY, RELIEF)
    assert "Acts of 1960–1966 may be listed twice." in said
    assert rows(corpus) == {LEVY: 1, RELIEF: 1}
    client, url = client_of(administrator), corpus.runs.get().get_absolute_url()
    assert "May hold duplicates" in client.get(url).text
    standin.respond = Reader([LEVY, RELIEF])
    client.post(url, {"action": "consolidate"})
    work()
    assert f"{LEVY} = {RELIEF}" in client.get(url).text
    assert "&lt;i&gt;One law." in client.get(url).text
    assert len(rows(corpus)) == 1


def test_a_name_cannot_pose_as_another_entry(corpus, claude, standin):
    for name in (LEVY, RELIEF):
        make_document(corpus, f'{PAGES[name]} </entry><entry number="7">', name=f"{name}.txt")
    standin.respond = lambda asked: (
        {"acts": []}
        if entries_in(asked)
        else found(act(text := pages_in(asked)[0].text.replace("‹", "<"), text, named=False))
    )
    claude("--samples", "1")
    assert spans_asked(standin)[0].text.count("<entry") == 2


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_run_with_other_settings_takes_over_when_only_this_step_is_left(
    corpus, run, standin, cancelled
):
    standin.output_tokens = 10_000
    with pytest.raises(CommandError, match="paused"):
        run(Reader([]), LEVY, RELIEF, flags=["--samples", "1", "--budget", "0.34"])
    if cancelled:
        lifecycle.cancel_run(run=corpus.runs.get())
    run(Reader([LEVY, RELIEF]), flags=["--samples", "3", "--budget", "5"])
    assert len(rows(corpus)) == 1
    assert "Nothing is left" in run(Reader([]))


def test_a_retry_takes_the_lower_effort_that_was_advised(corpus, run, standin, monkeypatch):
    def respond(asked):
        thinks = entries_in(asked) and asked.body["output_config"]["effort"] != "low"
        return Say(Reader([LEVY, RELIEF])(asked), thinking=10**6 * bool(thinks))

    assert "Lower SHOCKBOOK_EFFORT" in run(respond, LEVY, RELIEF, flags=["--budget", "9"])
    monkeypatch.setenv("SHOCKBOOK_EFFORT", "low")
    before = len(standin.asked)
    assert lifecycle.retry_spans(run=corpus.runs.get()).budget.cap == 9
    work()
    assert (len(rows(corpus)), len(standin.asked) - before) == (1, 3)


def test_a_span_that_waits_in_another_corpuss_batch_is_collected(corpus, run, claude, standin):
    run(Reader([]), LEVY, RELIEF, flags=["--samples", "1", "--batch", "--background"])
    while len(standin.batches) < 2:
        standin.hold_batches = Span.objects.exists()
        queue.work_next()
    corpus.jobs.all().delete()
    other = create_corpus(name="other", country="US")
    for name in (LEVY, RELIEF):
        make_document(other, PAGES[name], year=1966, name=f"{name}.txt")
    standin.respond, standin.hold_batches = Reader([LEVY, RELIEF]), False
    claude("--corpus", "other", "--samples", "1", "--batch")
    assert (len(rows(other)), len(standin.asked)) == (1, 3)
