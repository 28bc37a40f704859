"""Groups the mentions of a corpus into acts, only where they are surely the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from extraction.grouping.budget_measures import group_measures
from extraction.grouping.clusters import RECENT, Cluster, MentionRecord, tally
from extraction.grouping.glued_titles import resolve_glued_titles
from extraction.grouping.named import group_titles
from extraction.grouping.names import is_law_number, parse, vocabulary
from extraction.grouping.same_sentences import resolve_by_sentences
from extraction.grouping.standing import Rulings, Standing
from extraction.grouping.topics import Subjects
from extraction.grouping.unnamed import group_descriptions
from extraction.set_aside import SetAside

__all__ = ["Group", "MentionRecord", "group"]


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    year: int | None
    members: tuple[int, ...]
    """The ids of its mentions."""
    rulings: Mapping[int, SetAside | None] = field(default_factory=dict)
    """The mentions whose standing the corpus corrects, by id. None makes one evidence."""


def group(records: Sequence[MentionRecord], country: str, window: int = RECENT) -> list[Group]:
    """Returns the acts, with every record in exactly one.

    The grouping does not depend on the records' order, their ids or their repeats.
    """
    subjects = Subjects(country)
    # 1. Divide the mentions into those that give a title, the measures of budgets, and those that
    #    only describe an act.
    titled = [record for record in records if _has_title(record)]
    untitled = [record for record in records if not _has_title(record)]
    has_budgets = subjects.has_budgets
    measures = group_measures((r for r in untitled if r.package and has_budgets), subjects)
    described = [record for record in untitled if not (record.package and has_budgets)]
    # 2. Join the titles that name one act, by the numbered rules in `named.py`.
    named = group_titles(resolve_glued_titles(titled))
    # 3. Put each description under the named act that it surely means, or with a description of
    #    the same change. Any other starts an unnamed act.
    unnamed = group_descriptions(described, named, subjects)
    # 4. Join what still stands apart to the act that rests on the same sentences.
    unnamed = resolve_by_sentences(named + measures, unnamed, subjects)
    # 5. Choose each act's name and year, and rule on what only the whole corpus shows.
    standing = Standing(named, subjects, window)
    return [_finish(head, standing.rulings(head)) for head in named + measures + unnamed]


def _has_title(record: MentionRecord) -> bool:
    """Returns whether a mention identifies its act by a title or a law number.

    Capitals alone make no title: "the 1981 Tax Act" says no more than "the 1981 tax law".
    """
    words = parse(record.name).words
    if words and not record.package and any(is_law_number(parse(a)) for a in record.aliases):
        return True
    return record.named and not vocabulary().vague.issuperset(words)


def _finish(head: Cluster, rulings: Rulings) -> Group:
    """Returns a head's group, named by the best spelling of the head's name."""
    spelt = head.records + [record for cluster in head.spellings for record in cluster.records]
    titled = any(record.named for record in spelt)
    sure = {record.name for record in spelt if not record.loose_title}
    names = tally(spelt, lambda record: [record.name])

    first = {r.name: r.document_year for r in sorted(spelt, key=lambda r: -r.document_year)}

    def rank(text: str) -> tuple[int, ...]:
        name = parse(text)
        enacted = vocabulary().drafts.isdisjoint(text.casefold().split())
        formal = name.formal and titled
        is_dated = formal or (not titled and name.year is not None)
        return (
            enacted,
            is_dated,
            text in sure,
            not name.asides,
            not text.isupper(),
            names[text],
            -first[text],
            -len(text),
        )

    members = tuple(sorted(record.id for record in head.members()))
    return Group(max(sorted(names), key=rank), head.enacted, members, rulings)
