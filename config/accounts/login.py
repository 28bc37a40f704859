"""The sign-in page, which slows down anyone who guesses passwords."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.crypto import salted_hmac

from config.accounts import first_admin
from config.models import FailedSignIn

MINUTES = 15
"""How long a failed sign-in counts toward the limits below."""
# The limit for a name is per address, so that nobody can lock a colleague out from elsewhere.
TRIES_AT_ONE_NAME = 5
TRIES_FROM_ONE_ADDRESS = 50


class ThrottledForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        name = salted_hmac("sign-in", self.cleaned_data["username"].casefold()).hexdigest()
        address = self.request.META.get("REMOTE_ADDR", "")[:64] if self.request else ""
        FailedSignIn.objects.filter(at__lt=timezone.now() - timedelta(minutes=MINUTES)).delete()
        # Counted before the password is checked, so that guesses sent at once are counted too.
        attempt = FailedSignIn.objects.create(name_hash=name, address=address)
        from_here = FailedSignIn.objects.filter(address=address)
        at_name = from_here.filter(name_hash=name)
        if at_name.count() > TRIES_AT_ONE_NAME or from_here.count() > TRIES_FROM_ONE_ADDRESS:
            attempt.delete()
            raise ValidationError(f"Too many failed attempts. Try again in {MINUTES} minutes.")
        cleaned = super().clean()
        at_name.delete()
        # Signing in is what adds sessions, so clearing them here bounds their number.
        SessionStore.clear_expired()
        return cleaned


sign_in = LoginView.as_view(
    form_class=ThrottledForm,
    template_name="accounts/login.html",
    extra_context={"first_start": first_admin.pending},
)
