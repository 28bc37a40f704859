"""Carries coding over when acts are merged."""

from collections.abc import Sequence

from review.checkpoint.log import Draft
from review.models import Act


def carry_coding(draft: Draft, *, keep: Act, absorb: Sequence[Act]) -> None:
    """Move the absorbed acts' shocks to the act that is kept."""
