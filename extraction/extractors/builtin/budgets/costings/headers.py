"""Tells a table's caption, header and notes from its rows."""

import re
from itertools import pairwise

from extraction.extractors.builtin.budgets.costings.lines import Line, plain, unit_in
from extraction.lexicon.languages import Language
from extraction.parsing.cleaning.footnotes_and_figures import is_prose

_NUMBER = re.compile(r" (?:no\.? )?(?:[a-z]{0,2}[-.]?\d[-.\da-z]*|[a-z]\b|[ivx]+\b)")
_FOOTNOTE = re.compile(r"[*†‡]+ ?[A-Za-z=]|\(?[a-z1-9][.)]? [A-Z].{25,}\.$")


def is_general(text: str, language: Language, *more: str) -> bool:
    """Whether a label or heading has no word that tells one measure from another."""
    rest = language.pattern("general_words", *more).sub("", plain(text))
    return not re.search(r"[^\W\d_]{2}", rest)


def names_a_change(label: str, language: Language) -> bool:
    text = plain(label)
    return bool(language.rows_in("changes", text) or language.pattern("row_change").search(text))


def is_caption(line: Line, language: Language) -> bool:
    word = language.pattern("table_caption").match(line.low)
    found = word and _NUMBER.match(plain(line.text), word.end())
    return bool(
        found and line.text[0].isupper() and not re.match(r",? [a-z]", line.text[found.end() :])
    )


def is_header(line: Line, language: Language) -> bool:
    """Whether a line gives the years, units or headings of columns."""
    last = line.cells[-1]
    if len(line.words) > 30 or any(w.figure and not w.period for w in line.figures[1:]):
        return False
    if has_years(line):
        return True
    if any(w.figure and w.figure.amount and not w.period for w in line.tail[-1:]):
        return False
    if unit_in(line.text, language):
        # A sentence may break between a sum and its unit.
        is_sum = any(word.figure and word.figure.millions for word in line.words)
        is_set_off = re.search(r"^\w+s\b|^In |[(\[$£€]|, \S+ \S+( of \S+)?$", line.text)
        opens = unit_in(" ".join(w.text for w in line.words[:2]), language)
        in_sentence = line.text.endswith(".") or line.text[0].islower() or is_sum
        in_sentence = in_sentence or not (is_set_off or opens)
        return len(line.words) < 4 or not (in_sentence and is_prose(line.text))
    text = " ".join(word.text for word in last)
    cues = "column_words", "full_year_column", "first_year_column"
    is_stub = len(line.words) > 1 and is_general(line.text, language, "column_words")
    if last[-1].period and (is_stub or (line.figures == last and len(last) == 1)):
        return True
    is_heading = language.count(text, *cues) and is_general(text, language, *cues)
    return bool(is_heading) and len(line.words) > 1


def has_figures(line: Line, language: Language, least: int = 2) -> bool:
    figures = line.figures or (line.tail if len(line.tail) >= least else [])
    are_amounts = len(figures) > 2 or any(not word.period for word in figures)
    return are_amounts and not is_header(line, language)


def is_note(line: Line, language: Language) -> bool:
    opener = language.pattern("table_notes").match(line.low)
    is_named = opener and line.low[opener.end() :][:1] in ("", ":", ".")
    return bool(
        is_named or line.is_marked or (_FOOTNOTE.match(line.text) and not line.text[0].isdigit())
    )


def has_years(line: Line) -> bool:
    """Whether a line has years side by side, as only a header does."""
    years = [word for word in line.words if word.period]
    others = [w for w in line.tail if w.figure and not w.period]
    starts = [int(re.findall(r"\d+", word.period)[0]) for word in years]
    beside = any(a.period and b.period for a, b in pairwise(line.words))
    in_turn = any(b - a == 1 for a, b in pairwise(starts))
    are_headings = line.words[-1].period and not any(w.text[0].islower() for w in line.words)
    stand_out = beside or len(line.cells) > 2 or 2 * len(years) >= max(len(line.words), 6)
    return in_turn and not others and bool(stand_out or are_headings)
