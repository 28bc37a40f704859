"""Stored model replies, what they cost, and the limits that every process shares."""

from decimal import Decimal

from django.db import models
from django.db.models import Sum
from django.utils import timezone


class Budget(models.Model):
    """The account of one piece of work, such as a run, with a cap in US dollars or none."""

    purpose = models.CharField(max_length=40)
    limit = models.DecimalField(max_digits=12, decimal_places=4, null=True, blank=True)
    # What the runs whose place this one took had used. `limit` is what that left of the cap.
    carried = models.DecimalField(max_digits=12, decimal_places=4, default=Decimal(0))

    @property
    def cap(self) -> Decimal | None:
        """The amount that the person gave."""
        return None if self.limit is None else self.limit + self.carried

    @property
    def used(self) -> Decimal:
        """The most that all the calls under the cap may have cost, or still can."""
        # Holds are read first, so that a call which ends meanwhile is not left out.
        return self.carried + self.held + self.unseen + self.spent

    @property
    def spent(self) -> Decimal:
        return self.calls.aggregate(total=Sum("cost"))["total"] or Decimal(0)

    @property
    def unseen(self) -> Decimal:
        """The most that lost calls may have been billed beyond what is `spent`."""
        return self.calls.aggregate(total=Sum("unseen"))["total"] or Decimal(0)

    @property
    def held(self) -> Decimal:
        """The most that the calls in flight can still add."""
        return self.calls.aggregate(total=Sum("held"))["total"] or Decimal(0)


class Batch(models.Model):
    """A Message Batch that was sent to the server."""

    budget = models.ForeignKey(Budget, models.PROTECT, related_name="batches")
    # Empty between our sending it and hearing back, when it may or may not exist.
    remote_id = models.CharField(max_length=200, blank=True)
    sent_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "batches"


class Call(models.Model):
    """One call to a model: first a hold on the budget, then the raw reply."""

    class State(models.TextChoices):
        SENDING = "sending"
        BATCHED = "batched"
        STORED = "stored"
        # Billed, but no whole reply came.
        LOST = "lost"

    key = models.CharField(max_length=64)
    sample = models.PositiveSmallIntegerField()
    attempt = models.PositiveSmallIntegerField()
    state = models.CharField(max_length=10, choices=State, db_index=True)
    model = models.CharField(max_length=100)
    budget = models.ForeignKey(Budget, models.PROTECT, related_name="calls")
    document = models.ForeignKey("Document", models.SET_NULL, null=True, related_name="calls")

    held = models.DecimalField(max_digits=14, decimal_places=8, default=0)
    claim = models.CharField(max_length=300, blank=True)
    # The last heartbeat while the call is in flight, and then the time that it ended.
    touched_at = models.DateTimeField(default=timezone.now)
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="calls")

    # Null when the model has no price.
    cost = models.DecimalField(max_digits=14, decimal_places=8, null=True)
    # The most that a lost call may have been billed beyond `cost`, for thinking that was not sent.
    unseen = models.DecimalField(max_digits=14, decimal_places=8, default=Decimal(0))
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    thinking_tokens = models.PositiveIntegerField(default=0)
    cache_write_tokens = models.PositiveIntegerField(default=0)
    cache_read_tokens = models.PositiveIntegerField(default=0)
    stop_reason = models.CharField(max_length=60, blank=True)
    stop_detail = models.TextField(blank=True, default="")
    text = models.TextField(blank=True)
    # The request, only while it waits to go out in a batch.
    body = models.JSONField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["key", "sample", "attempt"],
                condition=~models.Q(state="lost"),
                name="paid_for_once",
            )
        ]
        indexes = [models.Index(fields=["key"], name="replies_to_a_request")]

    @property
    def slot(self) -> tuple[int, int]:
        return self.sample, self.attempt

    @property
    def custom_id(self) -> str:
        return f"{self.key[:48]}-{self.sample}-{self.attempt}"


class Gate(models.Model):
    """One row, locked to admit a call. It is closed while the server wants us to slow down."""

    closed_until = models.DateTimeField(default=timezone.now)
