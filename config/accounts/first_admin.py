"""The one-time link that creates the first administrator."""

from contextlib import nullcontext

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from config.home_folder import secret_in
from config.models import User
from extraction.db_locks import lock_site
from extraction.views.people import ACCOUNT_READY, AccountForm, typed_username

TOKEN, SPENT = "setup_token", "setup_token.spent"


def pending() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def link() -> str | None:
    return reverse("setup", args=[secret_in(settings.HOME / TOKEN)]) if pending() else None


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    posted = request.method == "POST"
    form = AccountForm(request.POST or None)
    with transaction.atomic() if posted else nullcontext():
        if posted:
            lock_site()
        if not (pending() and _holds(TOKEN, token)):
            return _spent(request, token)
        if form.is_valid():
            form.instance.is_superuser = form.instance.is_staff = True
            login(request, form.save())
            transaction.on_commit(lambda: (settings.HOME / TOKEN).replace(settings.HOME / SPENT))
            return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


def _holds(file_name: str, token: str) -> bool:
    try:
        return constant_time_compare(token, (settings.HOME / file_name).read_text().strip())
    except FileNotFoundError:
        return False


def _spent(request: HttpRequest, token: str) -> HttpResponse:
    """Says that the link is spent, except to the person whose form spent it and is sent again."""
    made = User.objects.filter(is_superuser=True, username=typed_username(request))
    if not ((_holds(TOKEN, token) or _holds(SPENT, token)) and made.exists()):
        return render(request, "accounts/spent_link.html", status=404)
    if not request.user.is_authenticated:
        messages.success(request, ACCOUNT_READY)
    return redirect("home")
