"""The vocabulary of the narrative method."""

import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from enum import StrEnum
from typing import Self


class Term(StrEnum):
    """A stored value, with the words that the screens use for it."""

    label: str

    def __new__(cls, value: str, label: str = "") -> Self:
        term = str.__new__(cls, value)
        term._value_, term.label = value, label
        return term

    @classmethod
    def choices(cls) -> list[tuple[str, str]]:
        return [(term.value, term.label) for term in cls]

    @classmethod
    def named(cls, text: str, synonyms: Mapping[str, str] | None = None) -> Self:
        """Returns the term with this value, label or synonym, ignoring case and punctuation."""
        letters = _letters(text)
        if synonyms and letters in synonyms:
            return cls(synonyms[letters])
        for term in cls:
            if letters in (_letters(term.value), _letters(term.label)):
                return term
        raise ValueError(f"is not one of {', '.join(cls)}")


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKC", text).lower()))


class Motivation(Term):
    DEFICIT_DRIVEN = "deficit_driven", "Deficit-driven"
    LONG_RUN = "long_run", "Long-run"
    SPENDING_DRIVEN = "spending_driven", "Spending-driven"
    COUNTERCYCLICAL = "countercyclical", "Countercyclical"
    UNCLEAR = "unclear", "Unclear"

    @property
    def exogenous(self) -> bool | None:
        if self is Motivation.UNCLEAR:
            return None
        return self in (Motivation.DEFICIT_DRIVEN, Motivation.LONG_RUN)

    @property
    def group(self) -> str:
        return {True: "exogenous", False: "endogenous", None: "unclear"}[self.exogenous]

    @property
    def rule(self) -> str:
        return _RULES[self]


_RULES = {
    Motivation.DEFICIT_DRIVEN: (
        "Deals with an inherited deficit, or pays for spending that rose more than a year before."
    ),
    Motivation.LONG_RUN: "Aims at growth above normal, fairness, efficiency or smaller government.",
    Motivation.SPENDING_DRIVEN: "Pays for spending that changes within a year of it.",
    Motivation.COUNTERCYCLICAL: "Aims to return growth to normal, from a slump or from a boom.",
    Motivation.UNCLEAR: "The sources give no motive. It stays out of both series.",
}


class Question(Term):
    """What a quotation answers about an act."""

    MOTIVE = "motive", "Why"
    SIZE = "size", "How much"
    DATE = "date", "When"


class Instrument(Term):
    UNSPECIFIED_TAX = "unspecified_tax", "Unspecified tax"
    PERSONAL = "personal", "Personal income"
    CORPORATE = "corporate", "Corporate income"
    PAYROLL = "payroll", "Payroll"
    CONSUMPTION = "consumption", "Consumption or excise"
    PROPERTY = "property", "Property"
    TRADE = "trade", "Trade"
    INCENTIVE = "incentive", "Incentive"
    SPENDING = "spending", "Spending"

    @property
    def is_tax(self) -> bool:
        return self is not Instrument.SPENDING


INSTRUMENT_SYNONYMS = {
    "tax": "unspecified_tax",
    "taxes": "unspecified_tax",
    "unspecified": "unspecified_tax",
    **dict.fromkeys(("pit", "income", "incometax", "individual", "personalincometax"), "personal"),
    **dict.fromkeys(("cit", "business", "corporation", "corporateincometax"), "corporate"),
    **dict.fromkeys(("ssc", "socialsecurity", "socialinsurance"), "payroll"),
    **dict.fromkeys(("excise", "consumptionexcise", "vat", "gst", "sales"), "consumption"),
    **dict.fromkeys(("tariff", "tariffs", "customs"), "trade"),
    "expenditure": "spending",
}


def instrument_named(text: str) -> Instrument:
    return Instrument.named(text, INSTRUMENT_SYNONYMS)


class Move(Term):
    """A rise or cut in taxes or spending. Coders choose one, and need no sign convention."""

    TAX_RISE = "tax_rise", "Tax rise"
    TAX_CUT = "tax_cut", "Tax cut"
    SPENDING_RISE = "spending_rise", "Spending rise"
    SPENDING_CUT = "spending_cut", "Spending cut"

    @classmethod
    def of(cls, instrument: Instrument, direction: int) -> "Move | None":
        moves = (move for move in cls if move.is_tax == instrument.is_tax)
        return next((move for move in moves if move.direction == direction), None)

    @property
    def is_tax(self) -> bool:
        return self in (Move.TAX_RISE, Move.TAX_CUT)

    @property
    def direction(self) -> int:
        return 1 if self in (Move.TAX_RISE, Move.SPENDING_CUT) else -1


class Basis(Term):
    ANNUAL_RATE = "annual_rate", "at an annual rate"
    CALENDAR_YEAR = "calendar_year", "in a calendar year"
    FISCAL_YEAR = "fiscal_year", "in a fiscal year"
    ONE_OFF = "one_off", "as a one-off sum"


class Unit(Term):
    MILLIONS = "millions", "million"
    BILLIONS = "billions", "billion"

    @property
    def in_billions(self) -> Decimal:
        return Decimal("0.001" if self is Unit.MILLIONS else "1")


class NoShock(Term):
    EXTENSION = "extension", "It only extends an existing measure"
    WITHHOLDING = "withholding", "It only changes withholding or the timing of payments"
    INSIGNIFICANT = "insignificant", "Its effect is insignificant"
    NEVER_IMPLEMENTED = "never_implemented", "It was never implemented"


class Side(Term):
    """Taxes and spending are never summed, so a package has a net amount for each."""

    TAXES = "taxes", "tax"
    SPENDING = "spending", "spending"

    @classmethod
    def of(cls, instrument: str) -> "Side":
        return cls.SPENDING if instrument == Instrument.SPENDING else cls.TAXES

    @classmethod
    def netted_by(cls, no_shock: str) -> "Side | None":
        return next((side for side in cls if side.reason == no_shock), None)

    @property
    def reason(self) -> str:
        """What a measure in this net amount has where a `NoShock` would be."""
        return f"net_{self.value}"

    @property
    def instrument(self) -> Instrument:
        return Instrument.SPENDING if self is Side.SPENDING else Instrument.UNSPECIFIED_TAX


NO_SHOCK_REASONS = dict(NoShock.choices()) | {
    side.reason: f"It is counted in its package's net amount of {side.value}" for side in Side
}
