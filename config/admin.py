"""Accounts in Django's admin."""

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin

from config import document_admin, shock_admin  # noqa: F401  (they register their tables)
from config.models import User

admin.site.site_header = admin.site.site_title = "Shockbook"
admin.site.register(User, UserAdmin)
