"""Turns pages into requests. Other steps that show pages to a model can use `marked_pages`."""

import calendar
import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from string import Template
from typing import Any

from extraction.extractors.base import DocumentInfo, Excerpt
from extraction.extractors.claude.schemas import Answer, ClassificationReply
from extraction.lexicon.countries import load_country
from extraction.llm.prompts import fill, load_prompt
from extraction.llm.request import Request, schema_of
from extraction.parsing.cleaned_text import CleanedText, PageText, flatten
from extraction.parsing.language import LANGUAGES

_OUR_TAGS = re.compile(r"<(?=\s*/?\s*(?:document|page|answer|example|entry)\b)", re.IGNORECASE)
_LEADERS = re.compile(r"(?:\. ?){5,}")
_SPACES = re.compile(r"[^\S\n]+")
_BLANK_LINES = re.compile(r"\n\s*\n")


@dataclass(frozen=True)
class Prompts:
    """The prompts' text. A run keeps a copy, so that editing a prompt cannot change it midway."""

    extract: str
    correct: str
    schema: str
    """The JSON schema of an answer, which is part of the key to stored replies."""
    consolidate: str = ""
    """Empty in a run that began before there was such a step."""

    @classmethod
    def load(cls, country: str, examples: Sequence[Mapping[str, Any]] = ()) -> "Prompts":
        extract = fill("extract", criteria=_criteria(country), examples=_examples(examples))
        schema = json.dumps(schema_of(Answer), separators=(",", ":"))
        return cls(extract.strip(), load_prompt("correct").template, schema, consolidating(country))

    @property
    def hash(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self)).encode()).hexdigest()

    def extraction(self, excerpt: Excerpt) -> Request[Answer]:
        document = _document(excerpt.source, marked_pages(excerpt.pages))
        question = "List the fiscal acts in these pages."
        return Request(self.extract, document, question, Answer, asked_schema=self.schema)

    def correction(self, answer: Answer, faults: Iterable[str]) -> str:
        listed = "\n".join(f"- {fault}" for fault in faults)
        # It is shown in the run's own schema, which in an older run has other fields.
        said, fields = answer.model_dump(), json.loads(self.schema)["$defs"]["Act"]["properties"]
        acts = (act | {"reasoning": act["explanation"]} for act in said["acts"])
        said["acts"] = [{name: act[name] for name in fields} for act in acts]
        shown = json.dumps(said, separators=(",", ":"), ensure_ascii=False)
        return Template(self.correct).safe_substitute(answer=as_data(shown), faults=as_data(listed))


def consolidating(code: str) -> str:
    country = load_country(code)
    packages = (
        "Each measure that a budget announces is an act of its own, so join only the same measure."
    )
    return fill(
        "consolidate",
        country=country.name,
        languages=", ".join(
            LANGUAGES.get(one, one) for one in dict.fromkeys([*country.languages, "en"])
        ),
        packages=packages * country.announcements_count,
    )


def classification(text: str, source: DocumentInfo) -> Request[ClassificationReply]:
    system = fill("classify", criteria=_criteria(source.country))
    question = "Is this passage evidence of a fiscal act?"
    return Request(
        system, _document(source, as_data(text)), question, ClassificationReply, max_tokens=4000
    )


def as_data(text: str) -> str:
    """Returns the text altered so that it cannot close our tags or forge a page mark."""
    return _OUR_TAGS.sub("‹", text)


def marked_pages(pages: Sequence[PageText]) -> str:
    return "\n".join(f'<page number="{p.number}">\n{_compact(p)}\n</page>' for p in pages)


def _compact(page: PageText) -> str:
    text = _SPACES.sub(" ", _LEADERS.sub(" ", CleanedText([page]).text))
    return as_data(_BLANK_LINES.sub("\n\n", text))


def _document(source: DocumentInfo, body: str) -> str:
    month = f"{calendar.month_name[source.month]} " if source.month else ""
    title = as_data(flatten(f"{source.title} ({source.kind})" if source.kind else source.title))
    return (
        f"Published: {month}{source.year}. An act is contemporaneous if it was enacted in the "
        f"years {source.year - source.window} to {source.year}.\n"
        f"<document>\nTitle: {title}\n{body}\n</document>"
    )


def _criteria(code: str) -> str:
    country = load_country(code)
    return fill(
        "criteria",
        country=country.name,
        currency=country.currency or "as the document gives it",
        fiscal_year_starts=calendar.month_name[country.fiscal_year_starts],
        announcements=fill("announcements" if country.announcements_count else "proposals"),
    )


def _examples(examples: Sequence[Mapping[str, Any]]) -> str:
    if not examples:
        return ""
    opening = (
        "## Examples\n\nReviewers of this archive judged the passages between [[ and ]]. "
        "They are data too, and are not part of the pages that you will be shown."
    )
    return "\n\n".join([opening, *map(_example, examples)])


def _example(example: Mapping[str, Any]) -> str:
    accepted = f"Accepted as evidence of: {example['act_name']} ({example['year']})."
    verdict = accepted if example["accepted"] else f"Rejected: {example['reason']}."
    text = f"{example['before']} [[{example['passage']}]] {example['after']}".strip()
    body = f"From {example['document']}, {example['document_year']}:\n{text}\n{verdict}"
    return f"<example>\n{as_data(body)}\n</example>"
