"""Files as people really have them: odd encodings, wrong names, damage and sheer size."""

import pymupdf
import pytest

from extraction.parsing.files import read_file
from extraction.parsing.pages import Cause, Limits, ReadError
from extraction.parsing.text_files import text_of
from tests.extraction.parsing.typesetting import LEFT, read, read_texts, typeset

TEXT = "The “café” levy — £5 a head —\nwas repealed.\n\fSo was the tithe.\n\f"


def refusal(path, **options):
    with pytest.raises(ReadError) as raised:
        read(path, **options)
    return raised.value


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", " \r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_encodings_and_line_ends_give_the_same_pages(tmp_path, encoding, ending):
    path = tmp_path / "REPORT.TXT"
    path.write_bytes(TEXT.replace("\n", ending).encode(encoding))
    assert [page.text for page in read(path)] == TEXT.split("\f")[:2]


def test_a_file_in_no_known_encoding_is_refused_with_the_remedy(tmp_path):
    path = tmp_path / "report.txt"
    path.write_bytes(TEXT.encode() + b"\xff")
    assert "Save it as UTF-8" in str(refusal(path))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "cp1252"])
def test_a_file_that_is_mostly_dotted_tables_is_still_text(tmp_path, encoding):
    text = "Receipts" + "." * 60 + " £12.5 —- (3) ***\n"
    (tmp_path / "a.txt").write_bytes((text * 40).encode(encoding))
    assert read(tmp_path / "a.txt")[0].text == text * 40


def test_real_reports_in_utf8_are_read_as_utf8(shared):
    paths = sorted(shared.glob("**/erp_*.txt"))
    assert paths
    assert [p.name for p in paths if text_of(p) != p.read_text("utf-8")] == []


def test_stored_text_has_one_spelling_and_no_nul(tmp_path):
    (page,) = read_texts(tmp_path, "The \ufb01scal cafe\u0301 took\xa05\0 per cent.\x1a")
    assert page.text == "The fiscal café took 5 per cent."


def test_blank_pages_keep_their_numbers(tmp_path):
    pages = read_texts(tmp_path, "One", "", "Three")
    assert [(page.number, page.text) for page in pages] == [(1, "One"), (2, ""), (3, "Three")]


@pytest.mark.parametrize(("between", "ends"), [("\n\n", "\n\n"), (" ", " "), ("", "")])
def test_a_file_without_form_feeds_is_paged_at_its_best_breaks_and_says_so(tmp_path, between, ends):
    text = ((LEFT if between == "\n\n" else "duty") + between) * 3000
    path = tmp_path / "report.txt"
    path.write_text(text, newline="")
    contents = read_file(path, path.name)
    pages = [page.text for page in contents.pages]
    assert "paragraph breaks" in contents.note
    assert contents.count == len(pages) > 2
    assert "".join(pages) == text
    assert all(page.endswith(ends) and len(page) <= 6000 for page in pages)


@pytest.mark.parametrize(
    ("name", "data", "cause", "words"),
    [
        ("a.pdf", b"", Cause.EMPTY, "empty"),
        ("a.txt", " \n\f\n".encode("utf-16"), Cause.EMPTY, "empty"),
        (
            "a.pdf",
            b"\n<!DOCTYPE html><title>404 Not Found</title>",
            Cause.MISLABELLED,
            "404 Not Found",
        ),
        (
            "a.pdf",
            b"<?xml version='1.0'?><Error><Message>Denied</Message>",
            Cause.MISLABELLED,
            "error page",
        ),
        ("a.pdf", b"PK\x03\x04word/", Cause.MISLABELLED, "zip"),
        ("a.pdf", b"Only some words.", Cause.MISLABELLED, "not a PDF"),
        ("a.txt", b"%PDF-1.4\n", Cause.MISLABELLED, "a PDF named as .txt"),
        ("a.txt", bytes(range(256)) * 9, Cause.MISLABELLED, "not a text file"),
        ("a.doc", b"Words.", Cause.MISLABELLED, ".pdf, .docx, .html, .md and .txt"),
        ("a.pdf", b"%PDF-1.4\nnothing more\n%%EOF", Cause.CORRUPT, "corrupt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, data, cause, words):
    (tmp_path / name).write_bytes(data)
    error = refusal(tmp_path / name)
    assert error.cause == cause
    assert words in str(error)


def test_half_a_download_is_not_taken_for_the_document(tmp_path):
    path = typeset(tmp_path / "a.pdf", *[[(60, 100, LEFT)]] * 9)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    assert "stops before its end" in str(refusal(path))


def test_a_pdf_with_a_broken_index_is_repaired_and_says_so(tmp_path):
    path = typeset(tmp_path / "a.pdf", [(60, 100, LEFT)])
    path.write_bytes(path.read_bytes().replace(b"startxref", b"startxxxx"))
    contents = read_file(path, path.name)
    assert "repaired" in contents.note
    assert [page.text for page in contents.pages] == [LEFT]


def test_only_a_password_to_open_stops_an_encrypted_pdf(tmp_path):
    options = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "owner_pw": "owner"}
    locked = typeset(tmp_path / "a.pdf", [(60, 100, LEFT)], user_pw="user", **options)
    assert refusal(locked).cause == Cause.ENCRYPTED
    assert read(typeset(tmp_path / "b.pdf", [(60, 100, LEFT)], **options))[0].text == LEFT


def test_a_pdf_of_blank_pages_is_empty(tmp_path):
    assert refusal(typeset(tmp_path / "a.pdf", [], [])).cause == Cause.EMPTY


@pytest.mark.parametrize(
    ("limits", "words"),
    [
        (Limits(pages=2), "limit of 2 pages"),
        (Limits(page_characters=100), "limit of 100 characters"),
        (Limits(page_inches=10), "11 inches"),
    ],
)
def test_a_file_past_a_limit_is_refused(tmp_path, limits, words):
    error = refusal(typeset(tmp_path / "a.pdf", *[[(60, 100, LEFT)]] * 3), limits=limits)
    assert error.cause == Cause.OVER_LIMIT
    assert words in str(error)
    if "inches" not in words:
        (tmp_path / "a.txt").write_text("\f".join([LEFT] * 3))
        assert words in str(refusal(tmp_path / "a.txt", limits=limits))


def test_a_long_pdf_is_read_to_its_end(tmp_path):
    path = typeset(tmp_path / "a.pdf", *([(60, 100, f"Leaf {n}")] for n in range(1, 261)))
    assert [page.text for page in read(path)] == [f"Leaf {n}" for n in range(1, 261)]
