"""The tables that can be exported, for the command and the downloads."""

from dataclasses import dataclass, field

from extraction.errors import Refused
from extraction.models import Corpus
from extraction.spreadsheets.writer import Table
from review.exports import evidence_tables, quotes_table, shock_tables
from review.exports.series_tables import series_table
from review.method.terms import instrument_named
from review.series.current import SCOPES, Dataset, source_warnings
from review.series.rows import TAXES
from review.series.sourcing import Sourcing
from review.series.variants import Borderline, Variant

DESCRIPTIONS = {
    "acts": "One row for each act.",
    "passages": "The evidence, with its document and page.",
    "quotes": "The likeliest sentences for each act's motive, size and date. Slow the first time.",
    "shocks": "Each coded change, with its quarter, amount, motivation and sources.",
    "quarterly": "The series, by motivation and in percent of GDP.",
    "annual": "The same by calendar year, with the shocks that are known only to their year.",
    "documents": "What was read, with each file's hash.",
    "pages": "The cleaned text of every page.",
}
SERIES = ("quarterly", "annual")
_EVIDENCE = {
    "acts": evidence_tables.acts_table,
    "passages": evidence_tables.passages_table,
    "quotes": quotes_table.quotes_table,
    "documents": evidence_tables.documents_table,
    "pages": evidence_tables.pages_table,
}


@dataclass(frozen=True)
class Export:
    table: Table
    warnings: list[str] = field(default_factory=list)


def export(
    corpus: Corpus,
    name: str,
    *,
    everything: bool = False,
    instrument: str = "",
    borderline: Borderline = Borderline.KEEP,
) -> Export:
    if borderline is not Borderline.KEEP and name not in SERIES:
        raise Refused("Borderline shocks can be varied only in quarterly and annual.")
    if name in _EVIDENCE:
        if instrument:
            raise Refused("An instrument can be chosen only for shocks, quarterly and annual.")
        warnings = source_warnings(corpus) if name in ("acts", "passages") else []
        return Export(_EVIDENCE[name](corpus, everything), warnings)
    scope, dataset = scope_named(instrument), Dataset(corpus)
    warnings = dataset.warnings(scope)
    if name in SERIES:
        warnings += dataset.variant_warnings(scope)
        if everything:
            warnings.append("The series sums accepted acts only, whatever --all says.")
        variant = Variant(scope, borderline)
        return Export(series_table(dataset, variant, annual=name == "annual"), warnings)
    rows = dataset.lines + dataset.left_out if everything else dataset.lines
    chosen = [row for row in rows if not instrument or row.within(scope)]
    warnings += Sourcing(corpus, chosen).warnings()
    return Export(shock_tables.shocks_table(dataset, chosen), warnings)


def scope_named(instrument: str) -> str:
    if instrument.lower() in ("", "tax", TAXES):
        return TAXES
    try:
        return instrument_named(instrument).value
    except ValueError:
        raise Refused(
            f"{instrument!r} is not an instrument. Choose one of {', '.join(SCOPES)}; "
            "taxes and spending are never summed together."
        ) from None
