"""Prompts: ours in `prompts/`, unless the user has a file of the same name in their home folder."""

import re
from pathlib import Path
from string import Template

from django.conf import settings

from extraction.decoding import decoded
from extraction.llm.errors import Stopped

LARGEST = 200_000
"""Bytes in a prompt's file."""

_DEFINITION = re.compile(r"^ *- `(\w+)`.*(?:\n +[^-\s].*)*", re.MULTILINE)


def load_prompt(name: str) -> Template:
    """Returns the prompt `name`.md. `fill` replaces its $placeholders, and leaves any other $.

    A user's own is given our definitions of the fields that it does not name, since the schema
    requires them of the model all the same.
    """
    ours = _read(Path(settings.ASSETS) / "prompts" / f"{name}.md")
    path = Path(settings.HOME) / "prompts" / f"{name}.md"
    if not path.exists():
        return ours
    theirs = _read(path)
    known = ours.get_identifiers()
    for placeholder in theirs.get_identifiers():
        if placeholder not in known:
            choices = ", ".join(f"${each}" for each in known) or "none"
            raise Stopped(f"{path}: ${placeholder} is not a placeholder. It may use: {choices}.")
    lacking = [
        found[0]
        for found in _DEFINITION.finditer(ours.template)
        if f"`{found[1]}`" not in theirs.template
    ]
    more = ["", "## Further fields of your answer", "", *lacking] if lacking else []
    return Template("\n".join([theirs.template, *more]))


def fill(name: str, /, **values: object) -> str:
    return load_prompt(name).safe_substitute(values)


def _read(path: Path) -> Template:
    if not path.is_file() or path.stat().st_size > LARGEST:
        raise Stopped(f"{path}: a prompt must be a text file of at most {LARGEST:,} bytes.")
    try:
        text = decoded(path.read_bytes())
    except UnicodeError as error:
        raise Stopped(f"{path} {error}.") from error
    if not text.strip() or "\0" in text:
        raise Stopped(f"{path} is empty or is not text. Remove it to use the standard prompt.")
    return Template("\n".join(line.rstrip() for line in text.splitlines()).strip())
