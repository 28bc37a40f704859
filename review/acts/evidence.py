"""An act's passages as people see them, and the decisions that change only their links."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from extraction.access import User
from extraction.errors import Refused
from extraction.models import Passage
from extraction.passages import Quote, Quoter, overlapping
from review.acts.decisions import checked_name, link_passage
from review.decisions.draft import Draft
from review.decisions.log import deciding
from review.models import Act, Decision, Evidence


@dataclass
class Citation:
    """A quote under one act, with the links behind it. Any link's id stands for all of them."""

    quote: Quote
    links: list[Evidence]

    @property
    def id(self) -> int:
        return min(link.pk for link in self.links)

    @property
    def counts(self) -> bool:
        return any(link.counts for link in self.links)

    @property
    def doubtful(self) -> bool:
        return not self.counts and any(link.doubtful for link in self.links)

    @property
    def reason(self) -> str:
        return "" if self.counts else "; ".join(sorted({link.reason for link in self.links}))


def citations(acts: Iterable[Act]) -> dict[str, list[Citation]]:
    """Returns each act's evidence and context, by act id and in document order."""
    rows = Evidence.objects.shown().filter(act__in=list(acts)).select_related("passage")
    return citations_of(list(rows))


def citations_of(rows: Sequence[Evidence]) -> dict[str, list[Citation]]:
    links: dict[str, list[Evidence]] = defaultdict(list)
    for link in rows:
        links[link.act_id].append(link)
    quoter = Quoter(link.passage for link in rows if link.passage)
    return defaultdict(list, {act: _cite(own, quoter) for act, own in links.items()})


def _cite(links: list[Evidence], quoter: Quoter) -> list[Citation]:
    cited = []
    for some in _as_shown(links):
        counts = any(link.counts for link in some)
        passages = [link.passage for link in some if link.passage and link.counts == counts]
        cited += [Citation(quote, some) for quote in quoter.quotes(passages)]
    return sorted(cited, key=lambda citation: (citation.quote.order, not citation.counts))


def _as_shown(links: Iterable[Evidence]) -> list[list[Evidence]]:
    """Groups the links that show as one quote.

    A set-aside passage that lies within a counted one joins it, and is not shown again.
    """
    counted: dict[Passage, list[Evidence]] = defaultdict(list)
    aside: dict[Passage, list[Evidence]] = defaultdict(list)
    for link in links:
        if link.passage:
            (counted if link.counts else aside)[link.passage].append(link)
    shown = []
    for cluster in overlapping(counted):
        start, end = min(p.place[:2] for p in cluster), max(p.place[2:] for p in cluster)
        readings = {pk for p in cluster for pk in (p.reading_id, p.last_reading_id)}
        within = [
            passage
            for passage in aside
            if passage.reading_id in readings
            and passage.in_footnote == cluster[0].in_footnote
            and start <= passage.place[:2]
            and passage.place[2:] <= end
        ]
        shown.append([link for passage in cluster for link in counted[passage]])
        shown[-1] += [link for passage in within for link in aside.pop(passage)]
    return shown + [[link for p in cluster for link in aside[p]] for cluster in overlapping(aside)]


def _chosen(act: Act, link_ids: Iterable[int]) -> list[Evidence]:
    """Returns these links of the act, and those that show as one quote with them."""
    wanted = set(link_ids)
    links = list(act.evidence.shown().select_related("passage"))
    if not wanted:
        raise Refused("Choose at least one passage.")
    if not wanted <= {link.pk for link in links}:
        raise Refused(f"That passage is no longer under “{act}”.")
    groups = _as_shown(links) + [[link] for link in links if link.passage is None]
    return [link for some in groups if wanted & {link.pk for link in some} for link in some]


def _described(links: Sequence[Evidence]) -> str:
    clusters = overlapping(link.passage for link in links if link.passage)
    if len(clusters) > 1:
        return f"{len(clusters)} passages"
    if not clusters:
        return "a mention"
    return f"the passage on page {clusters[0][0].page} of {clusters[0][0].document.name}"


def _move(draft: Draft, links: Sequence[Evidence], to: Act) -> None:
    for link in links:
        draft.update(link, home=to, moved=True, unread=False)


def split_act(
    *,
    act: Act,
    link_ids: Iterable[int],
    name: str,
    year: int | None,
    by: User,
    note: str = "",
    seen: int | None = None,
) -> Act:
    """Makes a new, undecided act of some passages. Verdicts and shocks stay with the old one."""
    name = checked_name(name, year)
    with deciding(act.corpus, kind="split", by=by, note=note, acts=[act], seen=seen) as draft:
        links = _chosen(act, link_ids)
        if len(links) == act.evidence.shown().count():
            raise Refused("Leave at least one passage with the act, or rename it instead.")
        part = draft.create(Act(corpus=act.corpus, name=name, year=year, package=act.package))
        _move(draft, links, part)
        draft.summary = f"Split “{name}” from “{act}”, with {_described(links)}"
    part.refresh_from_db()
    return part


def move_passages(
    *, act: Act, link_ids: Iterable[int], to: Act, by: User, note: str = "", seen: int | None = None
) -> Decision:
    if to == act:
        raise Refused("Choose another act to move it to.")
    with deciding(act.corpus, kind="move", by=by, note=note, acts=[act, to], seen=seen) as draft:
        links = _chosen(act, link_ids)
        _move(draft, links, to)
        draft.summary = f"Moved {_described(links)} from “{act}” to “{to}”"
    return draft.decision


def drop_passages(
    *, act: Act, link_ids: Iterable[int], by: User, note: str = "", seen: int | None = None
) -> Decision:
    """Sets passages aside. They stay under the act as context."""
    with deciding(act.corpus, kind="drop", by=by, note=note, acts=[act], seen=seen) as draft:
        links = _chosen(act, link_ids)
        for link in links:
            draft.update(link, ruling=Evidence.Ruling.DROPPED, unread=False)
        draft.summary = f"Dropped {_described(links)} from “{act}”"
    return draft.decision


def rescue_passages(
    *, act: Act, link_ids: Iterable[int], by: User, note: str = "", seen: int | None = None
) -> Decision:
    """Counts set-aside passages as evidence. If their act was set aside, it is now offered."""
    with deciding(act.corpus, kind="rescue", by=by, note=note, acts=[act], seen=seen) as draft:
        links = [link for link in _chosen(act, link_ids) if not link.counts]
        if not links:
            raise Refused("That already counts as evidence.")
        _rescue(draft, act, links)
    return draft.decision


def rescue_act(*, act: Act, by: User, note: str = "", seen: int | None = None) -> Decision:
    """Counts all of an act's doubtful passages as evidence, and leaves the rest as its context."""
    with deciding(act.corpus, kind="rescue", by=by, note=note, acts=[act], seen=seen) as draft:
        links = [link for link in act.evidence.shown().select_related("passage") if link.doubtful]
        if not links:
            raise Refused(f"“{act}” has no doubtful passage left to rescue.")
        _rescue(draft, act, links)
    return draft.decision


def _rescue(draft: Draft, act: Act, links: Sequence[Evidence]) -> None:
    for link in links:
        draft.update(link, ruling=Evidence.Ruling.RESCUED, unread=False)
    draft.summary = f"Rescued {_described(links)} for “{act}”"


def attach_passage(
    *, act: Act, passage: Passage, by: User, note: str = "", seen: int | None = None
) -> Decision:
    """Adds a passage to an act. If it overlaps one that is there, the two show as one quote."""
    with deciding(act.corpus, kind="attach", by=by, note=note, acts=[act], seen=seen) as draft:
        if act.evidence.counted().filter(passage=passage).exists():
            raise Refused(f"“{act}” already has that passage.")
        link = link_passage(draft, act, passage)
        if len(_chosen(act, [link.pk])) > 1:
            draft.summary = f"Extended {_described([link])} under “{act}”"
        else:
            draft.summary = f"Attached {_described([link])} to “{act}”"
    return draft.decision
