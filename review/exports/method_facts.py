"""What a release's methods note and the appendix both say of the method, in plain sentences."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from extraction.lexicon.countries import load_country
from extraction.models import Corpus, Document, Page, Reading
from extraction.runs.failures import failures_of, pages_unread
from review.agreement.reviewers import agreement_of
from review.coding.settings import coders_agreement
from review.method.terms import Instrument, Side
from review.models import Act
from review.models.shocks import Coding
from review.series.current import Dataset
from review.series.wording import count, spans, spans_in_words

CODING_RULES = (
    "Coding follows the narrative method of Christina Romer and David Romer. A shock is dated "
    "by the later of signing and taking effect: in that quarter if before its midpoint, and "
    "otherwise in the next. Its size is the expected change from the quarter before, at an "
    "annual rate. Deficit-driven and long-run shocks are exogenous."
)


def documents_read(corpus: Corpus) -> str:
    documents = corpus.documents.filter(status=Document.Status.READY)
    years = set(documents.values_list("year", flat=True))
    if not years:
        return "The corpus holds no document that could be read."
    pages = Page.objects.filter(document__in=documents)
    unread = pages.filter(state=Page.State.UNREAD).count()
    failed = documents.filter(pk__in=failures_of(documents))
    refused = sum(len(pages_unread(document)) for document in failed)
    by_ocr = Reading.objects.filter(page__in=pages, current=True, source=Reading.Source.OCR)
    return (
        f"The corpus ({load_country(corpus.country).name}) holds "
        f"{count(documents.count(), 'document')}, published "
        f"in {spans(filter(None, years))}, with {count(pages.count(), 'page')}: "
        f"{by_ocr.count():,} read by OCR and {unread:,} unread."
        + f" Extraction was refused or failed on {count(refused, 'page')}, unread too."
        * bool(refused)
    )


def criteria(corpus: Corpus) -> str:
    announced = load_country(corpus.country).announcements_count
    return (
        "A passage is evidence of a fiscal act if it refers to specific legislation, describes the "
        "change, is near-contemporaneous, concerns the national government's taxes or spending, "
        "and shows enactment or implementation. Near-contemporaneous means enacted in the "
        f"document's year or the {count(corpus.window, 'year')} before. A measure that is only "
        f"announced in a budget speech {'counts' if announced else 'does not count'}."
    )


def second_review(corpus: Corpus) -> str:
    agreement = agreement_of(corpus)
    if not agreement.count:
        return "No act had a blind second review."
    ruled = corpus.acts.live().filter(net="", review_state=Act.ReviewState.ADJUDICATED).count()
    kappa = "undefined" if agreement.kappa is None else f"{agreement.kappa:.2f}"
    return (
        f"A second reviewer, blind to the first verdict, agreed on {agreement.agreed} of "
        f"{count(agreement.count, 'act')} (Cohen's kappa {kappa}). "
        f"Adjudicated: {count(ruled, 'act')}."
    )


def shocks_coded(dataset: Dataset) -> str:
    rows = dataset.lines
    reasons = Counter(
        coding.no_shock
        for coding in _counted(dataset)
        if coding.no_shock and not Side.netted_by(coding.no_shock)
    )
    why = ", ".join(f"{reason.replace('_', ' ')}: {n}" for reason, n in sorted(reasons.items()))
    imported = sum(row.shock.imported for row in rows)
    unknown = sum(row.change.amount is None for row in rows)
    overridden = sum(bool(row.shock.quarter) and not row.shock.imported for row in rows)
    return (
        f"The dataset has {count(len(rows), 'shock')} from "
        f"{count(len({row.act for row in rows}), 'act')}: {imported} imported from a file, "
        f"{unknown} of unknown size, and {overridden} with a quarter set by the coder. "
        f"Borderline: {count(sum(bool(row.alternative) for row in rows), 'shock')}. "
        f"Coded as no shock: {count(reasons.total(), 'act')}{f' ({why})' if why else ''}."
    )


def packages(dataset: Dataset) -> Iterator[str]:
    rows = [row for row in dataset.lines if row.act.package]
    if not rows:
        return
    yield (
        f"Of the shocks, {len(rows):,} belong to "
        f"{count(len({row.act.in_package for row in rows}), 'package')}, and "
        f"{sum('motivation' in row.shock.inherits for row in rows):,} of those inherit its "
        "default motive. Steps from a path over fiscal years, each the change from the year "
        f"before: {sum(bool(row.shock.fiscal_year) for row in rows):,}."
    )
    if nets := sum(bool(one.act.net and one.counted) for one in dataset.coding_statuses):
        netted = sum(bool(Side.netted_by(coding.no_shock)) for coding in _counted(dataset))
        yield (
            f"Small measures were coded together: {count(netted, 'act')} in "
            f"{count(nets, 'net amount')}. A net amount is its package's stated total, less the "
            "measures coded separately."
        )


def coverage(dataset: Dataset) -> Iterator[str]:
    start = "as declared" if dataset.protocol.coverage_start else "its first shock"
    end = "as declared" if dataset.protocol.coverage_end else "its last change"
    for side, scope in (("tax", "taxes"), ("spending", Instrument.SPENDING)):
        if any(row.within(scope) for row in dataset.lines) and (covered := dataset.coverage(scope)):
            (first, _), (_, last) = covered[0], covered[-1]
            gaps = [(one[1] + 1, other[0] + -1) for one, other in pairwise(covered)]
            but = f", except {spans_in_words(gaps)}" if gaps else ""
            yield f"The {side} series covers {first} ({start}) to {last} ({end}){but}."


def second_coding(dataset: Dataset) -> str:
    if not (twice := coders_agreement(dataset.corpus)):
        return "No act had a blind second coding."
    settled = count(sum(coding.adjudicated for coding in _counted(dataset)), "act")
    return f"Two blind coders agreed on {', '.join(map(str, twice))}. Adjudicated: {settled}."


def _counted(dataset: Dataset) -> list[Coding]:
    return [coding for status in dataset.coding_statuses if (coding := status.counted)]
