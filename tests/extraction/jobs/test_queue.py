import subprocess
import sys
from datetime import timedelta
from socket import gethostname

import pytest
from django.utils import timezone

from extraction.errors import Refused
from extraction.jobs import queue
from extraction.jobs.foreground import drain
from extraction.models import Corpus, Job

script, done, given_up = [], [], []


@queue.task("scripted", queue.Priority.READ, give_up=lambda subject, cause: given_up.append(cause))
def scripted(subject):
    if script:
        script.pop(0)()
    done.append(subject)


@queue.task("urgent", queue.Priority.READ - 1)
def urgent(subject):
    done.append("urgent")


def raising(error):
    def step():
        raise error

    return step


def work_without_waiting():
    while Job.objects.filter(claim="").update(due_at=timezone.now()):
        queue.work_next()


@pytest.fixture(autouse=True)
def _fresh():
    for record in (script, done, given_up):
        record.clear()


def test_a_job_queued_twice_runs_once_and_urgent_ones_go_first(corpus):
    scripted.enqueue(corpus, [1])
    scripted.enqueue(corpus, [1])
    urgent.enqueue(corpus, [1])
    work_without_waiting()
    assert done == ["urgent", 1]


def test_a_job_queued_while_it_runs_runs_again(corpus):
    script.append(lambda: scripted.enqueue(Corpus.objects.get(), [1]))
    scripted.enqueue(corpus, [1])
    work_without_waiting()
    assert done == [1, 1]


def test_a_job_that_keeps_failing_is_given_up_with_its_cause(corpus):
    script.extend([raising(ValueError("bad page"))] * 3)
    scripted.enqueue(corpus, [1])
    work_without_waiting()
    assert (done, given_up, script) == ([], ["ValueError: bad page"], [])


def test_a_refusal_is_not_retried_and_waiting_is_not_counted(corpus):
    script.extend([raising(queue.Later(60))] * 5 + [raising(Refused("It is encrypted."))])
    scripted.enqueue(corpus, [1])
    work_without_waiting()
    assert (done, given_up) == ([], ["It is encrypted."])


def test_only_the_jobs_of_dead_or_silent_processes_are_taken_back(corpus):
    dead = subprocess.Popen([sys.executable, "-c", ""])
    dead.wait()
    now = timezone.now()
    scripted.enqueue(corpus, [1, 2, 3])
    for subject, claim, beat_at in [
        (1, f"{gethostname()} {dead.pid} x", now),
        (2, "another-host 1 x", now - timedelta(minutes=2)),
        (3, "another-host 1 x", now),
    ]:
        Job.objects.filter(subject=subject).update(claim=claim, beat_at=beat_at, attempts=1)
    queue.sweep()
    work_without_waiting()
    assert done == [1, 2]


def test_a_job_that_kills_its_process_each_time_is_given_up(corpus):
    scripted.enqueue(corpus, [1])
    Job.objects.update(claim="another-host 1 x", beat_at=None, attempts=queue.ATTEMPTS, again=False)
    queue.sweep()
    assert (Job.objects.count(), given_up) == (0, ["The process that was working on this stopped."])


def test_threads_do_each_job_once(transactional_db, corpus):
    scripted.enqueue(corpus, range(60))
    drain(scripted.jobs(), threads=6)
    assert sorted(done) == list(range(60))
