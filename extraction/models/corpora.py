"""Corpora, and who may do what in them."""

from django.conf import settings
from django.db import models
from django.urls import reverse


class Role(models.TextChoices):
    VIEWER = "viewer"
    REVIEWER = "reviewer"
    ADMINISTRATOR = "administrator"

    def includes(self, other: "Role") -> bool:
        return _RANKS[self] >= _RANKS[other]


_RANKS = {role: rank for rank, role in enumerate(Role)}


class Corpus(models.Model):
    """A named set of one country's documents, with its own acts."""

    slug = models.SlugField(unique=True, max_length=60, allow_unicode=True)
    name = models.CharField(max_length=120)
    country = models.CharField(max_length=20)
    window = models.PositiveSmallIntegerField(
        default=2, help_text="An act counts if enacted in a document's year or this many before."
    )
    invented = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "corpora"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpus", args=[self.slug])

    def lock(self) -> None:
        """Make other writers to this corpus wait until the current transaction ends."""
        list(Corpus.objects.select_for_update(no_key=True).filter(pk=self.pk).values("pk"))


class Membership(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "user"], name="one_role_each")]


class Invitation(models.Model):
    """A link that gives one person a role. Only the hash of its token is kept."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role)
    label = models.CharField(max_length=120, blank=True)
    token_hash = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True, blank=True)
