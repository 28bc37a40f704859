"""The one-time link that creates the first administrator."""

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from config.home_folder import secret_in
from config.models import User

TOKEN = "setup_token"


class FirstAdministratorForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]


def pending() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def link() -> str | None:
    return reverse("setup", args=[secret_in(settings.HOME / TOKEN)]) if pending() else None


@login_not_required
@transaction.atomic
def setup(request: HttpRequest, token: str) -> HttpResponse:
    path = settings.HOME / TOKEN
    if not (pending() and path.exists() and constant_time_compare(token, secret_in(path))):
        return render(request, "accounts/spent_link.html", status=404)
    form = FirstAdministratorForm(request.POST or None)
    if form.is_valid():
        form.instance.is_superuser = form.instance.is_staff = True
        login(request, form.save())
        transaction.on_commit(lambda: path.unlink(missing_ok=True))
        return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})
