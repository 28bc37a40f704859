"""A corpus's settings for coding, and how far its coders agree."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from extraction.access import User
from extraction.errors import Refused
from extraction.models import Corpus
from extraction.spreadsheets.periods import Quarter
from review.agreement.kappa import Agreement
from review.coding.agreement import ASPECTS, aspects, blind_pairs
from review.decisions.log import deciding
from review.method.entries import Change
from review.models import Decision, Protocol


def set_coverage(*, corpus: Corpus, spans: Sequence[tuple[str, str]], by: User) -> Decision:
    """Declares the spans of quarters that are covered. The outer ends may be left empty."""
    joined: list[tuple[str, str]] = []
    gaps = []
    for start, end in sorted(spans) or [("", "")]:
        if start and end and start > end:
            raise Refused(f"The coverage cannot end in {end}, before it starts in {start}.")
        if joined:
            first, last = joined[-1]
            if not (start and last):
                raise Refused("Only the first span's start and the last one's end may be empty.")
            gap = Quarter.from_label(last) + 1, Quarter.from_label(start) + -1
            if gap[0] > gap[1]:
                joined[-1] = first, end and max(last, end)
                continue
            gaps.append([str(one) for one in gap])
        joined.append((start, end))
    words = (f"{start or 'the first shock'} to {end or 'the last shock'}" for start, end in joined)
    values = {"coverage_start": joined[0][0], "coverage_end": joined[-1][1], "coverage_gaps": gaps}
    return _set(corpus, "coverage", f"Set the coverage: {', '.join(words)}", by, **values)


def declared_spans(protocol: Protocol) -> list[tuple[str, str]]:
    """Returns the spans as `set_coverage` takes them."""
    gaps = [[Quarter.from_label(label) for label in gap] for gap in protocol.coverage_gaps]
    starts = [protocol.coverage_start, *(str(last + 1) for _, last in gaps)]
    ends = [*(str(first + -1) for first, _ in gaps), protocol.coverage_end]
    return list(zip(starts, ends, strict=True))


def set_second_coding(*, corpus: Corpus, required: bool, by: User) -> Decision:
    summary = "Required a blind second coding" if required else "Stopped requiring a second coding"
    return _set(corpus, "second_coding", summary, by, second_coding=required)


def _set(corpus: Corpus, kind: str, summary: str, by: User, **values: object) -> Decision:
    with deciding(corpus, kind=kind, by=by, summary=summary) as draft:
        # Made outside the log, as undoing this must not take the other settings with it.
        protocol, _ = Protocol.objects.get_or_create(corpus=corpus)
        draft.update(protocol, **values)
        if not draft.changes:
            raise Refused("That is the setting already.")
    return draft.decision


@dataclass(frozen=True)
class CoderAgreement:
    aspect: str
    agreement: Agreement

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa, for motivation only: the other aspects are not categories."""
        return self.agreement.kappa if self.aspect == "motivation" else None

    def __str__(self) -> str:
        kappa = "" if self.kappa is None else f" (Cohen's kappa {self.kappa:.2f})"
        return f"{self.aspect} in {self.agreement.agreed} of {self.agreement.count}{kappa}"


def agreement_by_aspect(
    pairs: Iterable[tuple[Sequence[Change], Sequence[Change]]],
    compared: Sequence[str] = ASPECTS,
) -> list[CoderAgreement]:
    rated = [(aspects(one), aspects(other)) for one, other in pairs]
    return [
        CoderAgreement(aspect, Agreement.of((one[aspect], other[aspect]) for one, other in rated))
        for aspect in (compared if rated else ())
    ]


def coders_agreement(corpus: Corpus) -> list[CoderAgreement]:
    """Returns the agreement over all acts coded twice, before either coder saw the other's."""
    return agreement_by_aspect(blind_pairs(corpus))
