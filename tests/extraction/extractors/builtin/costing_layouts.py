"""Sets an invented table in each format that a budget comes in, and reads it back.

A table is written with "|" between its cells and "---" under its header. After "=>" stands what a
row should become: its standing, then its path in millions. "@" begins a line of text around it.
"""

import html
import re
import textwrap
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import docx
import pymupdf

from extraction.extractors.base import DocumentInfo, Excerpt, Layout
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.extractors.vetting import vetted
from extraction.parsing.cleaned_text import words_at
from tests.extraction.parsing.typesetting import cleaned, read

FONT, SIZE, LEADING = pymupdf.Font("helv"), 8, 10
OPENING = "The pages that follow set out the Budget 2031 in full, for members to read at leisure."


class Source(NamedTuple):
    above: list[str]
    header: list[list[str]]
    rows: list[list[str]]
    below: list[str]
    expected: list[tuple[str, str, list[Decimal]]]

    @property
    def label_column(self):
        return max((0, 1), key=lambda at: sum(len("".join(r[at : at + 1])) for r in self.rows))


def samples(name):
    """The tables in a file beside this one, by the comment above each."""
    parts = (Path(__file__).parent / name).read_text("utf-8").strip().split("\n\n")
    return {part.partition("\n")[0][2:]: parse(part.partition("\n")[2]) for part in parts}


def parse(text):
    above, header, rows, below, expected = [OPENING], [], [], [], []
    for line in map(str.strip, text.strip().splitlines()):
        line, _, answer = line.partition("=>")
        if line.startswith("@"):
            (below if rows else above).append(line[1:].strip())
        elif line == "---":
            header, rows = rows, []
        else:
            rows.append([cell.strip() for cell in line.split("|")])
        if answer:
            standing, *path = answer.split()
            label = next(cell for cell in rows[-1] if re.search("[A-Za-z]{3}", cell))
            expected.append(
                (re.sub(r"^\(?[\w.]{1,3}[.)] ", "", label), standing, list(map(Decimal, path)))
            )
    return Source(above, header, rows, below, expected)


def _wrapped(text, width):
    lines = [""]
    for word in text.split():
        if lines[-1] and FONT.text_length(f"{lines[-1]} {word}", SIZE) > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    return lines


def pdf(folder, source, *, beside=0.5, label=170, padding=5, height=792, repeats=True):
    """`beside` is how far down its label a row's figures stand."""
    document, drawn = pymupdf.open(), [[]]
    count = max(map(len, source.header + source.rows))
    widths = [
        10 + max(FONT.text_length("".join(r[at : at + 1]), SIZE) for r in source.rows if len(r) > 1)
        for at in range(count)
    ]
    main = source.label_column
    widths = [
        label if at == main else max(w, 48) if at > main else w for at, w in enumerate(widths)
    ]
    y = 60

    def paragraph(text):
        nonlocal y
        for line in _wrapped(text, 380):
            drawn[-1].append((50, y, line))
            y += LEADING
        y += 8

    def row(cells, is_header=False):
        nonlocal y
        lines = [_wrapped(cell, width - 9) for cell, width in zip(cells, widths, strict=False)]
        tall = max(map(len, lines))
        if y + tall * LEADING > height - 60:
            drawn.append([])
            y = 60
            for again in source.header * repeats:
                row(again, True)
        for at, own in enumerate(lines):
            top = y + (tall - len(own)) * LEADING * (1 if is_header else beside * (at > main))
            for down, line in enumerate(own):
                slack = widths[at] - FONT.text_length(line, SIZE) if at > main else 0
                drawn[-1].append((50 + sum(widths[:at]) + slack, top + down * LEADING, line))
        y += tall * LEADING + padding * (not is_header)

    for text in source.above:
        paragraph(text)
    for cells in source.header:
        row(cells, True)
    y += padding
    for cells in source.rows:
        if len(cells) == 1:
            drawn[-1].append((50, y, cells[0]))
            y += LEADING + padding
        else:
            row(cells)
    for text in source.below:
        paragraph(text)
    for items in drawn:
        page = document.new_page(width=max(612, sum(widths) + 100), height=height + 60)
        writer = pymupdf.TextWriter(page.rect)
        for x, top, line in items:
            writer.append((x, top), line, font=FONT, fontsize=SIZE)
        writer.write_text(page)
    document.save(folder / "budget.pdf")
    return folder / "budget.pdf"


def _written(path, text):
    path.write_text(text, "utf-8")
    return path


def _padded(source):
    count = max(map(len, source.header + source.rows))
    return [row + [""] * (count - len(row)) for row in source.header + source.rows]


def markdown(folder, source):
    rows = ["| " + " | ".join(row).replace("*", r"\*") + " |" for row in _padded(source)]
    rows.insert(1, "|---" * len(_padded(source)[0]) + "|")
    below = [text.replace("*", r"\*") for text in source.below]
    return _written(folder / "budget.md", "\n\n".join([*source.above, "\n".join(rows), *below]))


def web_page(folder, source):
    def tagged(tag, texts):
        return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)

    rows = "".join(f"<tr>{tagged('td', row)}</tr>" for row in _padded(source))
    body = f"{tagged('p', source.above)}<table>{rows}</table>{tagged('p', source.below)}"
    return _written(folder / "budget.html", f"<!doctype html><meta charset=utf-8><body>{body}")


def word(folder, source):
    document, rows = docx.Document(), _padded(source)
    for text in source.above:
        document.add_paragraph(text)
    for row, texts in zip(document.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    for text in source.below:
        document.add_paragraph(text)
    document.save(folder / "budget.docx")
    return folder / "budget.docx"


def typed(folder, source, *, spaced=True):
    """Without `spaced`, it is the text layer of a PDF, in which columns have lost their places."""
    main, rows = source.label_column, _padded(source)
    widths = [max(len(row[at]) for row in rows) for at in range(len(rows[0]))]
    lines = []
    for row in source.header + source.rows:
        if len(row) == 1:
            lines += ["", row[0]]
            continue
        label = textwrap.wrap(row[main], 44, subsequent_indent="  ") or [""]
        for at, text in enumerate(label):
            before = [cell.ljust(widths[0]) if not at else " " * widths[0] for cell in row[:main]]
            after = [cell.rjust(width) for cell, width in zip(row, widths, strict=False)][
                main + 1 :
            ]
            lines.append("   ".join([*before, text.ljust(44), *after * (at == len(label) - 1)]))
    table = "\n".join(line if spaced else " ".join(line.split()) for line in lines)
    above, below = ([textwrap.fill(t, 80) for t in texts] for texts in (source.above, source.below))
    return _written(folder / "budget.txt", "\n\n".join([*above, table, *below]))


def excerpt_of(path, country="XX", title="Budget 2031", year=2031):
    raw = {page.number: page for page in read(path)}
    return Excerpt(
        DocumentInfo(title, year, 3, country=country),
        tuple(cleaned(list(raw.values()))[0]),
        lambda number: Layout(raw[number].words, raw[number].width, raw[number].height),
    )


def extracted(excerpt):
    mentions = list(BuiltinExtractor().extract(excerpt).mentions)
    assert vetted(mentions, excerpt.pages) == mentions
    return mentions


def standing(mention):
    side = {"spending": "spending", "": "both"}.get(mention.instrument, "tax")
    return {None: side, "total": f"total-{side}"}.get(mention.set_aside, str(mention.set_aside))


def faults(path, source):
    """The rows that are not read as expected, and what is offered besides."""
    excerpt = excerpt_of(path)
    mentions = [
        m for m in extracted(excerpt) if m.costing or "row" in m.reasoning or "table" in m.reasoning
    ]
    found = []
    for label, wanted, path in source.expected:
        words = label.split()
        own = [
            m
            for m in mentions
            if _has_in_order(words_at(excerpt.pages, m.passages[0].place), words)
        ]
        if not own:
            found.append(f"{label}: not found")
            continue
        mentions.remove(mention := own[0])
        scale = 1000 if mention.costing and mention.costing.unit == "billions" else 1
        amounts = [one.amount * scale for one in mention.costing.yields] if mention.costing else []
        row = " ".join(next(cells for cells in source.rows if label in " ".join(cells)))
        is_own = re.findall(r"\w+", mention.name)[0] in re.findall(r"\w+", row)
        name = mention.name if is_own else mention.name.partition(": ")[2]
        is_true = name and _has_in_order(row, name.split())
        if (standing(mention), amounts) != (wanted, path) or not is_true:
            found.append(
                f"{label}: {mention.name!r} is {standing(mention)} {list(map(str, amounts))}"
            )
    return found + [f"{m.name}: {standing(m)} besides" for m in mentions if m.costing]


def _has_in_order(text, words):
    rest = iter(re.findall(r"\w+", text))
    return all(word in rest for word in re.findall(r"\w+", " ".join(words)))


FORMATS = {
    "pdf": pdf,
    "pdf, tight, figures on the last line": lambda *given: pdf(*given, beside=1, padding=0),
    "pdf, figures on the first line": lambda *given: pdf(*given, beside=0, padding=2, label=150),
    "pdf, over pages": lambda *given: pdf(*given, height=290),
    "markdown": markdown,
    "html": web_page,
    "word": word,
    "text": typed,
    "text layer": lambda *given: typed(*given, spaced=False),
}
