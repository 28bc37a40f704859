"""Describes a release's tables: a codebook for people, a Frictionless package for programs."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from django.utils.text import slugify

from extraction.markdown_text import literal, literal_lines
from extraction.spreadsheets.writer import CONTENT_TYPES, Column, Table
from review.models.shocks import Release

_KEYS = {
    "shocks": "shock_id",
    "quarterly": "quarter",
    "annual": "year",
    "acts": "act_id",
    "decisions": "decision",
}
_OF_ACTS = ("shocks", "codings", "passages", "acts_by_quarter")
_MEDIA_TYPES = {
    "html": "text/html",
    "md": "text/markdown",
    "jsonl": "application/jsonl",
    "dta": CONTENT_TYPES["dta"],
}


def codebook(tables: Mapping[str, Table], currency: str) -> str:
    """Returns the codebook as Markdown. `tables` are keyed by their descriptions."""
    unit = f"billions of {literal(currency)}" if currency else "billions"
    lines = [
        "# Codebook",
        "",
        f"Amounts are in {unit} at an annual rate, and "
        "are positive when they raise the budget balance: a tax rise or a spending cut.",
        "",
        "Files are UTF-8 with a byte-order mark. An empty cell is missing, a boolean is 1 or 0, "
        "and lists are joined by a semicolon and a space. Text that a spreadsheet would run as a "
        "formula has a leading apostrophe.",
    ]
    first_with: dict[tuple[Column, ...], str] = {}
    for description, table in tables.items():
        lines += ["", f"## {table.name}.csv", "", description, ""]
        if (first := first_with.setdefault(table.columns, table.name)) != table.name:
            lines.append(f"Its columns are those of {first}.csv.")
            continue
        lines += ["| column | type | meaning |", "|---|---|---|"]
        lines += [f"| `{c.name}` | {c.type} | {c.description} |" for c in table.columns]
    return "\n".join(lines) + "\n"


def datapackage(release: Release, tables: Mapping[str, Table], files: Mapping[str, bytes]) -> bytes:
    described = {f"{table.name}.csv": _tabular(text, table) for text, table in tables.items()}
    package = {
        "name": f"{slugify(release.corpus.name) or 'corpus'}-fiscal-shocks".strip("-_"),
        "title": f"Fiscal shocks: {release.corpus.name}, release {release.number}",
        # The standard has this field in Markdown.
        "description": literal_lines(release.note)
        or "A narrative dataset of fiscal shocks. See methods.md.",
        "version": f"{release.number}.0.0",
        "created": release.at.isoformat(),
        "contributors": [{"title": release.by.get_username(), "role": "publisher"}],
        "resources": [
            {
                "path": path,
                "bytes": len(content),
                "hash": f"sha256:{hashlib.sha256(content).hexdigest()}",
                **(described.get(path) or _plain(path)),
            }
            for path, content in files.items()
        ],
    }
    return (json.dumps(package, ensure_ascii=False, indent=2) + "\n").encode()


def _plain(path: str) -> dict[str, Any]:
    ending = path.rpartition(".")[2]
    return {"name": path, "type": "file", "format": ending, "mediatype": _MEDIA_TYPES[ending]}


def _tabular(description: str, table: Table) -> dict[str, Any]:
    schema: dict[str, Any] = {
        "fields": [
            {"name": c.name, "type": c.type, "description": c.description} for c in table.columns
        ]
    }
    if table.name in _KEYS:
        schema["primaryKey"] = [_KEYS[table.name]]
    if table.name in _OF_ACTS:
        reference = {"resource": "acts", "fields": ["act_id"]}
        schema["foreignKeys"] = [{"fields": ["act_id"], "reference": reference}]
    return {
        "name": table.name,
        "description": description,
        "profile": "tabular-data-resource",
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": "utf-8",
        # Left to guess, a validator can take a note's apostrophes or semicolons for the dialect.
        "dialect": {"delimiter": ",", "quoteChar": '"', "skipInitialSpace": False},
        "schema": schema,
    }
