"""An import writes in bulk, and shares the database with people who are deciding."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection, transaction
from django.test.utils import CaptureQueriesContext

from extraction.corpora import create_corpus
from extraction.errors import Refused
from extraction.models import Corpus
from extraction.spreadsheets.reader import read_sheets
from review.acts.decisions import judge_acts, rename_act
from review.acts.integrity import faults
from review.coding.settings import set_second_coding
from review.decisions.undo import undo
from review.models import Act
from tests.factories import make_act, make_user
from tests.review.coding.coders import HEADER, accepted_act, bring, code, exported, rows, shocks

SALT = "Salt Act of 1970,1970-01-05,1970Q1,2,long run"
HARBOUR = "Harbour Duty Act of 1964,1964-02-26,1964Q2,-9,long run"
threads = pytest.mark.django_db(transaction=True)


def lines(count, amount=1):
    return [f"Salt Act of {y},{y}-01-05,{y}Q1,{amount},long run" for y in range(1950, 1950 + count)]


def nothing(corpus, count):
    pass


def proposed(corpus, count):
    for year in range(1950, 1950 + count):
        make_act(corpus, f"Salt Act of {year}", year)


def imported(corpus, count):
    bring(corpus, *lines(count, amount=2))


def coded(corpus, count):
    coder = make_user(f"coder of {count}", corpus, "reviewer")
    for year in range(1950, 1950 + count):
        act = accepted_act(corpus, coder, f"Salt Act of {year}", year)
        code(coder, act)
        code(coder, act, change="spending_cut")


@pytest.mark.parametrize("prepare", [nothing, proposed, imported, coded])
def test_importing_and_undoing_take_no_more_queries_for_more_acts(db, prepare):
    def queries(count):
        corpus = create_corpus(name=f"of {count}", country="US")
        bring(corpus, HARBOUR)
        prepare(corpus, count)
        before = exported(corpus, "shocks")
        with CaptureQueriesContext(connection) as importing:
            bring(corpus, *lines(count), replace=prepare is coded)
        counts = [len(importing)]
        assert [amount for _, amount in shocks(corpus)].count("1") == count
        assert list(faults(corpus)) == []
        with CaptureQueriesContext(connection) as undoing:
            undo(decision=corpus.decisions.latest("pk"), by=None)
        counts.append(len(undoing))
        assert exported(corpus, "shocks") == before
        assert list(faults(corpus)) == []
        return counts

    assert queries(2) == queries(20)


def elsewhere(action):
    """Runs the action on a database connection of its own."""
    try:
        return action()
    finally:
        connection.close()


@contextmanager
def before_locking(*actions):
    """Has a colleague do the next action each time that this thread is about to take the lock."""
    waiting = list(actions)

    def interrupt(execute, sql, *rest):
        if waiting and ("BEGIN IMMEDIATE" in sql or "FOR NO KEY UPDATE" in sql):
            with ThreadPoolExecutor(1) as pool:
                pool.submit(elsewhere, waiting.pop(0)).result()
        return execute(sql, *rest)

    with connection.execute_wrapper(interrupt):
        yield
    assert len(waiting) < len(actions)


def is_locked():
    no_waiting = {"sqlite": "PRAGMA busy_timeout = 0", "postgresql": "SET lock_timeout = 1"}
    connection.cursor().execute(no_waiting[connection.vendor])
    try:
        with transaction.atomic():
            for corpus in Corpus.objects.all():
                corpus.lock()
    except OperationalError:
        return True
    return False


@threads
@pytest.mark.parametrize("exists", [True, False])
@pytest.mark.parametrize(
    ("command", "reader", "text"),
    [
        ("import_shocks", "shock_table", f"{HEADER}\n{SALT}"),
        ("import_gdp", "gdp_table", "year,gdp\n1970,1000"),
    ],
    ids=["shocks", "gdp"],
)
def test_a_file_is_read_with_no_lock_held(tmp_path, monkeypatch, exists, command, reader, text):
    locked = []

    def watched(*args, **options):
        with ThreadPoolExecutor(1) as pool:
            locked.append(pool.submit(elsewhere, is_locked).result())
        return read_sheets(*args, **options)

    if exists:
        create_corpus(name="default", country="US")
    monkeypatch.setattr(f"review.imports.{reader}.read_sheets", watched)
    (tmp_path / "file.csv").write_text(text)
    call_command(command, tmp_path / "file.csv")
    assert set(locked) == {False}
    assert Corpus.objects.get().decisions.count() == 1


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("import_shocks", f"{HEADER}\nA,soon,,,"),
        ("import_shocks", f"{HEADER},currency\n{SALT},USD\n{HARBOUR},EUR"),
        ("import_gdp", "year,gdp\n1970,-1"),
    ],
)
def test_a_refused_file_leaves_no_new_corpus(db, tmp_path, command, text):
    (tmp_path / "file.csv").write_text(text)
    with pytest.raises(CommandError, match="Nothing was imported"):
        call_command(command, tmp_path / "file.csv")
    assert not Corpus.objects.exists()


@threads
def test_an_import_gets_through_while_other_acts_are_decided_and_filed(corpus, reviewer):
    def work_on(year):
        return lambda: code(reviewer, accepted_act(corpus, reviewer, f"Wool Act of {year}", year))

    with before_locking(*map(work_on, range(1970, 1990))):
        bring(corpus, SALT)
    assert shocks(corpus) == [("1964Q2", "-8.4"), ("1970Q1", "2")]
    assert list(faults(corpus)) == []


@threads
def test_two_corpora_can_import_one_export_at_once(corpus):
    other = create_corpus(name="other", country="US")
    line, header = f"{SALT},{'a' * 12}", f"{HEADER},act_id"
    with before_locking(lambda: bring(other, line, header=header)):
        bring(corpus, line, header=header)
    assert shocks(corpus) == shocks(other) == [("1970Q1", "2")]


@threads
def test_an_act_rejected_since_the_plan_stays_rejected(corpus, reviewer):
    act = make_act(corpus)
    with (
        before_locking(
            lambda: judge_acts(acts=[act], value="rejected", reason="other", by=reviewer)
        ),
        pytest.raises(Refused, match="is the rejected act"),
    ):
        bring(corpus, HARBOUR)
    assert corpus.acts.get().status == Act.Status.REJECTED


@threads
def test_a_coding_made_since_the_plan_is_not_overruled(corpus, reviewer):
    act = accepted_act(corpus, reviewer)
    with (
        before_locking(lambda: code(reviewer, act)),
        pytest.raises(Refused, match="coded differently"),
    ):
        bring(corpus, HARBOUR)
    assert shocks(corpus) == [("1964Q2", "-8.4")]


@threads
def test_an_act_filed_since_the_plan_is_not_made_twice(corpus):
    with before_locking(lambda: make_act(corpus)):
        bring(corpus, HARBOUR)
    assert rows(corpus, "acts", "review_state", "passages") == [("imported", "1")]


@threads
def test_an_act_renamed_since_the_plan_is_not_made_twice(corpus, reviewer):
    act = make_act(corpus)
    with before_locking(
        lambda: rename_act(act=act, name="Salt Act of 1970", year=1970, by=reviewer)
    ):
        bring(corpus, SALT)
    assert rows(corpus, "shocks", "act_id") == [(act.pk,)]


@threads
def test_a_currency_chosen_since_the_plan_is_not_mixed_with_another(corpus, reviewer):
    act = accepted_act(corpus, reviewer)
    with before_locking(lambda: code(reviewer, act, currency="EUR")):
        bring(corpus, SALT)
    assert rows(corpus, "shocks", "currency") == [("EUR",), ("EUR",)]


@threads
def test_a_coding_hidden_since_the_plan_is_not_copied(corpus, administrator, reviewer):
    code(reviewer, accepted_act(corpus, reviewer), change="spending_cut")
    with (
        before_locking(lambda: set_second_coding(corpus=corpus, required=True, by=administrator)),
        pytest.raises(Refused, match="second coding"),
    ):
        bring(corpus, HARBOUR)


@threads
def test_an_import_gives_up_if_its_own_acts_keep_changing(corpus, reviewer):
    act = make_act(corpus)

    def defer():
        judge_acts(acts=[act], value="deferred", by=reviewer)

    with before_locking(*[defer] * 20), pytest.raises(Refused, match="kept changing"):
        bring(corpus, HARBOUR)
    assert shocks(corpus) == []


@threads
def test_one_file_sent_twice_at_once_is_one_decision(corpus):
    both_planned = Barrier(2, timeout=60)

    def send(_):
        with before_locking(both_planned.wait):
            return elsewhere(lambda: bring(corpus, SALT, HARBOUR))

    with ThreadPoolExecutor(2) as pool:
        plans = list(pool.map(send, range(2)))
    assert sorted(len(plan.changing) for plan in plans) == [0, 2]
    assert corpus.decisions.count() == 1
    assert list(faults(corpus)) == []
