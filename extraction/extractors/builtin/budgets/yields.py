"""Reads what a sentence says that a measure will yield, or cost the government."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from extraction.costings import Costing, Yield
from extraction.extractors.builtin.sentence import Sentence, SentenceShape
from extraction.lexicon.amounts import Amount, amounts
from extraction.lexicon.countries import Country, Language

_MILLION, _BILLION = 10**6, 10**9
_SIGNS = {"gains": 1, "loses": -1, "saves": 0, "affects_revenue": 0, "outlays": -1}
"""The cues that make a sum a yield, and what each does to the budget balance if that is plain."""
_SUBJECT_WORDS = 18
"""The most words between "the revenue loss" and its "will be"."""
_LEAD = 12
"""The characters before a cue in which a word such as "not" takes it back."""
_YEAR = r"(?:(?:fy|ya) ?)?(?:19|20)\d\d(?: ?[-–‑/] ?(?:\d\d)?\d\d)?\b|fy ?\d\d(?:/\d\d)?\b"


class _Stated(NamedTuple):
    amount: Amount
    level: Decimal
    period: str
    carries_on: bool
    """It has no cue of its own, but follows another yield after "and"."""
    is_net: bool


class _Forms(NamedTuple):
    adjoins: re.Pattern[str]
    """What may stand between a cue and its sum: "yield | an estimated | $5 million"."""
    is_predicate: re.Pattern[str]
    """The same where the cue is the subject: "the loss | from this will be about | $5 million"."""
    labels: re.Pattern[str]
    """What may stand between a sum and its cue: "$5 million | a year in | tax cuts"."""
    carries_on: re.Pattern[str]
    year: re.Pattern[str]


@lru_cache(maxsize=8)
def _forms(language: Language) -> _Forms:
    def cue(*names: str) -> str:
        return f"(?:{language.pattern(*names).pattern})"

    hedges = rf"(?:[ ,]*{cue('sum_hedge')}){{0,8}}[ ,]*"
    glue = cue("sum_hedge", "sum_glue", "treasury", "full_year")
    return _Forms(
        re.compile(rf"(?:[ ,]*(?:{glue}|{cue('in_year')} (?:{_YEAR}))){{0,12}}[ ,]*"),
        re.compile(rf"(?:,? [^ ;]+){{0,{_SUBJECT_WORDS}}}? {cue('comes_to')}{hedges}"),
        re.compile(rf"(?: {cue('full_year')})?(?: {cue('sum_of')}(?: [^\W\d]+){{0,2}}?)? "),
        re.compile(rf"(?:,| {cue('and_then')}){hedges}$"),
        re.compile(rf"{cue('in_year')} (?P<year>(?:{_YEAR})(?: {cue('year_range')} (?:{_YEAR}))?)"),
    )


def stated_yield(sentence: Sentence, country: Country, direction: int | None) -> Costing | None:
    """Returns the gain or cost to the government that a sentence states, if it states one.

    A threshold, a cap or a tax's whole revenue is none. `direction` gives the sign only where the
    words do not, as in "the revenue effect is $5 million".
    """
    if sentence.shape is SentenceShape.TABLE:
        return None
    found = list(_stated(sentence, direction))
    found = [one for one in found if one.is_net] or found
    if not found:
        return None
    currency = found[0].amount.currency(country.currency)
    found = [one for one in found if one.amount.currency(country.currency) == currency]
    levels: dict[str, Decimal] = {}
    for one in found:
        earlier = levels.get(one.period, Decimal(0))
        # A second sum in the same direction, with its own cue, restates or includes the first.
        if one.carries_on or earlier * one.level <= 0:
            levels[one.period] = earlier + one.level
    # A year that is known only as "the first" is worth naming only beside another.
    if len(levels) == 1 and sentence.language.count(next(iter(levels)), "unnamed_year"):
        levels = {"": levels.popitem()[1]}
    in_billions = all(abs(level) >= _BILLION for level in levels.values())
    unit, size = ("billions", _BILLION) if in_billions else ("millions", _MILLION)
    yields = (Yield(period, Decimal(f"{(v / size).normalize():f}")) for period, v in levels.items())
    return Costing(tuple(yields), unit, currency)


def _stated(sentence: Sentence, direction: int | None) -> Iterator[_Stated]:
    language, low = sentence.language, sentence.low
    found = amounts(sentence.text)
    ends, starts = [0, *(one.end for one in found)], [*(one.start for one in found[1:]), len(low)]
    last: _Stated | None = None
    for amount, start, end in zip(found, ends, starts, strict=False):
        before, after = low[start : amount.start], low[amount.end : end]
        if start and language.pattern("of_which").search(before):
            return
        period = _period(sentence, amount.end, end)
        if not period and not start and not language.pattern("full_year").search(after):
            period = _period(sentence, 0, amount.start, leading=True)
        sign = _sign(sentence, before, after, direction)
        carries_on = sign is None and bool(last and _carries_on(before, language))
        if last and carries_on:
            sign = 1 if last.level > 0 else -1
        if not sign or not amount.value or _is_no_yield(sentence, amount, after):
            last = None
            continue
        is_net = bool(language.pattern("net").search(before)) or bool(
            last and carries_on and last.is_net
        )
        yield (last := _Stated(amount, sign * amount.value, period, carries_on, is_net))


def _sign(sentence: Sentence, before: str, after: str, direction: int | None) -> int | None:
    """Returns the sign that the words around a sum give it: 0 if unclear, None with no cue."""
    language = sentence.language
    cue = _cue_before(before, language) or _cue_after(after, language)
    if not cue:
        return None
    if cue == "saves":
        return -1 if language.count(sentence.low, "for_taxpayers") else direction or 1
    if cue == "outlays" and not (
        language.pattern("extra").search(before[-2 * _LEAD :])
        or language.pattern("many_years").search(after)
    ):
        return None
    return _SIGNS[cue] or direction or 0


def _cue_before(before: str, language: Language) -> str:
    forms = _forms(language)
    hits = [(hit, cue) for cue in _SIGNS for hit in language.pattern(cue).finditer(before)]
    # Of overlapping cues the longest counts: "save businesses" and not "save".
    hits = [
        (hit, cue)
        for hit, cue in hits
        if not any(
            o.start() <= hit.start() and hit.end() <= o.end() and o[0] != hit[0] for o, _ in hits
        )
    ]
    for hit, cue in sorted(hits, key=lambda pair: -pair[0].end()):
        gap = before[hit.end() :]
        lead = max(hit.start() - _LEAD, 0)
        prices = language.pattern("priced_at").finditer(before, lead)
        if language.pattern("negation").search(before, lead, hit.start()) or any(
            price.start() < hit.end() and hit.start() < price.end() for price in prices
        ):
            return ""
        if forms.adjoins.fullmatch(gap):
            return cue
        if (
            language.pattern("yield_noun").search(hit[0])
            and forms.is_predicate.fullmatch(gap)
            and not language.pattern("limit", "clause_begins").search(gap)
        ):
            return cue
    return ""


def _cue_after(after: str, language: Language) -> str:
    for cue in ("loses", "gains", "saves"):
        for hit in language.pattern(cue).finditer(after):
            is_noun = language.pattern("yield_noun").search(hit[0])
            if is_noun and _forms(language).labels.fullmatch(after, 0, hit.start()):
                return "" if language.pattern("priced_at").match(after, hit.start()) else cue
    return ""


def _carries_on(between: str, language: Language) -> bool:
    return bool(_forms(language).carries_on.search(between)) and not language.pattern(
        "limit", "clause_begins"
    ).search(between)


def _is_no_yield(sentence: Sentence, amount: Amount, after: str) -> bool:
    language = sentence.language
    if language.pattern("not_a_yield").match(after.lstrip(" ,")):
        return True
    if language.count(sentence.low, "whole_revenue"):
        return not language.pattern("extra").search(sentence.low, 0, amount.start)
    # So small a sum is more often what one taxpayer gains.
    return (amount.value or 0) < _MILLION and not language.count(sentence.low, "treasury")


def _period(sentence: Sentence, start: int, end: int, leading: bool = False) -> str:
    """Returns the first period between two offsets, as `Yield` has it.

    Before its sum, a period counts only if it opens the sentence or follows the cue. Elsewhere it
    dates the measure.
    """
    language, low = sentence.language, sentence.low
    if not leading and (stop := language.pattern("clause_begins").search(low, start, end)):
        end = stop.start()
    periods = [
        (hit.start(), sentence.quote(hit))
        for hit in language.pattern("many_years", "unnamed_year").finditer(low, start, end)
    ]
    for hit in _forms(language).year.finditer(low, start, end):
        if language.pattern("year_range").search(hit["year"]):
            periods.append((hit.start(), sentence.quote(hit)))
        else:
            periods.append((hit.start(), sentence.text[slice(*hit.span("year"))].replace(" ", "")))
    if not periods:
        return ""
    at, period = min(periods)
    if leading:
        cues = language.pattern(*_SIGNS).finditer(low, 0, at)
        if at and not any(at - cue.end() <= 1 for cue in cues):
            return ""
        return period[0].lower() + period[1:] if " " in period else period
    is_yearly = language.pattern("full_year").search(low, start, at)
    # "$5 million a year over four years" is a year's amount, and so is "a year by 2029-30".
    is_dated = " " not in period and sentence.words_between(start, at) <= 6
    return "" if is_yearly and not is_dated else period
