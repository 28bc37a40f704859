"""`CleanedText` and its map back to stored offsets."""

from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.parsing.cleaned_text import (
    ASIDE,
    JOIN,
    RUNNING,
    CleanedText,
    Cut,
    PageText,
    Place,
    blanked,
    stored_at,
    words_at,
)

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)


@st.composite
def documents(draw):
    pages, number = [], 0
    for text in draw(st.lists(st.text("ab- \n", max_size=14), max_size=3)):
        number += draw(st.sampled_from([1, 1, 2]))
        offset = st.integers(0, len(text))
        spans = st.tuples(offset, offset, st.sampled_from([ASIDE, JOIN, RUNNING]))
        cuts = [Cut(min(a, b), max(a, b), kind) for a, b, kind in draw(st.lists(spans, max_size=4))]
        pages.append(PageText(number, text, tuple(cuts)))
    return pages


def origins(cleaned):
    return [
        (offset, cleaned.place(offset, offset + 1))
        for offset, character in enumerate(cleaned.text)
        if not character.isspace()
    ]


@quick
@given(documents())
def test_every_character_that_is_not_dropped_shows_once_and_maps_to_itself(pages):
    cleaned = CleanedText(pages)
    kept = [
        (page.number, offset)
        for page in pages
        for offset, character in enumerate(page.text)
        if not character.isspace()
        and not any(a <= offset < b and kind != ASIDE for a, b, kind in page.cuts)
    ]
    assert sorted((place.page, place.start) for _, place in origins(cleaned)) == kept
    for offset, place in origins(cleaned):
        assert stored_at(pages, place) == cleaned.text[offset]
        assert cleaned.page_at(offset) == place.page


@quick
@given(documents(), st.data())
def test_a_range_of_the_body_is_found_again_from_its_place(pages, data):
    cleaned = CleanedText(pages)
    inked = [offset for offset, _ in origins(cleaned) if offset < cleaned.body_length]
    if inked:
        start, last = sorted(data.draw(st.sampled_from(inked)) for _ in range(2))
        assert cleaned.locate(cleaned.place(start, last + 1)) == (start, last + 1)


@quick
@given(documents())
def test_blanking_keeps_offsets(pages):
    for page in pages:
        cut = {offset for start, end, _ in page.cuts for offset in range(start, end)}
        expected = "".join(" " if i in cut else c for i, c in enumerate(page.text))
        assert blanked(page.text, page.cuts) == expected


def test_a_word_is_joined_across_a_footnote_a_footer_and_a_page():
    first = PageText(
        1, "on in-\n1 A note.\n7", (Cut(5, 6, JOIN), Cut(7, 16, ASIDE), Cut(17, 18, RUNNING))
    )
    second = PageText(2, "HEAD\n\ncome rose.", (Cut(0, 4, RUNNING),))
    assert CleanedText([first, second]).text == "on income rose.\n\n1 A note."
    assert words_at([first, second], Place(1, 3, 2, 10)) == "income"
    assert words_at([first, second], Place(1, 7, 1, 16)) == "1 A note."


def test_pages_that_do_not_follow_each_other_are_separate_paragraphs():
    pages = [PageText(1, "in-", (Cut(2, 3, JOIN),)), PageText(5, "come")]
    assert CleanedText(pages).text == "in\n\ncome"
