"""The routes outside any corpus."""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from config import first_start
from config.models import Worker
from extraction.access import Request, corpora_of

sign_in = LoginView.as_view(
    template_name="accounts/login.html", extra_context={"first_start": first_start.pending}
)


def review(request: Request) -> HttpResponse:
    """Checkpoint 1 of the corpus last used, or of the only one."""
    corpora = list(corpora_of(request.user))
    if len(corpora) > 1:
        corpora = [corpus for corpus in corpora if corpus.slug == request.user.last_corpus]
    return redirect("review", corpora[0].slug) if corpora else redirect("home")


@login_not_required
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"database": "ok", "worker": "ok" if Worker.alive() else "stopped"})
