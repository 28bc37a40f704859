"""Tables rebuilt from word positions."""

from extraction.parsing.tables.detect import PrintedTable, page_tables
from tests.extraction.parsing.typesetting import (
    LEFT,
    RIGHT,
    excerpt,
    interleaved,
    read,
    read_texts,
    typeset,
)

TYPED = """Table 2. Yield of the dues
(Millions of crowns)

                            1951     1952
Dues on grain loaded at
  the docks ..........     1,200      -35
Wool .................                 40
Timber ...............      (2.5)     ---
Source: Port office."""
EXPECTED = PrintedTable(
    "Table 2. Yield of the dues",
    "Millions of crowns",
    ["", "1951", "1952"],
    [
        ["Dues on grain loaded at the docks", "1,200", "-35"],
        ["Wool", "", "40"],
        ["Timber", "(2.5)", "---"],
    ],
)


def tables(page):
    return page_tables(page.text, page.words, page.width, page.height)


def test_a_printed_table_keeps_its_empty_cell_and_wrapped_label(tmp_path):
    lines = [
        (EXPECTED.title, "", ""),
        ("(Millions of crowns)", "", ""),
        ("", "1951", "1952"),
        ("Dues on grain loaded at", "", ""),
        ("the docks..........", "1,200", "-35"),
        ("Wool . . . . . . .", "", "40"),
        ("Timber", "(2.5)", "---"),
    ]
    items = [
        (x, 100 + 14 * n, text)
        for n, line in enumerate(lines)
        for x, text in zip((60, 300, 380), line, strict=True)
    ]
    assert tables(read(typeset(tmp_path / "a.pdf", items))[0]) == [EXPECTED]


def test_a_text_file_gives_a_table_only_where_spaces_align_it(tmp_path):
    squeezed = "\n".join(" ".join(line.split()) for line in TYPED.split("\n"))
    assert [tables(page) for page in read_texts(tmp_path, TYPED, squeezed)] == [[EXPECTED], []]


def test_prose_is_no_table(tmp_path):
    assert tables(read(typeset(tmp_path / "a.pdf", interleaved(LEFT, RIGHT)))[0]) == []


def test_the_rotated_revenue_table(shared, tmp_path):
    (page,) = read(excerpt(shared / "corpus/pdf/jct_JCX-24-20.pdf", tmp_path / "a.pdf", 2))
    (table,) = tables(page)
    (row,) = (row for row in table.rows if "medical expense deduction" in row[0])
    cells = dict(zip(table.header, row, strict=True))
    assert (cells["2021"], cells["2021-30"]) == ("-496", "-32,934")


def test_the_cost_estimate(shared):
    (table,) = tables(read(shared / "corpus/pdf/cbo_2021_estimate_PL116-260_divN.pdf")[3])
    heading = next(n for n, row in enumerate(table.rows) if "Unemployment Assistance" in row[0])
    cells = dict(zip(table.header, table.rows[heading + 2], strict=True))
    assert (cells[""], cells["2021"], cells["2021-2030"]) == (
        "Estimated Outlays",
        "116,981",
        "119,223",
    )
    assert table.title.startswith("Estimated Direct Spending")
    assert "Millions of Dollars" in table.units
