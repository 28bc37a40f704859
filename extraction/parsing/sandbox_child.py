"""The child process of `sandbox`, which answers calls until its parent goes away."""

import faulthandler
import gc
import os
import pickle
import pkgutil
import signal
import sys
import traceback
from collections.abc import Iterator

from extraction.parsing.pages import ReadError

_GRACE_SECONDS = 5


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A page makes thousands of short-lived tuples, and checking them for cycles wastes time.
    gc.set_threshold(100_000)
    replies = os.fdopen(os.dup(1), "wb")
    # The libraries print warnings, which must not land among the replies.
    os.dup2(2, 1)
    pickle.dump(os.getpid(), replies)
    replies.flush()
    while True:
        try:
            function, arguments, seconds = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        answers = _answers(function, arguments)
        while True:
            # This ends the process even inside a loop in C, in case the parent has died and cannot.
            faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True)
            answer = next(answers, None)
            faulthandler.cancel_dump_traceback_later()
            if answer is None:
                break
            pickle.dump(answer, replies)
            replies.flush()


def _answers(function: str, arguments: tuple[object, ...]) -> Iterator[tuple[str, object]]:
    try:
        for item in pkgutil.resolve_name(function)(*arguments):
            yield "item", item
    except ReadError as error:
        yield "refused", error
    except Exception:
        yield "failed", traceback.format_exc()
    else:
        yield "end", None
