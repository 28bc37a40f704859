"""Reports whether jobs are being run: to monitors at /health/, and to people in the app."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from config.models import Worker
from extraction.jobs import queue
from extraction.models import Job
from review.models import Ledger

RECENT = timedelta(minutes=5)


def worker_state() -> str:
    """Returns `ok`, `starting`, `stalled` or `absent`. One stalled worker makes it `stalled`."""
    workers = Worker.objects.supervised()
    silent = [worker for worker in workers if not worker.is_answering]
    young = timezone.now() - Worker.SILENCE
    if any(worker.answered_at or worker.restarts or worker.started_at < young for worker in silent):
        return "stalled"
    if len(silent) < len(workers):
        return "ok"
    return "starting" if silent else "absent"


@login_not_required
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        state = worker_state()
        restarts = sum(worker.restarts for worker in Worker.objects.supervised())
        body = {
            "database": "ok",
            "worker": state,
            "restarts": restarts,
            "jobs": Job.objects.count(),
        }
    except DatabaseError:
        return JsonResponse({"database": "failed"}, status=503)
    return JsonResponse(body, status=503 if state == "stalled" else 200)


def worker_notice(request: HttpRequest) -> dict[str, Any]:
    """Gives templates the notice as a callable, so that fragments do not run its queries."""

    def notice() -> str:
        if not hasattr(request, "corpus"):
            return ""
        if failure := Ledger.filing_failure(request.corpus):
            return failure
        state, now = worker_state(), timezone.now()
        if state == "stalled":
            return "The worker has stalled and is being restarted. Its work will resume by itself."
        if state == "absent":
            waiting = queue.due().filter(priority__lt=queue.Priority.IDLE).exists()
            if waiting and not Job.objects.filter(beat_at__gte=now - 2 * queue.BEAT).exists():
                return "Work is waiting, but no worker is running. Start one: shockbook worker"
        elif Worker.objects.filter(restarts__gt=0, started_at__gte=now - RECENT).exists():
            return "The worker stalled a moment ago and was restarted. Its work has resumed."
        return ""

    return {"worker_notice": notice}
