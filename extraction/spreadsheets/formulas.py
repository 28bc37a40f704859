"""The leading apostrophe that stops a spreadsheet from running text as a formula."""

import re

# Text that already looks guarded gets one more apostrophe, so that `unguard` is an exact inverse.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
