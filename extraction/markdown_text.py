"""Puts people's and documents' words into Markdown so that they are shown as written."""

import re

MARKUP = re.compile(
    r"""
      [\\`*\[\]<>&|~\#$]
    | (?<![^\W_])_ | _(?![^\W_])  # within a word, an underscore is plain
    | ^[-+=:]                     # these begin a list, a rule or a table
    """,
    re.VERBOSE,
)
LIST_NUMBER = re.compile(r"^(\d+)(?=[.)](?: |$))")


def literal(text: str) -> str:
    """Returns the text on one line, escaped for a paragraph, heading, list item or table cell."""
    return LIST_NUMBER.sub(r"\1\\", MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def literal_lines(text: str) -> str:
    """Escapes text that stands alone, and keeps its lines and paragraphs."""
    return "\n".join(map(literal, text.splitlines()))
