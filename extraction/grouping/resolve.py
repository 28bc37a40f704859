"""Groups the mentions of a corpus into acts, only where they are surely the same."""

from collections.abc import Sequence
from dataclasses import dataclass

from extraction.grouping.clusters import Cluster, MentionRecord, tally, year_of
from extraction.grouping.named import group_titles
from extraction.grouping.names import is_law_number, parse, vocabulary
from extraction.grouping.topics import Subjects
from extraction.grouping.unnamed import group_descriptions

__all__ = ["Group", "MentionRecord", "group"]


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    year: int | None
    members: tuple[int, ...]
    """The ids of its mentions."""


def group(records: Sequence[MentionRecord], country: str) -> list[Group]:
    """Returns the acts, with every record in exactly one.

    The grouping does not depend on the records' order, their ids or their repeats.
    """
    subjects = Subjects(country)
    # 1. Divide the mentions into those that give a title and those that only describe an act.
    titled = [record for record in records if _has_title(record)]
    described = [record for record in records if not _has_title(record)]
    # 2. Join the titles that name one act, by the numbered rules in `named.py`.
    named = group_titles(titled)
    # 3. Put each description under the named act that it surely means, or with a description of
    #    the same change. Any other starts an unnamed act.
    unnamed = group_descriptions(described, named, subjects)
    # 4. Choose each act's name and year.
    return [_finish(head) for head in named + unnamed]


def _has_title(record: MentionRecord) -> bool:
    """Returns whether a mention identifies its act by a title or a law number.

    Capitals alone make no title: "the 1981 Tax Act" says no more than "the 1981 tax law".
    """
    words = parse(record.name).words
    if words and not record.package and any(is_law_number(parse(a)) for a in record.aliases):
        return True
    return record.named and not vocabulary().vague.issuperset(words)


def _finish(head: Cluster) -> Group:
    """Returns a head's group, named by the best spelling of the head's name."""
    members = head.members()
    spelt = head.records + [record for cluster in head.spellings for record in cluster.records]
    titled = any(record.named for record in spelt)
    names = tally(spelt, lambda record: [record.name])

    def rank(text: str) -> tuple[int, ...]:
        name = parse(text)
        enacted = vocabulary().drafts.isdisjoint(text.casefold().split())
        formal = name.formal and titled
        return enacted, formal, not name.asides, not text.isupper(), names[text], -len(text)

    year = head.year or year_of(
        [record for record in members if record.offered] or members, head.name
    )
    return Group(max(sorted(names), key=rank), year, tuple(sorted(record.id for record in members)))
