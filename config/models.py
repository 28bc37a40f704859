"""The people who sign in, and the workers that serve them."""

from datetime import timedelta

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    last_corpus = models.CharField(max_length=60, blank=True, editable=False)


class Worker(models.Model):
    """A supervised django-q2 cluster, and when it last showed that it can work."""

    SILENCE = timedelta(seconds=30)

    name = models.CharField(max_length=100, unique=True)
    host = models.CharField(max_length=255)
    beat_at = models.DateTimeField(default=timezone.now)
    restarts = models.PositiveIntegerField(default=0)
    restarted_at = models.DateTimeField(null=True)

    @classmethod
    def alive(cls) -> "models.QuerySet[Worker]":
        return cls.objects.filter(beat_at__gte=timezone.now() - cls.SILENCE)
