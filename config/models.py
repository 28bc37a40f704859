"""Users, their failed sign-ins, and the workers that run jobs."""

from datetime import timedelta

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from extraction.processes import owner_has_ended


class User(AbstractUser):
    last_corpus = models.CharField(max_length=60, blank=True, editable=False)


class FailedSignIn(models.Model):
    # Hashed, since people type their password into the name field.
    name_hash = models.CharField(max_length=64)
    address = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now, db_index=True)


class WorkerQuerySet(models.QuerySet["Worker"]):
    def supervised(self) -> list["Worker"]:
        """Returns the workers whose supervisor was heard from lately, and has not died since."""
        watched = self.filter(watched_at__gte=timezone.now() - Worker.SILENCE)
        return [worker for worker in watched if not owner_has_ended(worker.name)]


class Worker(models.Model):
    """A supervised django-q2 cluster."""

    SILENCE = timedelta(seconds=30)
    """A worker is restarted after this long without an answer, and reported after half as long."""

    name = models.CharField(max_length=100, unique=True)
    started_at = models.DateTimeField(default=timezone.now)
    watched_at = models.DateTimeField(default=timezone.now)
    answered_at = models.DateTimeField(null=True)
    restarts = models.PositiveIntegerField(default=0)

    objects = WorkerQuerySet.as_manager()

    @property
    def is_answering(self) -> bool:
        lately = timezone.now() - self.SILENCE / 2
        return self.answered_at is not None and self.answered_at >= lately
