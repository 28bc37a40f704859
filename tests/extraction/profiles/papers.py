"""Invented bills: one laid out as Maine's raw texts are, and a series from another assembly."""

from django.core.management import call_command

from extraction.parsing.cleaned_text import PageText
from extraction.profiles.improve.metrics import Specimen

MAINE = """Printed on recycled paper131st MAINE LEGISLATURE
FIRST REGULAR SESSION-2023
Legislative Document No. 1964
H.P. 9 House of  Representatives, December  30, 2022
Resolve, to  Count the Lighthouses Built
before 1900
(EMERGENCY)
Reference to the Committee on Energy, Harbours and
Lamps suggested and ordered printed.
ANN B. QUILL
Clerk
Presented by Representative McWICK of St. Elmo.
Cosponsored by President TALLOW -BEAM of Knox and
Representatives: O'LANTERN of East
Point, WHITE of Dover, WHITE of Lee, Senator: LENS, R. of York.

Page 1 - 131LR0001(01)-11Be it enacted as follows:
2Sec. 1.  36 MRSA §12-B, sub-§1 is amended
3 to read:
41.  Sources.  A keeper is paid within
530 days of lighting the lamp and
6 reports the oil that was burned.4
5
6
"""

SUBJECTS = ["Ferries", "Salt", "Wool", "Canals", "Lamps", "Mills", "Tolls", "Nets", "Kilns", "Bees"]
PEOPLE = ["Ada Reed", "Ben Moss", "Cy Thorne", "Di Vale", "Eli Frost"]


def paper(n):
    subject = SUBJECTS[n]
    return f"""ORSOLIAN RECORD OFFICE COPY
Supplied for private study
Assembly Bill No. {100 + n}
Title: Duties on {subject} and Their Collection
Sponsors: {PEOPLE[n % 5]}, {PEOPLE[(n + 2) % 5]}
Committee: Trade in {subject}
Introduced: {n + 1} March 1984

The duty on {subject.lower()} is lowered by {n + 2} percent from the first day of
the coming year, and the collector shall repay what was overpaid.
""".replace("Trade in", "Trade and")


def specimen(text, name="bill.txt", passages=()):
    pages = [PageText(n, page) for n, page in enumerate(text.split("\f"), 1)]
    return Specimen(name, pages, passages)


def import_texts(corpus, folder, texts):
    folder.mkdir()
    for n, text in enumerate(texts):
        (folder / f"paper_{'abcdefghij'[n]}.txt").write_text(text, "utf-8")
    call_command("import_documents", str(folder), corpus=corpus.slug)
