"""Reading order, footnotes, and highlights that cover the right ink."""

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.parsing.cleaned_text import CleanedText, flatten
from extraction.parsing.layout.reading_order import lay_out
from extraction.parsing.layout.word_boxes import rectangles, unpack
from extraction.parsing.pdf.render import render_page
from extraction.parsing.tables.detect import page_tables
from tests.extraction.parsing.typesetting import (
    LEFT,
    RIGHT,
    asides,
    body,
    cleaned,
    excerpt,
    interleaved,
    read,
    typeset,
)


def test_columns_drawn_across_are_read_down_and_a_sentence_crosses_them(tmp_path):
    title = (150, 80, "A HEADING THAT RUNS OVER BOTH OF THE COLUMNS")
    (page,) = read(typeset(tmp_path / "a.pdf", [title, *interleaved(LEFT, RIGHT)]))
    assert page.text == f"{title[2]}\n\n{LEFT}\n{RIGHT}"
    start = page.text.index("also made")
    foot, head = rectangles(page.text, page.words, start, page.text.index(" repay"))
    assert foot.right < head.left
    assert foot.top > head.bottom


RUNS = st.tuples(
    st.sampled_from([-9, 60, 70, 300, 380, 600]),
    st.integers(0, 12),
    st.sampled_from([0, 7, 12, 40]),
    st.sampled_from([*LEFT.split("\n"), "T", "7", "1,200 -35", "(1)", ".....", "Table 1", "1951"]),
    st.sampled_from([(5, 0), (5, 0), (5, 0), (0, 5), (-5, 0), (0, 0)]),
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(RUNS, max_size=40))
def test_no_arrangement_of_words_loses_one_or_breaks_a_reader(runs):
    words = []
    for block, (x, row, size, text, (across, down)) in enumerate(runs):
        y = 12 * row
        for word in text.split():
            words.append((x, y, x + abs(across) * len(word), y + size, word, block, 0, 0))
            x, y = x + across * (len(word) + 1), y + down * (len(word) + 1)
    page = lay_out(1, words, 612, 792)
    assert sorted("".join(page.text.split())) == sorted("".join(word[4] for word in words))
    assert [page.text[word.start : word.end] for word in unpack(page.words)] == page.text.split()
    for table in page_tables(page.text, page.words, page.width, page.height):
        assert {len(row) for row in table.rows} == {len(table.header)}


def test_three_columns(tmp_path):
    items = [(*item, 8) for item in interleaved(LEFT, RIGHT, LEFT.lower(), width=175)]
    (page,) = read(typeset(tmp_path / "a.pdf", items))
    assert flatten(page.text) == flatten(f"{LEFT} {RIGHT} {LEFT.lower()}")


def test_a_table_is_read_across(tmp_path):
    labels = "Dues on grain loaded at the\nnorthern docks in winter\nand in the other seasons"
    (page,) = read(typeset(tmp_path / "a.pdf", interleaved(labels, "10\n20\n30")))
    assert page.text.split("\n")[1] == "northern docks in winter 20"


def test_a_footnote_between_columns_is_read_apart(tmp_path):
    note = "1 The charge had stood unchanged since the war."
    pages = read(
        typeset(
            tmp_path / "a.pdf", [*interleaved(LEFT, RIGHT), (60, 220, note, 8), (300, 700, "7")]
        )
    )
    assert body(pages).startswith(flatten(f"{LEFT} {RIGHT}"))
    assert asides(pages) == note


def test_a_dropped_capital_rejoins_its_word(tmp_path):
    items = [(60, 128, "T", 36), (84, 106, LEFT[1:])]
    assert read(typeset(tmp_path / "a.pdf", items))[0].text == LEFT


@pytest.mark.parametrize("cropped", [False, True])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_highlight_covers_its_words_on_a_turned_or_cropped_page(tmp_path, rotation, cropped):
    with pymupdf.open(typeset(tmp_path / "plain.pdf", interleaved(LEFT, RIGHT))) as document:
        page = document[0]
        page.insert_text((300, 400), "Marked words", fontsize=11, color=(1, 0, 0))
        if cropped:
            page.set_cropbox(pymupdf.Rect(40, 70, 560, 500))
        page.set_rotation(rotation)
        document.save(tmp_path / "a.pdf")
    (page,) = read(tmp_path / "a.pdf")
    assert flatten(LEFT) in flatten(page.text)
    start = page.text.index("Marked words")
    (box,) = rectangles(page.text, page.words, start, start + 12)
    image = pymupdf.Pixmap(render_page(tmp_path / "a.pdf", 1, 72))
    assert (image.width, image.height) == (page.width, page.height)
    samples = image.samples
    red = [
        i for i, (r, g) in enumerate(zip(samples[::3], samples[1::3], strict=True)) if r > g + 99
    ]
    xs, ys = (
        [i % image.width / image.width for i in red],
        [i // image.width / image.height for i in red],
    )
    assert box == pytest.approx((min(xs), min(ys), max(xs), max(ys)), abs=0.012)


def test_a_page_with_no_colour_is_drawn_in_the_same_greys(tmp_path):
    with pymupdf.open() as document:
        document.new_page().insert_text((72, 72), "Harbor duty")
        document.save(tmp_path / "a.pdf")
        in_colour = document[0].get_pixmap(dpi=72).samples
    assert pymupdf.Pixmap(render_page(tmp_path / "a.pdf", 1, 72)).samples == in_colour[::3]


def test_a_huge_page_is_drawn_at_a_lower_resolution(tmp_path):
    with pymupdf.open() as document:
        document.new_page(width=14000, height=14000)
        document.save(tmp_path / "a.pdf")
    assert pymupdf.Pixmap(render_page(tmp_path / "a.pdf", 1, 240)).width <= 5001


def test_the_stored_form_of_word_boxes_stays_readable():
    (word,) = unpack(bytes.fromhex("01 02000000 07000000 0000 3333 ffff 6666"))
    assert word == (2, 7, (0, 0.2, 1, 0.4))
    with pytest.raises(ValueError, match="newer version"):
        unpack(b"\x02")


@pytest.mark.parametrize(
    ("name", "numbers", "phrase"),
    [
        ("pdf/budget_fy2025.pdf", [20], "workforce—while children benefit"),
        (
            "pdf/cbo_2018_long_term_outlook.pdf",
            [49],
            "The 30-year projections of federal spending and",
        ),
        ("scans/treasury_bulletin_1987_06_ocr.pdf", [13], "effects of tax reform. Outlays rose"),
    ],
)
def test_real_columns(shared, tmp_path, name, numbers, phrase):
    pages = read(excerpt(shared / "corpus" / name, tmp_path / "a.pdf", *numbers))
    assert phrase in body(pages)
    assert all(page.text[w.start : w.end].strip() for page in pages for w in unpack(page.words))


def test_a_real_sentence_runs_past_footnotes_and_a_running_head_to_the_next_page(shared, tmp_path):
    source = shared / "corpus/pdf/cbo_2018_long_term_outlook.pdf"
    cleaned_text = CleanedText(
        cleaned(read(excerpt(source, tmp_path / "a.pdf", *range(19, 25))))[0]
    )
    start = cleaned_text.text.index("Medicare, which provides health insurance")
    end = cleaned_text.text.index("people", start)
    assert end - start < 80
    assert "\n\n" not in cleaned_text.text[start:end]
    assert {span.page for span in cleaned_text.spans(start, end)} == {3, 4}
