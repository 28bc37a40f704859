"""Writes a release's methods note from the record of what was done."""

from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version

from django.db.models import Count

from extraction.lexicon.countries import load_country
from extraction.markdown_text import literal, literal_lines
from extraction.models import Corpus, Document, Page, Reading, Run, RunDocument
from extraction.runs.failures import failures_of
from review.agreement.reviewers import agreement_of
from review.audit.results import reports_of
from review.coding.settings import coders_agreement
from review.evaluation.precision import rejection_reasons
from review.method.terms import Instrument, Side
from review.models import Act, Verdict
from review.models.shocks import Release, Suggestion
from review.series.current import Dataset, count, spans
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
    sections = {
        "Documents": _documents(corpus),
        "Criteria": _criteria(corpus),
        "Extraction": _extraction(corpus),
        "Review": _review(dataset),
        "Audit": _audits(corpus),
        "Coding": _coding(dataset),
        "Warnings at signing": iter([warnings or "None."]),
    }
    body = (part for title, parts in sections.items() for part in (f"## {title}", *parts))
    return "\n\n".join(filter(None, [*opening, *body])) + "\n"


def _documents(corpus: Corpus) -> Iterator[str]:
    documents = corpus.documents.filter(status=Document.Status.READY)
    years = set(documents.values_list("year", flat=True))
    if not years:
        yield "The corpus holds no document that could be read."
        return
    pages = Page.objects.filter(document__in=documents)
    unread = pages.filter(state=Page.State.UNREAD).count()
    by_ocr = Reading.objects.filter(page__in=pages, current=True, source=Reading.Source.OCR)
    yield (
        f"{count(documents.count(), 'document')} of {literal(corpus.country)}, published in "
        f"{spans(filter(None, years))}, with {count(pages.count(), 'page')}: "
        f"{by_ocr.count():,} read by OCR and {unread:,} unread. "
        "documents.csv has the hash of each file."
    )


def _criteria(corpus: Corpus) -> Iterator[str]:
    announced = load_country(corpus.country).announcements_count
    yield (
        "A passage is evidence of a fiscal act if it refers to specific legislation, describes the "
        "change, is near-contemporaneous, concerns the national government's taxes or spending, "
        "and shows enactment or implementation. Near-contemporaneous means enacted in the "
        f"document's year or the {count(corpus.window, 'year')} before. A measure that is only "
        f"announced in a budget speech {'counts' if announced else 'does not count'}."
    )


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
    agreement = agreement_of(corpus)
    if agreement.count:
        ruled = acts.filter(review_state=Act.ReviewState.ADJUDICATED).count()
        kappa = "undefined" if agreement.kappa is None else f"{agreement.kappa:.2f}"
        yield (
            f"A second reviewer, blind to the first verdict, agreed on {agreement.agreed} of "
            f"{count(agreement.count, 'act')} (Cohen's kappa {kappa}). "
            f"Adjudicated: {count(ruled, 'act')}."
        )
    else:
        yield "No act had a blind second review."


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
    corpus, shock_rows = dataset.corpus, dataset.lines
    codings = [coding for status in dataset.coding_statuses if (coding := status.counted)]
    reasons = Counter(coding.no_shock for coding in codings if coding.no_shock)
    netted = sum(reasons.pop(side.reason, 0) for side in Side)
    why = ", ".join(f"{reason.replace('_', ' ')}: {n}" for reason, n in sorted(reasons.items()))
    yield (
        "Coding follows the narrative method of Christina Romer and David Romer. A shock is dated "
        "by the later of signing and taking effect: in that quarter if before its midpoint, and "
        "otherwise in the next. Its size is the expected change from the quarter before, at an "
        "annual rate. Deficit-driven and long-run shocks are exogenous."
    )
    imported = sum(one.shock.imported for one in shock_rows)
    unknown = sum(one.change.amount is None for one in shock_rows)
    overridden = sum(bool(one.shock.quarter) and not one.shock.imported for one in shock_rows)
    yield (
        f"The dataset has {count(len(shock_rows), 'shock')} from "
        f"{count(len({one.act for one in shock_rows}), 'act')}: {imported} imported from a file, "
        f"{unknown} of unknown size, and {overridden} with a quarter set by the coder. "
        f"Coded as no shock: {count(reasons.total(), 'act')}{f' ({why})' if why else ''}."
    )
    yield from _packages(dataset, netted)
    declared = dataset.protocol.coverage_start and dataset.protocol.coverage_end
    for side, scope in (("tax", "taxes"), ("spending", Instrument.SPENDING)):
        if any(row.within(scope) for row in shock_rows) and (covered := dataset.coverage(scope)):
            how = "as declared" if declared else "by its shocks where no end was declared"
            yield f"The {side} series covers {covered[0]} to {covered[1]}, {how}."
    for gdp in corpus.decisions.in_effect().filter(kind="gdp").order_by("pk"):
        yield f"{literal(gdp.summary)} ({gdp.at:%Y-%m-%d})."
    if twice := coders_agreement(corpus):
        settled = count(sum(coding.adjudicated for coding in codings), "act")
        yield f"Two blind coders agreed on {', '.join(map(str, twice))}. Adjudicated: {settled}."
    else:
        yield "No act had a blind second coding."
    asked = Suggestion.objects.filter(act__corpus=corpus, state=Suggestion.State.DONE)
    for model, prompt in sorted(set(asked.values_list("model", "prompt_hash"))):
        yield f"Coders could see suggestions from {literal(model)} (prompt hash {prompt})."
    if agreed := agreement_with_coders(corpus, dataset.coding_statuses):
        yield f"Their codings matched the suggested {', '.join(map(str, agreed))}."


def _packages(dataset: Dataset, netted: int) -> Iterator[str]:
    rows = [row for row in dataset.lines if row.act.package]
    if not rows:
        return
    packages = count(len({row.act.in_package for row in rows}), "package")
    yield (
        f"Of the shocks, {len(rows):,} belong to {packages}, and "
        f"{sum('motivation' in row.shock.inherits for row in rows):,} of those inherit its "
        "default motive. Steps from a path over fiscal years, each the change from the year "
        f"before: {sum(bool(row.shock.fiscal_year) for row in rows):,}."
    )
    if nets := sum(bool(one.act.net and one.counted) for one in dataset.coding_statuses):
        yield (
            f"Small measures were coded together: {count(netted, 'act')} in "
            f"{count(nets, 'net amount')}. A net amount is its package's stated total, less the "
            "measures coded separately. codings.csv has the working."
        )
