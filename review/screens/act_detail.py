"""What Checkpoint 1 shows of one act to one person."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import F

from extraction.access import User
from extraction.costings import Costing
from extraction.models import Document, ExtractedAct
from extraction.models.mentions import ExtractedPassage
from extraction.set_aside import SetAside
from review.acts.evidence import Citation, citations_of
from review.coding.wording import costing_in_words, effect_in_words
from review.decisions import blinding
from review.models import Act, Decision, Evidence, Verdict
from review.screens.act_lookup import alike
from review.screens.history import decisions_on, history

PASSAGES = 20
DECISIONS = 20
LOOKALIKES = 9
"""One for each digit, which ticks it."""


class Support(NamedTuple):
    """What the extractor said for a link. Better evidence compares as greater."""

    offered: bool
    doubtful: bool
    named: bool
    confidence: float
    reasoning: str


@dataclass
class EvidenceEntry:
    citation: Citation
    new: bool
    current: bool
    why: str
    parts: list[str]
    """The quote, cut so that every second part is one of the act's names."""


class ActDetail:
    """An act's evidence, verdicts and history, ready for the template.

    `passage` is the id of the link to open in the reader. Long lists are cut short unless `whole`.
    """

    def __init__(
        self, act: Act, user: User, passage: int | None = None, whole: bool = False
    ) -> None:
        self.act, self.user = act, user
        links = list(act.evidence.shown().select_related("passage"))
        # Mentions whose quote is nowhere in the document.
        self.unlocated = [link for link in links if link.passage is None]
        cited = citations_of(links)[act.pk]
        # With no evidence, the act is judged by its doubtful passages, so they take that place.
        self.doubtful = not act.passage_count and any(one.doubtful for one in cited)
        # A reviewer wants first what came after the verdict, and then the plainest evidence.
        best = max(
            cited, key=lambda one: (self._leads(one), self._support_of(one)[:4]), default=None
        )
        cited.sort(key=lambda one: (not self._leads(one), not self._is_new(one), one is not best))
        self.aside_as = best.reason if best and not self._leads(best) else ""
        self.reason = self._support_of(best).reasoning if best else ""
        asked = (one for one in cited if any(link.pk == passage for link in one.links))
        self.current = next(asked, cited[0] if cited else None)
        leading = [one for one in cited if self._leads(one)]
        aside = cited[len(leading) :]
        self.in_context = self.current in aside
        self.passage_total, self.context_total = len(leading), len(aside)
        if not whole and self.current in leading[:PASSAGES] + aside[:PASSAGES]:
            leading, aside = leading[:PASSAGES], aside[:PASSAGES]
        self.passages, self.context = self._entries(leading), self._entries(aside)
        self.cut_short = len(leading) + len(aside) < len(cited)

    def _leads(self, citation: Citation) -> bool:
        return citation.doubtful if self.doubtful else citation.counts

    def _is_new(self, citation: Citation) -> bool:
        return any(link.is_new_to(self.act) for link in citation.links)

    def _entries(self, cited: list[Citation]) -> list[EvidenceEntry]:
        names = sorted([self.act.name, *self.act.aliases], key=len, reverse=True)
        named = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b", re.IGNORECASE)
        return [
            EvidenceEntry(
                one,
                self._is_new(one),
                one is self.current,
                self._support_of(one).reasoning,
                named.split(one.quote.text),
            )
            for one in cited
        ]

    def _support_of(self, citation: Citation) -> Support:
        if self.blind:
            # What the extractor said is withheld, as its absence would mark an act that the first
            # reviewer added, and so accepted.
            return Support(True, False, False, 0, "")
        found = (support for link in citation.links for support in self._support[link.pk])
        return max(found, default=Support(True, False, False, 0, "Selected by a reviewer."))

    @cached_property
    def _support(self) -> dict[int, list[Support]]:
        rows = ExtractedPassage.objects.filter(
            mention__evidence__act=self.act, mention__evidence__passage=F("passage")
        ).values_list(
            "mention__evidence",
            "mention__set_aside",
            "mention__named",
            "confidence",
            "mention__reasoning",
        )
        support = defaultdict(list)
        for link, set_aside, named, confidence, reasoning in rows:
            doubtful = set_aside == SetAside.DOUBTFUL
            support[link].append(Support(not set_aside, doubtful, named, confidence, reasoning))
        return support

    @property
    def effect(self) -> str:
        return "" if self.blind else effect_in_words(self.act.instrument, self.act.direction)

    @cached_property
    def total(self) -> Costing | None:
        """What it says that its whole package yields, if it is such a total and no measure."""
        if not self.act.package or self.act.costing or self.blind:
            return None
        mentions = ExtractedAct.objects.filter(evidence__act=self.act).order_by("pk")
        found = list(mentions.values_list("set_aside", "costing"))
        if not found or any(reason != SetAside.TOTAL for reason, _ in found):
            return None
        return Costing.from_json(found[-1][1])

    @property
    def stated(self) -> list[str]:
        """The stated figures, in parts that a line must not break within."""
        costing = None if self.blind else self.act.stated or self.total
        return re.split(r"(?<=[:;]) ", costing_in_words(costing)) if costing else []

    @cached_property
    def removed(self) -> list[Document]:
        """The removed documents that took evidence with them."""
        links = self.act.evidence.filter(
            Evidence.COUNTS, document__status=Document.Status.WITHDRAWN
        )
        return list(Document.objects.filter(pk__in=links.values("document")))

    @cached_property
    def unsourced(self) -> bool:
        return Act.objects.unsourced().filter(pk=self.act.pk).exists()

    @cached_property
    def blind(self) -> bool:
        return blinding.is_blind(self.act, self.user)

    @cached_property
    def verdicts(self) -> list[Verdict]:
        if not self.act.last_decision:
            return []
        verdicts = self.act.verdicts.select_related("by").order_by("at")
        return list(verdicts.filter(by=self.user) if self.blind else verdicts)

    @cached_property
    def lookalikes(self) -> list[Act]:
        return alike(self.act, LOOKALIKES)

    @cached_property
    def history(self) -> dict[str, Any]:
        # Most acts that are opened have none, and working out what is hidden takes a while.
        decided = Decision.acts.through.objects.filter(act=self.act).exists()
        latest = (
            list(history(decisions_on(self.act), self.user)[: DECISIONS + 1]) if decided else []
        )
        return {"decisions": latest[:DECISIONS], "longer": len(latest) > DECISIONS}
