"""Induces capture rules from labels: words that stand beside a value in several documents."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from extraction.profiles.engine import captures_in, extract, front_of
from extraction.profiles.fields import FIELDS, MONTH
from extraction.profiles.improve.induction.cleaning_rules import Idea
from extraction.profiles.improve.induction.patterns import name_of, pattern_of, shape
from extraction.profiles.improve.proposer import Brief
from extraction.profiles.rules import Rule

_CAPITALISED = r"[A-Z][\w'’-]+"
_SHAPES = {
    "bill_id": r"(?:[A-Z]{1,4}\.? ?){0,3}\d[\d-]*",
    "session": r"\d{1,4}(?:[-–/]\d{2,4})?",
    "introduced_date": rf"(?:{MONTH}) \d\d?, \d{{4}}|\d\d? (?:{MONTH}) \d{{4}}|\d{{4}}-\d\d-\d\d",
    "committee": rf"{_CAPITALISED}(?:,?\s(?:and\s)?{_CAPITALISED})*",
    "amended_code_refs": r"\d+(?: ?-[A-Z])? [A-Z][A-Z.]{2,} § ?\d+(?: ?-[A-Z]+)?",
}
_SURNAME = r"(?<![\w'’-])(?P<value>(?:\p{Lu}\p{Ll}{1,2})?\p{Lu}[\p{Lu}'’-]+(?: \p{Lu}{2,})*)"
_FULL_NAME = r"(?<=[:,;]\s|\b(?:by|and)\s)(?P<value>\p{Lu}[\w'’-]+(?: \p{Lu}[\w'’.-]*\w){1,2})"


def capturing_ideas(brief: Brief) -> Iterator[Idea]:
    opened = [extract(brief.profile, other.pages[:3]).pages for other in brief.neighbours]
    fronts = [front_of(pages) for pages in (brief.baseline.pages, *opened)]
    for field in FIELDS:
        if field in brief.baseline.values:
            continue
        rules = [rule for rule in _candidates(field, fronts) if rule not in brief.rejected]
        support = {rule: _support(rule, fronts) for rule in rules}
        best = max(rules, key=support.__getitem__, default=None)
        if best and support[best] >= min(2, len(fronts)):
            value = next(captures_in(best, fronts[0])).value
            alike = f"{support[best]} of {len(fronts)} documents set it out in the same way"
            yield best, f"“{value}” reads as the {field.replace('_', ' ')}, and {alike}."


def _support(rule: Rule, fronts: Sequence[str]) -> int:
    """Returns how many documents a rule fills, or 0 if it misses the first or errs in any."""
    found = [list(captures_in(rule, front)) for front in fronts]
    found = found if FIELDS[rule.field].many else [captures[:1] for captures in found]
    sound = all(c.is_sound and c.cued for captures in found for c in captures)
    return sum(map(bool, found)) if sound and found[0] else 0


def _rule(field: str, label: str, pattern: str, **more: str) -> Rule:
    return Rule(name=name_of(field, label), kind="capture", field=field, pattern=pattern, **more)


def _candidates(field: str, fronts: Sequence[str]) -> Iterator[Rule]:
    front = fronts[0]
    if field == "title":
        yield from _titles(fronts)
    elif field == "sponsors":
        yield from _people(fronts)
    else:
        cue = re.compile(FIELDS[field].cue, re.IGNORECASE)
        for match in re.finditer(rf"(?<!\w)(?:{_SHAPES[field]})", front):
            before = front[: match.start()].rpartition("\n")[2]
            after = front[match.end() :].partition("\n")[0]
            label = " ".join(before.split()[-3:])
            if cue.search(label):
                yield from _labelled(field, label, after)
            elif field == "session" and (ordinal := re.match(r"(?:st|nd|rd|th) (\D+)$", after)):
                pattern = rf"(?<!\d)(?P<value>\d+)(?:st|nd|rd|th) {re.escape(ordinal[1])}$"
                yield _rule(field, ordinal[1], pattern)


def _labelled(field: str, label: str, after: str) -> Iterator[Rule]:
    words = label.split()
    for start in range(len(words)):
        kept = " ".join(words[start:])
        if not re.search(FIELDS[field].cue, kept, re.IGNORECASE):
            return
        pattern = pattern_of(shape(kept), r"\s?") + rf"\s(?P<value>{_SHAPES[field]})"
        ending = r"(?=\.|\s[a-z]|$)" if field == "committee" else "" if after else "$"
        yield _rule(field, kept, pattern + ending)
        # A bare number is known by its label's initials, as "Senate Bill No. 12" is "SB 12".
        if field == "bill_id" and (initials := "".join(re.findall(r"\b(?!No\b)[A-Z]", kept))):
            yield _rule(field, kept, pattern + ending, template=f"{initials} {{value}}")


def _openers(fronts: Sequence[str], words: int) -> Counter[str]:
    """Counts, for each phrase of `words` words, the documents in which a line starts with it."""
    start = re.compile(rf"(?m)^[A-Z][a-z]+,?(?: [A-Za-z]+){{{words - 1}}}\b")
    return Counter(opener for front in fronts for opener in sorted(set(start.findall(front))))


def _titles(fronts: Sequence[str]) -> Iterator[Rule]:
    for label in re.findall(r"(?mi)^(?:title|subject): ", fronts[0]):
        yield _rule("title", label, rf"^{label}(?P<value>.+)")
    openers = _openers(fronts, 2)
    cue = re.compile(FIELDS["title"].cue, re.IGNORECASE)
    # Titles run on in capitalised words. They end at a sentence, a bracket or a recurring line.
    others = [o for o, n in openers.items() if n >= 2 and not cue.search(o) and o[-1].islower()]
    stops = "|".join([*sorted(others)[:30], r"\(", r"[A-Z][a-z]+ed (?:by|for|to) [a-z]{3}"])
    line = rf"\n(?!{stops}|.*(?<!\S)[a-z]{{8}}|.*\.$).+"
    for opener in (opener for opener in openers if cue.search(opener)):
        yield _rule("title", opener, rf"^(?P<value>{opener} .+(?:{line}){{0,5}})")


def _people(fronts: Sequence[str]) -> Iterator[Rule]:
    label = re.compile(r"(?m)^[A-Z][a-z]+(?: by\b|:)")
    cue = re.compile(FIELDS["sponsors"].cue, re.IGNORECASE)
    labels = sorted({found for front in fronts for found in label.findall(front)})
    if labels := [found for found in labels if cue.search(found)]:
        start = f"^(?:{'|'.join(labels)})"
        sentence = rf"{start}[\s\S]{{0,3000}}?(?<!\b\w\w?)\.$"
        following = Counter(re.findall(r"\b[A-Z]{3,} ([a-z]+)\b", "\n".join(fronts)))
        for word, _ in following.most_common(1):
            yield _rule("sponsors", labels[0], rf"{_SURNAME}\s{word}\b", within=sentence)
        yield _rule("sponsors", labels[0], _FULL_NAME, within=f"{start}.*")
