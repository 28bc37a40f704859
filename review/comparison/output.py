"""A comparison as plain text and as JSON."""

from collections.abc import Iterator
from typing import Any

from review.comparison.report import Account, Comparison, Pair
from review.evaluation.output import printable
from review.evaluation.pairing import BY_NAME


def as_text(comparison: Comparison) -> str:
    lines = [comparison.summary, ""]
    for series in comparison.series:
        lines += [f"{series.caption}.", series.findings, ""]
    for heading, pairs in comparison.sections:
        # A pair that rests on its date is a guess, which a reader should be able to check.
        if shown := [one for one in pairs if one.differences or one.by != BY_NAME]:
            if pairs == comparison.alike:
                heading += ", but paired by date and tax"
            lines += [f"{heading} ({len(shown):,})", *(x for one in shown for x in _lines(one)), ""]
    return printable(lines[:-1])


def _lines(pair: Pair) -> Iterator[str]:
    accounts = {"table": pair.theirs, "corpus": pair.ours}
    names = dict.fromkeys(one.act.name for one in accounts.values() if one)
    notes = [f"differs in {', '.join(pair.differences)}"] * bool(pair.differences)
    notes += [f"paired by {pair.by}"] * (pair.by not in ("", BY_NAME))
    yield f"  {' = '.join(names)}{': ' * bool(notes)}{'; '.join(notes)}"
    for side, account in accounts.items():
        if account:
            for words in [row.in_words for row in account.rows] or ["no shock"]:
                yield f"      {side:<7} {words}"


def as_json(comparison: Comparison) -> dict[str, Any]:
    return {
        "series": [
            {
                "instrument": one.scope,
                "frequency": one.frequency,
                "unit": one.unit.value,
                "periods": len(one.points),
                "correlation": one.correlation and round(one.correlation, 6),
                **one.signs,
                "values": [
                    {"period": point.period, "corpus": float(ours), "table": float(theirs)}
                    for point, ours, theirs in one.values
                ],
            }
            for one in comparison.series
        ],
        "pairs": [
            {
                "paired_by": one.by,
                "differences": one.differences,
                "table": _act(one.theirs),
                "corpus": _act(one.ours),
            }
            for one in comparison.pairs
        ],
        "only_table": [_act(one.theirs) for one in comparison.only_table],
        "only_corpus": [_act(one.ours) for one in comparison.only_corpus],
    }


def _act(account: Account | None) -> dict[str, Any] | None:
    if account is None:
        return None
    act = account.act
    shocks = [
        {
            "period": change.period,
            "amount": None if change.amount is None else float(change.amount),
            "direction": change.direction,
            "instrument": change.instrument.value,
            "motivation": change.motivation.value,
        }
        for change in (row.change for row in account.rows)
    ]
    identity = {} if act._state.adding else {"act_id": act.pk}
    return identity | {"act_name": act.name, "year": act.year, "shocks": shocks}
