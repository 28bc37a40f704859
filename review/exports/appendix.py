"""The narrative appendix: one HTML file with the method, the series and an exhibit for each act."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.template.loader import render_to_string

from extraction.models import Document
from review.coding.citations import CitationIndex
from review.exports import method_facts
from review.exports.exhibits import Exhibit, Listed, date_in_words
from review.exports.quotations import Quotations
from review.method.terms import NO_SHOCK_REASONS, Motivation, Side
from review.models import Act
from review.models.shocks import Release
from review.series.chart import Chart, Scale, chart
from review.series.current import SCOPES, Dataset
from review.series.rows import ShockRow
from review.series.sourcing import Sourcing
from review.series.variants import Variant

APPENDIX = "appendix"


@dataclass(frozen=True)
class Figure:
    caption: str
    chart: Chart


def appendix(dataset: Dataset, release: Release | None = None) -> bytes:
    """Returns the file. It holds no time but a release's, so the same data gives the same bytes."""
    corpus, exhibits = dataset.corpus, _exhibits(dataset)
    no_shock, uncoded = _without_exhibit(dataset, exhibits)
    undecided = corpus.acts.filter(status__in=(Act.Status.PROPOSED, Act.Status.DEFERRED))
    gdp_imports = corpus.decisions.in_effect().filter(kind="gdp").order_by("pk")
    context = {
        "corpus": corpus,
        "release": release,
        "currency": dataset.currency,
        "sources": [method_facts.documents_read(corpus), method_facts.criteria(corpus)],
        "rules": method_facts.CODING_RULES,
        "motives": list(Motivation),
        "counts": [
            " ".join([method_facts.shocks_coded(dataset), *method_facts.packages(dataset)]),
            Sourcing(corpus, dataset.lines).counts(),
            f"{method_facts.second_review(corpus)} {method_facts.second_coding(dataset)}",
        ],
        "coverage": list(method_facts.coverage(dataset)),
        "gdp_imports": gdp_imports.values_list("summary", flat=True),
        "warnings": dataset.coding_warnings(),
        "cautions": [(SCOPES[side], dataset.series_warnings(side)) for side in dataset.sides],
        "figures": list(_figures(dataset)),
        "exhibits": exhibits,
        "no_shock": no_shock,
        "uncoded": uncoded,
        "undecided": undecided.count(),
        "documents": _cited(exhibits),
    }
    return render_to_string("exports/appendix/appendix.html", context).encode()


def dataset_warnings(dataset: Dataset) -> list[str]:
    """Returns what to know before publishing the shocks of both sides, and their narrative."""
    series = (warning for side in dataset.sides for warning in dataset.series_warnings(side))
    sourcing = Sourcing(dataset.corpus, dataset.lines).warnings()
    return [*dataset.coding_warnings(), *sourcing, *dict.fromkeys(series)]


def _exhibits(dataset: Dataset) -> list[Exhibit]:
    quotations = Quotations(CitationIndex(dataset.corpus), (row.shock for row in dataset.lines))
    rows: dict[Act, list[ShockRow]] = defaultdict(list)
    for row in dataset.lines:
        rows[row.act].append(row)
    exhibits = [
        Exhibit(status, rows[status.act], dataset.gdp, quotations)
        for status in dataset.coding_statuses
        if status.act in rows
    ]
    # A package's measures stay together, with its net amounts after them.
    return sorted(exhibits, key=lambda one: (one.date, one.act.package, one.act.net, one.quarter))


def _without_exhibit(
    dataset: Dataset, exhibits: list[Exhibit]
) -> tuple[list[Listed], list[Listed]]:
    """Returns the acts that have no shock, and those with no coding that counts yet.

    A measure in a net amount is neither: it is added to the exhibit of that amount.
    """
    shown = {one.act for one in exhibits}
    nets = {(one.act.in_package, Side(one.act.net).reason): one for one in exhibits if one.act.net}
    no_shock: list[Listed] = []
    uncoded = []
    for status in dataset.coding_statuses:
        act, coding = status.act, status.counted
        if act in shown:
            continue
        if coding and coding.no_shock:
            date = date_in_words(coding.date_signed or coding.date_announced)
            net = nets.get((act.in_package, coding.no_shock))
            among = net.measures if net else no_shock
            among.append(Listed(act, NO_SHOCK_REASONS[coding.no_shock], date, coding.note))
        elif coding and act.net:
            no_shock.append(Listed(act, "The measures coded separately make up the whole total"))
        else:
            uncoded.append(Listed(act, status.state.label))
    return no_shock, uncoded


def _figures(dataset: Dataset) -> Iterator[Figure]:
    billions = f"billions{f' of {dataset.currency}' * bool(dataset.currency)} at an annual rate"
    for side in dataset.sides:
        points = dataset.points(Variant(side))
        drawn = [point for point in points if point.covered and (point.changes or point.undated)]
        has_gdp = [bool(point.gdp) for point in drawn]
        # Where GDP is missing, only the second chart can draw the shocks.
        scales = {Scale.PERCENT: any(has_gdp), Scale.BILLIONS: not all(has_gdp)}
        for scale in filter(scales.get, scales):
            if figure := chart(points, scale):
                unit = billions if scale is Scale.BILLIONS else "percent of GDP"
                yield Figure(f"{SCOPES[side]}, in {unit}", figure)
    for tax in dataset.taxes:
        rates = Variant(tax, rates=True)
        if rates.select(dataset.lines).rows and (
            figure := chart(dataset.points(rates), Scale.RATE)
        ):
            yield Figure(f"{SCOPES[tax]}: changes of rate, in percentage points", figure)


def _cited(exhibits: list[Exhibit]) -> list[Document]:
    documents = {
        quotation.document
        for exhibit in exhibits
        for evidence in exhibit.evidence
        for _, quotation, _ in evidence.cited
        if quotation.document
    }
    return sorted(documents, key=lambda one: (one.year or 0, one.month or 0, one.name, one.sha256))
