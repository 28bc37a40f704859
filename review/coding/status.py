"""Where the coding of an act stands, which coding counts, and who may see or change which."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from django.db.models import Exists, OuterRef, Prefetch, QuerySet

from extraction.access import User
from extraction.models import Corpus
from review.coding import agreement, net_amounts
from review.method.terms import Side, Term
from review.models import Act, Protocol
from review.models.shocks import Coding

CodingSlot = Coding.Slot

_AT_A_TIME = 100


class CodingState(Term):
    UNCODED = "uncoded", "Not coded"
    STARTED = "started", "In progress"
    AWAITING_SECOND = "awaiting_second", "Awaiting a second coding"
    DISPUTED = "disputed", "Coders disagree"
    OVERLAPPING = "overlapping", "Check after a merge"
    CODED = "coded", "Coded"
    AGREED = "agreed", "Coders agree"
    ADJUDICATED = "adjudicated", "Adjudicated"
    IMPORTED = "imported", "Imported"

    @property
    def done(self) -> bool:
        return self in (
            CodingState.CODED,
            CodingState.AGREED,
            CodingState.ADJUDICATED,
            CodingState.IMPORTED,
        )


@dataclass
class CodingStatus:
    act: Act
    codings: dict[str, Coding]
    second_coding: bool

    @property
    def pair(self) -> tuple[Coding, Coding] | None:
        """The two independent codings, once both are finished. From then on neither changes."""
        first, second = self.codings.get(CodingSlot.FIRST), self.codings.get(CodingSlot.SECOND)
        return (first, second) if first and second and first.finished and second.finished else None

    @cached_property
    def differences(self) -> list[str]:
        """What the two finished codings differ in. If nothing, they give the same series."""
        if not (pair := self.pair):
            return []
        first, second = (coding.changes() for coding in pair)
        found = []
        if not agreement.same(first, second):
            found = agreement.differences(first, second) or ["how the amounts are shared out"]
        used = {shock.currency for coding in pair for shock in coding.loaded} - {""}
        return [*found, "currency"] if len(used) > 1 else found

    @property
    def blind(self) -> bool:
        """Whether each coder sees only their own coding."""
        return self.second_coding and not (self.pair or self.counted)

    @property
    def counted(self) -> Coding | None:
        """The coding that is exported."""
        if final := self.codings.get(CodingSlot.FINAL):
            return final
        if pair := self.pair:
            return None if self.differences else pair[0]
        if self.second_coding:
            return None
        return self.codings.get(CodingSlot.FIRST) or self.codings.get(CodingSlot.SECOND)

    @property
    def state(self) -> CodingState:
        coding = self.counted
        if coding is None:
            if self.pair:
                return CodingState.DISPUTED
            if any(one.finished for one in self.codings.values()):
                return CodingState.AWAITING_SECOND
            return CodingState.STARTED if self.codings else CodingState.UNCODED
        if not coding.finished:
            return CodingState.STARTED
        if coding.overlaps:
            return CodingState.OVERLAPPING
        if coding.adjudicated:
            return CodingState.ADJUDICATED
        if {shock.imported for shock in coding.loaded} == {True}:
            return CodingState.IMPORTED
        return (
            CodingState.AGREED
            if self.pair and coding.slot != CodingSlot.FINAL
            else CodingState.CODED
        )

    def shown_to(self, user: User) -> Coding | None:
        """Returns the coding that counts or, while coding is blind, the person's own."""
        return self.counted or (None if self.pair else self.own(user))

    def own(self, user: User) -> Coding | None:
        return next((coding for coding in self.codings.values() if coding.by_id == user.pk), None)

    def closed_to(self, user: User, *, administrator: bool) -> str:
        """Returns why this person cannot code the act now, or "" if they can."""
        if self.act.status != Act.Status.ACCEPTED:
            return (
                "Only an accepted act is coded. Any shocks that it has are kept, but not exported."
            )
        if self.state is CodingState.DISPUTED:
            return "The two codings disagree. An administrator settles which one stands."
        if self.pair and self.second_coding and not administrator:
            return "Two people have coded this act, so only an administrator can change it now."
        if len(self.codings) == 2 and not self.shown_to(user):
            return "Two other people are coding this act."
        return ""

    def needs(self, user: User, *, administrator: bool) -> bool:
        """Returns whether the act belongs on this person's to-do list."""
        if self.state is CodingState.DISPUTED:
            return administrator
        if self.state.done or self.closed_to(user, administrator=administrator):
            return False
        own = self.shown_to(user)
        return own is None or not own.finished or bool(own.overlaps)


def coding_statuses(corpus: Corpus, acts: QuerySet[Act]) -> list[CodingStatus]:
    """Returns the acts' statuses by year and name, in the same order on every database."""
    codings: dict[str, dict[str, Coding]] = defaultdict(dict)
    rows = Coding.objects.filter(act__in=acts).select_related("by")
    shocks = Prefetch("shocks", to_attr="loaded")
    for coding in rows.prefetch_related(shocks):  # type: ignore[no-redef]
        codings[coding.act_id][coding.slot] = coding
    blind = Protocol.of(corpus).second_coding
    ordered = sorted(acts, key=lambda act: (act.year or 0, act.name, act.pk))
    return [CodingStatus(act, codings[act.pk], blind) for act in ordered]


def accepted(corpus: Corpus) -> list[CodingStatus]:
    return with_net_amounts(coding_statuses(corpus, corpus.acts.filter(status=Act.Status.ACCEPTED)))


def with_net_amounts(statuses: list[CodingStatus]) -> list[CodingStatus]:
    """Puts each net amount in the place of its total. `statuses` must have every coded act."""
    counted = [
        (status.act, coding)
        for status in statuses
        if status.act.status == Act.Status.ACCEPTED and (coding := status.counted)
    ]
    separate = net_amounts.separately((act, coding.loaded) for act, coding in counted)
    for act, coding in counted:
        if act.net:
            others = separate[str(act.in_package), Side(act.net)]
            coding.loaded = net_amounts.net_shocks(coding.loaded, others)
    return statuses


def unfinished(corpus: Corpus, *, after: Act) -> Iterator[CodingStatus]:
    """Yields the other accepted acts that may need a coder, loading them in batches.

    It starts after `after`, in order of year and name, and wraps round.
    """
    codings = Coding.objects.filter(act=OuterRef("pk"))
    done = codings.filter(finished=True, overlaps=[])
    acts = corpus.acts.filter(status=Act.Status.ACCEPTED).exclude(pk=after.pk).filter(net="")
    acts = acts.filter(~Exists(done.filter(slot=CodingSlot.FINAL)))
    if not Protocol.of(corpus).second_coding:
        acts = acts.filter(~Exists(done) | Exists(codings.exclude(slot=CodingSlot.FIRST)))
    for ids in _in_turn(acts, after):
        for at in range(0, len(ids), _AT_A_TIME):
            yield from coding_statuses(corpus, Act.objects.filter(pk__in=ids[at : at + _AT_A_TIME]))


def _in_turn(acts: QuerySet[Act], after: Act) -> Iterator[list[str]]:
    """Yields the acts' ids a year at a time, so that finding the next one reads few of them."""

    def of_year(year: int | None) -> list[tuple[str, str]]:
        return sorted(acts.filter(year=year).values_list("name", "pk"))

    def years(dated: QuerySet[Act], last: int) -> Iterator[int]:
        in_order = dated.order_by("year").values_list("year", flat=True)
        while year := in_order.filter(year__gt=last).first():
            yield (last := year)

    own = of_year(after.year)
    start = bisect(own, (after.name, after.pk))
    yield [pk for _, pk in own[start:]]
    earlier = chain([None], years(acts.filter(year__lt=after.year), 0)) if after.year else ()
    for year in chain(years(acts, after.year or 0), earlier):
        yield [pk for _, pk in of_year(year)]
    yield [pk for _, pk in own[:start]]


def coding_status_of(act: Act) -> CodingStatus:
    return coding_statuses(act.corpus, act.corpus.acts.filter(pk=act.pk))[0]
