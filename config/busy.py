"""Answers a request plainly when another job holds the database, and keeps what was typed."""

from collections.abc import Callable
from contextlib import nullcontext
from contextvars import ContextVar
from typing import Any

from django.conf import settings
from django.contrib.sessions.exceptions import SessionInterrupted
from django.contrib.sessions.middleware import SessionMiddleware
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string

from extraction.db_locks import is_busy, limit_wait, unless_busy

NOT_SAVED = (
    "Shockbook is busy with another job, so that was not saved. "
    "What you typed is still here. Try again in a moment."
)
NOT_SHOWN = "Shockbook is busy with another job, so that cannot be shown. Try again in a moment."

_in_request = ContextVar("in_request", default=False)


@receiver(connection_created)
def _limit_a_requests_wait(**_: Any) -> None:
    # A server's thread keeps its connection, so this costs later requests nothing.
    if _in_request.get():
        limit_wait(settings.REQUEST_LOCK_SECONDS)


class BusyDatabase:
    """Middleware that shortens a request's wait for a lock, and answers 503 when it runs out."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        earlier = _in_request.set(True)
        try:
            return self.get_response(request)
        finally:
            _in_request.reset(earlier)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not is_busy(error):
            return None
        message = NOT_SAVED if request.method == "POST" else NOT_SHOWN
        if request.headers.get("HX-Request"):
            return HttpResponse(message, status=503, content_type="text/plain")
        # Drawn without the request, whose context would ask the database again.
        page = render_to_string("503.html", {"message": message, **_form_again(request)})
        return HttpResponse(page, status=503, headers={"Cache-Control": "no-store"})


def _form_again(request: HttpRequest) -> dict[str, Any]:
    """Returns what a page needs to send the form again. Files and passwords stay in the browser."""
    if request.method != "POST" or request.FILES or any("password" in key for key in request.POST):
        return {}
    sent = {key: values for key, values in request.POST.lists() if key != "csrfmiddlewaretoken"}
    return {"sent": sent.items(), "csrf_token": get_token(request)}


class Sessions(SessionMiddleware):
    """Lets a finished response stand if its session cannot be saved for a busy database.

    All that is lost is a message, or a sign-in that can be made again. Reading a page never waits.
    """

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        hurried = request.method != "POST" and request.session.modified
        try:
            with unless_busy() if hurried else nullcontext():
                super().process_response(request, response)
        except SessionInterrupted as error:
            if not is_busy(error):
                raise
        return response
