"""The loop's reports: a line or two for each cycle, results.jsonl and summary_report.md."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from extraction.markdown_text import literal
from extraction.profiles.improve.loop import Cycle, CycleOutcome
from extraction.profiles.improve.regression_check import changes
from extraction.profiles.rules import Profile, Rule

RESULTS = "results.jsonl"
SUMMARY = "summary_report.md"


def purpose(rule: Rule) -> str:
    return {
        "applies": "Recognises the documents",
        "remove": "Removes page furniture",
        "line_numbers": "Removes line numbers",
        "capture": f"Captures {rule.field}",
    }[rule.kind]


def on_others(cycle: Cycle) -> str:
    evidence = cycle.evidence
    if not (count := len(evidence.get("others", ()))):
        return "There was no other document to test on."
    gains = changes(evidence["others_before"], evidence["others_after"])
    means = f" (mean {gains})" if gains else ""
    return f"Better on {evidence['others_improved']} of {count} others and worse on none{means}."


def lines_of(cycle: Cycle) -> list[str]:
    about = f" on {cycle.document}" if cycle.document else ""
    lines = [f"Cycle {cycle.iteration}{about}: {cycle.outcome.replace('_', ' ')}. {cycle.reason}"]
    lines += [f"  {on_others(cycle)}"] if cycle.accepted else []
    # Text from a document or a model must not send control codes to the terminal.
    return ["".join(c if c.isprintable() else " " for c in line) for line in lines]


def write_reports(folder: Path, start: Profile, cycles: Sequence[Cycle]) -> None:
    records = (json.dumps(cycle.record()) + "\n" for cycle in cycles)
    (folder / RESULTS).write_text("".join(records), "utf-8")
    (folder / SUMMARY).write_text(summary(start, cycles), "utf-8")


def summary(start: Profile, cycles: Sequence[Cycle]) -> str:
    accepted = [cycle for cycle in cycles if cycle.accepted]
    kinds = Counter(purpose(rule) for cycle in accepted for rule in cycle.rules)
    best = sorted(accepted, key=_gain, reverse=True)[:1]
    sections = {
        "Best improvement": [f"{_heading(c)}: {literal(c.reason)} {on_others(c)}" for c in best],
        "What worked": [f"- {kind}: {n} rule{'s' * (n != 1)}" for kind, n in kinds.most_common()],
        "What to adopt": _recommendation(accepted),
        "What failed, and why": [
            f"- {_heading(c)}, {c.outcome.replace('_', ' ')}: {literal(c.reason)}"
            for c in cycles
            if c.outcome != CycleOutcome.ACCEPTED
        ],
    }
    parts = [f"# Improving {start}", f"{len(accepted)} of {len(cycles)} cycles were accepted."]
    for heading, lines in sections.items():
        parts += f"## {heading}", "\n".join(lines) or "Nothing."
    return "\n\n".join(parts) + "\n"


def _gain(cycle: Cycle) -> float:
    """Returns the gains in fields and in cleanliness, each as a share of its scale, added up."""
    before, after = cycle.evidence["before"], cycle.evidence["after"]
    scales = {"fields": 7, "cleanliness": 100}
    return float(sum((after[name] - before[name]) / scale for name, scale in scales.items()))


def _recommendation(accepted: Sequence[Cycle]) -> list[str]:
    if not accepted:
        return []
    return [
        f"Adopt the proposal of cycle {accepted[-1].iteration}, under Documents, Reading rules. "
        "It holds all of these rules. Nothing changes until an administrator does.",
        "",
        *(
            f"- `{rule.name}` (cycle {cycle.iteration}): {purpose(rule).lower()}"
            for cycle in accepted
            for rule in cycle.rules
        ),
    ]


def _heading(cycle: Cycle) -> str:
    return f"Cycle {cycle.iteration}" + (f" on {literal(cycle.document)}" if cycle.document else "")
