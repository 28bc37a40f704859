"""The admin's page for shocks, which only links to their import. Only decisions change them."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, path

from config.admin.documents import ByRole, administered
from review.models.shocks import Shock


@admin.register(Shock)
class ShockAdmin(ByRole):
    def get_urls(self) -> list[URLPattern]:
        # No list and no form: they would show one blind coder's work to the other.
        view = self.admin_site.admin_view(self.changelist_view)
        return [path("", view, name="review_shock_changelist")]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_module_permission(request):
            raise PermissionDenied
        context = {"title": "Import shocks", "corpora": administered(request)}
        return render(request, "admin/shocks.html", self.admin_site.each_context(request) | context)
