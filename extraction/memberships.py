"""Invites people to a corpus, and changes or takes away their roles."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from extraction.access import User, role_of
from extraction.errors import Refused
from extraction.models import Corpus, Invitation, Membership, Role

VALIDITY = timedelta(days=14)


def invite(*, corpus: Corpus, role: Role, by: User, label: str = "") -> str:
    """Creates an invitation and returns its token, of which only the hash is stored."""
    token = secrets.token_urlsafe(24)
    corpus.invitations.create(
        role=role,
        label=label,
        token_hash=_hashed(token),
        created_by=by,
        expires_at=timezone.now() + VALIDITY,
    )
    return token


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(
        used_at=None, expires_at__gt=timezone.now(), created_by__is_active=True
    )


def invitation_for(token: str) -> Invitation | None:
    return open_invitations().filter(token_hash=_hashed(token)).first()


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
            corpus.invitations.filter(created_by=membership.user, used_at=None).delete()
    if role is None:
        own.delete()
    else:
        own.update(role=role)
