"""Reads a document that is itself a bill or a law: its own act, and each separate change of tax."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.extractors.base import DocumentInfo
from extraction.extractors.builtin.candidates import ActName, Candidate
from extraction.extractors.builtin.context import Context
from extraction.extractors.builtin.genres.bill_changes import TaxChange, tax_changes
from extraction.extractors.builtin.genres.strength import strength
from extraction.extractors.builtin.law_titles import YEAR, find_titles
from extraction.extractors.builtin.sentence import Sentence, SentenceShape
from extraction.lexicon.countries import load_country, load_language
from extraction.lexicon.effects import Effect
from extraction.lexicon.patterns import fold
from extraction.parsing.cleaned_text import PageText
from extraction.set_aside import SetAside

_OPENING_PAGES = 20
"""A long bill's list of clauses may fill many pages before its enacting formula."""
_LEAST_CHANGES = 2
"""A bill with fewer changes of tax is one act."""


def is_bill(source: DocumentInfo, pages: Sequence[PageText]) -> bool:
    """Returns whether a document may be a bill whose clauses and notes must be read together."""
    country = load_country(source.country)
    language = load_language(source.language or country.languages[0])
    opening = " ".join(page.text for page in pages[:_OPENING_PAGES])
    is_law = language.count(opening, "enacting_formula", "short_title") or any(
        title.is_bill for title in find_titles(source.title, fold(source.title), language)
    )
    return country.announcements_count and bool(is_law)


def own_act(context: Context) -> tuple[int | None, ActName] | None:
    """If the document is an act's text, returns the sentence that names it (if any) and the act."""
    source, language = context.source, context.language
    for index, sentence in enumerate(context.sentences):
        for cue in sentence.find("short_title") if sentence.titles else ():
            for title in sentence.titles:
                # An edition of an old law is not news.
                if title.start >= cue.end() and not context.is_old(title.year):
                    return index, ActName(title.name, source.year)
    formula = next(
        (i for i, s in enumerate(context.sentences) if s.page <= 3 and s.has("enacting_formula")),
        None,
    )
    titles = find_titles(source.title, fold(source.title), language)
    if titles and titles[0].is_bill and titles[0].end - titles[0].start > len(source.title) * 0.5:
        return formula, ActName(titles[0].name, source.year)
    return None if formula is None else (formula, ActName(source.title, source.year))


def read_bill(context: Context, named_at: int | None, act: ActName) -> Iterator[Candidate]:
    sentences = context.sentences
    clauses = [index for index, sentence in enumerate(sentences) if _changes_a_tax(sentence)]
    set_aside, reason = _judge_bill(context)
    if not set_aside and not clauses and not context.language.count(act.name, "fiscal_title"):
        set_aside, reason = SetAside.NOT_FISCAL, "The law says nothing of taxes."
    if not set_aside and not _is_passed(context):
        act = ActName(act.name, act.year, announced=True)
    changes = tax_changes(context) if context.country.announcements_count and not set_aside else []
    taken: set[int] = set()
    if len({change for change, _ in changes}) >= _LEAST_CHANGES:
        yield from _separately(changes, act, context)
        taken = {index for _, own in changes for index in own}
        clauses = [index for index in clauses if index not in taken]
        act = replace(act, effect=Effect())
        reason += " Its changes of tax are acts of their own: code here only what they leave out."
    if named_at is not None:
        yield Candidate(act, named_at, set_aside, 0.1 if set_aside else 0.8, reason)
    for index in clauses[:3] if set_aside else clauses:
        confidence = 0.1 if set_aside else 0.6 + strength(sentences[index])
        yield Candidate(act, index, set_aside, confidence, reason)
        for after in sentences[index + 1 : index + 2]:
            if after.has("in_force") and not set_aside and index + 1 not in taken:
                yield Candidate(act, index + 1, None, 0.6, reason)


def _separately(changes: list[TaxChange], bill: ActName, context: Context) -> Iterator[Candidate]:
    package = bill.name
    # A line break may part a short title from its year, which tells one finance bill from the next.
    if not re.search(YEAR, package):
        titles = find_titles(context.source.title, fold(context.source.title), context.language)
        package = next((f"{package} {title.year}" for title in titles if title.year), package)
    for (name, effect), sentences in changes:
        act = ActName(
            name, bill.year, named=False, package=package, announced=bill.announced, effect=effect
        )
        for index in sentences:
            confidence = 0.8 if index == sentences[0] else 0.7
            yield Candidate(act, index, None, confidence, f"A change of tax made by {package}.")


def _judge_bill(context: Context) -> tuple[SetAside | None, str]:
    """Returns the reason to set the document's own act aside, if any, and the explanation."""
    for index, sentence in enumerate(context.sentences):
        if sentence.has("enacting_formula") and (words := context.other_government(index, 200)):
            return SetAside.OTHER_GOVERNMENT, f"It is another government's law (“{words}”)."
    if _is_passed(context):
        return None, "The document is the text of this law, and says that it was passed."
    if context.country.announcements_count:
        return None, "The document is the text of this bill. Check that it was passed."
    return SetAside.PROPOSAL, "The document is the text of a bill, with no sign that it was passed."


def _is_passed(context: Context) -> bool:
    front = [s for s in context.sentences if s.page <= 2]
    if context.language.count(context.source.title, "passed_bill", "law_number"):
        return True
    return any(context.language.count(sentence.text, "passed_bill") for sentence in front) or any(
        re.match(r"\W*" + context.language.pattern("law_number").pattern, s.low) for s in front
    )


def _changes_a_tax(sentence: Sentence) -> bool:
    if sentence.shape is not SentenceShape.PROSE or not sentence.has("clause"):
        return False
    language = sentence.language
    if any(language.count(title.name, "tax") for title in sentence.titles):
        return any(kind == "repeal" for kind, _ in language.rows_in("changes", sentence.plain))
    return sentence.has("tax", "concession") and (
        sentence.has("rate", "amount")
        or sentence.has("concession")
        or sentence.has("changed", "changing")
    )
