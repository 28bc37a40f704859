"""The site's routes."""

import pkgutil
from importlib import import_module
from typing import Any

from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import include, path

from config import first_start, health, signing_in, views

admin.autodiscover()


def _routes(name: str) -> list[Any]:
    return [
        route
        for package in ("extraction.views", "review.views")
        for module in pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
        for route in getattr(import_module(module.name), name, [])
    ]


urlpatterns = [
    path("accounts/login/", signing_in.sign_in, name="login"),
    path("accounts/logout/", auth.LogoutView.as_view(), name="logout"),
    path(
        "accounts/password/",
        auth.PasswordChangeView.as_view(template_name="accounts/password.html", success_url="/"),
        name="change_password",
    ),
    path("accounts/setup/<token>/", first_start.setup, name="setup"),
    path("admin/login/", signing_in.sign_in),
    path("admin/", admin.site.urls),
    path("health/", health.health, name="health"),
    path("review/", views.review, name="last_review"),
    path("c/<corpus>/", include(_routes("urlpatterns"))),
    *_routes("site_urlpatterns"),
]
