"""What each act changes: by its shocks once it is coded, and until then by the extractor's reading.

Neither is told of an act whose first verdict is hidden. Only an accepted act is coded, and one
that a reviewer added, and so accepted, has no reading.
"""

from django.db.models import Q

from extraction.access import User
from extraction.lexicon.effects import Effect, overall
from extraction.models import Corpus
from review.coding.status import coding_statuses, with_net_amounts
from review.decisions.blinding import blind_acts, blindly_coded
from review.method.terms import Instrument
from review.models.shocks import Coding, Shock


def effects_of(corpus: Corpus) -> dict[str, Effect]:
    """Returns the effect of each live act, by its id, as anyone may see it."""
    acts = corpus.acts.live()
    read = acts.values_list("pk", "instrument", "direction")
    effects = {pk: Effect(instrument, direction) for pk, instrument, direction in read}
    coded = coding_statuses(corpus, acts.filter(pk__in=Coding.objects.values("act")))
    for status in with_net_amounts(coded):
        if (coding := status.counted) and (coding.loaded or coding.no_shock):
            effects[status.act.pk] = _of_shocks(coding.loaded)
    hidden = blind_acts(None).filter(corpus=corpus).values_list("pk", flat=True)
    return effects | dict.fromkeys(hidden, Effect())


def _of_shocks(shocks: list[Shock]) -> Effect:
    """Weighs shocks by their sizes if all are known, and otherwise equally."""
    sizes = [
        sum(abs(float(change.amount or 0)) for change in shock.changes() if not change.reversal)
        for shock in shocks
    ]
    return overall(
        (Effect(shock.instrument, shock.direction), size if all(sizes) else 1)
        for shock, size in zip(shocks, sizes, strict=True)
    )


def may_change(corpus: Corpus, user: User, *, spending: bool) -> Q:
    """Returns the condition for an act that may change spending, or else taxes.

    It leaves out only the acts that are known to change nothing but the other. While two coders
    disagree, the shocks of both count.
    """
    final = Coding.objects.filter(slot=Coding.Slot.FINAL)
    codings = Coding.objects.filter(act__corpus=corpus).exclude(act__in=blindly_coded())
    codings = codings.filter(Q(slot=Coding.Slot.FINAL) | ~Q(act__in=final.values("act")))
    shocks = Shock.objects.filter(coding__in=codings)
    side = Q(instrument=Instrument.SPENDING) if spending else ~Q(instrument=Instrument.SPENDING)
    return (
        Q(pk__in=blind_acts(user))
        | Q(pk__in=shocks.filter(side).values("act"))
        | Q(pk__in=codings.exclude(no_shock="").values("act"))
        | (side | Q(instrument="")) & ~Q(pk__in=shocks.values("act"))
    )
