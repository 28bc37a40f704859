"""Parses the figures that reports give, and converts them to billions at an annual rate."""

import re
from decimal import Decimal

from extraction.spreadsheets.values import parse_number
from extraction.spreadsheets.writer import plain_number
from review.method.terms import Basis, Unit

# A billionth of a billion: one unit of currency.
_SMALLEST = Decimal("1e-9")
LARGEST = Decimal("1e12")


def terms(figures: str) -> list[Decimal]:
    """Returns the signed figures of a sum such as `6.7 + 1.7 - 0.4`."""
    pieces = re.split(r"([+\-−–])", figures.strip())
    pieces = ["+", *pieces] if pieces[0] else pieces[1:]
    found = []
    for sign, text in zip(pieces[::2], pieces[1::2], strict=True):
        text = text.strip()
        try:
            value = parse_number(text, None if "," in text else ".")
        except ValueError as cause:
            if "could be" in str(cause):
                raise ValueError(f'"{text}" {cause}.') from None
            raise ValueError("Write a number or a sum, such as 8.4 or 6.7 + 1.7.") from None
        if abs(value) >= LARGEST:
            raise ValueError(f'"{text}" is too large.')
        found.append(value if sign == "+" else -value)
    return found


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
