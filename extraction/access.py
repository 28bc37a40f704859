"""Access control. Views get a corpus, and through it everything else, only from here."""

import re
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, cast

from django.contrib.auth import get_user_model
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from extraction.db_locks import unless_busy
from extraction.models import Corpus, Document, Role
from extraction.models.documents import KEY_LENGTH

if TYPE_CHECKING:
    # The type checker makes this the model that AUTH_USER_MODEL names.
    from django.contrib.auth.models import _User

    User = _User
else:
    User = get_user_model()

ViewFunction = Callable[..., HttpResponseBase]


class CorpusRequest(HttpRequest):
    """A signed-in request as a `corpus_view` receives it."""

    user: User
    htmx: HtmxDetails
    corpus: Corpus
    role: Role


def corpora_of(user: User, role: Role = Role.VIEWER) -> QuerySet[Corpus]:
    if user.is_superuser:
        return Corpus.objects.all()
    enough = [held for held in Role if held.includes(role)]
    return Corpus.objects.filter(memberships__user=user, memberships__role__in=enough)


def role_of(user: User, corpus: Corpus) -> Role | None:
    if user.is_superuser:
        return Role.ADMINISTRATOR
    role = corpus.memberships.filter(user=user).values_list("role", flat=True).first()
    return Role(role) if role else None


def require(request: CorpusRequest, role: Role) -> None:
    if not request.role.includes(role):
        raise PermissionDenied(f"This needs the {role} role in this corpus.")


def corpus_view(
    role: Role = Role.VIEWER, *, post: Role = Role.REVIEWER
) -> Callable[[ViewFunction], ViewFunction]:
    """Decorates a view to require `role`, and also `post` for a request that changes things.

    The view is passed its corpus. Someone who is not a member gets a 404.
    """

    def decorate(view: ViewFunction) -> ViewFunction:
        @wraps(view)
        def checked(http: HttpRequest, corpus: str, **arguments: Any) -> HttpResponseBase:
            request = cast(CorpusRequest, http)
            found = get_object_or_404(Corpus, slug=corpus)
            held = role_of(request.user, found)
            if held is None:
                raise Http404
            request.corpus, request.role = found, held
            require(request, role)
            if request.method not in ("GET", "HEAD"):
                require(request, post)
            if request.user.last_corpus != found.slug:
                with unless_busy():  # the next request tries again
                    User.objects.filter(pk=request.user.pk).update(last_corpus=found.slug)
            return view(request, found, **arguments)

        return checked

    return decorate


def document_in(corpus: Corpus, key: str) -> Document:
    if not re.fullmatch(f"[0-9a-f]{{{KEY_LENGTH}}}", key):
        raise Http404
    return get_object_or_404(corpus.documents, sha256__startswith=key)
