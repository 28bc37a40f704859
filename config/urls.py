"""The site's routes."""

from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import include, path

from config import health, views
from config.accounts import first_admin, login
from extraction.urls import site_urlpatterns

admin.autodiscover()
# Django's /admin/r/ redirects any staff account to any row's page, whose address names its corpus.
admin_patterns = [
    pattern for pattern in admin.site.get_urls() if getattr(pattern, "name", "") != "view_on_site"
]

urlpatterns = [
    path("accounts/login/", login.sign_in, name="login"),
    path("accounts/logout/", auth.LogoutView.as_view(), name="logout"),
    path(
        "accounts/password/",
        auth.PasswordChangeView.as_view(template_name="accounts/password.html", success_url="/"),
        name="change_password",
    ),
    path("accounts/setup/<token>/", first_admin.setup, name="setup"),
    path("admin/login/", login.sign_in),
    path("admin/", (admin_patterns, "admin", admin.site.name)),
    path("health/", health.health, name="health"),
    path("review/", views.review, name="last_review"),
    path("c/<corpus>/", include("extraction.urls")),
    path("c/<corpus>/", include("review.urls")),
    *site_urlpatterns,
]
