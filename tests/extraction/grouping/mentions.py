"""Builds mentions for grouping."""

from itertools import count

from extraction.grouping.resolve import MentionRecord, group
from extraction.parsing.cleaned_text import Place

_ids = count(1)


def seen(name, year=None, *, report=None, page=None, offered=True, named=True, **more):
    number = next(_ids)
    report = report or year + 1
    page = page or number * 5
    fields = {"aliases": (), "topics": (), "package": "", "confidence": 0.8} | more
    return MentionRecord(
        id=number,
        name=name,
        year=year,
        named=named,
        offered=offered,
        document=f"report of {report}",
        document_year=report,
        places=(Place(page, 0, page, 80),),
        **fields,
    )


def told(name, year=None, **more):
    return seen(name, year, named=False, **more)


def acts(*records, country="US"):
    """Each act's name and year, with the names that it holds."""
    names = {record.id: record.name for record in records}
    groups = group(records, country)
    assert sorted(member for found in groups for member in found.members) == sorted(names)
    return sorted((g.name, g.year or 0, sorted({names[m] for m in g.members})) for g in groups)
