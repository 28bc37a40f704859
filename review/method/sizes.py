"""Parses the figures that reports give, and converts them to billions at an annual rate."""

import re
from collections.abc import Sequence
from decimal import Decimal

from extraction.lexicon.amounts import NUMBER, amounts, read_number
from extraction.spreadsheets.values import parse_number
from extraction.spreadsheets.writer import plain_number
from review.method.terms import Basis, Unit

# A billionth of a billion: one unit of currency.
_SMALLEST = Decimal("1e-9")
LARGEST = Decimal("1e12")
_BILLION = 10**9
# The hyphen in "$1.5-billion" is no minus.
_OPERATOR = re.compile(r"([+−–]|-(?![a-z]{4}))")
_NOT_A_SUM = "Write a number or a sum, such as 8.4, 6.7 + 1.7 or 40,000 crore."


def terms(figures: str) -> list[Decimal]:
    """Returns the signed figures of a sum such as `6.7 + 1.7 - 0.4`."""
    return [sign * _number(text) for sign, text in _split(figures)]


def typed_terms(sums: Sequence[str], unit: Unit, currency: str = "") -> list[list[Decimal]]:
    """Returns the terms of each sum in `unit`. They may be in a source's own: `40,000 crore`."""
    split = [_split(figures) for figures in sums]
    texts = dict.fromkeys(text for one in split for _, text in one)
    money = {text: value for text in texts if (value := _money(text, currency)) is not None}
    read = {text: _number(text) for text in texts if text not in money}
    bare = next((text for text, value in read.items() if value), "")
    for text, value in money.items():
        read[text] = _checked(text, rounded(value / _BILLION) / unit.in_billions)
        if bare and read[text] != _first_number(text):
            raise ValueError(
                f'"{text}" has its own unit, but "{bare}" has none and would be in {unit}. '
                "Give each figure its unit."
            )
    return [[sign * read[text] for sign, text in one] for one in split]


def _split(figures: str) -> list[tuple[int, str]]:
    pieces = _OPERATOR.split(figures.strip())
    pieces = ["+", *pieces] if pieces[0] or len(pieces) == 1 else pieces[1:]
    pairs = zip(pieces[::2], pieces[1::2], strict=True)
    return [(1 if sign == "+" else -1, " ".join(text.split())) for sign, text in pairs]


def _number(text: str) -> Decimal:
    try:
        value = parse_number(text, None if "," in text else ".")
    except ValueError as cause:
        if "could be" in str(cause):
            raise ValueError(f'"{text}" {cause}.') from None
        priced = any(not one.start and one.value for one in amounts(f"{text} billion"))
        if priced and text[-1].isdigit() and (number := _first_number(text)):
            raise ValueError(
                f'"{text}" has a currency but no unit. Write {text} million, say, or only {number}.'
            ) from None
        raise ValueError(f'{_NOT_A_SUM} "{text}" cannot be read.' if text else _NOT_A_SUM) from None
    return _checked(text, value)


def _first_number(text: str) -> Decimal | None:
    match = re.search(NUMBER, text)
    return read_number(match[0]) if match else None


def _checked(text: str, value: Decimal) -> Decimal:
    if abs(value) >= LARGEST:
        raise ValueError(f'"{text}" is too large.')
    return value


def _money(text: str, currency: str) -> Decimal | None:
    """Returns a sum that has its own unit, in units of currency, or None if it is not one."""
    # A document's "3 million" may count people, so the reader wants a currency. A size is money.
    assumed = f"${text}" if re.fullmatch(r"[\d.].*[A-Za-z]", text) else ""
    for spelling in (text, text.upper(), assumed):
        for amount in amounts(spelling):
            if amount.start or spelling[amount.end :].strip() not in ("", amount.sign):
                continue
            if amount.value is None:
                raise ValueError(f'"{text}" has no clear number. Write it as in 1,250.5 million.')
            if currency and spelling != assumed and amount.currency(currency) != currency:
                raise ValueError(f'"{text}" is not in {currency}. Convert it, or drop its sign.')
            return _checked(text, amount.value / _BILLION) * _BILLION
    return None


def total(figures: str) -> Decimal | None:
    return sum(terms(figures), Decimal(0)) if figures else None


def spell(figures: list[Decimal]) -> str:
    """Returns the sum as it is stored, which `terms` reads back."""
    text = " ".join(f"{'-' if term < 0 else '+'} {plain_number(abs(term))}" for term in figures)
    return text.removeprefix("+ ")


def annual_rate(size: Decimal, unit: Unit, basis: Basis, months: int = 12) -> Decimal:
    """Returns the size in billions at an annual rate.

    `months` is how much of its year a calendar-year or fiscal-year figure covers.
    """
    billions = size * unit.in_billions
    if basis is Basis.ONE_OFF:
        return rounded(4 * billions)
    return rounded(billions if basis is Basis.ANNUAL_RATE else billions * 12 / months)


def rounded(amount: Decimal) -> Decimal:
    return amount.quantize(_SMALLEST)


def signed(amount: Decimal) -> str:
    """Formats an amount for screens: with + or a true minus, and to 3 decimals from 1 upwards."""
    shown = round(amount, 3) if abs(amount) >= 1 else amount
    if not shown:
        return "0"
    return f"{'+' if amount > 0 else '−'}{plain_number(abs(shown))}"


def currency_code(text: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", text):
        raise ValueError("is not a three-letter code, such as USD")
    return text.upper()
