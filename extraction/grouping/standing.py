"""Corrects what a chunk concluded about a mention, where the whole corpus knows better."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from extraction.grouping.clusters import Cluster, MentionRecord, passage_count
from extraction.grouping.topics import Subject, Subjects, kindred
from extraction.set_aside import SetAside

LIKELY = 0.5
"""The least probability at which a doubtful mention is offered, once the corpus has settled its
age, or shown that no titled act explains it."""
LONE_TAX_CHANGE = 0.35
"""The same for a described change of taxes, which costs most to miss."""

Rulings = dict[int, SetAside | None]
"""The mentions whose standing changes, by id. None makes a mention evidence."""


class _Rival(NamedTuple):
    """A titled act on offer, which a description of its time may mean."""

    may_tax: bool
    may_spend: bool
    is_broad: bool
    """Its title names no one tax or programme."""
    topics: frozenset[str]

    def could_be(self, subject: Subject) -> bool:
        is_same_side = self.may_tax if subject.taxes else self.may_spend
        if not subject.topics:
            return is_same_side
        # Social insurance has laws of its own.
        is_part = is_same_side and self.is_broad and not subject.is_social_insurance
        return is_part or not subject.topics.isdisjoint(self.topics)


class Standing:
    def __init__(self, titled: Iterable[Cluster], subjects: Subjects, window: int) -> None:
        self._subjects, self._window = subjects, window
        self._titled = set(titled)
        # By year of enactment, each with the year of the first document that offers it.
        self._rivals: defaultdict[int, dict[_Rival, int]] = defaultdict(dict)
        for head in self._titled:
            if offered := [record for record in head.members() if record.offered]:
                title = subjects.of(min(record.name for record in head.records))
                topics = kindred(topic for record in offered for topic in record.topics)
                seen = min(record.document_year for record in offered)
                may_tax = title.taxes or title.fiscal or subjects.taxes(topics)
                rival = _Rival(may_tax, not title.taxes, not title.topics, topics | title.covers)
                rivals = self._rivals[head.enacted or seen - 1]
                rivals[rival] = min(seen, rivals.get(rival, seen))

    def rulings(self, head: Cluster) -> Rulings:
        claimed = [record for record in head.members() if record.claimed]
        late = self._too_late(head, claimed) if head in self._titled else []
        found: Rulings = {record.id: SetAside.RETROSPECTIVE for record in late}
        timely = [record for record in claimed if record.id not in found]
        offered = [record for record in timely if record.offered]
        if not self._has_a_row(head, timely, offered):
            return found | {record.id: SetAside.DOUBTFUL for record in offered}
        # The doubt was whether there is such an act, which is now settled. But a description that
        # is only thought to mean a title may tell of no act at all.
        return found | {
            record.id: None
            for record in timely
            if record.doubtful
            and (record.named or record.confidence >= LIKELY or head not in self._titled)
        }

    def _has_a_row(
        self, head: Cluster, timely: list[MentionRecord], offered: list[MentionRecord]
    ) -> bool:
        """Whether an act belongs in the queue."""
        if head not in self._titled:
            return not all(map(self._is_too_vague, offered)) or any(
                map(self._is_a_lone_trace, timely)
            )
        claims = offered or [record for record in timely if self._is_worth_a_row(record, head)]
        return bool(claims) and not _is_only_proposed(head, claims)

    def _too_late(self, head: Cluster, claimed: list[MentionRecord]) -> list[MentionRecord]:
        """A law is as old as its year or, with none, as the first document that cites it."""
        cited = (r.document_year for r in head.members() if r.set_aside != SetAside.PROPOSAL)
        year = head.enacted or min(cited, default=None)
        return [
            record
            for record in claimed
            if year and record.named and not record.year
            if record.document_year - year > self._window
        ]

    def _is_too_vague(self, record: MentionRecord) -> bool:
        """Whether a description says too little of its year or subject to tell it from a title."""
        subject = self._subjects.of(record.name)
        if record.package or (record.year and subject.is_particular):
            return False
        says_nothing = not (subject.is_particular or subject.taxes or subject.change)
        return says_nothing or self._may_be_a_titled_act(record)

    def _may_be_a_titled_act(self, record: MentionRecord) -> bool:
        subject = self._subjects.of(record.name)
        year = record.document_year
        return any(
            seen <= year and rival.could_be(subject)
            for enacted in ([record.year] if record.year else range(year - self._window, year + 1))
            for rival, seen in self._rivals[enacted].items()
        )

    def _is_worth_a_row(self, record: MentionRecord, head: Cluster) -> bool:
        """A likely law is offered if it is known to be recent, or with no year changes a tax."""
        if not record.named or record.confidence < LIKELY:
            return False
        title = self._subjects.of(record.name)
        if head.enacted and (title.taxes or title.is_social_insurance):
            return True
        return not record.year and self._subjects.taxes(record.topics[:1])

    def _is_a_lone_trace(self, record: MentionRecord) -> bool:
        """A description that no titled act explains may be all that there is of an act."""
        if record.package and self._subjects.has_budgets:
            return False
        subject = self._subjects.of(record.name)
        is_dated = record.year and (subject.is_particular or subject.taxes)
        if not (is_dated or (subject.is_particular and subject.change)):
            return False
        if record.confidence < (LONE_TAX_CHANGE if subject.taxes else LIKELY):
            return False
        # What does not say how a tax changed may be loose about the year too.
        is_exact = subject.taxes and subject.change
        return not self._may_be_a_titled_act(record if is_exact else replace(record, year=None))


def _is_only_proposed(head: Cluster, claims: list[MentionRecord]) -> bool:
    """Whether nothing dates a title's enactment, and it is still mostly called a proposal."""
    if any(record.year_stated for record in claims):
        return False
    since = min(record.document_year for record in claims)
    later = [r for r in head.members() if r.named and r.document_year >= since]
    proposals = [record for record in later if record.set_aside == SetAside.PROPOSAL]
    return passage_count(proposals) > passage_count(claims)
