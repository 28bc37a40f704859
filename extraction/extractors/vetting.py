"""Sets aside what is faulty in an extractor's mentions, so that the rest of a chunk is stored."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from extraction.extractors.base import YEARS, Located, Mention
from extraction.parsing.cleaned_text import (
    ASIDE,
    CleanedText,
    Cut,
    PageText,
    Place,
    why_no_passage,
)
from extraction.parsing.normalise import storable
from extraction.sentences import sentences_of
from extraction.set_aside import SetAside

SAMPLE_COUNTS = range(2**15)
"""The counts that a small integer column holds in every database."""


def vetted(mentions: Iterable[Mention], pages: Sequence[PageText]) -> list[Mention]:
    """Returns mentions that can all be stored. Each faulty passage becomes a set-aside mention."""
    return [part for one in mentions for part in _by_passage(_with_sound_values(one), pages)]


def _with_sound_values(mention: Mention) -> Mention:
    """A mention with an impossible value loses that value, and is set aside with its passages."""
    mention = replace(
        mention,
        name=storable(mention.name),
        reasoning=storable(mention.reasoning),
        package=storable(mention.package),
        aliases=tuple(map(storable, mention.aliases)),
        topics=tuple(map(storable, mention.topics)),
        unlocated=tuple(map(storable, mention.unlocated)),
    )
    faults: list[str] = []
    mended: dict[str, Any] = {}
    if not mention.name.strip():
        faults.append("no name")
        mended |= {"name": "Unnamed mention", "named": False}
    for field, possible in (("year", YEARS), ("votes", SAMPLE_COUNTS), ("samples", SAMPLE_COUNTS)):
        if (value := getattr(mention, field)) is not None and value not in possible:
            faults.append(f"{value} as its {field}")
            mended[field] = None
    confidences = [mention.confidence, *(located.confidence for located in mention.passages)]
    if odd := [confidence for confidence in confidences if not 0 <= confidence <= 1]:
        faults.append(f"{odd[0]} as its confidence")
        passages = tuple(Located(located.place, 0) for located in mention.passages)
        mended |= {"confidence": 0, "passages": passages}
    if not faults:
        return mention
    cause = f"The extractor gave it {' and '.join(faults)}."
    return _set_aside(replace(mention, **mended), SetAside.FAULTY_VALUE, cause)


def _by_passage(mention: Mention, pages: Sequence[PageText]) -> Iterator[Mention]:
    faults = [(located, _fault(located.place, pages)) for located in mention.passages]
    sound = tuple(located for located, fault in faults if not fault)
    if sound or not faults:
        yield replace(mention, passages=sound)
    for located, fault in faults:
        if not fault:
            continue
        place = located.place
        near = tuple(Located(end, located.confidence) for end in _end_sentences(place, pages))
        where = f"on page {place.page}"
        if place.last_page != place.page:
            where = f"from page {place.page} to page {place.last_page}"
        cause = f"The extractor's passage {where} {fault}."
        if near:
            cause += " The sentence at each end of it is kept instead."
        part = replace(mention, passages=near, unlocated=() if sound else mention.unlocated)
        yield _set_aside(part, SetAside.FAULTY_PASSAGE, cause)


def _set_aside(mention: Mention, reason: SetAside, cause: str) -> Mention:
    return replace(mention, set_aside=reason, reasoning=f"{cause} {mention.reasoning}".strip())


def _fault(place: Place, pages: Sequence[PageText]) -> str:
    if cause := why_no_passage(place, pages):
        return cause
    first = _asides_at(pages, place.page, place.start)
    last = _asides_at(pages, place.last_page, place.end - 1)
    if (first or last) and (place.page != place.last_page or first.isdisjoint(last)):
        return "runs into or out of a footnote or table"
    return ""


def _asides_at(pages: Sequence[PageText], number: int, offset: int) -> set[Cut]:
    cuts = (cut for page in pages if page.number == number for cut in page.cuts)
    return {cut for cut in cuts if cut.kind == ASIDE and cut.start <= offset < cut.end}


def _end_sentences(place: Place, pages: Sequence[PageText]) -> list[Place]:
    """Returns the sentence nearest to each end of a faulty place, if that end's page was read."""
    ends = (place.page, place.start), (place.last_page, place.end - 1)
    nearest = (
        _nearest_sentence(page, offset)
        for number, offset in ends
        for page in pages
        if page.number == number
    )
    return list(dict.fromkeys(filter(None, nearest)))


def _nearest_sentence(page: PageText, offset: int) -> Place | None:
    cleaned = CleanedText([page])
    sentences = (cleaned.place(*sentence) for sentence in sentences_of(cleaned))
    # A sentence of the body may run around an aside, so the shorter of two is the one meant.
    return min(
        sentences,
        key=lambda at: (max(at.start - offset, offset - at.end + 1, 0), at.end - at.start),
        default=None,
    )
