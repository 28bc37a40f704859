"""The site's routes."""

from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import include, path

from config import health, views
from config.accounts import first_admin, login
from extraction.urls import site_urlpatterns

admin.autodiscover()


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
    path("admin/", admin.site.urls),
    path("health/", health.health, name="health"),
    path("review/", views.review, name="last_review"),
    path("c/<corpus>/", include("extraction.urls")),
    path("c/<corpus>/", include("review.urls")),
    *site_urlpatterns,
]
