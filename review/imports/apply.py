"""Imports coded shocks, all rows or none. Importing the same file again changes nothing."""

import hashlib

from django.db import transaction

from extraction.access import User
from extraction.models import Corpus
from review.acts.decisions import give_verdict
from review.coding import decisions
from review.coding.status import CodingSlot
from review.decisions.draft import Draft
from review.decisions.log import deciding
from review.imports.plan import ImportPlan, ImportStep, StepOutcome, plan_import, rows_digest
from review.models import Act, Verdict
from review.models.shocks import Coding, Shock


@transaction.atomic
def import_shocks(
    *, corpus: Corpus, data: bytes, name: str, by: User | None, replace: bool = False
) -> ImportPlan:
    corpus.lock()
    plan = plan_import(corpus, data, name, replace=replace)
    if plan.changing:
        summary = f"Imported {plan.summary} from {name}"
        with deciding(corpus, kind="import", by=by, summary=summary) as draft:
            for step in plan.changing:
                _apply(draft, step, by)
    return plan


def _apply(draft: Draft, step: ImportStep, by: User | None) -> None:
    act, held = step.act, step.coding_status.counted
    if step.outcome is StepOutcome.NEW:
        draft.create(act)
    if act.status != Act.Status.ACCEPTED:
        accepted, imported = Verdict.Value.ACCEPTED, Verdict.Capacity.IMPORT
        give_verdict(draft, act, by=by, value=accepted, capacity=imported)
    if held is None:
        held = draft.create(Coding(act=act, slot=CodingSlot.FINAL, by=by))
    elif held.slot != CodingSlot.FINAL:
        held = decisions.copy_to_final(draft, held)
    rivals = step.rivals(held) if step.coding_status.counted else []
    for shock in rivals:
        draft.delete(shock)
    for number, one in enumerate(sorted(step.rows, key=lambda one: rows_digest([one]))):
        shock = one.shock
        seed = f"{act.pk} {rows_digest([one])} {number}"
        derived = "s" + hashlib.sha256(seed.encode()).hexdigest()[:12]
        taken = Shock.objects.filter(act__corpus=act.corpus_id, key=shock.key).exclude(
            act=act, coding__slot__in=(CodingSlot.FIRST, CodingSlot.SECOND)
        )
        shock.key = shock.key if shock.key and not taken.exists() else derived
        shock.coded_by = shock.coded_by or "imported"
        shock.act, shock.coding = act, held
        draft.create(shock)
    first = step.rows[0].shock
    draft.update(
        held,
        finished=True,
        no_shock="",
        overlaps=[],
        imports=step.digests if rivals else [*held.imports, *step.digests],
        **{name: getattr(first, name) or getattr(held, name) for name in decisions.ACT_DATES},
    )
