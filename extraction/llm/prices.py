"""What tokens cost."""

from dataclasses import dataclass
from decimal import Decimal

from extraction.llm.request import Usage

CACHE_WRITE = Decimal("1.25")
"""This and the next two are multiples of the plain price."""
CACHE_READ = Decimal("0.1")
BATCH = Decimal("0.5")
FRAMING_TOKENS = 500
"""An allowance for what the server wraps around a prompt."""


@dataclass(frozen=True, slots=True)
class Price:
    """US dollars per million tokens."""

    input: Decimal
    output: Decimal

    def of(self, usage: Usage, *, batch: bool = False) -> Decimal:
        read = usage.input + usage.cache_write * CACHE_WRITE + usage.cache_read * CACHE_READ
        dollars = (read * self.input + usage.output * self.output) / 1_000_000
        return dollars * BATCH if batch else dollars

    def ceiling(self, size: int, max_tokens: int, *, batch: bool = False) -> Decimal:
        """Returns the most that a request of `size` bytes can cost, at one token a byte."""
        return self.of(Usage(cache_write=size + FRAMING_TOKENS, output=max_tokens), batch=batch)


PRICES = {"claude-sonnet-5-6": Price(Decimal(2), Decimal(10))}


def dollars(amount: Decimal | float) -> str:
    return "under $0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"


def dollars_up_to(amount: Decimal, unseen: Decimal) -> str:
    """Returns a cost, as a range if calls that broke off may have been billed for more."""
    return " to ".join(dict.fromkeys([dollars(amount), dollars(amount + unseen)]))
