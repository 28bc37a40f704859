"""Invites people to a corpus, and changes or takes away their roles."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from extraction.access import User, role_of
from extraction.errors import Refused
from extraction.models import Corpus, Invitation, Membership, Role

VALIDITY = timedelta(days=14)


@transaction.atomic
def invite(*, corpus: Corpus, role: Role, by: User, label: str = "", nonce: str = "") -> str:
    """Creates an invitation and returns its token, of which only the hash is stored.

    The token is derived from the form's random `nonce`, which is not stored either, so a form
    that is sent twice gives the same link twice.
    """
    asked = repr((nonce or secrets.token_urlsafe(), corpus.pk, str(role), by.pk, label))
    token = urlsafe_base64_encode(
        salted_hmac("invitation", asked, algorithm="sha256").digest()[:24]
    )
    corpus.lock()
    corpus.invitations.get_or_create(
        token_hash=_hashed(token),
        defaults={
            "role": role,
            "label": label,
            "created_by": by,
            "expires_at": timezone.now() + VALIDITY,
        },
    )
    if invitation_for(token) is None:
        raise Refused("The link that this form made has been used or withdrawn. Make another.")
    return token


def withdraw(invitations: QuerySet[Invitation]) -> int:
    """Ends those that are open. Their rows stay, or sending their forms again would revive them."""
    now = timezone.now()
    return invitations.filter(used_at=None, expires_at__gt=now).update(expires_at=now)


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(
        used_at=None, expires_at__gt=timezone.now(), created_by__is_active=True
    )


def invitation_for(token: str) -> Invitation | None:
    return open_invitations().filter(token_hash=_hashed(token)).first()


def joined_corpus(token: str, username: str) -> Corpus | None:
    """Returns the corpus of an invitation that has been used, if this person is a member of it."""
    used = Invitation.objects.filter(token_hash=_hashed(token), used_at__isnull=False)
    return Corpus.objects.filter(invitations__in=used, memberships__user__username=username).first()


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def adds_nothing(invitation: Invitation, user: User) -> bool:
    held = role_of(user, invitation.corpus)
    return held is not None and held.includes(Role(invitation.role))


@transaction.atomic
def accept_invitation(*, invitation: Invitation, user: User) -> None:
    """Gives the user the invitation's role, and marks it as used.

    If they have that role already it stays unused, since its sender may only be trying the link.
    """
    invitation.corpus.lock()
    if adds_nothing(invitation, user):
        return
    if not open_invitations().filter(pk=invitation.pk).update(used_at=timezone.now()):
        raise Refused("This link has been used or has expired. Ask for a new one.")
    invitation.corpus.memberships.update_or_create(user=user, defaults={"role": invitation.role})


@transaction.atomic
def set_role(*, membership: Membership, role: Role | None) -> None:
    """Changes a member's role. None removes them, though their decisions stay under their name."""
    corpus = membership.corpus
    corpus.lock()
    own = corpus.memberships.filter(pk=membership.pk)
    if role != Role.ADMINISTRATOR:
        administrators = corpus.memberships.filter(role=Role.ADMINISTRATOR, user__is_active=True)
        if list(administrators) == [membership]:
            raise Refused(
                f"{membership.user} is the only administrator of this corpus. "
                "Make someone else an administrator first."
            )
        if not membership.user.is_superuser:
            # Otherwise an invitation that they made earlier could give them the role back.
            withdraw(corpus.invitations.filter(created_by=membership.user))
    if role is None:
        own.delete()
    else:
        own.update(role=role)
