"""Finds the separate changes of tax in a finance bill, in its clauses and the notes on them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from extraction.extractors.builtin.context import Context
from extraction.extractors.builtin.genres.bill_change_names import Change, described, substituted
from extraction.extractors.builtin.sentence import Sentence, SentenceShape
from extraction.extractors.builtin.spans.measures import worded
from extraction.lexicon.amounts import NUMBER
from extraction.lexicon.languages import Language

_NOTE_SENTENCES = 9
"""The most sentences that are taken for one note."""
_OPENS_WITHIN = 3
"""The characters of scanning debris that may come before a note's first words."""
_QUOTED = re.compile(r"[\"“]([^\"“”]{1,60})[\"”]")


class TaxChange(NamedTuple):
    change: Change
    sentences: list[int]
    """Its note, and then the clause that enacts it."""


@dataclass
class _Part:
    """A clause, or a note on one."""

    is_note: bool
    tax: str
    """The tax whose law its chapter amends, if a heading says."""
    provision: str
    """What it amends, such as "section 44". Scanning spoils this less than a clause's number."""
    heading: str
    sentences: list[int] = field(default_factory=list)


def tax_changes(context: Context) -> list[TaxChange]:
    """Returns each change that a note describes, and each change of a figure that none does."""
    sentences = context.sentences
    parts = list(_parts(context))
    clauses: dict[tuple[str, str], list[_Part]] = {}
    for part in parts:
        if not part.is_note:
            clauses.setdefault((part.tax, part.provision), []).append(part)
    found, explained = [], set()
    notes = [part for part in parts if part.is_note]
    for note, own in zip(notes, _with_dates(notes, sentences), strict=True):
        if note.provision:
            explained.add((note.tax, note.provision))
        if change := described([sentences[index] for index in note.sentences], note.tax):
            enacting = clauses.get((note.tax, note.provision), []) if note.provision else []
            operative = _operative(enacting[:1], sentences)
            # A clause's new figure is not that of a note which shows no direction.
            found.append(
                TaxChange(change, own + operative[: None if change.effect.direction else 1])
            )
    for key in sorted(clauses.keys() - explained):
        for clause in clauses[key]:
            for index in clause.sentences:
                if (figures := _substitution(sentences[index])) and (
                    change := substituted(sentences[index], clause.heading, clause.tax, *figures)
                ):
                    dates = [i for i in clause.sentences if sentences[i].has("commences")]
                    found.append(TaxChange(change, [index, *dates]))
    return found


def _parts(context: Context) -> Iterator[_Part]:
    language = context.language
    part: _Part | None = None
    tax = first_tax = heading = ""
    in_notes = has_clauses = False
    for index, sentence in enumerate(context.sentences):
        is_heading = sentence.shape is SentenceShape.HEADING
        if is_heading and (chapter := _tax_of_chapter(sentence)) is not None:
            part, tax, heading, has_clauses = None, chapter, "", False
            first_tax = first_tax or chapter
            continue
        opens = language.pattern("note_begins").search(sentence.low)
        is_note = bool(opens and opens.start() <= _OPENS_WITHIN) and not is_heading
        if is_note and not in_notes and has_clauses:
            # The notes start again from the first chapter, even if its heading has been lost.
            tax = first_tax
        in_notes = in_notes or is_note
        if is_note or (not in_notes and _opens_a_clause(sentence, part)):
            provision = _provision(sentence) or (part.provision if part and is_note else "")
            has_clauses = True
            yield (part := _Part(is_note, tax, provision, heading, [index]))
        elif is_heading and not sentence.has("amends"):
            if sentence.text.isupper() or (not in_notes and sentence.has("tax", "relief")):
                part = None
            heading = sentence.text
        elif not in_notes and _is_title(sentence):
            part, heading = None, sentence.text
        elif part and not (part.is_note and len(part.sentences) >= _NOTE_SENTENCES):
            part.sentences.append(index)


def _is_title(sentence: Sentence) -> bool:
    """Returns whether it is a clause's heading in lower case, which has the shape of prose."""
    return sentence.text[0].isupper() and sentence.text[-1].isalpha() and not sentence.has("amends")


def _opens_a_clause(sentence: Sentence, last: _Part | None) -> bool:
    # An item of a clause names the paragraph that it amends, and starts with no capital.
    is_item = last is not None and not sentence.text[0].isupper()
    return sentence.has("amends") and not is_item and (last is None or bool(_provision(sentence)))


def _tax_of_chapter(heading: Sentence) -> str | None:
    """Returns "stamp duty" for "Amendments to the Stamp Act 1949", and None for no such heading."""
    language = heading.language
    if chapter := language.pattern("chapter_amends").search(heading.low):
        words = re.findall(r"[^\W\d]{2,}", heading.low[chapter.end() :])
        law = " ".join(word for word in words if not language.count(word, "law"))
        if language.count(law, "tax"):
            return law
        return worded("duty_named", law, language) if language.count(law, "duty_law") else ""
    topics = language.rows_in("topics", heading.low)
    return heading.low.replace("-", " ") if topics and topics[0][1][0] == heading.low else None


def _provision(sentence: Sentence) -> str:
    for kind in ("schedule", "section"):
        # Scanning reads a section's 1 as I or l.
        form = rf"(?:{sentence.language.pattern(kind).pattern}) ([il\d]\d* ?[a-z]?)\b"
        if hit := re.search(form, sentence.low):
            return f"{kind} {re.sub('^[il]', '1', hit[1]).replace(' ', '')}"
    return ""


def _with_dates(notes: list[_Part], sentences: list[Sentence]) -> Iterator[list[int]]:
    """Yields each note's sentences, with the date that closes a run of notes on one clause."""
    dates: list[int] = []
    found = []
    for note in reversed(notes):
        own = [index for index in note.sentences if sentences[index].has("commences")]
        found.append(note.sentences + ([] if own else dates))
        carries_on = sentences[note.sentences[0]].has("note_goes_on")
        dates = (own or dates) if carries_on else []
    yield from reversed(found)


def _operative(clauses: list[_Part], sentences: list[Sentence]) -> list[int]:
    """Returns a clause's first sentence, and those in which it changes a figure."""
    return [
        index
        for clause in clauses
        for index in clause.sentences
        if index == clause.sentences[0] or _substitution(sentences[index])
    ]


def _substitution(sentence: Sentence) -> tuple[Decimal, Decimal] | None:
    """Returns the old and new figures in 'for "19%" substitute "25%"'."""
    if not sentence.has("substitutes"):
        return None
    quoted = [_figure(words, sentence.language) for words in _QUOTED.findall(sentence.low)]
    figures = [figure for figure in quoted if figure is not None]
    return (figures[0], figures[1]) if len(figures) > 1 and figures[0] != figures[1] else None


def _figure(words: str, language: Language) -> Decimal | None:
    """Returns the value of a rate or a sum, in digits or words. A year or a section has none."""
    if number := re.search(NUMBER, words):
        is_small = number[0] == words and len(words) <= 2
        is_figure = is_small or language.count(words, "rate", "amount")
        return Decimal(number[0].replace(",", "")) if is_figure else None
    if not language.count(words, "rate", "currency_word"):
        return None
    values = {
        word: Decimal(value)
        for word, _, value in (row.rpartition(" ") for row in language.cues.get("numerals", ()))
        if value.isdigit()
    }
    total = group = Decimal(0)
    for value in filter(None, map(values.get, re.findall(r"\w+", words))):
        if value < 100:
            group += value
        elif value == 100:
            group *= value
        else:
            total, group = total + group * value, Decimal(0)
    return total + group or None
