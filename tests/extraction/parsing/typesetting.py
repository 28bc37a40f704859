"""Small PDFs and text files made for the readers' tests, and the way to read them back."""

import pymupdf

from extraction.parsing.cleaned_text import CleanedText, PageText, flatten
from extraction.parsing.cleaning.document import clean
from extraction.parsing.files import read_file

LEFT = """The assembly met in the spring and heard
evidence from growers about the cost of
moving grain to the coast. It then passed
the Harbour Dues Act, which lowered the
charge on every ton that is loaded at the
northern docks and which also made the"""
RIGHT = """treasury repay the dues that had been
collected since the first day of January.
Receipts fell by nine million crowns in
the year that followed, rather less than
the ministry had told members to expect
when they debated the measure in May."""


def typeset(path, *pages, **options):
    """Each page is a list of (x, y, text) or (x, y, text, size), drawn in that order."""
    document = pymupdf.open()
    for items in pages:
        page = document.new_page(width=612, height=792)
        for x, y, text, *size in items:
            page.insert_text((x, y), text, fontsize=size[0] if size else 11)
    document.save(path, **options)
    return path


def interleaved(*columns, top=120, width=240):
    """Columns drawn across the page a line at a time, as OCR gives them."""
    return [
        (60 + width * column, top + 14 * row, line)
        for row, lines in enumerate(zip(*(text.split("\n") for text in columns), strict=True))
        for column, line in enumerate(lines)
    ]


def excerpt(source, path, *numbers):
    with pymupdf.open(source) as document:
        document.select([number - 1 for number in numbers])
        document.save(path, garbage=1)
    return path


def read(path, **options):
    return list(read_file(path, path.name, **options).pages)


def read_texts(folder, *texts):
    path = folder / "report.txt"
    path.write_text("\f".join(texts) + "\f", "utf-8")
    return read(path)


def cleaned(pages):
    """The pages with their final cuts, and their labels."""
    texts = [PageText(page.number, page.text, page.cuts) for page in pages]
    results = list(clean(lambda: texts, {page.number: page.label for page in pages}))
    final = [PageText(t.number, t.text, r.cuts) for t, r in zip(texts, results, strict=True)]
    return final, [result.label for result in results]


def body(pages):
    cleaned_text = CleanedText(cleaned(pages)[0])
    return flatten(cleaned_text.text[: cleaned_text.body_length])


def asides(pages):
    cleaned_text = CleanedText(cleaned(pages)[0])
    return flatten(cleaned_text.text[cleaned_text.body_length :])
