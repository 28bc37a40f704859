"""Numbers and names are read as they are printed: marks, fractions, strikes and ligatures."""

import pymupdf
import pytest

from extraction.parsing.layout.word_boxes import rectangles
from extraction.parsing.tables.detect import page_tables
from tests.extraction.parsing.typesetting import LEFT, asides, body, read, read_texts, typeset

# A style is a size of type and its rise above the baseline.
PLAIN, MARK, HIGH_MARK, TYPED_MARK = (11, 0), (7, 4), (6, 6), (11, 4)
SMALL, LOW = (7, 0), (7, -3)


def set_line(page, *runs, x=72, y=200):
    """Each run is a text or (text, style). Returns the left and right edge of each."""
    edges = []
    for run in runs:
        text, (size, rise) = (run, PLAIN) if isinstance(run, str) else run
        page.insert_text((x, y - rise), text, fontsize=size)
        edges.append((x, x := x + pymupdf.get_text_length(text, fontsize=size)))
    return edges


@pytest.fixture
def page():
    with pymupdf.open() as document:
        yield document.new_page(width=612, height=792)


@pytest.fixture
def pages(page, tmp_path):
    def read_back():
        page.parent.save(tmp_path / "a.pdf")
        return read(tmp_path / "a.pdf")

    return read_back


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("style", [MARK, HIGH_MARK])
def test_a_footnote_mark_joins_no_number_or_year(page, pages, style, rotation):
    set_line(page, "The Act of 1987", ("3", style), " gave $750", ("14", style), ", not more.")
    page.set_rotation(rotation)
    assert pages()[0].text == "The Act of 1987³ gave $750¹⁴, not more."
    assert body(pages()) == "The Act of 1987 gave $750, not more."


@pytest.mark.parametrize(
    ("runs", "sentence"),
    [
        (("It cost $750", ("2, 3", MARK), " in all."), "It cost $750 in all."),
        (("It cost $750", ("4", TYPED_MARK), " in all."), "It cost $750 in all."),
        (("It cost $750", ("b", MARK), " in all."), "It cost $750 in all."),
        (("It cost $750", ("2/", MARK), " in all."), "It cost $750 in all."),
        (("It rose in 2018.", ("21", MARK), " It fell."), "It rose in 2018. It fell."),
        ((("4", MARK), "1987 was the first year."), "1987 was the first year."),
        (("Due on the 5", ("th", MARK), " of May."), "Due on the 5th of May."),
        (("A levy on 40 m", ("2", MARK), " of land."), "A levy on 40 m² of land."),
        (("A tonne of CO", ("2", LOW), " pays $5."), "A tonne of CO2 pays $5."),
        (("It is 7", ("1", MARK), "/", ("2", SMALL), " percent."), "It is 7½ percent."),
        (("It is 16", ("2", MARK), "/", ("3", LOW), " percent."), "It is 16⅔ percent."),
        (("It is 7", ("1", MARK), "/2 percent."), "It is 7½ percent."),
        (("It is 7", ("1", HIGH_MARK), "/", ("4", LOW), " percent."), "It is 7¼ percent."),
        (("It is 7", ("3/4", SMALL), " percent."), "It is 7¾ percent."),
        (("It is 7", ("3/4", MARK), " percent."), "It is 7¾ percent."),
        (("It is 7", ("5", MARK), "/", ("16", LOW), " percent."), "It is 7 5/16 percent."),
        (("It is ", ("1", MARK), "/", ("2", LOW), " percent."), "It is ½ percent."),
        (("In 1987", ("2", MARK), "/1988 it rose."), "In 1987/1988 it rose."),
    ],
)
def test_small_type_is_read_for_what_it_is(page, pages, runs, sentence):
    set_line(page, *runs)
    assert body(pages()) == sentence


def test_a_stacked_fraction_is_one_number(page, pages):
    (_, (left, right)) = set_line(page, "It is 7", ("1", MARK))
    set_line(page, ("2", LOW), x=left)
    set_line(page, " percent.", x=right)
    assert body(pages()) == "It is 7½ percent."


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("The Act of 1987³ gave $750⁴, not more.", "The Act of 1987 gave $750, not more."),
        ("It is 7¹⁄₂, 71⁄2, 111⁄16 or 11⁄16.", "It is 7½, 7½, 1 11/16 or 11/16."),
        ("It rose 3 ⁰C on 5 km², or 3 × 10⁶ acres.", "It rose 3 ⁰C on 5 km², or 3 × 10⁶ acres."),
        ("In 2010⁄11 it was 71/2.", "In 2010⁄11 it was 71/2."),
    ],
)
def test_marks_and_fractions_in_a_text_file(tmp_path, text, sentence):
    assert body(read_texts(tmp_path, text)) == sentence


def test_a_marked_figure_keeps_its_column(page, pages):
    for row, (label, first, second) in enumerate(
        [("", "Cost", "Yield"), ("Grain", "750", "1,200"), ("Coal", "80", "95"), ("Ore", "6", "7")]
    ):
        y = 200 + 14 * row
        set_line(page, label, y=y)
        set_line(page, first, *[("4", MARK)] * (label == "Grain"), x=200, y=y)
        set_line(page, *[("2", MARK)] * (label == "Coal"), second, x=300, y=y)
    (read_page,) = pages()
    (table,) = page_tables(read_page.text, read_page.words, 612, 792)
    assert table.rows == [["Grain", "750⁴", "1,200"], ["Coal", "80", "²95"], ["Ore", "6", "7"]]


def test_a_footnote_with_a_raised_mark_is_an_aside(page, pages):
    page.insert_text((72, 100), LEFT + " growers pay.", fontsize=11)
    set_line(page, ("1", (5, 3)), ("The dues are levied on every ton of grain.", (8, 0)), y=700)
    assert asides(pages()) == "The dues are levied on every ton of grain."


@pytest.mark.parametrize("way", ["line", "bar", "annotation"])
@pytest.mark.parametrize("after", [" 12 percent.", "12 percent."])
def test_struck_out_words_are_left_out(page, pages, way, after):
    _, (left, right), _ = set_line(page, "The tax rises to ", "15", after)
    if way == "line":
        page.draw_line((left, 196.5), (right, 196.5), width=0.7)
    elif way == "bar":
        page.draw_rect((left, 196, right, 196.6), color=None, fill=(1, 0, 0))
    else:
        page.add_strikeout_annot(page.search_for("15"))
    (read_page,) = pages()
    assert read_page.text == "The tax rises to 12 percent."
    (box,) = rectangles(read_page.text, read_page.words, 20, 28)
    assert box.left * 612 > right


@pytest.mark.parametrize(
    ("start", "end", "colour"),
    [((72, 202), (190, 202), 0), ((20, 196), (590, 196), 0), ((72, 196), (190, 196), 1)],
    ids=["underline", "grid", "white"],
)
def test_other_lines_strike_nothing_out(page, pages, start, end, colour):
    set_line(page, "The tax rises to 12 percent.")
    page.draw_line(start, end, color=(colour,))
    assert pages()[0].text == "The tax rises to 12 percent."


def test_the_numbers_of_struck_lines_stay_out_of_the_sentence(page, pages):
    for row, line in enumerate(LEFT.split("\n")):
        page.insert_text((40, 200 + 14 * row), str(row + 1))
        ((left, right),) = set_line(page, line, y=200 + 14 * row)
        if row == 4:
            page.draw_line((left, 196.5 + 14 * row), (right, 196.5 + 14 * row))
    assert body(pages()).endswith("which lowered the northern docks and which also made the")


@pytest.mark.parametrize("shifts", [[(0, 0)], [(0.4, 0)], [(0.8, 0.8)], [(0.3, 0), (-0.3, 0.3)]])
def test_overprinted_lines_are_read_once(tmp_path, shifts):
    items = [(72 + x, 100 + y, LEFT) for x, y in [(0, 0), *shifts]]
    assert read(typeset(tmp_path / "a.pdf", items))[0].text == LEFT


def test_repeated_figures_are_no_overprint(tmp_path):
    rows = "\n".join(["Dues 1 1 0 0 . . ."] * 5)
    assert read(typeset(tmp_path / "a.pdf", [(72, 100, rows, 6)]))[0].text == rows


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        (
            "The Deﬁ cit Act raised the proﬁ ts tax in the ﬁ rst ﬁ scal year.",
            "The Deficit Act raised the profits tax in the first fiscal year.",
        ),
        (
            "The eff ect on the tariff rate was to off set the infl ation offset.",
            "The effect on the tariff rate was to offset the inflation offset.",
        ),
        ("The staff met Gaddafi and the Wi-Fi makers.",) * 2,
        ("Perubahan demografi negara memberi kesan kepada geografi ekonomi.",) * 2,
    ],
)
def test_a_gap_after_a_ligature_splits_no_word(tmp_path, text, sentence):
    assert body(read_texts(tmp_path, text)) == sentence


def test_real_fractions_marks_and_strikes(shared):
    speech = body(read(shared / "archives/india/197071.pdf"))
    assert "from 12½ per cent to 17½" in speech
    statement = read(shared / "corpus/world/SG_budget_statement_2018.pdf")
    assert "3.6%¹," in statement[3].text
    assert "350/500" not in statement[53].text
