"""Reads the labelled budgets and the invented ones as `builtin` does, with no database."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from extraction.extractors.base import DocumentInfo, Excerpt
from extraction.extractors.builtin.budgets.changes import TAX
from extraction.extractors.builtin.budgets.lines import Budget
from extraction.extractors.builtin.extractor import context_of
from extraction.lexicon.languages import load_language
from extraction.parsing.cleaned_text import CleanedText, PageText, Place
from training.reports import excerpts, pages_of

FOLDER = Path(__file__).resolve().parent
FOLDERS = {"india": "IN", "singapore": "SG", "australia": "AU", "uk": "GB"}


class Measure(NamedTuple):
    instrument: str
    direction: str
    scale: str
    name: str


@dataclass(eq=False)
class Speech:
    name: str
    source: DocumentInfo
    is_real: bool
    budget: Budget
    measures: dict[str, Measure]
    roles: defaultdict[int, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    """For a sentence's index, its role in each measure that it is about."""
    near_misses: dict[int, str] = field(default_factory=dict)

    weight: float = 1
    """How much it counts. Invented speeches are tidier than real ones."""
    is_copy: bool = False
    """It holds another speech's sentences, in another order."""

    def tax_roles(self, index: int) -> dict[str, str]:
        roles = self.roles.get(index, {})
        return {m: role for m, role in roles.items() if self.measures[m].instrument != "spending"}

    def sentences_of(self, measure: str, roles: str = "atyr") -> list[int]:
        return sorted(i for i, own in self.roles.items() if own.get(measure, "-") in roles)


def documents(shared: Path) -> dict[str, tuple[Path, str]]:
    """Returns the path and the country of each budget, by its file's name."""
    found = [(p, c) for folder, c in FOLDERS.items() for p in shared.glob(f"archives/{folder}/*")]
    found += [(path, path.name[:2]) for path in shared.glob("corpus/world/*")]
    return {path.name: (path, country) for path, country in found}


def whole(path: Path, country: str) -> Excerpt:
    return next(excerpts(path, pages_of(path), country))


def real_speeches(shared: Path) -> Iterator[Speech]:
    labels: defaultdict[str, list[tuple[Place, str]]] = defaultdict(list)
    measures: defaultdict[str, dict[str, Measure]] = defaultdict(dict)
    for row in _rows("sentences.csv"):
        labels[row["document"]].append((Place(*(int(row[f]) for f in Place._fields)), row["label"]))
    for row in _rows("measures.csv"):
        measures[row["document"]][row["measure"]] = Measure(*(row[f] for f in Measure._fields))
    paths = documents(shared)
    for name, own in labels.items():
        yield _speech(name, whole(*paths[name]), own, measures[name], is_real=True)


def invented_speeches() -> Iterator[Speech]:
    for path in sorted(FOLDER.glob("invented/*.txt")):
        title, delivered, *lines = path.read_text("utf-8").splitlines()
        yield replace(_invented(path, title, delivered, lines), weight=0.4)
        scattered = _scattered(lines, Random(path.name))
        yield replace(_invented(path, title, delivered, scattered), weight=0.1, is_copy=True)


def _scattered(lines: Sequence[str], random: Random) -> list[str]:
    """Returns a speech as if it told each measure once, anywhere among its other matters."""
    told: set[str] = set()
    kept = []
    for line in filter(None, lines):
        label, _, text = line.partition(" ")
        is_about_tax = any(load_language(code).count(text, *TAX) for code in ("en", "ms"))
        is_first = label.endswith("a") and label not in told and is_about_tax
        is_other = label.isalpha() or (label == "-" and not is_about_tax and random.random() < 0.6)
        told.add(label)
        kept += [line] * (is_first or is_other or label == "=")
    random.shuffle(kept)
    return [part for line in kept for part in (line, "")]


def _invented(path: Path, title: str, delivered: str, lines: Sequence[str]) -> Speech:
    text, labels, measures = "", [], {}
    for line in lines:
        label, _, rest = line.partition(" ")
        if label == "=":
            number, *fields = map(str.strip, rest.split("|"))
            measures[number] = Measure(*fields)
        elif not line:
            text += "\n\n\n"
        else:
            place = Place(1, len(text), 1, len(text) + len(rest))
            labels += [(place, label.replace(",", " "))] * (label != "-")
            text += f"{rest} "
    country, _, *language = path.stem.split("_")
    year, month = map(int, delivered.split("-"))
    source = DocumentInfo(title, year, month, "".join(language) or "en", country=country)
    excerpt = Excerpt(source, (PageText(1, text),))
    return _speech(path.name, excerpt, labels, measures, is_real=False)


def _speech(
    name: str,
    excerpt: Excerpt,
    labels: Sequence[tuple[Place, str]],
    measures: dict[str, Measure],
    *,
    is_real: bool,
) -> Speech:
    cleaned = CleanedText(excerpt.pages)
    context = context_of(excerpt, cleaned)
    speech = Speech(name, excerpt.source, is_real, Budget(context, with_words=True), measures)
    for index, sentence in enumerate(context.sentences):
        own = cleaned.place(sentence.start, sentence.end)
        exact = [label for place, label in labels if place == own]
        for label in exact or [label for place, label in labels if place.overlaps(own)][:1]:
            if label[0].isdigit():
                speech.roles[index] = {part[:-1]: part[-1] for part in label.split()}
            else:
                speech.near_misses[index] = label
    return speech


def _rows(name: str) -> list[dict[str, str]]:
    with (FOLDER / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
