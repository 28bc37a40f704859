"""Says what a file of GDP would change, and then stores it."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from django.db import transaction

from extraction.access import User
from extraction.errors import Refused
from extraction.lexicon.countries import load_country
from extraction.models import Corpus
from extraction.spreadsheets.writer import plain_number
from review.coding.decisions import currencies
from review.decisions.log import deciding
from review.imports.gdp_table import GdpFile
from review.imports.read_gdp import JUMP, Figures, GdpReading, read_gdp
from review.method.entries import Change
from review.models.shocks import Gdp
from review.series.current import Dataset, implausible_shares
from review.series.wording import count


@dataclass(frozen=True)
class GdpPlan:
    reading: GdpReading
    held: Figures
    changes: list[Change]
    """The corpus's shocks, by whose shares of it GDP can be checked."""

    @cached_property
    def revised(self) -> Figures:
        """The factor by which each figure that is replaced would change."""
        new = self.reading.values
        return {one: new[one] / old for one, old in self.held.items() if new.get(one, old) != old}

    @property
    def is_unchanged(self) -> bool:
        return self.reading.values.items() <= self.held.items()

    @property
    def summary(self) -> str:
        values = self.reading.values
        span = f"{count(len(values), 'quarter')}, {min(values)} to {max(values)}"
        return span + f", {len(self.revised)} revised" * bool(self.revised)

    @property
    def words(self) -> str:
        return " ".join([self.reading.result, *self.reading.how])

    @cached_property
    def warnings(self) -> list[str]:
        values = self.reading.values
        found = [*self.reading.warnings, *implausible_shares(self.changes, self.held | values)]
        # Where the file does not overlap what is held, their ends should still meet.
        kept = self.held.keys() - values.keys()
        factors = self.revised | {
            one: values[one] / self.held[one + step]
            for one in values
            for step in (-1, 1)
            if one + step in kept and one not in self.held
        }
        if far := [one for one, factor in factors.items() if not 1 / JUMP <= factor <= JUMP]:
            found.append(
                f"In {min(far)} this is {factors[min(far)]:.4g} times the GDP that the corpus had "
                "for that time. One of them has the wrong unit, or is not at annual rates."
            )
        return found

    @property
    def digest(self) -> str:
        both = [sorted(one.items()) for one in (self.reading.values, self.held)]
        return hashlib.sha256(repr(both).encode()).hexdigest()


def plan_gdp(corpus: Corpus, file: GdpFile) -> GdpPlan:
    currency = min(currencies(corpus), default="")
    reading = read_gdp(file, load_country(corpus.country), currency)
    return GdpPlan(reading, Gdp.of(corpus), [row.change for row in Dataset(corpus).lines])


def import_gdp(
    *,
    corpus: Corpus,
    file: GdpFile,
    by: User | None,
    previewed: str | None = None,
) -> tuple[str, list[str]]:
    """Sets GDP for the file's quarters and keeps the others. Returns a report, and warnings.

    Given the digest of a `previewed` plan, it carries out no other.
    """
    plan = plan_gdp(corpus, file)
    with transaction.atomic():
        corpus.lock()
        plan = GdpPlan(plan.reading, Gdp.of(corpus), plan.changes)
        if plan.is_unchanged:
            return f"GDP is unchanged: {plan.summary}. {plan.words}", plan.warnings
        if previewed not in (None, plan.digest):
            raise Refused("What this would do has changed since the preview. Look again.")
        summary = f"Imported GDP from {file.source.file}: {plan.summary}"
        values = sorted((plan.held | plan.reading.values).items())
        stored = {str(quarter): plain_number(value) for quarter, value in values}
        with deciding(corpus, kind="gdp", by=by, summary=summary, note=plan.words) as draft:
            if row := Gdp.objects.filter(corpus=corpus).first():
                draft.update(row, values=stored)
            else:
                draft.create(Gdp(corpus=corpus, values=stored))
    return f"{summary}. {plan.words}", plan.warnings
