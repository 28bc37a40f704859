"""What is kept out of sentences, and the printed page numbers."""

import pymupdf
import pytest

from extraction.parsing.cleaned_text import CleanedText
from extraction.parsing.cleaning.document import clean
from extraction.parsing.language import detect_language
from tests.extraction.parsing.typesetting import (
    LEFT,
    RIGHT,
    asides,
    body,
    cleaned,
    read,
    read_texts,
    typeset,
)

SENTENCES = " ".join(f"{LEFT} {RIGHT}".split())


def labels(pages):
    return cleaned(pages)[1]


def test_running_heads_and_page_numbers_leave_a_sentence_whole(tmp_path):
    texts = [
        f"REPORT ON THE PORTS\n\n{text}\n\n{n}" for n, text in enumerate([LEFT, RIGHT] * 2, 41)
    ]
    pages = read_texts(tmp_path, *texts)
    assert body(pages) == f"REPORT ON THE PORTS {SENTENCES} {SENTENCES}"
    assert labels(pages) == ["41", "42", "43", "44"]


def test_a_letterhead_that_reads_like_prose_leaves_a_sentence_whole(tmp_path):
    head = "Port Office\nEstimate for the second part of the Harbour Bill\nPassed in May\nJune 1964"
    texts = [
        "The law lowers the dues on salt and",
        "timber for all of the ships that call here. It adds a",
        "levy on coal that is landed at any of the ports.",
    ]
    pages = read_texts(tmp_path, texts[0], *(f"{head}\n{text}" for text in texts[1:]))
    assert body(pages) == " ".join(texts)


def test_a_web_address_at_the_foot_is_no_part_of_the_text(tmp_path):
    pages = read_texts(tmp_path, "Dues fell.\n\nwww.example.org/7", "See\nwww.example.org/8")
    assert body(pages) == "Dues fell. See www.example.org/8"


@pytest.mark.parametrize(
    "line", ["The assembly lowered the dues again.", "[Millions of crowns]", "Table 4. Dues"]
)
def test_a_repeated_sentence_or_table_heading_is_no_running_head(tmp_path, line):
    pages = read_texts(tmp_path, *(f"{line}\n\nPort {name}." for name in "ABCDE"))
    assert body(pages).count(line) == 5


@pytest.mark.parametrize(
    ("elsewhere", "divided", "mended"),
    [
        ("Some are tax-exempt.", "tax-\nexempt", "tax-exempt"),
        ("It is a tax.", "tax-\nexempt", "tax-exempt"),
        ("They tax income in all, come what may.", "in-\ncome", "income"),
        ("It is a tax.", "tax-\nation", "taxation"),
        ("", "Reve-\nnue", "Revenue"),
        ("", "REVE-\nNUE", "REVENUE"),
        ("", "reve\xad\nnue", "revenue"),
        ("", "Smoot-\nHawley", "Smoot-Hawley"),
        ("", "1964-\n65", "1964-65"),
        ("", "short-\nand long-term", "short- and long-term"),
        ("", "reve-\n\n\fnue", "revenue"),
    ],
)
def test_line_end_hyphens_follow_the_documents_own_spelling(tmp_path, elsewhere, divided, mended):
    assert f"of {mended} bonds" in body(
        read_texts(tmp_path, f"{elsewhere} Sales of {divided} bonds rose.")
    )


@pytest.mark.parametrize("form", ["{n} {line}", "{n}{line}", "{line} {n} "])
def test_margin_line_numbers_are_left_out(tmp_path, form):
    lines = f"{LEFT}\n{RIGHT}".split("\n")
    text = "\n".join(form.format(n=n, line=line) for n, line in enumerate(lines, 1))
    assert body(read_texts(tmp_path, text)) == SENTENCES


def test_lines_numbered_in_fives(tmp_path):
    lines = f"{LEFT}\n{RIGHT}".split("\n") * 2
    text = "\n".join(f"{n if n % 5 == 0 else '':<3}{line}" for n, line in enumerate(lines, 1))
    assert body(read_texts(tmp_path, text)) == f"{SENTENCES} {SENTENCES}"


@pytest.mark.parametrize(
    "form",
    [
        "{n}. the dues on grain are lowered",
        "{n} Dues on the grain 40 50",
        "194{n} was a year of high dues",
    ],
)
def test_lists_and_tables_keep_their_numbers(tmp_path, form):
    lines = [form.format(n=n) for n in range(1, 10)]
    assert body(read_texts(tmp_path, "\n".join(lines))) == " ".join(lines)


@pytest.mark.parametrize(
    "aside",
    [
        "TABLE 3.—Dues\n\n1950\n4.5\nSource: Port office.",
        "1\nThe charge had not changed since the war.",
    ],
)
@pytest.mark.parametrize("after", ["\n\n", "\n\f"])
def test_a_sentence_runs_around_a_table_or_note_in_a_text_layer(tmp_path, aside, after):
    pages = read_texts(tmp_path, f"{LEFT}\n{aside}{after}{RIGHT}")
    assert CleanedText(cleaned(pages)[0]).text.startswith(f"{LEFT}\n{RIGHT}\n\n")
    assert asides(pages) == " ".join(aside.split())


def test_cleaning_again_changes_nothing(tmp_path):
    texts = [
        f"PORTS\n\n{LEFT} trea-\n1\nThe charge had not changed since the war.\n\n{n}"
        for n in range(5, 9)
    ]
    first, printed = cleaned(read_texts(tmp_path, *texts))
    again = list(clean(lambda: first, dict(enumerate(printed, 1))))
    assert [(page.cuts, page.label) for page in again] == [
        (p.cuts, n) for p, n in zip(first, printed, strict=True)
    ]


@pytest.mark.parametrize(
    ("feet", "expected"),
    [
        (["", "ii", "iii", "iv", "1", "2", "3"], ["", "ii", "iii", "iv", "1", "2", "3"]),
        (["7", "", "99", "10", "- 11 -", ""], ["7", "8", "9", "10", "11", ""]),
        (["A-1", "A-2", "A-3"], ["A-1", "A-2", "A-3"]),
        (["8 | Ports", "Dues | 9", "10 | Ports"], ["8", "9", "10"]),
        (["5", "17", "3", "40"], [""] * 4),
        (["1950", "1951", "1952"], [""] * 3),
        (["Table 1", "Table 2", "Table 3"], [""] * 3),
    ],
)
def test_a_label_is_inferred_only_from_numbers_that_keep_step(tmp_path, feet, expected):
    assert labels(read_texts(tmp_path, *(f"{RIGHT}\n\n{foot}" for foot in feet))) == expected


@pytest.mark.parametrize(
    ("printed", "expected"), [("   ", ["B-4", "B-5", "B-6"]), ("789", ["7", "8", "9"])]
)
def test_the_pdfs_labels_yield_to_printed_numbers(tmp_path, printed, expected):
    path = typeset(tmp_path / "plain.pdf", *([(60, 100, RIGHT), (300, 750, n)] for n in printed))
    with pymupdf.open(path) as document:
        document.set_page_labels(
            [{"startpage": 0, "prefix": "B-", "style": "D", "firstpagenum": 4}]
        )
        document.save(tmp_path / "a.pdf")
    assert labels(read(tmp_path / "a.pdf")) == expected


def test_page_72_of_the_1965_report_is_printed_66(shared):
    assert labels(read(shared / "corpus/erp/erp_1965.txt"))[71] == "66"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (LEFT, "en"),
        ("Kerajaan akan menurunkan cukai yang dikenakan pada padi dan getah.", "ms"),
        ("La loi réduit les droits sur le blé et sur la laine.", "fr"),
        ("Sejm obniżył cło na zboże oraz wełnę.", ""),
        ("1950 4.5 6.7", ""),
    ],
)
def test_language(text, language):
    assert detect_language([text]) == language


def test_malay_bills_that_quote_english_are_malay(shared):
    paths = sorted(shared.glob("corpus/world/MY_*.txt"))
    found = [detect_language(page.text for page in read(path)) for path in paths]
    assert found == [path.stem[-2:] for path in paths] != []
