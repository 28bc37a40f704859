"""A file that hangs, crashes or exhausts the PDF library fails alone."""

import multiprocessing
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pymupdf
import pytest

from extraction.parsing.pages import Cause, Limits, ReadError
from extraction.parsing.sandbox import stream
from tests.extraction.parsing.typesetting import LEFT, read, typeset

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and fork")


def call(function, *arguments, memory_mb=2000):
    return stream(f"{__name__}:{function.__name__}", *arguments, seconds=60, memory_mb=memory_mb)


def identify():
    print("A library's chatter.", flush=True)
    yield os.getpid()


def die(number):
    os.kill(os.getpid(), number)
    yield time.sleep(60)


def swell():
    ballast = b"x" * 400 * 2**20
    yield time.sleep(60), len(ballast)


def fail():
    yield 1 // 0


def endless_pdf(path):
    """Each form draws the one below it ten times, twelve deep."""
    document = pymupdf.open()
    page = document.new_page()
    resources, drawing = "<<>>", b"0 0 m 9 9 l S"
    for _ in range(12):
        form = document.get_new_xref()
        document.update_object(form, f"<</Subtype/Form/BBox[0 0 99 99]/Resources{resources}>>")
        document.update_stream(form, drawing)
        resources, drawing = f"<</XObject<</F {form} 0 R>>>>", b"/F Do " * 10
    document.xref_set_key(page.xref, "Contents", f"{form} 0 R")
    document.xref_set_key(page.xref, "Resources", document.xref_get_key(form, "Resources")[1])
    document.save(path)
    return path


def test_a_pdf_that_hangs_the_library_is_stopped_and_the_next_is_read(tmp_path):
    with pytest.raises(ReadError, match=r"more than 1\.5 seconds") as raised:
        read(endless_pdf(tmp_path / "a.pdf"), limits=Limits(seconds=1.5))
    assert raised.value.cause == Cause.OVER_LIMIT
    assert read(typeset(tmp_path / "b.pdf", [(60, 100, LEFT)]))[0].text == LEFT


def test_memory_is_capped():
    with pytest.raises(ReadError, match="more than 300 MB"):
        list(call(swell, memory_mb=300))


def test_an_error_in_the_library_is_named():
    with pytest.raises(ReadError, match="ZeroDivisionError"):
        list(call(fail))


@posix
def test_a_crash_is_blamed_on_the_file_and_a_shutdown_is_not():
    with pytest.raises(ReadError, match="crashed"):
        list(call(die, signal.SIGKILL))
    with pytest.raises(InterruptedError):
        list(call(die, signal.SIGTERM))


def test_a_child_is_reused_unless_its_call_was_abandoned():
    (first,) = call(identify)
    abandoned = call(identify)
    assert next(abandoned) == first != os.getpid()
    abandoned.close()
    assert not psutil.pid_exists(first)


def test_threads_do_not_get_each_others_pages(tmp_path):
    paths = [typeset(tmp_path / f"{n}.pdf", *[[(60, 100, f"Report {n}")]] * 9) for n in range(6)]
    with ThreadPoolExecutor(2) as threads:
        texts = [{page.text for page in pages} for pages in threads.map(read, paths)]
    assert texts == [{f"Report {n}"} for n in range(6)]


@posix
def test_a_forked_daemonic_worker_starts_a_child_of_its_own():
    (ours,) = call(identify)
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    worker = context.Process(target=lambda: answers.put(list(call(identify))), daemon=True)
    worker.start()
    assert answers.get(timeout=60) != [ours]
    worker.join()
    assert list(call(identify)) == [ours]
