"""Tells whether what has happened since an import was planned could alter the plan."""

from extraction.models import Corpus
from review.coding.decisions import currencies
from review.imports.match_acts import Matcher
from review.imports.plan import ACT_COLUMNS, ImportPlan
from review.models import Ledger, Protocol
from review.models.shocks import Coding


def is_outdated(corpus: Corpus, plan: ImportPlan) -> bool:
    """Returns whether it must be planned again, which work on other acts does not call for.

    The corpus must be locked.
    """
    basis = plan.basis
    if Ledger.now(corpus) == basis.moment:
        return False
    if (
        Protocol.of(corpus).second_coding != basis.second_coding
        or min(currencies(corpus), default=basis.currency) != basis.currency
    ):
        return True
    # Filing is not in the log, and a decision on a coding does not show in the act's columns.
    changed = {
        pk
        for pk, *columns in corpus.acts.values_list("pk", *ACT_COLUMNS)
        if columns != basis.acts.get(pk)
    }
    changed.update(corpus.decisions.filter(moment__gt=basis.moment).values_list("acts", flat=True))
    steps = plan.changing
    if any(step.act.pk in changed for step in steps):
        return True
    # Any other act that changed matters only if some of the rows could now be its own.
    matcher = Matcher(corpus.acts.in_bulk(changed - {None}))
    imports = Coding.objects.filter(act__corpus=corpus).values_list("act", "imports")
    known = {digest for act, digests in imports if act in changed for digest in digests}
    return any(
        digest in known or matcher.could_find(rows)
        for step in steps
        for digest, rows in step.groups.items()
    )
