import pytest

from extraction.ocr_slips import Slip, slip_between


@pytest.mark.parametrize(
    ("word", "other", "slip"),
    [
        ("revenue", "revenne", Slip.LIKELY),
        ("reform", "reforrn", Slip.LIKELY),
        ("report", "keport", Slip.LIKELY),
        ("security", "secuirty", Slip.LIKELY),
        ("port", "post", Slip.POSSIBLE),
        ("reduction", "deduction", Slip.POSSIBLE),
        ("increases", "inereaaes", Slip.POSSIBLE),
        ("imports", "exports", Slip.NONE),
        ("dikenakan", "dikekalkan", Slip.NONE),
        ("1964", "1965", Slip.NONE),
    ],
)
def test_a_slip_is_graded_the_same_either_way_round(word, other, slip):
    assert slip_between(word, other) == slip_between(other, word) == slip
