"""Reads the labelled reports and the invented sentences as `builtin` does, with no database."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from extraction.extractors.base import DocumentInfo, Excerpt
from extraction.extractors.builtin.context import Context
from extraction.extractors.builtin.extractor import MOST_PAGES_WHOLE, context_of, is_read_whole
from extraction.extractors.builtin.genres.reports import candidate_sentences
from extraction.extractors.builtin.judge.features import Describer
from extraction.extractors.builtin.law_index import LawIndex
from extraction.extractors.chunking import chunks
from extraction.parsing.cleaned_text import CleanedText, PageText, Place
from extraction.parsing.cleaning.document import clean
from extraction.parsing.files import read_file
from extraction.parsing.metadata.infer import FIRST_PAGES, infer_details

FOLDER = Path(__file__).resolve().parent
SHARED = FOLDER.parents[1] / "shared"

Row = dict[str, str]


@dataclass(eq=False)
class Sample:
    """An excerpt, with the labels of its sentences by their indexes."""

    document: str
    """Empty for an invented sentence."""
    context: Context
    law_index: LawIndex
    describer: Describer
    labels: dict[int, Row]

    @property
    def decade(self) -> int:
        return self.context.source.year // 10 * 10


def pages_of(path: Path) -> list[PageText]:
    raw = [PageText(p.number, p.text, tuple(p.cuts)) for p in read_file(path, path.name).pages]
    return [replace(page, cuts=c.cuts) for page, c in zip(raw, clean(lambda: raw), strict=True)]


def excerpts(
    path: Path, pages: list[PageText], country: str = "US", language: str = "en"
) -> Iterator[Excerpt]:
    details = infer_details(path.name, [page.text for page in pages[:FIRST_PAGES]])
    source = DocumentInfo(
        details[0], details[1] or 0, details[2], language, country=country, last_page=len(pages)
    )
    size = MOST_PAGES_WHOLE if is_read_whole(source, pages) else 25
    for numbers in chunks(range(len(pages)), size=size, overlap=5):
        yield Excerpt(source, tuple(pages[number] for number in numbers))


def labelled(shared: Path) -> dict[Path, dict[Place, Row]]:
    """Returns the rows of `labels.csv`, by their report and their place in it."""
    paths = [*shared.glob("corpus/erp/*"), *shared.glob("archives/erp-more/*")]
    named = {path.name: path for path in paths}
    found: defaultdict[Path, dict[Place, Row]] = defaultdict(dict)
    for row in _rows("labels.csv"):
        found[named[row["document"]]][Place(*(int(row[field]) for field in Place._fields))] = row
    return dict(found)


def real_samples(shared: Path) -> Iterator[Sample]:
    for path, labels in labelled(shared).items():
        for excerpt in excerpts(path, pages_of(path)):
            cleaned = CleanedText(excerpt.pages)
            sample = _sample(path.name, context_of(excerpt, cleaned))
            for index in sample.describer.sentences:
                sentence = sample.context.sentences[index]
                if row := labels.get(cleaned.place(sentence.start, sentence.end)):
                    sample.labels[index] = row
            yield sample


def invented_samples() -> Iterator[Sample]:
    for row in _rows("invented.csv"):
        year, month = map(int, row["published"].split("-"))
        excerpt = Excerpt(DocumentInfo("", year, month), (PageText(1, row["text"]),))
        sample = _sample("", context_of(excerpt, CleanedText(excerpt.pages)))
        if len(sample.context.sentences) == 1:
            sample.labels = dict.fromkeys(sample.describer.sentences, row | {"weight": "1"})
            yield sample


def _sample(document: str, context: Context) -> Sample:
    law_index = LawIndex(context)
    describer = Describer(context, law_index, candidate_sentences(context, law_index))
    return Sample(document, context, law_index, describer, {})


def _rows(name: str) -> list[Row]:
    with (FOLDER / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
