"""Writes a release's methods note from the record of what was done."""

from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.metadata import version

from django.db.models import Count

from extraction.markdown_text import literal, literal_lines
from extraction.models import Corpus, Run, RunDocument
from extraction.runs.failures import failures_of
from review.audit.results import reports_of
from review.evaluation.precision import rejection_reasons
from review.exports import method_facts
from review.models import Act, Verdict
from review.models.shocks import Release, Suggestion
from review.series.current import Dataset
from review.series.sourcing import Sourcing
from review.series.wording import count
from review.suggestions.tasks import agreement_with_coders


def methods_note(dataset: Dataset, release: Release) -> str:
    corpus = dataset.corpus
    opening = [
        f"# Methods: {literal(corpus.name)}, release {release.number}",
        f"Signed off by {literal(release.by.get_username())} on {release.at:%Y-%m-%d}, with "
        f"Shockbook {version('shockbook')}. This note is generated from the corpus's records.",
        "The country and its documents are invented." if corpus.invented else "",
        literal_lines(release.note),
    ]
    warnings = "\n".join(f"- {literal(warning)}" for warning in release.warnings)
    sections: dict[str, Iterable[str]] = {
        "Documents": [
            literal(method_facts.documents_read(corpus)),
            "documents.csv has the hash of each file.",
        ],
        "Criteria": [method_facts.criteria(corpus)],
        "Extraction": _extraction(corpus),
        "Review": _review(dataset),
        "Audit": _audits(corpus),
        "Coding": _coding(dataset),
        "Warnings at signing": [warnings or "None."],
    }
    body = (part for title, parts in sections.items() for part in (f"## {title}", *parts))
    return "\n\n".join(filter(None, [*opening, *body])) + "\n"


def _extraction(corpus: Corpus) -> Iterator[str]:
    done = RunDocument.objects.filter(run__corpus=corpus, state=RunDocument.State.DONE)
    documents, screened = Counter[int](), Counter[int]()
    # A run does a document twice if it is edited meanwhile.
    parts = done.order_by("pk").values_list("run", "document", "screened")
    for (run_id, _), left_out in {(run, doc): pages for run, doc, pages in parts}.items():
        documents[run_id] += 1
        screened[run_id] += len(left_out)
    rows = [
        f"| {run.started_at:%Y-%m-%d} | {run.extractor} | {_model_of(run)} | "
        f"{run.prompt_hash or 'none'} | {run.options.get('samples', '') if run.model else ''} | "
        f"{run.state} | {documents[run.pk]} | {screened[run.pk]} |"
        for run in corpus.runs.order_by("pk")
    ]
    header = "| started | extractor | model | prompt hash | samples | state | documents | "
    header += "pages screened out |"
    yield "\n".join([header, "|---" * 8 + "|", *rows]) if rows else "No extractor was run."
    if failed := len(failures_of(corpus.documents.all())):
        yield (
            f"Extraction failed in all or part of {count(failed, 'document')}, so acts there may "
            "be missing. The warnings below and documents.csv give the pages and the causes."
        )


def _model_of(run: Run) -> str:
    return literal(run.model) or f"edition {run.edition}"


def _review(dataset: Dataset) -> Iterator[str]:
    corpus = dataset.corpus
    acts = corpus.acts.live().filter(net="")
    statuses = dict(acts.order_by().values_list("status").annotate(Count("pk")))
    found = acts.filter(evidence__sources__isnull=False).exclude(status=Act.Status.SET_ASIDE)
    offered = (
        found.filter(evidence__sources__isnull=False, evidence__set_aside="").distinct().count()
    )
    kinds = corpus.decisions.in_effect()
    reasons = Counter(rejection_reasons(corpus).values())
    why = "; ".join(
        f"{Verdict.Reason(reason).label.lower()}: {n}" for reason, n in sorted(reasons.items())
    )
    counts = {
        "Found by an extractor and offered for review, after merges": offered,
        "Set aside by an extractor": statuses.get(Act.Status.SET_ASIDE, 0),
        "Of those, doubtful": acts.doubtful().count(),
        "Set aside at first, then rescued or judged": found.distinct().count() - offered,
        "Added by a reviewer": kinds.filter(kind="add").count(),
        "With a passage rescued from the set-aside list": acts.filter(
            decisions__in=kinds.filter(kind="rescue")
        )
        .distinct()
        .count(),
        "Accepted by importing a file": acts.filter(review_state=Act.ReviewState.IMPORTED).count(),
        "Merged into another act by a reviewer": corpus.acts.filter(
            merged_into__isnull=False, last_decision__gt=0
        ).count(),
        "Accepted, in all": statuses.get(Act.Status.ACCEPTED, 0),
        f"Rejected ({why})" if why else "Rejected": statuses.get(Act.Status.REJECTED, 0),
        "Undecided or deferred": sum(statuses.get(one, 0) for one in ("proposed", "deferred")),
    }
    yield "\n".join(
        ["| acts | number |", "|---|---|", *(f"| {k} | {n} |" for k, n in counts.items())]
    )
    if outside := reasons[Verdict.Reason.OUTSIDE_STUDY]:
        yield (
            f"Rejected as real, but outside this study: {count(outside, 'act')}. Such a rejection "
            "is a choice of scope, and does not count against the extractor's precision."
        )
    yield method_facts.second_review(corpus)


def _audits(corpus: Corpus) -> Iterator[str]:
    reports = reports_of(corpus)
    if not reports:
        yield "No audit was made, so the number of missed acts has not been estimated."
    for report in reports:
        text = (
            f"Audit {report.audit.number} (seed {report.audit.seed}) drew {report.drawn} of the "
            f"{report.population:,} pages that had yielded no act. Of {report.checked} checked, "
            f"{report.missed} held missed evidence, "
            f"which gave {count(len(report.new_acts), 'new act')}."
        )
        if estimate := report.estimate:
            text += (
                f" That implies about {estimate.pages:,.0f} such pages in all (95% interval "
                f"{estimate.low:,.0f} to {estimate.high:,.0f})."
            )
        yield text if report.complete else f"{text} It was not finished."


def _coding(dataset: Dataset) -> Iterator[str]:
    corpus = dataset.corpus
    yield method_facts.CODING_RULES
    yield method_facts.shocks_coded(dataset)
    yield Sourcing(corpus, dataset.lines).counts()
    yield from method_facts.packages(dataset)
    yield "appendix.html has each act's narrative and quotations, and codings.csv the working."
    yield from method_facts.coverage(dataset)
    for gdp in corpus.decisions.in_effect().filter(kind="gdp").order_by("pk"):
        yield f"{literal(gdp.summary)} ({gdp.at:%Y-%m-%d})."
    yield method_facts.second_coding(dataset)
    asked = Suggestion.objects.filter(act__corpus=corpus, state=Suggestion.State.DONE)
    for model, prompt in sorted(set(asked.values_list("model", "prompt_hash"))):
        yield f"Coders could see suggestions from {literal(model)} (prompt hash {prompt})."
    if agreed := agreement_with_coders(corpus, dataset.coding_statuses):
        yield f"Their codings matched the suggested {', '.join(map(str, agreed))}."
