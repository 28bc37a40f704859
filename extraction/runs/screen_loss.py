"""Says what a run's sample of the screened-out pages suggests that the screen lost."""

from collections.abc import Sequence
from dataclasses import dataclass

from extraction.extractors.screening import Screened
from extraction.grouping.consolidation import Entry, Join, Records
from extraction.intervals import weighted_share
from extraction.models import Run, RunDocument


@dataclass(frozen=True)
class ScreenLoss:
    sampled: int
    telling: int
    """How many of the sampled pages held evidence of an act."""
    left_out: int
    """The pages with text that the sample stands for."""
    likely: int
    most: int
    """How many of those hold evidence: this and `likely` are the 95% bound and the estimate."""
    lone: Sequence[tuple[str, int]]
    """The name and a mention of each act that only sampled pages gave."""


def measure(run: Run, entries: Sequence[Entry], records: Records) -> ScreenLoss | None:
    parts = run.documents.newest().filter(state=RunDocument.State.DONE).select_related("document")
    weights: dict[tuple[str, int], float] = {}
    for part in parts:
        count = sum(why != Screened.BLANK for why in part.screened.values())
        weights |= {(part.document.sha256, n): count / len(part.sampled) for n in part.sampled}
    if not weights:
        return None
    ours = set(run.chunks.values_list("pk", flat=True))
    telling: set[tuple[str, int]] = set()
    lone = []
    for entry in entries:
        # A passage that runs on to a page that was kept would have been seen there.
        spots = [
            {(record.document, place.page), (record.document, place.last_page)}
            for record in map(records.__getitem__, entry.mentions)
            if record.chunk in ours
            for place in record.places
        ]
        sampled = [pages for pages in spots if pages <= weights.keys()]
        telling.update(*sampled)
        if spots and sampled == spots:
            lone.append((entry.name, entry.mentions[0]))
    found = weighted_share([(page in telling, weight) for page, weight in weights.items()])
    most = round(found.high * found.total)
    return ScreenLoss(len(weights), len(telling), found.total, found.count, most, lone)


def report(run: Run) -> str:
    """Returns the finding in words, or "" if the run has had no sample read."""
    if not run.screen_loss:
        return ""
    loss = ScreenLoss(**run.screen_loss)
    joins = (Join(*row) for span in run.present_spans.defer("entries") for row in span.joins)
    joined = {pk for join in joins for entry in join.entries for pk in entry}
    lone = [name for name, mention in loss.lone if mention not in joined]
    said = (
        f"As a check on the screen, {loss.sampled:,} of the pages that it would have left out "
        f"{'was' if loss.sampled == 1 else 'were'} read too, and {loss.telling or 'none'} held "
        f"evidence of an act. That suggests evidence on about {loss.likely:,} of the other "
        f"{loss.left_out:,}, and on {loss.most:,} at most."
    )
    if lone:
        return (
            f"{said} Found only in the sample: {'; '.join(lone)}. So other acts are probably "
            "missed: to read every page, extract again without the screen."
        )
    return f"{said} No act was found only in the sample." if loss.telling else said
