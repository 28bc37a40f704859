"""The share of words that OCR recovers from scans, against the archive's own OCR of them."""

import re
import sys
import time
from collections import Counter
from pathlib import Path

import pymupdf

from extraction.parsing.ocr.page import ocr_page

SCANS = Path(__file__).resolve().parents[3] / "shared" / "corpus" / "scans"
PAGES = {"1948_05": (9, 34, 37, 59), "1987_06": (13, 14, 22, 25)}
TARGET = 0.85


def words(text):
    return Counter(re.findall("[a-z]{4,}", text.lower()))


def main():
    if not SCANS.is_dir():
        sys.exit("The real documents are not in ../shared.")
    recovered = total = 0
    for issue, numbers in PAGES.items():
        twin = pymupdf.open(SCANS / f"treasury_bulletin_{issue}_ocr.pdf")
        for number in numbers:
            start = time.perf_counter()
            page = ocr_page(SCANS / f"treasury_bulletin_{issue}_imageonly.pdf", number, "en")
            seconds = time.perf_counter() - start
            expected = words(twin[number - 1].get_text())
            found = (words(page.text) & expected).total()
            print(f"{issue} page {number}: {found} of {expected.total()} in {seconds:.0f} s")
            recovered, total = recovered + found, total + expected.total()
    print(f"pooled: {recovered} of {total}, {recovered / total:.1%} (target {TARGET:.0%})")
    sys.exit(recovered < TARGET * total)


if __name__ == "__main__":
    main()
