"""Acts, and the links that tie passages to them."""

import secrets

from django.db import models
from django.urls import reverse

from extraction.costings import Costing
from extraction.models import Corpus, Document, ExtractedAct, Passage
from extraction.models.mentions import SET_ASIDE_CHOICES
from extraction.set_aside import SetAside
from review.method.packages import Package
from review.method.terms import Side

NAME_LENGTH = 500
MIDDLING = 0.5
"""The weight of an act of unknown breadth. Last place would mark one that a reviewer added."""


def new_act_id() -> str:
    """Returns a random id. It starts with a letter, so no spreadsheet takes it for a number."""
    return "a" + "".join(secrets.choice("23456789bcdfghjkmnpqrstvwxz") for _ in range(11))


class ActQuerySet(models.QuerySet["Act"]):
    def live(self) -> "ActQuerySet":
        """Excludes the acts that were merged away or retired."""
        return self.exclude(status=Act.Status.GONE)

    def offered(self) -> "ActQuerySet":
        return self.filter(status__in=Act.OFFERED, net="")

    def of_package(self, package: Package) -> "ActQuerySet":
        return self.filter(**package.lookups)

    def doubtful(self) -> "ActQuerySet":
        return self.filter(status=Act.Status.SET_ASIDE, doubtful=True)

    def unsourced(self) -> "ActQuerySet":
        """Keeps the accepted acts with no passage, but for those known only from a table."""
        bare = self.filter(status=Act.Status.ACCEPTED, passage_count=0, net="")
        return bare.exclude(review_state=Act.ReviewState.IMPORTED, evidence=None)


class Act(models.Model):
    class Status(models.TextChoices):
        PROPOSED = "proposed"
        ACCEPTED = "accepted"
        REJECTED = "rejected"
        DEFERRED = "deferred"
        SET_ASIDE = "set_aside", "Set aside"
        GONE = "gone"

    class ReviewState(models.TextChoices):
        UNREVIEWED = "unreviewed"
        REVIEWED = "reviewed"
        AWAITING_SECOND = "awaiting_second", "Awaiting a second review"
        AGREED = "agreed"
        DISPUTED = "disputed"
        ADJUDICATED = "adjudicated"
        IMPORTED = "imported"

    OFFERED = (Status.PROPOSED, Status.ACCEPTED, Status.DEFERRED)

    id = models.CharField(primary_key=True, max_length=12, default=new_act_id, editable=False)
    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="acts", db_index=False)
    name = models.CharField(max_length=NAME_LENGTH)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="absorbed")
    # Nothing is left of it: its documents were removed, or the decision that made it was undone.
    retired = models.BooleanField(default=False)
    # The ledger's moment when filing last changed its name, year or passages.
    refiled = models.BigIntegerField(default=0)
    # It is no measure, but holds its package's net amount. It is listed only while that is coded.
    net = models.CharField(max_length=10, blank=True, default="", choices=Side.choices())

    # The rest follows from evidence and decisions; only `decisions.derived_columns` writes it.
    status = models.CharField(max_length=20, choices=Status, default=Status.PROPOSED)
    review_state = models.CharField(
        max_length=20, choices=ReviewState, default=ReviewState.UNREVIEWED
    )
    # The id of its latest decision in effect, or 0. While there is one, filing only adds evidence.
    last_decision = models.BigIntegerField(default=0)
    new_evidence = models.BooleanField(default=False)
    # It is set aside, and would be offered if the extractor were surer of one of its passages.
    doubtful = models.BooleanField(default=False)
    aliases = models.JSONField(default=list)
    topics = models.JSONField(default=list)
    # An act that no extractor found is given this when it is made.
    package = models.TextField(blank=True)
    # As `Costing.as_json` writes it.
    costing = models.JSONField(null=True)
    # Orders a package: 1 plus the largest stated figure in millions, or else the breadth.
    weight = models.FloatField(default=MIDDLING)
    announced = models.BooleanField(default=False)
    # The extractor's reading of these two. `coding.effects` says when shocks override it.
    instrument = models.CharField(max_length=20, blank=True, default="")
    direction = models.SmallIntegerField(null=True)
    confidence = models.FloatField(null=True)
    doubt = models.FloatField(default=0)
    votes = models.PositiveSmallIntegerField(null=True)
    samples = models.PositiveSmallIntegerField(null=True)
    passage_count = models.PositiveIntegerField(default=0)
    document_count = models.PositiveIntegerField(default=0)

    objects = ActQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["corpus", "status", "year", "name"], name="acts_by_status"),
            # This index covers the query that lists the whole queue at Checkpoint 1.
            models.Index(
                fields=[
                    *("corpus", "year", "package", "-weight", "name", "id"),
                    *("status", "review_state", "doubtful"),
                ],
                name="acts_by_year",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("act", args=[self.corpus.slug, self.pk])

    @property
    def agreement(self) -> float | None:
        return self.votes / self.samples if self.votes is not None and self.samples else None

    @property
    def in_package(self) -> Package:
        return Package.of(self.package, self.year)

    @property
    def stated(self) -> Costing | None:
        return Costing.from_json(self.costing)

    def survivor(self) -> "Act":
        """Returns the act that this one was merged into in the end, or else itself."""
        return self.merged_into.survivor() if self.merged_into else self


class EvidenceQuerySet(models.QuerySet["Evidence"]):
    def shown(self) -> "EvidenceQuerySet":
        """Excludes the links into removed documents."""
        return self.exclude(document__status=Document.Status.WITHDRAWN)

    def counted(self) -> "EvidenceQuerySet":
        """Keeps the links that count as evidence. The other shown links are only context."""
        return self.shown().filter(Evidence.COUNTS)

    def set_aside(self) -> "EvidenceQuerySet":
        return self.shown().exclude(Evidence.COUNTS)


class Evidence(models.Model):
    """A link from a passage to an act. Where no quote was found, it has no passage."""

    class Ruling(models.TextChoices):
        RESCUED = "rescued"
        DROPPED = "dropped"

    COUNTS = models.Q(ruling=Ruling.RESCUED) | models.Q(ruling="", set_aside="")

    # Where filing or a person put it. `act` is where merges have taken it since.
    home = models.ForeignKey(Act, models.PROTECT, related_name="+")
    act = models.ForeignKey(Act, models.PROTECT, related_name="evidence")
    document = models.ForeignKey(Document, models.PROTECT, related_name="evidence")
    passage = models.ForeignKey(Passage, models.PROTECT, null=True, related_name="evidence")
    # Empty if a person made the link.
    mentions: "models.ManyToManyField[ExtractedAct, EvidenceSource]" = models.ManyToManyField(
        ExtractedAct, through="EvidenceSource", related_name="evidence"
    )
    set_aside = models.CharField(max_length=20, blank=True, choices=SET_ASIDE_CHOICES)
    ruling = models.CharField(max_length=20, blank=True, choices=Ruling)
    moved = models.BooleanField(default=False)
    # Filing added it to a decided act, and nobody has judged the act or this link since.
    unread = models.BooleanField(default=False)

    objects = EvidenceQuerySet.as_manager()

    @property
    def counts(self) -> bool:
        return self.ruling == self.Ruling.RESCUED or not (self.ruling or self.set_aside)

    @property
    def doubtful(self) -> bool:
        """Whether it is set aside as doubtful, and nobody has rescued or dropped it."""
        return self.set_aside == SetAside.DOUBTFUL and not self.ruling

    @property
    def reason(self) -> str:
        """Why it is set aside, in words; empty if it counts."""
        if self.counts:
            return ""
        return "dropped by a reviewer" if self.ruling else SetAside(self.set_aside).label

    def is_new_to(self, act: Act) -> bool:
        return act.new_evidence and self.counts and self.unread


class EvidenceSource(models.Model):
    """A mention that cites a link's passage, or its words in another span or reading."""

    evidence = models.ForeignKey(Evidence, models.CASCADE, related_name="sources", db_index=False)
    mention = models.ForeignKey(ExtractedAct, models.PROTECT, related_name="+")
    passage = models.ForeignKey(
        Passage, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["evidence", "mention", "passage"], name="filed_once")
        ]
