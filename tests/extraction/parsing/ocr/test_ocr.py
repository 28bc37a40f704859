"""Which pages need OCR, and what it gives."""

import platform

import pymupdf
import pytest

from extraction.parsing.cleaned_text import flatten
from extraction.parsing.layout.word_boxes import rectangles
from extraction.parsing.ocr.page import ocr_page
from extraction.parsing.ocr.tessdata import install_advice
from extraction.parsing.pages import Cause, ReadError
from extraction.parsing.pdf.garbled_text import is_garbled
from tests.extraction.parsing.typesetting import LEFT, RIGHT, excerpt, interleaved, read, typeset


def scan_of(source, path, stamp=""):
    with pymupdf.open(source) as original, pymupdf.open() as document:
        page = document.new_page(width=original[0].rect.width, height=original[0].rect.height)
        page.insert_image(page.rect, pixmap=original[0].get_pixmap(dpi=150, colorspace="gray"))
        page.insert_text((20, 20), stamp)
        document.save(path, deflate=True)
    return path


@pytest.mark.parametrize("stamp", ["", "Digitised by the port library"])
def test_a_scan_needs_ocr_even_with_an_archives_stamp(tmp_path, stamp):
    source = typeset(tmp_path / "a.pdf", [(60, 100, LEFT)], [])
    assert [page.needs_ocr for page in read(source)] == ["", ""]
    assert read(scan_of(source, tmp_path / "b.pdf", stamp))[0].needs_ocr == "scan"


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_ocr_reads_columns_in_order_and_in_place_whichever_way_up(tmp_path, tesseract, rotation):
    with pymupdf.open(typeset(tmp_path / "a.pdf", interleaved(LEFT, RIGHT))) as document:
        document[0].set_cropbox(pymupdf.Rect(40, 90, 540, 220))
        document[0].set_rotation(rotation)
        document.save(tmp_path / "b.pdf")
    (typed,) = read(tmp_path / "b.pdf")
    page = ocr_page(scan_of(tmp_path / "b.pdf", tmp_path / "c.pdf"), 1, "en")
    assert "also made the treasury repay" in flatten(page.text)
    found, expected = (
        rectangles(p.text, p.words, p.text.index("Harbour"), p.text.index("Harbour") + 12)
        for p in (page, typed)
    )
    assert found == [pytest.approx(expected[0], abs=0.04)]


def spoilt_scan(folder, how):
    """A page whose second paragraph, from 220 to 310 points down, is spoilt."""
    with pymupdf.open(typeset(folder / "a.pdf", [(60, 100, LEFT)])) as document:
        page, at = document[0], pymupdf.Point(60, 230)
        if how == "faint":
            page.insert_text(at, RIGHT, color=(0.82,))
        elif how == "mirrored":
            page.insert_text(
                (280, 230),
                RIGHT,
                morph=(pymupdf.Point(280, 230), pymupdf.Matrix(-1, 0, 0, 1, 0, 0)),
            )
        else:
            page.draw_rect((40, 210, 320, 320), color=None, fill=(0.35,))
            page.insert_text(at, RIGHT)
        document.save(folder / "b.pdf")
    return scan_of(folder / "b.pdf", folder / "c.pdf")


@pytest.mark.parametrize("how", ["faint", "mirrored"])
def test_print_that_ocr_cannot_read_is_flagged_where_it_stands(tmp_path, tesseract, how):
    page = ocr_page(spoilt_scan(tmp_path, how), 1, "en")
    assert "the Harbour Dues Act, which lowered" in page.text
    ((_, top, _, bottom),) = page.illegible
    assert 205 < top * 792 < 250 < bottom * 792 < 325


def test_print_under_a_stain_is_read(tmp_path, tesseract):
    page = ocr_page(spoilt_scan(tmp_path, "stained"), 1, "en")
    assert "Receipts fell by nine million crowns" in page.text


def test_missing_language_data_is_named_and_found_once_installed(tmp_path, monkeypatch):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    path = typeset(tmp_path / "a.pdf", [(60, 100, LEFT)])
    with pytest.raises(ReadError, match="language data for Malay") as raised:
        ocr_page(path, 1, "ms")
    assert raised.value.cause == Cause.NO_LANGUAGE_DATA
    (tmp_path / "msa.traineddata").write_text("half a download")
    with pytest.raises(ReadError, match="Install it again"):
        ocr_page(path, 1, "ms")


@pytest.mark.parametrize(
    ("system", "release", "advice"),
    [
        ("Darwin", {}, "brew install tesseract-lang"),
        ("Windows", {}, "winget install"),
        ("Linux", {"ID": "linuxmint", "ID_LIKE": "ubuntu"}, "apt install tesseract-ocr-msa"),
        ("Linux", {"ID": "fedora"}, "dnf install tesseract-langpack-msa"),
        ("Linux", {"ID": "nixos"}, "TESSDATA_PREFIX"),
    ],
)
def test_the_install_command_suits_the_system(monkeypatch, system, release, advice):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "freedesktop_os_release", lambda: release)
    assert advice in install_advice("msa")


@pytest.mark.parametrize(
    ("text", "garbled"),
    [
        ("".join(chr(ord(c) - 29) if c.isalpha() else c for c in LEFT + RIGHT), True),
        ("".join(chr(ord(c) + 0xF000) if c.isalpha() else c for c in LEFT), True),
        ("\ufffd" * 900, True),
        (LEFT + RIGHT, False),
        (("Dues on grain " + "\ufffd" * 60 + " 4,500\n") * 20, False),
        ("1950 4.5 (6.7) -8,900 n.a.\n" * 50, False),
        ("Quốc hội đã thông qua luật giảm thuế cho người được hưởng lương. " * 9, False),
        ("Η Βουλή μείωσε τον φόρο. Дума снизила налог. " * 9, False),
    ],
    ids=range(8),
)
def test_garbling(text, garbled):
    assert is_garbled(text) == garbled


def test_the_garbled_report_is_detected_and_becomes_searchable(shared, tesseract):
    path = shared / "corpus/world/ZA_mtbps_2025_full.pdf"
    assert sum(page.needs_ocr == "garbled" for page in read(path)) == 98
    assert "contingency reserve" in ocr_page(path, 50, "en").text


@pytest.mark.parametrize("name", ["world/MY_gtp_roadmap_2010_ch9_ms.pdf", "pdf/jct_JCX-24-20.pdf"])
def test_malay_and_figures_are_not_garbled(shared, name):
    assert "garbled" not in {page.needs_ocr for page in read(shared / "corpus" / name)}


def test_the_columns_of_a_real_scan_are_restored(shared, tmp_path, tesseract):
    source = shared / "corpus/scans/treasury_bulletin_1987_06_imageonly.pdf"
    text = flatten(ocr_page(excerpt(source, tmp_path / "a.pdf", 13), 1, "en").text)
    assert "second quarter of fiscal 1987 narrowed" in text
    assert text.index("Receipts in the second quarter") < text.index("a mixed pattern")


def test_a_real_paragraph_beside_lines_out_of_step_is_read(shared, tesseract):
    page = ocr_page(shared / "corpus/scans/treasury_bulletin_1987_06_imageonly.pdf", 52, "en")
    assert "These reports are: Report on Financial Position (TFS 220)" in flatten(page.text)
    assert "entities are encouraged to submit the prescribed reports" in flatten(page.text)
    assert page.illegible == ()
