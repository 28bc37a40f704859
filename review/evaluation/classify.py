"""Reads passages from JSON Lines, and classifies each with an extractor."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from typing import Any

from django.db import connection

from extraction.decoding import decoded
from extraction.errors import Refused
from extraction.extractors.base import DocumentInfo, Extractor
from extraction.lexicon.countries import Country
from extraction.parsing.language import detect_language
from extraction.spreadsheets.values import parse_year

MOST_BYTES = 50_000_000
LONGEST_TEXT = 50_000
"""The most characters in one passage."""


@dataclass(frozen=True)
class Item:
    line: int
    id: str | int | float
    year: int
    text: str


def read_items(data: bytes, file_name: str) -> list[Item]:
    """Returns the file's passages. All are checked first, so a faulty file costs nothing."""
    if len(data) > MOST_BYTES:
        raise Refused(f"{file_name} is larger than {MOST_BYTES // 1_000_000} MB. Split it.")
    try:
        text = decoded(data)
    except UnicodeError as error:
        raise Refused(f"{file_name} {error}.") from error
    items = []
    # Not `splitlines`, which also breaks at characters that a JSON string may hold.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, 1):
        try:
            if line := line.strip().lstrip("\ufeff"):
                items.append(_item(number, line))
        except ValueError as cause:
            raise Refused(f"{file_name}, line {number}: {cause}.") from cause
    return items


def _item(number: int, line: str) -> Item:
    try:
        row = json.loads(line, strict=False, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise ValueError('write one JSON object a line, like {"id": 1, "year": 1965, "text": "…"}')
    if missing := [key for key in ("id", "year", "text") if row.get(key) is None]:
        raise ValueError(f"it has no {' and no '.join(missing)}")
    if not isinstance(row["id"], str | int | float):
        raise ValueError("the id must be a number or text")
    if not isinstance(row["text"], str):
        raise ValueError("the text must be in quotation marks")
    if len(row["text"]) > LONGEST_TEXT:
        raise ValueError(f"the text is over {LONGEST_TEXT:,} characters; import it as a document")
    try:
        year = parse_year(str(row["year"]))
    except ValueError as cause:
        raise ValueError(f"the year {str(row['year'])[:40]!r} {cause}") from cause
    return Item(number, row["id"], year, row["text"].encode(errors="replace").decode())


def classify_items(
    items: Sequence[Item], extractor: Extractor, *, country: Country, window: int, threads: int
) -> Iterator[dict[str, Any]]:
    """Yields an answer for each item, in the items' order."""

    def answer(item: Item) -> dict[str, Any]:
        language = detect_language([item.text])
        if language not in country.languages:
            language = country.languages[0]
        info = DocumentInfo("", item.year, language=language, country=country.code, window=window)
        try:
            return {"id": item.id, **asdict(extractor.classify(item.text, info))}
        except Refused as refusal:
            raise Refused(f"Stopped at line {item.line}. {refusal}") from refusal

    def in_thread(item: Item) -> dict[str, Any]:
        try:
            return answer(item)
        finally:
            connection.close()

    if threads == 1:
        yield from map(answer, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        try:
            yield from pool.map(in_thread, items)
        finally:
            pool.shutdown(cancel_futures=True)
