"""Takes off the words of a heading that ran into a title."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.grouping.clusters import MentionRecord
from extraction.grouping.names import NameForm, parse, vocabulary


def resolve_glued_titles(records: Sequence[MentionRecord]) -> list[MentionRecord]:
    """Returns the records, with each loose title cut down to the sure one that it ends with.

    "Figures Show Harbor Aid Act" becomes "Harbor Aid Act" if some sentence has "the Harbor Aid
    Act", and none has the longer title after an article.
    """
    sure = {
        parse(name).words
        for record in records
        if not record.loose_title
        for name in (record.name, *record.aliases)
    }
    return [_unglued(record, sure) if record.loose_title else record for record in records]


def _unglued(record: MentionRecord, sure: set[tuple[str, ...]]) -> MentionRecord:
    name, words = parse(record.name), record.name.split()
    if name.form != NameForm.TITLE or name.words in sure:
        return record
    for start in range(1, len(words)):
        tail = parse(text := " ".join(words[start:]))
        # Lists and tables give real titles with no article, nearly always with their years.
        is_telling = len(set(tail.words) - vocabulary().common) >= (3 if name.year else 2)
        if tail.words in sure and is_telling and text[0].isupper() and tail.year == name.year:
            return replace(record, name=text)
    return record
