"""Links a sentence to each law that it names, and notes what its form rules out."""

from dataclasses import replace

from extraction.extractors.builtin.candidates import ActName, Bar
from extraction.extractors.builtin.context import Context, enactment
from extraction.extractors.builtin.law_index import KnownLaw, LawIndex, amends
from extraction.extractors.builtin.law_titles import Title
from extraction.extractors.builtin.links import Link
from extraction.extractors.builtin.sentence import Sentence, SentenceShape
from extraction.extractors.builtin.spans.clauses import clause
from extraction.extractors.builtin.spans.dates import nearest
from extraction.extractors.builtin.spans.measures import worded
from extraction.set_aside import SetAside


def named_in(context: Context, law_index: LawIndex, index: int) -> list[Link]:
    sentence, links = context.sentences[index], []
    for title, listed in law_index.laws_in(index):
        law, act = _amendment(context, index, title) or (listed, listed.act)
        links.append(Link(act, index, _bar(context, index, title, law), law, title))
    # Of several laws, the sentence is about those that act in it, or else the fiscal ones.
    live = [link for link in links if not link.bar]
    meant = {link.act for link in live if link.title and acts(sentence, link.title)} or {
        link.act for link in live if context.language.count(link.act.name, "fiscal_title")
    }
    return [replace(link, is_passing=bool(meant) and link.act not in meant) for link in links]


def is_cited(sentence: Sentence, title: Title) -> bool:
    """Returns whether "under", "provided by" or the like cites the law as existing."""
    return sentence.preceded_by("by_law", title.start, 5)


def _bar(context: Context, index: int, title: Title, law: KnownLaw) -> Bar | None:
    if context.sentences[index].shape is SentenceShape.CONTENTS:
        return Bar(SetAside.CONTENTS, "It is listed on a contents page.")
    if old := context.too_old(law.year or law.latest_year):
        return old
    if not (law.year or law.is_enacted) and _is_standing_law(context, index, title):
        return Bar(SetAside.RETROSPECTIVE, "The title has no year, and it is cited as an old law.")
    if words := context.other_owner(index, title.start, title.end):
        return Bar(SetAside.OTHER_GOVERNMENT, f"It is another government's (“{words}”).")
    if words := _proposed(context, index, title, law):
        return Bar(SetAside.PROPOSAL, f"It is spoken of as a proposal (“{words}”).")
    return None


def _is_standing_law(context: Context, index: int, title: Title) -> bool:
    """Whether the sentence has only old years, or calls a tax after the law that levies it."""
    sentence, years = context.sentences[index], context.years(index)
    names_a_tax = sentence.followed_by("tax", title.end, 2)
    return (bool(years) and all(map(context.is_old, years))) or (
        names_a_tax and not sentence.followed_by("law_money", title.end, 2)
    )


def _proposed(context: Context, index: int, title: Title, law: KnownLaw) -> str:
    """Returns the words that make the law itself a proposal, if any.

    A proposal to extend a real law does not make that law a proposal.
    """
    sentence = context.sentences[index]
    first, last = clause(sentence, title.start, title.end)
    if not (title.year or law.is_enacted or enactment(sentence)):
        for cue in sentence.find("proposal", "not_enacted"):
            if first <= cue.start() < last:
                return sentence.quote(cue)
    may_be_law = law.is_enacted or not law.title.is_bill
    if may_be_law and (enactment(sentence) or is_cited(sentence, title)):
        return ""
    doubts = sentence.find("proposal", "not_enacted")
    for cue in doubts:
        is_near = sentence.words_between(cue.end(), title.start) <= 3
        if first <= cue.start() and cue.end() <= title.start and is_near:
            return sentence.quote(cue)
    if law.is_enacted:
        return ""
    if hit := sentence.language.pattern("would").search(sentence.plain, title.end, title.end + 22):
        return sentence.quote(hit)
    is_bill = law.title.is_bill
    if law.latest_year or (law.year and law.year < context.source.year and not is_bill):
        return ""
    for cue in doubts:
        if law.year or is_bill or 0 <= cue.start() - title.end <= 30:
            return sentence.quote(cue)
    return law.title.name if is_bill and not context.country.announcements_count else ""


def _amendment(context: Context, index: int, title: Title) -> tuple[KnownLaw, ActName] | None:
    """Returns the new law in "the Pensions Act was amended last July", named after the old."""
    sentence, language = context.sentences[index], context.language
    if (title.year and not context.is_old(title.year)) or sentence.has("would", "not_enacted"):
        return None
    cue = amends(sentence, title)
    if not cue or (cue.start() < title.start and sentence.has("proposal")):
        return None
    date = nearest(context.dates(index), *cue.span(), 70 + title.end - title.start)
    if not date and not enactment(sentence):
        return None
    year = min(date.year, context.source.year) if date else context.year_before(index)
    name = worded("amendments", title.name, language)
    name = worded("dated", name, language, year) if year else name
    act = ActName(name, year, bool(date), topics=language.topics_in(name), year_is_given=bool(date))
    return KnownLaw(replace(title, name=name), year, is_enacted=True, is_sure=True), act


def acts(sentence: Sentence, title: Title) -> bool:
    """Whether the law is the subject of a verb, as against cited in passing."""
    return any(
        verb.start() > title.end
        and sentence.words_between(title.end, verb.start()) <= 2
        and not sentence.language.pattern("enacted").fullmatch(verb[0])
        for verb in sentence.find("changed", "provided")
    )
