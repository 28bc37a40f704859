"""Reads real documents and the labels on them, with no database."""

import csv
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from extraction.extractors.base import DocumentInfo, Excerpt
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.extractors.chunking import chunks
from extraction.parsing.cleaned_text import PageText, Place
from extraction.parsing.cleaning.document import clean
from extraction.parsing.files import read_file
from extraction.parsing.metadata.infer import FIRST_PAGES, infer_details

LABELS = Path(__file__).resolve().parents[1] / "training" / "labels.csv"


def pages_of(path):
    raw = [PageText(p.number, p.text, tuple(p.cuts)) for p in read_file(path, path.name).pages]
    return [replace(page, cuts=c.cuts) for page, c in zip(raw, clean(lambda: raw), strict=True)]


def extract(path, country="US", language="en"):
    """Each mention in a file, with the file's name, source and pages."""
    pages = pages_of(path)
    details = infer_details(path.name, [page.text for page in pages[:FIRST_PAGES]])
    source = DocumentInfo(*details, language=language, country=country, last_page=len(pages))
    for numbers in chunks(range(len(pages)), size=25, overlap=5):
        excerpt = Excerpt(source, tuple(pages[number] for number in numbers))
        for mention in BuiltinExtractor().extract(excerpt).mentions:
            yield path.name, source, pages, mention


def labelled(shared):
    """The rows of `training/labels.csv`, each with its `place`, by their report's path."""
    paths = [*shared.glob("corpus/erp/*"), *shared.glob("archives/erp-more/*")]
    named, found = {path.name: path for path in paths}, defaultdict(list)
    with LABELS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            place = Place(*(int(row[field]) for field in Place._fields))
            found[named[row["document"]]].append(row | {"place": place})
    return dict(found)
