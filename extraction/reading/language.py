"""The language of a document, from its commonest words."""

from collections import Counter
from collections.abc import Iterable

LANGUAGES = {"en": "English", "ms": "Malay"}


def detect_language(texts: Iterable[str]) -> str:
    """A key of `LANGUAGES`, or "" when the pages do not tell."""
    words = Counter(word for text in texts for word in text[:2000].split())
    english, malay = words["the"] + words["of"], words["dan"] + words["yang"]
    return "en" if english > malay else "ms" if malay else ""
