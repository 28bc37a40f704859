"""Holds the templates to a line length, as ruff does the Python."""

from pathlib import Path

TEMPLATES = Path(__file__).parents[2] / "templates"
MAX_LINE_CHARACTERS = 140


def test_no_template_line_is_too_long():
    paths = sorted(TEMPLATES.rglob("*.html"))
    too_long = [
        f"{path.relative_to(TEMPLATES)}:{number}"
        for path in paths
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1)
        if len(line) > MAX_LINE_CHARACTERS
    ]
    assert paths
    assert too_long == []
