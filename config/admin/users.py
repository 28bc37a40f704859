"""Accounts in Django's admin."""

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminUserCreationForm
from django.contrib.auth.models import Group
from django_q import admin as _  # noqa: F401  (registered here, to be taken out below)
from django_q.models import Failure, OrmQ, Schedule, Success

from config.models import User
from extraction.db_locks import lock_site


class NewAccountForm(AdminUserCreationForm):
    def clean_username(self) -> str:
        lock_site()  # the admin validates and saves in one transaction
        return super().clean_username()


@admin.register(User)
class AccountAdmin(UserAdmin[User]):
    add_form = NewAccountForm


admin.site.site_header = admin.site.site_title = "Shockbook"
# Roles are per corpus and jobs are our own rows, so these would only mislead.
admin.site.unregister([Group, Failure, OrmQ, Schedule, Success])
