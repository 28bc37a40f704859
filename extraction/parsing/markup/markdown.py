"""Converts Markdown to HTML.

Many .md files are really plain text, so signs such as "*" and ">" beside figures are kept.
"""

import re
from collections.abc import Sequence
from html import escape
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from extraction.parsing.markup.html_tree import too_deep

MOST_DEPTH = 100
"""The deepest nesting of lists and quotations. The parser would silently drop anything deeper."""

_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n(?:[ \t-]+[^\s-].*\n|\n)*+)++)(?:---|\.\.\.)\n")
_TYPED_QUOTATION = re.compile(r"(?<![\w`\\])`(?=\w[^`\n]{0,80}?['’](?![\w`]))")
"""Typists opened a quotation with a grave accent, which in Markdown opens code."""
_BEFORE_A_SIGN = {"em": re.compile(r"[\w%]"), "strong": re.compile(r"[\d%]")}
"""Asterisks that touch these open no emphasis, as in "5%*", "2**3" and "A*STAR"."""
_MID_SENTENCE = re.compile(r"[a-z]+(?![a-z.)])")
"""The start of a line that continues the one above. Other line breaks are kept."""
_COMPARISON = re.compile(r"=? ?[$£€]?\d[^\n]{0,40}(?<![.!?])")


def markdown_as_html(text: str) -> str:
    head, text = "", text.replace("\xa0", " ")
    if front := _FRONT_MATTER.match(text):
        head, text = _front_matter(front[1]), text[front.end() :]
    parser = MarkdownIt("commonmark", {"breaks": True, "maxNesting": MOST_DEPTH})
    # In a speech, an indented paragraph is a paragraph.
    parser.enable(["table", "strikethrough"]).disable("code")
    footnote_plugin(parser, inline=False, move_to_end=False, always_match_refs=True)
    tokens = parser.parse(_TYPED_QUOTATION.sub(r"\\`", text))
    if any(token.level >= MOST_DEPTH - 1 for token in tokens):
        raise too_deep(MOST_DEPTH)
    _keep_numbers(tokens)
    numbers: dict[str, int] = {}

    def mark(note: Token) -> str:
        label = note.meta["label"]
        number = label if label.isdecimal() else numbers.setdefault(label, len(numbers) + 1)
        return f"<sup>{number}</sup>"

    for index, token in enumerate(tokens):
        if token.type == "footnote_reference_open":
            _write(token, '<div role="doc-footnote">')
            if (words := tokens[index + 2 : index + 3]) and words[0].children:
                words[0].children.insert(0, Token("html_inline", "", 0, content=f"{mark(token)} "))
        elif token.type == "footnote_reference_close":
            _write(token, "</div>")
        elif token.children:
            is_quoted = index > 1 and tokens[index - 2].type == "blockquote_open"
            if is_quoted and _COMPARISON.fullmatch(token.content):
                token.children.insert(0, _text(">" if token.content[0] == "=" else "> "))
            _keep_signs(token.children)
            _join_wrapped_lines(token.children)
            for child in token.children:
                if child.type == "footnote_ref":
                    _write(child, mark(child))
    return head + str(parser.renderer.render(tokens, parser.options, {}))


def _front_matter(lines: str) -> str:
    """Returns the front matter's title and date as HTML. Its other fields are a site's settings."""
    fields = {k.lower(): v.strip("\"' ") for k, v in re.findall(r"(?m)^(\w+):(.*)", lines)}
    date = re.sub(r"(?<=\d)[T ]\d\d:.*", "", fields.get("date", ""))
    title = f"<title>{escape(fields.get('title', ''))}</title>"
    return title + (f"<p>Date: {escape(date)}</p>" if date else "")


def _keep_numbers(tokens: Sequence[Token]) -> None:
    """Makes list items keep their written numbers, unless they repeat the same number."""
    last: dict[int, str] = {}
    for token in tokens:
        if token.type == "ordered_list_open":
            last.pop(token.level + 1, None)
        elif token.type == "list_item_open" and token.info not in ("", last.get(token.level)):
            token.attrs["value"] = last[token.level] = token.info


def _keep_signs(tokens: Sequence[Token]) -> None:
    are_signs: list[bool] = []
    for before, token in pairwise([_text(""), *tokens]):
        if token.tag in ("em", "strong"):
            if token.nesting > 0:
                touches = _BEFORE_A_SIGN[token.tag].fullmatch(before.content[-1:])
                are_signs.append(before.type == "text" and bool(touches))
            if are_signs[-1] if token.nesting > 0 else are_signs.pop():
                _write(token, token.markup)


def _join_wrapped_lines(tokens: Sequence[Token]) -> None:
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        # Cleaning needs the line break to mend a divided word.
        is_divided = before.content.endswith(("-", "\xad"))
        if token.type == "softbreak" and not is_divided and _MID_SENTENCE.match(after.content):
            _write(token, " ")


def _write(token: Token, html: str) -> None:
    token.type, token.content = "html_inline", html


def _text(content: str) -> Token:
    return Token("text", "", 0, content=content)
