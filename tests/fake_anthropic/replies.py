"""Replies for the extractor's prompts: written out by a test, or computed from the pages."""

import re

from extraction.parsing.cleaned_text import PageText

_PAGE = re.compile(r'<page number="(\d+)">\n(.*?)\n</page>', re.DOTALL)
_ENTRY = re.compile(r'<entry number="(\d+)">\n(.*?)\n</entry>', re.DOTALL)
_SENTENCE = re.compile(r"The ([A-Z][\w ]+ Act of (\d{4})) [^.]*\.")


def act(name, *quotes, year=1964, pages=(1,), **fields):
    passages = [{"text": text, "page_numbers": list(pages), "confidence": 0.9} for text in quotes]
    return {
        "act_name": name,
        "year": year,
        "explanation": "Enacted.",
        "passages": passages,
    } | fields


def found(*acts, excluded=(), notes=""):
    return {
        "acts": list(acts),
        "excluded": list(excluded),
        "no_acts_found": not acts,
        "extraction_notes": notes,
    }


def pages_in(asked):
    return [PageText(int(number), text) for number, text in _PAGE.findall(asked.text)]


def entries_in(asked):
    """The entries of a request to consolidate, by number."""
    return {int(number): text for number, text in _ENTRY.findall(asked.text)}


def faithful(asked):
    """Reports each sentence of the form "The Something Act of 1964 did this."."""
    acts = {}
    for page in pages_in(asked):
        for match in _SENTENCE.finditer(page.text):
            entry = act(match[1], match[0], year=int(match[2]), pages=[page.number])
            acts.setdefault(match[1], entry | {"passages": []})["passages"] += entry["passages"]
    return found(*acts.values())
