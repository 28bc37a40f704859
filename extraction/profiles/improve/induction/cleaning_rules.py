"""Induces cleaning rules from repeated lines, page markers and line numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from extraction.profiles.engine import spans_of
from extraction.profiles.improve.induction.patterns import (
    common_start,
    name_of,
    pattern_of,
    shape,
    tokens,
)
from extraction.profiles.improve.metrics import (
    edge_lines,
    opening_lines,
    running_lines,
    shape_of,
    shared_cover,
    squeezed,
    visible,
)
from extraction.profiles.improve.proposer import Brief
from extraction.profiles.line_numbers import LEADING, TRAILING
from extraction.profiles.rules import LONGEST_PATTERN, Rule

Idea = tuple[Rule, str]
"""A rule, and the reason for it."""


def cleaning_ideas(brief: Brief) -> Iterator[Idea]:
    marker = _page_marker(brief)
    for rule, reason in (*_cover(brief), *marker, *_running(brief), *_numbers(brief, marker)):
        if count := _removed(brief, rule):
            yield rule, f"{reason} ({count} left in this document)."


def _removed(brief: Brief, rule: Rule) -> int:
    pages = [(spans_of(rule, page.text), visible(page)) for page in brief.baseline.pages]
    return sum(bool(shown[start:end].strip()) for spans, shown in pages for start, end in spans)


def _cover(brief: Brief) -> Iterator[Idea]:
    cover = shared_cover([brief.specimen, *brief.neighbours])
    lines = [re.split(r"\d", line)[0] for line in opening_lines(brief.specimen)]
    shared = [line for line in lines if squeezed(line) in cover]
    known = "".join(rule.pattern for rule in brief.profile.rules)
    # Text layers put spaces inside words, and not in the same places each time.
    loose = {pattern_of(squeezed(line)): line for line in shared}
    chosen: list[str] = []
    for pattern in loose:
        if pattern not in known and len("|".join([*chosen, pattern])) < LONGEST_PATTERN - 40:
            chosen.append(pattern)
    if chosen:
        first = " ".join(loose[chosen[0]].split())
        pattern = rf"^ *(?:{'|'.join(chosen)})(?=\d|[ \t]*$)"
        rule = Rule(name=name_of("repeated", first), kind="remove", pattern=pattern)
        yield rule, f"Other documents open with the same lines, from “{first}” on"


def _running(brief: Brief) -> Iterator[Idea]:
    shapes = running_lines(brief.specimen)
    lines = {shape_of(m[0]): m[0] for page in brief.specimen.pages for m in edge_lines(page)}
    for line in (lines[key] for key in sorted(shapes)):
        pattern = rf"^ *{pattern_of(shape(line))} *$"
        rule = Rule(name=name_of("running", line), kind="remove", pattern=pattern)
        yield rule, f"Many pages have a line like “{line}” at their edge"


def _page_marker(brief: Brief) -> list[Idea]:
    """Returns a rule, if any, for lines that open with a word and a rising number: "Page 2 -"."""
    lines: dict[str, list[str]] = {}
    rising: Counter[str] = Counter()
    for specimen in (brief.specimen, *brief.neighbours):
        found = re.findall(r"(?m)^ *(([A-Z][a-z]+) +(\d+) *[-–|].*)", specimen.raw)
        for line, word, _ in found:
            lines.setdefault(word, []).append(line)
        rising.update(
            a[1] for a, b in pairwise(found) if (a[1], int(a[2]) + 1) == (b[1], int(b[2]))
        )
    for word, _ in rising.most_common(1):
        usual = Counter(shape(line)[:5] for line in lines[word]).most_common(1)[0][0]
        examples = [line for line in lines[word] if shape(line)[:5] == usual]
        starts = Counter(shape(line)[:9] for line in examples).most_common(1)[0][0]
        start = list(common_start([shape(e) for e in examples if shape(e)[:9] == starts]))
        # What follows the last punctuation mark may be the next line, glued on.
        while start and (start[-1].isalnum() or start[-1] in "-–|"):
            start.pop()
        if len(start) > 3:
            pattern = f"^ *{pattern_of(start)}{_ending(examples, len(start))}"
            rule = Rule(name=name_of("marker", word), kind="remove", pattern=pattern)
            return [(rule, f"Lines like “{''.join(examples[0][:24])}” count the pages")]
    return []


def _ending(examples: list[str], length: int) -> str:
    """Returns a pattern for a marker's optional ending, such as "-1", if an example has one.

    It takes only one digit, since a line number may be glued to it.
    """
    tails = [tokens(line)[length : length + 2] for line in examples]
    tails = [tail for tail in tails if len(tail) == 2 and tail[0] in "-/" and tail[1].isdigit()]
    return rf"(?: ?{re.escape(tails[0][0])} ?\d)?" if tails else ""


def _numbers(brief: Brief, marker: list[Idea]) -> Iterator[Idea]:
    leading = LEADING
    for rule, _ in marker:
        leading = rf"(?:(?>{rule.pattern})|^[ \t]*)(?P<number>[1-9]\d?)"
    for side, pattern in (("before", leading), ("after", TRAILING)):
        rule = Rule(name=f"numbers-{side}-lines", kind="line_numbers", pattern=pattern)
        counted = sum(len(spans_of(rule, page.text)) for page in brief.specimen.pages)
        if 10 * counted > brief.specimen.raw.count("\n"):
            yield rule, f"Numbers {side} the lines count up one by one"
