from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from extraction.grouping.consolidation import MOST_ENTRIES, SHARED_YEARS, Entry, spans_of


def entries_of(years):
    return [Entry(f"Act {n}", year, year, (n,)) for n, year in enumerate(sorted(years))]


@given(st.lists(st.integers(1945, 1975), max_size=40))
def test_entries_up_to_two_years_apart_share_a_span(years):
    entries = entries_of(years)
    spans = [set(within) for *_, within in spans_of(entries)]
    for one in entries:
        for other in entries:
            if abs(one.around - other.around) <= SHARED_YEARS:
                assert any({one, other} <= span for span in spans)


def test_a_crowded_span_is_asked_about_in_overlapping_parts():
    entries = entries_of([1991] * 300)
    parts = [set(within) for *_, within in spans_of(entries)]
    assert max(map(len, parts)) == MOST_ENTRIES
    assert set().union(*parts) == set(entries)
    assert all(one & other for one, other in pairwise(parts))
