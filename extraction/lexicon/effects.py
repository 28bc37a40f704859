"""What an act changes, and which way that moves the budget balance: by its name, or its parts."""

from collections import defaultdict
from collections.abc import Iterable
from math import prod
from typing import NamedTuple

from extraction.lexicon.languages import Language
from extraction.lexicon.patterns import fold

SIGNS = {
    **dict.fromkeys(("increase", "introduction", "expansion", "extension", "restoration"), 1),
    **dict.fromkeys(("cut", "repeal", "suspension", "expiry", "postponement"), -1),
    **dict.fromkeys(("restriction", "exemption"), -1),
}
"""Whether each kind of change makes more or less of the thing changed."""
PREVAILING_SHARE = 0.75
"""The least share of the weight that gives an act a direction when its parts conflict."""
ANY_TAX, SPENDING = "unspecified_tax", "spending"
_TOPICS = {
    "personal": "income_tax surtax capital_gains_tax dividend_tax"
    " earned_income_credit child_credit",
    "corporate": "corporate_tax excess_profits_tax windfall_tax",
    "payroll": "payroll_tax unemployment_tax",
    "consumption": "excise sales_tax service_tax vat carbon_tax",
    "property": "property_tax estate_tax wealth_tax stamp_duty",
    "trade": "import_duty export_duty",
    "incentive": "investment_credit depreciation",
}
INSTRUMENTS = (*_TOPICS, ANY_TAX, SPENDING)
_BY_TOPIC = {topic: kind for kind, topics in _TOPICS.items() for topic in topics.split()}


class Effect(NamedTuple):
    instrument: str = ""
    """As the `shocks` export has it. It is empty if unknown, or if taxes and spending change."""
    direction: int | None = None
    """1 if it raises the budget balance, and -1 if it lowers it."""


def effect_of(name: str, language: Language) -> Effect:
    """Returns the effect of a described act, such as "extension of the payroll tax cut"."""
    text = fold(" ".join(name.split()))
    topics = [topic for topic, _ in language.rows_in("topics", text)]
    if language.count(text, "tax"):
        goods = ["excise"] * language.count(text, "goods")
        kinds = (_BY_TOPIC[topic] for topic in topics + goods if topic in _BY_TOPIC)
        instrument = next(kinds, ANY_TAX)
    elif language.count(text, "spending") or topics:
        instrument = "" if topics == ["stimulus"] else SPENDING
    else:
        return Effect()
    # What it falls on may hold any word: "duty on improved seed".
    head = language.pattern("object_begins").split(text)[0]
    changes = language.rows_in("changes", head)
    signs = [SIGNS.get(change, 0) for change, _ in changes]
    is_relief = instrument != SPENDING and any(
        all(hit.start() != relief.start() for _, hit in changes)
        for relief in language.pattern("relief").finditer(head)
    )
    is_grant = language.count(head, "complete_name", "relief") and not language.count(
        head, "change"
    )
    sign = prod(signs) if signs else int(bool(is_grant))
    is_cost = is_relief or instrument in (SPENDING, "")
    return Effect(instrument, (-sign if is_cost else sign) or None)


def overall(parts: Iterable[tuple[Effect, float]]) -> Effect:
    """Returns the effect of a whole act, from those of its parts and their weights."""
    instruments: dict[str, float] = defaultdict(float)
    directions: dict[int, float] = defaultdict(float)
    for part, weight in parts:
        if part.instrument:
            instruments[part.instrument] += weight
        if part.direction:
            directions[part.direction] += weight
    needed = PREVAILING_SHARE * sum(directions.values())
    prevailing = (sign for sign, weight in directions.items() if weight >= needed)
    return Effect(_instrument(instruments), next(prevailing, None))


def _instrument(weights: dict[str, float]) -> str:
    if len(weights) < 2:
        return next(iter(weights), "")
    if SPENDING in weights:
        return ""
    tax, *others = weights.keys() - {ANY_TAX}
    # One passage on an excise does not make an excise act of what ten others call a tax cut.
    return ANY_TAX if others or weights[tax] < weights[ANY_TAX] else tax
