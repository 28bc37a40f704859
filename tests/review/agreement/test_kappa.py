"""Cohen's kappa against published examples."""

import pytest

from review.agreement.kappa import Agreement


def from_table(rows):
    return Agreement.of(
        (first, second)
        for first, row in enumerate(rows)
        for second, count in enumerate(row)
        for _ in range(count)
    )


def test_cohens_own_example():
    """Cohen (1960), "A coefficient of agreement for nominal scales": 200 units, kappa .492."""
    agreement = from_table([[88, 14, 18], [10, 40, 10], [2, 6, 12]])
    assert (agreement.count, agreement.agreed, agreement.share) == (200, 140, 0.7)
    assert agreement.kappa == pytest.approx(0.492, abs=0.0005)


@pytest.mark.parametrize(
    ("rows", "kappa"),
    [([[20, 5], [10, 15]], 0.4), ([[7, 0], [0, 3]], 1), ([[0, 5], [5, 0]], -1), ([[9, 1]], 0)],
)
def test_two_ratings(rows, kappa):
    assert from_table(rows).kappa == pytest.approx(kappa)


def test_kappa_is_undefined_without_variety():
    assert from_table([[12]]).kappa is None
    assert from_table([[12]]).share == 1
    assert (Agreement.of([]).kappa, Agreement.of([]).share) == (None, None)
