"""The task that files a corpus's mentions under acts. Running it again changes nothing."""

from collections import defaultdict

from django.db import transaction

from extraction.grouping.resolve import group
from extraction.jobs import queue
from extraction.models import Corpus
from review.decisions.derived_columns import BATCH, batches, outdated, refresh
from review.filing.load import Mentions
from review.filing.plan import Decided, Filed, FiledLink, FilingPlan, MentionPassage, plan
from review.models import Act, Evidence, EvidenceSource, Ledger
from review.models.acts import NAME_LENGTH, new_act_id


def _record_failure(corpus_id: int, cause: str) -> None:
    Ledger.objects.update_or_create(corpus_id=corpus_id, defaults={"filing_error": cause})


@queue.task("file_acts", queue.Priority.FILE, give_up=_record_failure)
def file_acts(corpus_id: int) -> None:
    corpus = Corpus.objects.get(pk=corpus_id)
    mentions = Mentions(corpus)
    # Grouping is the slow part, and reviewers need not wait for it.
    groups = group(list(mentions.records.values()), corpus.country, corpus.window)
    # A replaced or removed mention shows which decided act is meant, but settles no doubt or date.
    current = [mentions.records[pk] for pk in mentions.in_force]
    all_current = len(current) == len(mentions.records)
    mentions.rule(groups if all_current else group(current, corpus.country, corpus.window))
    with transaction.atomic():
        corpus.lock()
        filed = _filed(corpus, mentions)
        planned = plan(groups, filed, new_act_id)
        moment = Ledger.advance(corpus)
        changed = _write_acts(corpus, filed, planned, moment)
        changed |= _write_links(corpus, filed, planned, mentions)
        before = _passage_counts(corpus)
        refresh(corpus, changed)
        grown = {pk for pk, count in _passage_counts(corpus).items() if count != before[pk]}
        for batch in batches(grown):
            Act.objects.filter(pk__in=batch).update(refiled=moment)
        Ledger.objects.filter(corpus=corpus).update(filing_error="")
    # Removing or restoring a document changes what a decided act shows, though no link moves.
    for batch in batches(outdated(corpus, filed.decided.keys() - changed)):
        with transaction.atomic():
            corpus.lock()
            Ledger.advance(corpus)
            refresh(corpus, batch)


def _passage_counts(corpus: Corpus) -> dict[str, int]:
    return dict(corpus.acts.values_list("pk", "passage_count"))


def _filed(corpus: Corpus, mentions: Mentions) -> Filed:
    sources: dict[int, set[MentionPassage]] = defaultdict(set)
    rows = EvidenceSource.objects.filter(evidence__home__corpus=corpus)
    for link, mention, passage in rows.values_list("evidence", "mention", "passage"):
        sources[link].add(MentionPassage(mention, passage))
    links = Evidence.objects.filter(home__corpus=corpus).values_list(
        "pk", "home", "passage", "moved", "ruling", "set_aside"
    )
    return Filed(
        country=corpus.country,
        links=[
            FiledLink(
                pk,
                home,
                passage,
                frozenset(sources[pk]),
                moved,
                ruling == Evidence.Ruling.DROPPED,
                reason,
            )
            for pk, home, passage, moved, ruling, reason in links
            if pk in sources
        ],
        decided=_decided(corpus),
        records=mentions.records,
        in_force=mentions.in_force,
        repeats=mentions.repeats,
        predecessors=mentions.predecessors,
        displaced=mentions.displaced,
        joins=mentions.joins,
    )


def _decided(corpus: Corpus) -> dict[str, Decided]:
    # A comment outlasts the undoing of the split or addition that made its act.
    acts = corpus.acts.filter(last_decision__gt=0, retired=False, net="")
    rows = {
        row.pk: row
        for row in acts.values_list("pk", "name", "year", "status", "merged_into", named=True)
    }

    def rejected(pk: str) -> bool:
        above = rows[pk].merged_into
        return rejected(above) if above in rows else rows[pk].status == Act.Status.REJECTED

    return {pk: Decided(row.name, row.year, rejected(pk)) for pk, row in rows.items()}


def _write_acts(corpus: Corpus, filed: Filed, planned: FilingPlan, moment: int) -> set[str]:
    """Creates, renames, redirects and retires undecided acts. Returns the ids that changed."""
    columns = ("name", "year", "merged_into_id", "retired")
    now = {pk: tuple(row) for pk, *row in corpus.acts.values_list("pk", *columns)}
    wanted = {
        pk: (title.name[:NAME_LENGTH], title.year, None, False)
        for pk, title in planned.titles.items()
    }
    emptied = {link.home for link in filed.links} - filed.decided.keys() - wanted.keys()
    changes = wanted | {
        pk: (*now[pk][:2], planned.redirects.get(pk), pk not in planned.redirects) for pk in emptied
    }
    acts = [
        Act(pk=pk, corpus=corpus, refiled=moment, **dict(zip(columns, values, strict=True)))
        for pk, values in changes.items()
        if now.get(pk) != values
    ]
    Act.objects.bulk_create(
        acts,
        BATCH,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=[*columns, "refiled"],
    )
    return {act.pk for act in acts}


def _write_links(corpus: Corpus, filed: Filed, planned: FilingPlan, mentions: Mentions) -> set[str]:
    """Deletes, updates and creates links as planned. Returns the ids of the acts affected."""
    gone = [link for link in filed.links if link.id not in planned.kept]
    for batch in batches(link.id for link in gone):
        Evidence.objects.filter(pk__in=batch).delete()
    changed, sources = {link.home for link in gone}, []
    restated: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for link in filed.links:
        cited = planned.kept.get(link.id)
        if cited is None:
            continue
        if link.sources <= cited:
            sources += [(link.id, source) for source in cited - link.sources]
        else:
            EvidenceSource.objects.filter(evidence=link.id).delete()
            sources += [(link.id, source) for source in cited]
        is_decided = link.home in filed.decided
        # A decided act keeps the evidence that it was decided on, whatever the corpus shows later.
        is_fixed = is_decided and (cited == link.sources or not link.set_aside)
        reason = link.set_aside if is_fixed else mentions.set_aside(cited)
        if reason != link.set_aside:
            restated[reason, is_decided and not reason].append(link.id)
        if reason != link.set_aside or cited != link.sources:
            changed.add(link.home)
    for (reason, unread), links in restated.items():
        for batch in batches(links):
            Evidence.objects.filter(pk__in=batch).update(set_aside=reason, unread=unread)
    counted: dict[str, list[int]] = defaultdict(list)
    for link in filed.links:
        if link.passage and not (link.set_aside or link.dropped or link.moved):
            counted[link.home].append(link.passage)
    made = Evidence.objects.bulk_create(
        (
            Evidence(
                home_id=act,
                act_id=act,
                document_id=mentions.documents[min(source.mention for source in cited)],
                passage_id=passage,
                set_aside=mentions.set_aside(cited),
                unread=act in filed.decided
                and not (mentions.set_aside(cited) or mentions.is_within(passage, counted[act])),
            )
            for (act, passage), cited in planned.made.items()
        ),
        BATCH,
    )
    for row, cited in zip(made, planned.made.values(), strict=True):
        changed.add(row.home_id)
        sources += [(row.pk, source) for source in cited]
    EvidenceSource.objects.bulk_create(
        (
            EvidenceSource(evidence_id=link, mention_id=source.mention, passage_id=source.passage)
            for link, source in sources
        ),
        BATCH,
    )
    return changed
