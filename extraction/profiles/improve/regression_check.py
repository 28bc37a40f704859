"""Tests patches on a copy of a profile, and accepts them only if they help and do no harm."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from statistics import fmean
from typing import Any

from extraction.parsing.cleaned_text import Cut, PageText, Place, blanked, flatten
from extraction.profiles.engine import Extraction, captures_of, extract, overlaps, spans_of
from extraction.profiles.fields import FIELDS
from extraction.profiles.improve.metrics import (
    PageFurniture,
    Scores,
    Specimen,
    shared_cover,
    visible,
)
from extraction.profiles.rules import BadRule, Profile, Rule

MOST_PATCHES = 10
SHOWN_LINES = 60
SAMPLE_SECONDS = 30.0
"""The limit on processor time for one patch on the whole sample."""
_STRESS = [unit * 400 + "\0" for unit in ("a", "A", "1", " ", "\n", "Ab ", "ab, 1. ")]


class Harm(ValueError):
    def __init__(self, reason: str, rule: Rule | None = None) -> None:
        super().__init__(reason)
        self.rule = rule


@dataclass
class CheckResult:
    accepted: bool
    reason: str
    culprit: Rule | None = None
    evidence: dict[str, Any] = field(default_factory=dict)
    """Scores, fields and changed lines, before and after, as far as they could be measured."""


@dataclass(frozen=True)
class _Trial:
    specimen: Specimen
    yardstick: PageFurniture
    before: Extraction
    after: Extraction

    def scores(self) -> tuple[Scores, Scores]:
        return self.yardstick.score(self.before), self.yardstick.score(self.after)


def judge(
    profile: Profile, patches: Sequence[Rule], specimen: Specimen, others: Sequence[Specimen]
) -> CheckResult:
    evidence: dict[str, Any] = {}
    try:
        _check_patches(profile, patches)
        _check_speed(patches, [specimen, *others])
        patched, cover = profile.patched(patches), shared_cover([specimen, *others])
        trials = [
            _Trial(s, PageFurniture(s, cover), extract(profile, s.pages), extract(patched, s.pages))
            for s in (specimen, *others)
        ]
        evidence = _evidence(trials)
        for trial in trials:
            _check_text(trial, patches)
            _check_values(trial, patches)
            _check_scores(trial)
        _check_variety(trials, patches)
    except (BadRule, Harm) as harm:
        return CheckResult(False, str(harm), harm.rule, evidence)
    if gains := changes(evidence["before"], evidence["after"]):
        return CheckResult(True, f"{gains[0].upper()}{gains[1:]}.", None, evidence)
    return CheckResult(False, "Nothing improves on the sampled document.", None, evidence)


def changes(before: dict[str, float], after: dict[str, float]) -> str:
    return ", ".join(f"{n} {before[n]:g} to {after[n]:g}" for n in before if before[n] != after[n])


def _check_patches(profile: Profile, patches: Sequence[Rule]) -> None:
    if len(patches) > MOST_PATCHES:
        raise Harm(f"A proposal may hold at most {MOST_PATCHES} patches.")
    choosing = {rule.name for rule in profile.of_kind("applies")}
    for rule in patches:
        rule.check()
        if rule.kind == "applies" or rule.name in choosing:
            raise BadRule(rule, "would change which documents are measured")
        for text in _STRESS:
            rule.matches(text)
            rule.matches(text, pattern=rule.within)


def _check_speed(patches: Sequence[Rule], specimens: Sequence[Specimen]) -> None:
    """Rejects a patch that is slow on the whole sample.

    A pattern just inside the time limit for a page would still take hours on an archive.
    """
    for rule in patches:
        deadline = time.thread_time() + SAMPLE_SECONDS
        for page in (page for specimen in specimens for page in specimen.pages):
            if rule.kind != "capture":
                spans_of(rule, page.text)
            elif rule.field == "amended_code_refs":
                captures_of(rule, [page])
            if time.thread_time() > deadline:
                raise BadRule(rule, f"ran past the time limit of {SAMPLE_SECONDS:g} s for a sample")


def _check_text(trial: _Trial, patches: Sequence[Rule]) -> None:
    """Rejects a patch that removes anything but furniture, or the whole of a passage."""
    for before, after in zip(trial.before.pages, trial.after.pages, strict=True):
        if before.cuts == after.cuts:
            continue
        furniture = [Cut(*span, "") for span in trial.yardstick.furniture[before.number]]
        shown = visible(before)
        body = blanked(shown, furniture)
        for rule in (patch for patch in patches if patch.kind != "capture"):
            for start, end in spans_of(rule, before.text):
                whole = any(_covers(p, before, start, end) for p in trial.specimen.passages)
                if lost := flatten((shown if whole else body)[start:end]):
                    cited = any(overlaps(p, before, start, end) for p in trial.specimen.passages)
                    what = "a passage's text" if cited else "body text"
                    where = f"{trial.specimen.name}, page {before.number}"
                    raise BadRule(rule, f"removes {what} from {where}: “{_short(lost)}”")


def _covers(place: Place, page: PageText, start: int, end: int) -> bool:
    return (page.number, start) <= place[:2] and place[2:] <= (page.number, end)


def _check_values(trial: _Trial, patches: Sequence[Rule]) -> None:
    name, before, after = trial.specimen.name, trial.before.values, trial.after.values
    for capture in trial.after.captures:
        rule, value = capture.rule, capture.value
        if rule not in patches or value in _listed(before.get(rule.field, [])):
            continue
        found = f"captures “{_short(value)}” as {rule.field} in {name}"
        if not capture.is_sound:
            raise BadRule(rule, f"{found}, which has the wrong form: not {FIELDS[rule.field].form}")
        if not capture.cued:
            raise BadRule(rule, f"{found}, where nothing marks it as one")
    for key, old in before.items():
        new = after.get(key, [])
        # A list may grow, and a title that was cut short may be completed.
        completed = key == "title" and str(new).startswith(str(old))
        if not completed and not set(_listed(old)) <= set(_listed(new)):
            raise Harm(f"It loses or changes the {key} of {name}: “{_short(str(old))}”.")


def _check_scores(trial: _Trial) -> None:
    for metric, old, new in zip(Scores._fields, *trial.scores(), strict=True):
        if new < old:
            raise Harm(f"It lowers {metric} from {old:g} to {new:g} on {trial.specimen.name}.")


def _check_variety(trials: Sequence[_Trial], patches: Sequence[Rule]) -> None:
    """Rejects a patch that gives most documents the same title or bill id, which is boilerplate."""
    for rule in patches:
        if rule.field in ("title", "bill_id"):
            seen = Counter(c.value for t in trials for c in t.after.captures if c.rule == rule)
            for value, count in seen.most_common(1):
                if count >= 3 and 2 * count > seen.total():
                    same = f"gives {count} documents the same {rule.field}"
                    raise BadRule(rule, f"{same}: “{_short(value)}”")


def _evidence(trials: Sequence[_Trial]) -> dict[str, Any]:
    (before, after), *others = [trial.scores() for trial in trials]
    first = trials[0]
    return {
        "before": before._asdict(),
        "after": after._asdict(),
        "others": [trial.specimen.name for trial in trials[1:]],
        "others_before": _mean([old for old, _ in others]),
        "others_after": _mean([new for _, new in others]),
        "others_improved": sum(old != new and new >= old for old, new in others),
        "values_before": first.before.values,
        "values_after": first.after.values,
        "lines": _changed_lines(first),
    }


def _mean(scores: Sequence[Scores]) -> dict[str, float]:
    columns = zip(Scores._fields, zip(*scores, strict=True), strict=False)
    return {name: round(fmean(column), 2) for name, column in columns}


def _changed_lines(trial: _Trial) -> list[dict[str, Any]]:
    """Returns the first lines that differ, with each old line in changed and unchanged pieces."""
    changed: list[dict[str, Any]] = []
    for before, after in zip(trial.before.pages, trial.after.pages, strict=True):
        for old, new in zip(_lines(before), _lines(after), strict=True):
            if old != new:
                steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
                pieces = [[old[a:b], step != "equal"] for step, a, b, _, _ in steps if a < b]
                changed.append({"page": before.number, "before": pieces, "after": new})
            if len(changed) == SHOWN_LINES:
                return changed
    return changed


def _lines(page: PageText) -> list[str]:
    shown = visible(page)
    return [flatten(shown[slice(*line.span())])[:300] for line in re.finditer(".+", page.text)]


def _listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _short(text: str) -> str:
    return text if len(text) <= 80 else f"{text[:79]}…"
