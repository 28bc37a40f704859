"""The list of what was set aside, by an extractor or by a reviewer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from extraction.access import User
from extraction.costings import Costing
from extraction.errors import Refused
from extraction.models import Corpus, ExtractedAct
from extraction.passages import Quote, Quoter
from extraction.set_aside import SetAside
from review.coding.wording import costing_in_words
from review.decisions.undo import undo
from review.models import Decision, Evidence, EvidenceSource

DROPPED = Evidence.Ruling.DROPPED.value
REASONS = {reason.value: reason.label for reason in SetAside} | {DROPPED: "dropped by a reviewer"}


@dataclass(frozen=True)
class SetAsideEntry:
    link: Evidence
    quote: Quote | None
    mention: ExtractedAct | None

    @property
    def reason(self) -> str:
        return REASONS[_reason(self.link.set_aside, self.link.ruling)]

    @property
    def stated(self) -> str:
        costing = Costing.from_json(self.mention.costing) if self.mention else None
        return costing_in_words(costing) if costing else ""

    @property
    def url(self) -> str:
        """The URL of its passage, or else of the first page searched for its quote."""
        if self.quote:
            return self.quote.url
        document = self.link.document
        number = self.mention.chunk.first_page if self.mention else 1
        return reverse("page", args=[document.corpus.slug, document.key, number])


def _reason(set_aside: str, ruling: str) -> str:
    return DROPPED if ruling == DROPPED or not set_aside else set_aside


def listed(corpus: Corpus, *, unoffered: bool = False) -> QuerySet[Evidence]:
    """Returns the links that are or were set aside, in document order.

    Rescued links stay listed, so that a rescue moves no other entry to a page already read.
    `unoffered` keeps only the acts of which every mention was set aside.
    """
    links = (
        Evidence.objects.shown().filter(document__corpus=corpus).exclude(set_aside="", ruling="")
    )
    if unoffered:
        links = links.exclude(Exists(Evidence.objects.filter(act=OuterRef("act"), set_aside="")))
    return links.select_related("act", "passage", "document__corpus").order_by(
        "document__year", "document", "passage__page", "passage__start", "pk"
    )


def for_reason(links: QuerySet[Evidence], reason: str) -> QuerySet[Evidence]:
    dropped = Q(ruling=DROPPED) | Q(set_aside="")
    return links.filter(dropped if reason == DROPPED else Q(set_aside=reason) & ~dropped)


def counts(links: QuerySet[Evidence]) -> Counter[str]:
    found: Counter[str] = Counter()
    rows = links.order_by().values_list("set_aside", "ruling").annotate(count=Count("pk"))
    for set_aside, ruling, count in rows:
        found[_reason(set_aside, ruling)] += count
    return found


def entries(links: Sequence[Evidence]) -> list[SetAsideEntry]:
    quoter = Quoter(link.passage for link in links if link.passage)
    sources = EvidenceSource.objects.filter(evidence__in=links).select_related("mention__chunk")
    mentions = {source.evidence_id: source.mention for source in sources.order_by("-mention")}
    return [
        SetAsideEntry(
            link, quoter.quotes([link.passage])[0] if link.passage else None, mentions.get(link.pk)
        )
        for link in links
    ]


def undo_rescue(*, link: Evidence, by: User) -> Decision:
    rescues = link.act.corpus.decisions.in_effect().filter(
        kind="rescue", acts__in=[link.act_id, link.home_id]
    )
    for decision in rescues.order_by("-pk"):
        if any(change["pk"] == link.pk for change in decision.changes):
            return undo(decision=decision, by=by)
    raise Refused("There is no rescue of this passage to undo. See the act's history.")
