"""Scores as plain text and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from review.evaluation.crosscheck import Comparison
from review.evaluation.recall import KnownActOutcome
from review.evaluation.report import Metric, Score, ScoredShare, table


def as_text(scores: Sequence[Score], comparisons: Sequence[Comparison]) -> str:
    lines = list(_figures(scores))
    for score, comparison in zip(scores, comparisons, strict=True):
        if len(scores) > 1:
            lines += ["", f"== {score.label} =="]
        lines += [*_details(score), *_paired(score), *_disagreements(comparison)]
    return printable(lines)


def printable(lines: Sequence[str]) -> str:
    """Joins lines. A document's text may hold control characters, which a terminal would obey."""
    return "".join("".join(filter(str.isprintable, line)).rstrip() + "\n" for line in lines)


def _figures(scores: Sequence[Score]) -> Iterator[str]:
    rows = [
        ["", "Target", *(score.label for score in scores)],
        ["Documents", "", *(str(score.findings.documents) for score in scores)],
        ["Acts offered", "", *(str(score.offered) for score in scores)],
        ["Not yet reviewed", "", *(str(score.undecided) for score in scores)],
    ]
    for metric, cells in table(scores):
        target = f"{metric.target:.0%}" if metric.target else ""
        rows.append([metric.label, target, *(_cell(cell, metric) for cell in cells)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "   ".join(text.ljust(width) for text, width in zip(row, widths, strict=True))
    yield ""
    yield "Ranges are 95% intervals."


def _cell(cell: ScoredShare, metric: Metric) -> str:
    if not (share := cell.share):
        return metric.lacking
    figures = f"{share.percent} ({share.count}/{share.total}; {share.interval})"
    return f"{figures} {cell.against_target}"


def _details(score: Score) -> Iterator[str]:
    if score.findings.unfinished:
        yield f"Documents that are not fully extracted: {score.findings.unfinished}."
    if score.examples:
        yield f"Left out, as the prompt's examples: {'; '.join(score.examples)}."
    for covered, heading in ((True, "Missed"), (False, "Missed, with no document of their time")):
        if missed := [outcome for outcome in score.missed if outcome.covered == covered]:
            yield from ("", f"{heading} ({len(missed)})")
        for outcome in missed:
            yield f"  {outcome.known.year}  {outcome.known.name}"
            if near := outcome.candidate:
                yield f"        {outcome.why}: {near.name} ({near.year or 'no year'})"
            elif covered:
                yield f"        {outcome.why}"


def _paired(score: Score) -> Iterator[str]:
    if paired := [one for one in score.outcomes if one.state == "found" and one.why]:
        yield from ("", f"Found under another name, by date and tax ({len(paired)})")
    for one in paired:
        yield f"  {one.known.year}  {one.known.name} = {one.candidate and one.candidate.name}"


def _disagreements(comparison: Comparison) -> Iterator[str]:
    yield ""
    yield (
        f"The classifier and the extractor disagree on {comparison.differing} "
        f"of {comparison.checked} passages"
    )
    for found in comparison.disagreements:
        yield f"  {found.quote.document.name}, page {found.quote.page}: {found.act.name}"
        yield f"        Extractor: {found.extractor}. Classifier: {found.classifier}."
        yield f'        "{found.quote.text}"'
    if more := comparison.differing - len(comparison.disagreements):
        yield f"  and {more} more, which --format json lists"


def as_json(scores: Sequence[Score], comparisons: Sequence[Comparison]) -> dict[str, Any]:
    return {"runs": [_run(*pair) for pair in zip(scores, comparisons, strict=True)]}


def _run(score: Score, comparison: Comparison) -> dict[str, Any]:
    metrics = {
        metric.key: share
        and {
            "value": round(share.value, 4),
            "count": share.count,
            "total": share.total,
            "low": round(share.low, 4),
            "high": round(share.high, 4),
            "target": metric.target,
        }
        for metric, [(share, _)] in table([score])
    }
    return {
        "run": score.findings.scope.key,
        "documents": score.findings.documents,
        "unfinished_documents": score.findings.unfinished,
        "offered": score.offered,
        "undecided": score.undecided,
        **metrics,
        "examples": score.examples,
        "known": [_outcome(outcome) for outcome in score.outcomes],
        "passages_checked": comparison.checked,
        "disagreements": [
            {
                "act_id": found.act.pk,
                "act_name": found.act.name,
                "document": found.quote.document.name,
                "page": found.quote.page,
                "url": found.quote.url,
                "text": found.quote.text,
                "extractor": found.extractor,
                "classifier": found.classifier,
                "reasoning": found.reasoning,
            }
            for found in comparison.disagreements
        ],
    }


def _outcome(outcome: KnownActOutcome) -> dict[str, Any]:
    near = outcome.candidate
    return {
        "act_name": outcome.known.name,
        "year": outcome.known.year,
        "outcome": outcome.state,
        "covered": outcome.covered,
        "why": outcome.why,
        "candidate": near
        and {"act_id": near.act and near.act.pk, "act_name": near.name, "year": near.year},
    }
