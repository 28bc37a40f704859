"""The people of a corpus, and the page that an invitation's link opens."""

import secrets
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from extraction import memberships
from extraction.access import CorpusRequest, User, corpus_view, role_of
from extraction.db_locks import lock_site
from extraction.errors import Refused
from extraction.models import Corpus, Role

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
ACCOUNT_READY = "Your account is ready. Sign in with it."


class InvitationForm(forms.Form):
    label = forms.CharField(label="Who it is for", required=False, max_length=120)
    role = forms.ChoiceField(choices=Role.choices, initial=Role.REVIEWER)


class AccountForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]


def typed_username(request: HttpRequest) -> str:
    """Returns the name in a form for a new account, as it would be stored, or else nothing."""
    try:
        return str(AccountForm().fields["username"].clean(request.POST.get("username")))
    except forms.ValidationError:
        return ""


@never_cache
@corpus_view(Role.ADMINISTRATOR)
def people_page(request: CorpusRequest, corpus: Corpus) -> HttpResponse:
    form = InvitationForm(request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {}
    if form.is_valid():
        role, label = Role(form.cleaned_data["role"]), form.cleaned_data["label"]
        nonce = request.POST.get("nonce", "")
        try:
            token = memberships.invite(
                corpus=corpus, role=role, label=label, by=request.user, nonce=nonce
            )
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            context = {
                "link": request.build_absolute_uri(reverse("invitation", args=[token])),
                "local": request.get_host().startswith(LOOPBACK),
            }
            form = InvitationForm()
    context |= {
        "form": form,
        "nonce": secrets.token_urlsafe(),
        "roles": Role.choices,
        "days": memberships.VALIDITY.days,
        "superusers": User.objects.filter(is_superuser=True, is_active=True).order_by("username"),
        "memberships": corpus.memberships.filter(user__is_superuser=False)
        .select_related("user")
        .order_by("user__username"),
        "invitations": memberships.open_invitations()
        .filter(corpus=corpus)
        .select_related("created_by")
        .order_by("pk"),
    }
    return render(request, "people/people.html", context)


@corpus_view(Role.ADMINISTRATOR)
@require_safe
def confirm_removal(request: CorpusRequest, corpus: Corpus, pk: int) -> HttpResponse:
    membership = get_object_or_404(corpus.memberships, pk=pk)
    return render(request, "people/remove.html", {"membership": membership})


@corpus_view(Role.ADMINISTRATOR)
@require_POST
def change_role(request: CorpusRequest, corpus: Corpus, pk: int) -> HttpResponse:
    membership = get_object_or_404(corpus.memberships, pk=pk)
    chosen, removing = request.POST.get("role", ""), "remove" in request.POST
    try:
        if not removing and chosen not in Role.values:
            raise Refused("Choose a role.")
        memberships.set_role(membership=membership, role=None if removing else Role(chosen))
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        now = "is no longer in this corpus" if removing else f"now has the {chosen} role"
        messages.success(request, f"{membership.user} {now}.")
    if role_of(request.user, corpus) != Role.ADMINISTRATOR:
        return redirect("home")
    return redirect("people", corpus.slug)


@corpus_view(Role.ADMINISTRATOR)
@require_POST
def withdraw_invitation(request: CorpusRequest, corpus: Corpus, pk: int) -> HttpResponse:
    if memberships.withdraw(corpus.invitations.filter(pk=pk)):
        messages.success(request, "That link no longer works.")
    else:
        messages.warning(request, "That link had already been used or withdrawn.")
    return redirect("people", corpus.slug)


@login_not_required
@never_cache
def invitation_page(request: CorpusRequest, token: str) -> HttpResponse:
    invitation = memberships.invitation_for(token)
    if invitation is None:
        return _spent(request, token)
    posted, signed_in = request.method == "POST", bool(request.user.pk)
    form = AccountForm(request.POST if posted and not signed_in else None)
    if posted:
        try:
            user = _join(token, request.user if signed_in else form)
        except Refused:
            return _spent(request, token)
        if user:
            if not signed_in:
                login(request, user)
            return redirect(invitation.corpus)
    member = signed_in and memberships.adds_nothing(invitation, request.user)
    context = {"invitation": invitation, "form": form, "member": member}
    return render(request, "people/invitation.html", context)


@transaction.atomic
def _join(token: str, who: User | AccountForm) -> User | None:
    """Returns the person who has joined, or None if the form for their account has errors."""
    lock_site()
    if (invitation := memberships.invitation_for(token)) is None:
        raise Refused("This link has been used.")
    if isinstance(who, AccountForm):
        if not who.is_valid():
            return None
        who = who.save()
    memberships.accept_invitation(invitation=invitation, user=who)
    return who


def _spent(request: CorpusRequest, token: str) -> HttpResponse:
    """Says that the link is spent, except to the person whose form spent it and is sent again."""
    name = request.user.get_username() or typed_username(request)
    if request.method != "POST" or not (corpus := memberships.joined_corpus(token, name)):
        return render(request, "accounts/spent_link.html", status=404)
    if not request.user.pk:
        messages.success(request, ACCOUNT_READY)
    return redirect(corpus)


urlpatterns = [
    path("people/", people_page, name="people"),
    path("people/<int:pk>/", change_role, name="change_role"),
    path("people/<int:pk>/remove/", confirm_removal, name="remove_person"),
    path("people/invitations/<int:pk>/withdraw/", withdraw_invitation, name="withdraw_invitation"),
]
site_urlpatterns = [path("accounts/invitation/<token>/", invitation_page, name="invitation")]
