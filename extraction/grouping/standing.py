"""Corrects what a chunk concluded about a mention, where the whole corpus knows better."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from extraction.grouping.clusters import Cluster, MentionRecord
from extraction.grouping.topics import Subject, Subjects, kindred
from extraction.set_aside import SetAside

LIKELY = 0.5
"""The least probability at which a doubtful mention is offered, once the corpus has settled its
age, or shown that no titled act explains it."""
LONE_TAX_CHANGE = 0.35
"""The same for a change of a particular tax, which costs most to miss."""

Rulings = dict[int, SetAside | None]
"""The mentions whose standing changes, by id. None makes a mention evidence."""


class _Rival(NamedTuple):
    """A titled act on offer, which a description of its time may mean."""

    title: Subject
    topics: frozenset[str]
    first_seen: int


class Standing:
    def __init__(self, titled: Iterable[Cluster], subjects: Subjects, window: int) -> None:
        self._subjects, self._window = subjects, window
        self._titled = set(titled)
        self._rivals: defaultdict[int, list[_Rival]] = defaultdict(list)
        for head in self._titled:
            if offered := [record for record in head.members() if record.offered]:
                title = subjects.of(min(record.name for record in head.records))
                topics = kindred(topic for record in offered for topic in record.topics)
                seen = min(record.document_year for record in offered)
                self._rivals[head.enacted or seen - 1].append(_Rival(title, topics, seen))

    def rulings(self, head: Cluster) -> Rulings:
        claimed = [record for record in head.members() if record.claimed]
        late = self._too_late(head, claimed) if head in self._titled else []
        found: Rulings = {record.id: SetAside.RETROSPECTIVE for record in late}
        timely = [record for record in claimed if record.id not in found]
        offered = [record for record in timely if record.offered]
        if head not in self._titled:
            if all(map(self._may_be_a_titled_act, offered or timely)):
                return {record.id: SetAside.DOUBTFUL for record in offered}
            offered = offered or [record for record in timely if self._is_a_lone_trace(record)]
        else:
            offered += [record for record in timely if self._is_worth_a_row(record, head)]
        # The doubt was whether there is such an act, and another mention has settled it.
        return found | {record.id: None for record in timely if offered and record.doubtful}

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

    def _may_be_a_titled_act(self, record: MentionRecord) -> bool:
        """Whether a description is too vague, in its year or its subject, to tell from a title."""
        subject = self._subjects.of(record.name)
        if record.package or (record.year and (subject.topics or subject.details - {"spending"})):
            return False
        year = record.document_year
        return any(
            rival.first_seen <= year and self._could_mean(subject, rival)
            for enacted in ([record.year] if record.year else range(year - self._window, year + 1))
            for rival in self._rivals.get(enacted, ())
        )

    def _could_mean(self, subject: Subject, rival: _Rival) -> bool:
        taxes = rival.title.taxes or self._subjects.taxes(rival.topics)
        if not subject.topics:
            return taxes if subject.taxes else not rival.title.taxes
        is_broad = not rival.title.topics and (taxes if subject.taxes else not rival.title.taxes)
        # Social insurance has laws of its own.
        is_broad = is_broad and not subject.is_social_insurance
        return is_broad or not subject.topics.isdisjoint(rival.topics | rival.title.covers)

    def _is_worth_a_row(self, record: MentionRecord, head: Cluster) -> bool:
        """A likely law with no year is offered if it changes a tax, or is known to be recent."""
        is_likely = record.named and not record.year and record.confidence >= LIKELY
        return is_likely and (head.enacted is not None or self._subjects.taxes(record.topics[:1]))

    def _is_a_lone_trace(self, record: MentionRecord) -> bool:
        """A description that no titled act explains may be all that there is of an act."""
        subject = self._subjects.of(record.name)
        is_tax_change = subject.taxes and subject.change and (subject.topics or subject.details)
        is_likely = record.confidence >= (LONE_TAX_CHANGE if is_tax_change else LIKELY)
        return is_likely and not self._may_be_a_titled_act(replace(record, year=None))
