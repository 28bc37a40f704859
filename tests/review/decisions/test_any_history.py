"""Whatever people decide and undo, and whatever runs come between, no passage is lost."""

import itertools
import random
from collections import Counter
from contextlib import suppress

import pytest

from extraction.corpora import create_corpus
from extraction.errors import Refused
from extraction.passages import passages_at
from extraction.set_aside import SetAside
from review.acts import decisions, evidence, integrity
from review.decisions.undo import undo
from review.exports.evidence_tables import acts_table, passages_table
from review.models import EvidenceSource
from tests.factories import make_document, make_run, mention, place_of, work

# Each sentence speaks of one act, so it belongs in the export exactly once.
TITLES = [
    ("Harbour Duty Act of 1964", 1964),
    ("1964 Harbour Duty Act", 1964),
    ("Harbour Duty Act", 1964),
    ("Harbour Duty Act of 1965", 1965),
    ("Salt Tax Relief Act of 1963", 1963),
    ("Salt Tax Relief Act", 1963),
    ("Wool Levy Act of 1965", 1965),
]
SPARE = "Nothing in this sentence caught the extractor's eye."


def sentence(document, number):
    return f"Report {document} says thing {number} about the duty."


def make_documents(corpus):
    return [
        make_document(corpus, *(sentence(d, n) for n in range(5)), SPARE, name=f"{d}.txt")
        for d in range(3)
    ]


def random_run(rng):
    document = rng.randrange(3)
    return document, [
        mention(
            *TITLES[(3 * document + number) % len(TITLES)],
            sentence(document, number),
            set_aside=rng.choice([None, None, SetAside.PROPOSAL]),
            confidence=rng.choice([0.5, 0.9]),
        )
        for number in rng.sample(range(5), 3)
    ]


def decide(rng, corpus, documents, people):
    acts = list(corpus.acts.live().order_by("name", "year", "passage_count"))
    act, other, by = rng.choice(acts), rng.choice(acts), rng.choice(people)
    links = list(act.evidence.order_by("pk").values_list("pk", flat=True))
    some = rng.sample(links, min(len(links), 1))
    document = rng.choice(documents)
    (spare,) = passages_at(document, [place_of(document, SPARE)]).values()
    name, year = rng.choice(TITLES)
    log = list(corpus.decisions.in_effect().order_by("pk"))
    value = rng.choice(["accepted", "rejected", "deferred"])
    actions = [
        lambda: decisions.judge_acts(acts=[*{act, other}], value=value, reason="other", by=by),
        lambda: decisions.rename_act(act=act, name=name, year=year, by=by),
        lambda: decisions.merge_acts(keep=act, absorb=[other], by=by),
        lambda: decisions.add_act(corpus=corpus, name=name, year=year, passages=[spare], by=by),
        lambda: decisions.comment_on(act=act, text="Look again.", by=by),
        lambda: evidence.split_act(act=act, link_ids=some, name=name, year=year, by=by),
        lambda: evidence.move_passages(act=act, link_ids=some, to=other, by=by),
        lambda: evidence.drop_passages(act=act, link_ids=some, by=by),
        lambda: evidence.rescue_passages(act=act, link_ids=some, by=by),
        lambda: evidence.attach_passage(act=act, passage=spare, by=by),
        *[lambda: log and undo(decision=rng.choice(log), by=by)] * 3,
    ]
    with suppress(Refused):
        rng.choice(actions)()
    work()


def exported(corpus):
    """Both tables without act ids, and without the corpus's name in URLs."""
    return [
        [str(cell).replace(f"/c/{corpus.slug}/", "") for cell in row[1:]]
        for row in itertools.chain(acts_table(corpus, True).rows, passages_table(corpus, True).rows)
    ]


@pytest.mark.parametrize("seed", range(12))
def test_passages_survive_any_history_and_undoing_it_leaves_no_trace(
    seed, corpus, reviewer, second_reviewer
):
    rng = random.Random(seed)
    control = create_corpus(name="control", country="US")
    documents, twins = make_documents(corpus), make_documents(control)
    extracted = set()
    for step in range(30):
        if step < 2 or rng.random() < 0.2:
            index, mentions = random_run(rng)
            make_run(documents[index], *mentions)
            make_run(twins[index], *mentions)
            extracted |= {m.passages[0] for m in mentions}
        else:
            decide(rng, corpus, documents, [reviewer, second_reviewer])
        shown = Counter(row[9] for row in passages_table(corpus, True).rows if row[9] != SPARE)
        assert shown == dict.fromkeys(extracted, 1)
    filed = Counter(EvidenceSource.objects.values_list("mention", "passage"))
    assert set(filed.values()) == {1}
    assert list(integrity.faults(corpus)) == []

    assert corpus.decisions.in_effect().exists()
    for decision in corpus.decisions.in_effect().order_by("-pk"):
        undo(decision=decision, by=reviewer)
        if seed % 2:
            work()
    work()
    assert exported(corpus) == exported(control)
    assert list(integrity.faults(corpus)) == []
