"""Imports coded shocks, all rows or none. Importing the same file again changes nothing."""

import gc
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any

from django.db import IntegrityError
from django.utils import timezone

from extraction.access import User
from extraction.errors import Refused
from extraction.models import Corpus
from review.coding.decisions import ACT_DATES
from review.coding.status import CodingSlot
from review.decisions.bulk_sql import among
from review.decisions.draft import Draft
from review.decisions.log import NOTE_LENGTH, deciding
from review.imports.outdated import is_outdated
from review.imports.plan import ImportPlan, ImportStep, StepOutcome, plan_import, shock_key
from review.imports.shock_table import ShockTable
from review.models import Act, Verdict
from review.models.shocks import Coding, Shock

ATTEMPTS = 5
"""How often an import is planned before it gives way to people who are changing its acts."""


class NotAsPreviewed(Exception):
    def __init__(self, plan: ImportPlan) -> None:
        self.plan = plan


class _Outdated(Exception):
    pass


def import_shocks(
    *,
    corpus: Corpus,
    table: ShockTable,
    by: User | None,
    replace: bool = False,
    previewed: str | None = None,
) -> ImportPlan:
    """Plans with no lock, and locks the corpus only to write. Call it outside any transaction.

    Given the digest of a `previewed` plan, it carries out no other.
    """
    note = f"Read with {table.flags}"[:NOTE_LENGTH] if table.flags else ""
    for _ in range(ATTEMPTS):
        plan = plan_import(corpus, table, replace=replace)
        if not plan.changing:
            return plan
        if previewed is not None and previewed != plan.digest:
            raise NotAsPreviewed(plan)
        writes = _Writes(corpus, by)
        writes.prepare(plan.changing)
        summary = f"Imported {plan.summary} from {table.source.file}"
        # Planning leaves a full collection nearly due, and it would fall while others wait.
        gc.collect()
        try:
            with deciding(corpus, kind="import", by=by, summary=summary, note=note) as draft:
                if is_outdated(corpus, plan):
                    raise _Outdated
                writes.write(draft)
        except _Outdated:
            continue
        except IntegrityError:
            # Acts' ids are unique across corpora, and another may have taken one since the plan.
            if Act.objects.filter(pk__in=among(act.pk for act in writes.acts)).exists():
                continue
            raise
        return plan
    raise Refused(
        "The acts in this file kept changing while it was read, so nothing was imported. Try again."
    )


@dataclass
class _Writes:
    """The rows that an import writes, made ready before it takes the lock."""

    corpus: Corpus
    by: User | None
    acts: list[Act] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    renewed_verdicts: list[tuple[Verdict, dict[str, Any]]] = field(default_factory=list)
    codings: list[Coding] = field(default_factory=list)
    changed_codings: list[tuple[Coding, dict[str, Any]]] = field(default_factory=list)
    replaced: list[Shock] = field(default_factory=list)
    copies: list[Shock] = field(default_factory=list)
    shocks: list[tuple[Shock, str]] = field(default_factory=list)
    """Each of the file's shocks, with the key that it gets if its own is missing or taken."""

    def prepare(self, steps: list[ImportStep]) -> None:
        self.acts = [step.act for step in steps if step.outcome is StepOutcome.NEW]
        self._accept([step.act for step in steps if step.act.status != Act.Status.ACCEPTED])
        for step in steps:
            coding = self._final_coding(step)
            for key, shock in step.keyed_shocks.items():
                shock.act, shock.coding = step.act, coding
                shock.coded_by = shock.coded_by or "imported"
                self.shocks.append((shock, key))

    def write(self, draft: Draft) -> None:
        draft.create_all(self.acts)
        draft.create_all(self.verdicts)
        draft.update_all(self.renewed_verdicts)
        draft.create_all(self.codings)
        draft.update_all(self.changed_codings)
        draft.delete_all(self.replaced)
        for shock in (*self.copies, *(shock for shock, _ in self.shocks)):
            shock.coding_id = shock.coding.pk
        draft.create_all(self.copies)
        draft.create_all(list(self._with_free_keys()))

    def _accept(self, acts: list[Act]) -> None:
        whose = {"by": self.by, "capacity": Verdict.Capacity.IMPORT.value}
        values = {"value": Verdict.Value.ACCEPTED.value, "at": timezone.now()}
        earlier = {v.act_id: v for v in Verdict.objects.filter(act__corpus=self.corpus, **whose)}
        for act in acts:
            if act.pk in earlier:
                self.renewed_verdicts.append((earlier[act.pk], values))
            else:
                self.verdicts.append(Verdict(act=act, **whose, **values))

    def _final_coding(self, step: ImportStep) -> Coding:
        held, rivals = step.coding_status.counted, step.rivals
        first = step.rows[0].shock
        earlier = held.imports if held and not rivals else []
        values = {
            "finished": True,
            "no_shock": "",
            "overlaps": [],
            "imports": list(dict.fromkeys([*earlier, *step.groups])),
            **{name: getattr(first, name) or getattr(held, name, "") for name in ACT_DATES},
        }
        if held and held.slot == CodingSlot.FINAL:
            self.changed_codings.append((held, values))
            self.replaced += rivals
            return held
        final = Coding(act=step.act, slot=CodingSlot.FINAL.value, by=self.by, **values)
        self.codings.append(final)
        if held:
            # A coder's own coding stays as it is, so that agreement can be measured.
            final.by_id, final.note = held.by_id, held.note
            self.copies += [_copy(shock, final) for shock in held.loaded if shock not in rivals]
        return final

    def _with_free_keys(self) -> Iterator[Shock]:
        """Gives each shock a key that no other has, unless in a coding that its own overrides."""
        holders: dict[str, list[tuple[str, str]]] = defaultdict(list)
        held = Shock.objects.filter(act__corpus=self.corpus).order_by()
        for key, act, slot in held.values_list("key", "act", "coding__slot"):
            holders[key].append((act, slot))
        for shock, derived in self.shocks:
            spares = (shock_key(f"{derived} {number}") for number in count())
            shock.key = next(
                key
                for key in chain(filter(None, (shock.key, derived)), spares)
                if all(act == shock.act_id and at != CodingSlot.FINAL for act, at in holders[key])
            )
            holders[shock.key].append((shock.act_id, CodingSlot.FINAL))
            yield shock


def _copy(shock: Shock, to: Coding) -> Shock:
    identity = {"key": shock.key, "coded_by": shock.coded_by, "imported": shock.imported}
    return Shock(act_id=to.act_id, coding=to, **identity, **shock.lineage(), **shock.content())
