"""Files a corpus's extracted acts under acts. Doing it again changes nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from django.db import transaction

from extraction import jobs
from extraction.finding.grouping import Sighting, group
from extraction.models import Corpus, Document, ExtractedAct, ExtractedPassage, RunDocument
from extraction.reading.view import Place
from review.checkpoint.log import latest_decision
from review.checkpoint.placing import Filed, Link, Plan, plan
from review.checkpoint.summary import BATCH, batches, refresh
from review.models import Act, Decision, Evidence, EvidenceSource
from review.models.acts import NAME_LENGTH, new_act_id

NAMING = ("add", "import", "rename", "split")


@jobs.task(jobs.Priority.FILE)
def file_acts(corpus_id: int) -> None:
    corpus = Corpus.objects.get(pk=corpus_id)
    mentions = _Mentions(corpus)
    # Grouping is the slow part, and reviewers need not wait for it.
    groups = group(mentions.sightings, corpus.country)
    with transaction.atomic():
        corpus.lock()
        filed = _filed(corpus, mentions.passages)
        planned = plan(groups, filed, new_act_id)
        changed = _write_acts(corpus, filed, planned)
        changed |= _write_links(corpus, filed, planned, mentions)
        refresh(corpus, changed)
    # Removing or restoring a document changes what a decided act shows, though no link moves.
    for batch in batches(filed.decided - changed):
        with transaction.atomic():
            corpus.lock()
            refresh(corpus, batch)


class _Mentions:
    """The mentions in force, and those others that decided acts rest on."""

    def __init__(self, corpus: Corpus) -> None:
        self.sightings: list[Sighting] = []
        self.passages: dict[int, list[int | None]] = {}
        self.documents: dict[int, int] = {}
        self.reasons: dict[int, str] = {}
        # Mentions first: one that is stored meanwhile waits for the next filing, and is whole.
        rows = list(
            ExtractedAct.objects.filter(document__corpus=corpus).values_list(
                *("pk", "name", "year", "named", "aliases", "topics", "package", "set_aside"),
                *("confidence", "document_id", "chunk__run_document"),
                named=True,
            )
        )
        cited: dict[int, dict[int, Place]] = defaultdict(dict)
        for mention, passage, *place in ExtractedPassage.objects.filter(
            mention__document__corpus=corpus
        ).values_list("mention", "passage", *(f"passage__{part}" for part in Place._fields)):
            cited[mention][passage] = Place(*place)
        documents = corpus.documents.in_bulk()
        outdated = outdated_work(corpus)
        relied_on = set(
            EvidenceSource.objects.filter(
                evidence__home__corpus=corpus, evidence__home__last_decision__gt=0
            ).values_list("mention", flat=True)
        )
        for row in rows:
            document = documents[row.document_id]
            self.documents[row.pk], self.reasons[row.pk] = document.pk, row.set_aside
            withdrawn = document.status == Document.Status.WITHDRAWN
            if not withdrawn and row.chunk__run_document not in outdated:
                self.passages[row.pk] = [*cited[row.pk]] or [None]
            elif row.pk not in relied_on:
                continue
            self.sightings.append(
                Sighting(
                    id=row.pk,
                    name=row.name,
                    year=row.year,
                    named=row.named,
                    aliases=tuple(row.aliases),
                    topics=tuple(row.topics),
                    package=row.package,
                    offered=not row.set_aside,
                    confidence=row.confidence,
                    document=document.sha256,
                    document_year=document.year or 0,
                    places=tuple(sorted(cited[row.pk].values())),
                )
            )

    def set_aside(self, mentions: Iterable[int]) -> str:
        """A link is set aside only when all its mentions are, and for their commonest reason."""
        reasons = Counter(self.reasons[mention] for mention in mentions)
        return "" if "" in reasons else max(sorted(reasons), key=reasons.__getitem__)


def outdated_work(corpus: Corpus) -> set[int]:
    """Work on a document that the same extractor has since done again, after a correction."""
    parts = list(
        RunDocument.objects.filter(run__corpus=corpus)
        .order_by("revision")
        .values_list("pk", "document", "run__extractor", "revision", "state")
    )
    done = RunDocument.State.DONE
    latest = {(doc, by): revision for _, doc, by, revision, state in parts if state == done}
    return {pk for pk, doc, by, revision, _ in parts if revision < latest.get((doc, by), 0)}


def _filed(corpus: Corpus, passages: Mapping[int, list[int | None]]) -> Filed:
    sources: dict[int, set[int]] = defaultdict(set)
    rows = EvidenceSource.objects.filter(evidence__home__corpus=corpus)
    for link, mention in rows.values_list("evidence", "mention"):
        sources[link].add(mention)
    links = Evidence.objects.filter(home__corpus=corpus).values_list(
        "pk", "home", "passage", "moved"
    )
    naming = Decision.objects.standing().filter(corpus=corpus, kind__in=NAMING)
    christened = corpus.acts.filter(pk__in=naming.values("acts"))
    return Filed(
        links=[
            Link(pk, home, passage, frozenset(sources[pk]), moved)
            for pk, home, passage, moved in links
            if pk in sources
        ],
        decided=frozenset(corpus.acts.filter(last_decision__gt=0).values_list("pk", flat=True)),
        christened=list(christened.values_list("pk", "name", "year")),
        passages=passages,
    )


def _write_acts(corpus: Corpus, filed: Filed, planned: Plan) -> set[str]:
    columns = ("name", "year", "merged_into_id", "retired")
    now = {pk: tuple(row) for pk, *row in corpus.acts.values_list("pk", *columns)}
    wanted = {
        pk: (title.name[:NAME_LENGTH], title.year, None, False)
        for pk, title in planned.titles.items()
    }
    emptied = {link.home for link in filed.links} - filed.decided - wanted.keys()
    changes = wanted | {
        pk: (*now[pk][:2], planned.redirects.get(pk), pk not in planned.redirects) for pk in emptied
    }
    acts = [
        Act(pk=pk, corpus=corpus, **dict(zip(columns, values, strict=True)))
        for pk, values in changes.items()
        if now.get(pk) != values
    ]
    Act.objects.bulk_create(
        acts, BATCH, update_conflicts=True, unique_fields=["id"], update_fields=columns
    )
    return {act.pk for act in acts}


def _write_links(corpus: Corpus, filed: Filed, planned: Plan, mentions: _Mentions) -> set[str]:
    moment = latest_decision(corpus)
    changed, sources = set(), []
    gone = [link for link in filed.links if link.id not in planned.kept]
    for batch in batches(link.id for link in gone):
        Evidence.objects.filter(pk__in=batch).delete()
    changed |= {link.home for link in gone}
    for link in filed.links:
        cited = planned.kept.get(link.id)
        if cited is None or cited == link.mentions:
            continue
        changed.add(link.home)
        sources += [(link.id, mention) for mention in cited - link.mentions]
        if lost := link.mentions - cited:
            EvidenceSource.objects.filter(evidence=link.id, mention__in=lost).delete()
        reason = mentions.set_aside(cited)
        if reason != mentions.set_aside(link.mentions):
            news = moment if link.home in filed.decided and not reason else None
            Evidence.objects.filter(pk=link.id).update(set_aside=reason, arrived_after=news)
    made = Evidence.objects.bulk_create(
        (
            Evidence(
                home_id=act,
                act_id=act,
                document_id=mentions.documents[min(cited)],
                passage_id=passage,
                set_aside=mentions.set_aside(cited),
                arrived_after=moment if act in filed.decided else None,
            )
            for act, passage, cited in planned.made
        ),
        BATCH,
    )
    for row, (act, _, cited) in zip(made, planned.made, strict=True):
        changed.add(act)
        sources += [(row.pk, mention) for mention in cited]
    EvidenceSource.objects.bulk_create(
        (EvidenceSource(evidence_id=link, mention_id=mention) for link, mention in sources), BATCH
    )
    return changed
