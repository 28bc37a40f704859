"""Works out the columns of an act that follow from its evidence and decisions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from django.db.models import Count, Max, Min, Q
from django.db.models.expressions import RawSQL

from extraction.costings import Costing
from extraction.lexicon.effects import Effect, overall
from extraction.models import Corpus, ExtractedAct
from extraction.passages import overlapping
from extraction.set_aside import SetAside
from review.decisions import bulk_sql
from review.method.packages import convert
from review.method.terms import Unit
from review.models import Act, Decision, Evidence, EvidenceSource, Protocol, Verdict
from review.models.acts import MIDDLING

ReviewState = Act.ReviewState
BATCH = 500
"""Rows in one query."""
Summary = dict[str, Any]
"""An act's derived columns, by name."""


def outcome(verdicts: Sequence[Verdict], *, needs_second: bool) -> tuple[str | None, str]:
    """Returns the status that these verdicts give (None without any) and the review state."""
    ordered = sorted(verdicts, key=lambda verdict: verdict.at)
    if not ordered:
        return None, ReviewState.UNREVIEWED
    latest = ordered[-1]
    if latest.capacity == Verdict.Capacity.IMPORT:
        return latest.value, ReviewState.IMPORTED
    rulings = [verdict for verdict in ordered if verdict.capacity == Verdict.Capacity.ADJUDICATION]
    if rulings and (needs_second or latest is rulings[-1]):
        return rulings[-1].value, ReviewState.ADJUDICATED
    firm = [
        verdict.value
        for verdict in ordered
        if verdict.capacity == Verdict.Capacity.REVIEW and verdict.value != Verdict.Value.DEFERRED
    ]
    if not needs_second or not firm:
        deferred = latest.value == Verdict.Value.DEFERRED
        return latest.value, ReviewState.UNREVIEWED if deferred else ReviewState.REVIEWED
    if len(firm) == 1:
        return Act.Status.PROPOSED, ReviewState.AWAITING_SECOND
    if len(set(firm)) == 1:
        return firm[0], ReviewState.AGREED
    return Act.Status.PROPOSED, ReviewState.DISPUTED


def refresh(corpus: Corpus, act_ids: Iterable[str], *, regrouped: bool = True) -> list[Act]:
    """Updates the derived columns of these acts, and of any that they are merged with.

    Unless `regrouped`, no name, merge or link has changed, so nor has what follows from passages.
    Returns the acts that were disputed and no longer are.
    """
    ids = _follow_merges(set(act_ids)) if regrouped else act_ids
    changed, settled = [], []
    columns: set[str] = set()
    for act, summary in summaries(corpus, ids, whole=regrouped):
        if stale := _stale_columns(act, summary):
            if act.review_state == ReviewState.DISPUTED != summary["review_state"]:
                settled.append(act)
            for column in stale:
                setattr(act, column, summary[column])
            changed.append(act)
            columns.update(stale)
    bulk_sql.update(changed, columns)
    return settled


def outdated(corpus: Corpus, act_ids: Iterable[str]) -> list[str]:
    """Returns the ids of the acts that `refresh` would change. It only reads, so needs no lock."""
    return [act.pk for act, summary in summaries(corpus, act_ids) if _stale_columns(act, summary)]


def _stale_columns(act: Act, summary: Summary) -> list[str]:
    return [column for column, value in summary.items() if getattr(act, column) != value]


def batches(ids: Iterable[Any]) -> Iterator[list[Any]]:
    ordered = sorted(ids)
    return (ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH))


def _follow_merges(ids: set[str]) -> set[str]:
    """Points each link's `act` at the act that its `home` was merged into, or at `home` itself.

    Returns the given ids, and those of all the acts that merges connect with them.
    """
    parent: dict[str, str | None] = {}
    frontier = ids
    while frontier:
        merges, listed = Act.objects.values_list("pk", "merged_into"), bulk_sql.among(frontier)
        parent.update(merges.filter(pk__in=listed))
        parent.update(merges.filter(merged_into__in=listed))
        ids = ids | frontier
        frontier = (parent.keys() | {pk for pk in parent.values() if pk}) - ids
    strays: dict[str, list[int]] = defaultdict(list)
    housed = Evidence.objects.filter(home__in=bulk_sql.among(ids))
    for link, home, act in housed.values_list("pk", "home", "act"):
        while above := parent[home]:
            home = above
        if act != home:
            strays[home].append(link)
    for survivor, links in strays.items():
        for batch in batches(links):
            Evidence.objects.filter(pk__in=batch).update(act=survivor)
    return ids


def summaries(
    corpus: Corpus, act_ids: Iterable[str], *, whole: bool = True
) -> Iterator[tuple[Act, Summary]]:
    """Yields each act as stored, with the values that its derived columns should have.

    Unless `whole`, it leaves out those that follow from passages and mentions alone.
    """
    protocol = Protocol.of(corpus)
    for batch in map(bulk_sql.among, batches(act_ids)):
        rows = Act.objects.filter(pk__in=batch)
        acts = list(rows if whole else rows.defer("aliases", "topics", "costing"))
        links: dict[str, list[Evidence]] = defaultdict(list)
        shown = Evidence.objects.shown().filter(act__in=batch)
        for link in shown.select_related("passage") if whole else shown:
            links[link.act_id].append(link)
        verdicts: dict[str, list[Verdict]] = defaultdict(list)
        for verdict in Verdict.objects.filter(act__in=batch):
            verdicts[verdict.act_id].append(verdict)
        decided = _last_decisions(batch)
        found = _from_evidence(acts, links) if whole else {}
        for act in acts:
            last, judged = decided.get(act.pk, (0, False))
            counted = [link for link in links[act.pk] if link.counts]
            status, state = outcome(
                verdicts[act.pk], needs_second=protocol.needs_second_review(act)
            )
            if act.merged_into_id or act.retired:
                status, state = Act.Status.GONE, Act.ReviewState.UNREVIEWED
            elif act.net:
                status = Act.Status.ACCEPTED if act.codings.exists() else Act.Status.GONE
                state = ReviewState.REVIEWED
            elif status is None:
                status = (
                    Act.Status.SET_ASIDE if links[act.pk] and not counted else Act.Status.PROPOSED
                )
            summary = {
                "status": status,
                "review_state": state,
                "last_decision": last,
                "new_evidence": judged and any(link.unread for link in counted),
                "doubtful": status == Act.Status.SET_ASIDE
                and any(link.doubtful for link in links[act.pk]),
            }
            yield act, summary | found.get(act.pk, {})


def _from_evidence(acts: list[Act], links: dict[str, list[Evidence]]) -> dict[str, Summary]:
    ids = bulk_sql.among(act.pk for act in acts)
    mentions: dict[int, list[ExtractedAct]] = defaultdict(list)
    sources = EvidenceSource.objects.filter(evidence__act__in=ids)
    pairs = list(sources.values_list("evidence", "mention"))
    by_id = ExtractedAct.objects.defer("reasoning", "unlocated").in_bulk({m for _, m in pairs})
    for link_id, mention_id in pairs:
        mentions[link_id].append(by_id[mention_id])
    absorbed: dict[str | None, list[str]] = defaultdict(list)
    merged = Act.objects.filter(merged_into__in=ids, decisions__kind="merge")
    for survivor, name in merged.values_list("merged_into", "name"):
        absorbed[survivor].append(name)
    # A split may leave a mention under two acts, and only one of them may offer its figures.
    costed = EvidenceSource.objects.filter(mention__in=[pk for pk, m in by_id.items() if m.costing])
    first_links = dict(costed.values_list("mention").annotate(Min("evidence")))
    found = {}
    for act in acts:
        counted = [link for link in links[act.pk] if link.counts]
        cited = {mention for link in counted or links[act.pk] for mention in mentions[link.pk]}
        passages = [link.passage for link in counted if link.passage]
        telling = counted or [link for link in links[act.pk] if link.doubtful] or links[act.pk]
        own = {link.pk for link in links[act.pk]}
        package = _package(act, cited)
        found[act.pk] = {
            "package": package,
            **_size(act, package, cited, [m for m in cited if first_links.get(m.pk) in own]),
            "passage_count": len(overlapping(passages)),
            "document_count": len({passage.document_id for passage in passages}),
            **_from_mentions(act, cited, absorbed[act.pk]),
            **_effect(mentions[link.pk] for link in telling)._asdict(),
        }
    return found


def _last_decisions(act_ids: RawSQL) -> dict[str, tuple[int, bool]]:
    """Returns, by act, the id of its latest decision in effect, and whether any is no comment."""
    in_effect = Decision.objects.in_effect().filter(acts__in=act_ids).values_list("acts")
    rows = in_effect.annotate(latest=Max("pk"), judged=Count("pk", filter=~Q(kind="comment")))
    return {act: (latest, judged > 0) for act, latest, judged in rows}


def _strongest(mentions: Collection[ExtractedAct]) -> list[ExtractedAct]:
    """Returns the mentions that are offered, or else those that are doubtful, or else all."""
    return (
        [mention for mention in mentions if not mention.set_aside]
        or [mention for mention in mentions if mention.set_aside == SetAside.DOUBTFUL]
        or list(mentions)
    )


def _effect(by_passage: Iterable[list[ExtractedAct]]) -> Effect:
    """Counts each reading of a passage once, however many chunks and runs gave it."""
    passages = [_strongest(mentions) for mentions in by_passage]
    readings = [{Effect(one.instrument, one.direction) for one in each} for each in passages]
    found = overall((effect, 1) for effects in readings for effect in effects)
    # What is said beside a title is often of one provision, or of another law. A description that
    # joined the title is less sure still, so most of the title's own passages must agree.
    titled = [{one.direction for one in each if one.named} for each in passages]
    agreeing = [found.direction in directions for directions in titled if directions]
    is_borne_out = not agreeing or 2 * sum(agreeing) > len(agreeing)
    return found if is_borne_out else found._replace(direction=None)


def _package(act: Act, cited: set[ExtractedAct]) -> str:
    """An act stays in its package while any mention bears that out: it may be coded there."""
    if not cited or act.package in {mention.package for mention in cited} - {""}:
        return act.package
    packages = Counter(sorted(mention.package for mention in _strongest(cited) if mention.package))
    return packages.most_common(1)[0][0] if packages else ""


def _size(act: Act, package: str, cited: set[ExtractedAct], costed: list[ExtractedAct]) -> Summary:
    """Returns the costing with the most years, and the act's weight within its package."""
    stated = (
        Costing.from_json(mention.costing)
        for mention in sorted(costed, key=lambda mention: -mention.pk)
        if mention.set_aside != SetAside.TOTAL
    )
    costing = max(filter(None, stated), key=lambda one: len(one.yields), default=None)
    if act.net:
        weight = 0.0
    elif not package:
        weight = MIDDLING
    elif costing and costing.yields:
        largest = max(abs(one.amount) for one in costing.yields)
        weight = 1 + float(convert(largest, costing.unit, Unit.MILLIONS))
    else:
        weight = max((m.breadth for m in cited if m.breadth is not None), default=MIDDLING)
    return {"costing": costing and costing.as_json(), "weight": weight}


def _from_mentions(act: Act, cited: set[ExtractedAct], absorbed_names: list[str]) -> Summary:
    mentions = _strongest(cited)
    names = {mention.name for mention in cited if mention.named}
    names |= {alias for mention in cited for alias in mention.aliases}
    names |= set(absorbed_names)
    spellings = {name.casefold(): name for name in sorted(names, reverse=True)}
    spellings.pop(act.name.casefold(), None)
    confidence = max((mention.confidence for mention in mentions), default=None)
    share, samples, votes = max(
        ((m.votes / m.samples, m.samples, m.votes) for m in mentions if m.samples and m.votes),
        default=(1.0, None, None),
    )
    return {
        "aliases": sorted(spellings.values()),
        "topics": sorted({topic for mention in mentions for topic in mention.topics}),
        "announced": bool(mentions) and all(mention.announced for mention in mentions),
        "confidence": confidence,
        # Highest when the extractor is nearest to a coin toss, or its samples are most divided.
        "doubt": 0 if confidence is None else 1 - abs(2 * min(confidence, share) - 1),
        "votes": votes,
        "samples": samples,
    }
