"""The five criteria, applied to a sentence that names a law or refers back to one."""

from typing import NamedTuple

from extraction.finding.builtin.catalogue import Entry
from extraction.finding.builtin.measures import Form, find_measures
from extraction.finding.builtin.prose import Sentence, Shape
from extraction.finding.builtin.setting import Setting, enactment
from extraction.finding.interface import SetAside


class Verdict(NamedTuple):
    set_aside: SetAside | None
    confidence: float
    reason: str


BARE_MENTION = Verdict(SetAside.NO_CHANGE, 0.3, "The law is mentioned, but not what it changes.")


def judge_law(
    setting: Setting, index: int, entry: Entry, span: tuple[int, int], *, vouched: bool
) -> Verdict:
    """`span` is where the sentence refers to the law.

    `vouched` says that a sentence nearby has shown the law to be both recent and fiscal.
    """
    sentence = setting.sentences[index]
    if sentence.shape is Shape.CONTENTS:
        return Verdict(SetAside.CONTENTS, 0.05, "It is listed on a contents page.")
    if setting.is_old(year := entry.year or entry.latest_year):
        reason = f"It dates from {year}, too long before this {setting.source.year} document."
        return Verdict(SetAside.RETROSPECTIVE, 0.1, reason)
    if words := setting.other_owner(index, *span):
        return Verdict(SetAside.OTHER_GOVERNMENT, 0.1, f"It is another government's (“{words}”).")
    if words := _proposed(setting, index, entry, span):
        return Verdict(SetAside.PROPOSAL, 0.25, f"It is spoken of as a proposal (“{words}”).")
    fiscal_title = bool(setting.language.pattern("fiscal_title").search(entry.title.stem))
    sequel = _sequel(setting, index)
    if not (fiscal_title or vouched or sequel or is_fiscal(sentence)):
        return Verdict(SetAside.NOT_FISCAL, 0.1, "Nothing is said of taxes or public spending.")
    if not year and not _reads_as_recent(setting, index, entry, span, vouched):
        reason = "The title has no year, and nothing shows that the law is recent."
        return Verdict(SetAside.RETROSPECTIVE, 0.25, reason)
    if _serves_a_proposal(sentence, span):
        return Verdict(SetAside.NO_CHANGE, 0.2, "The law is cited in support of a proposal.")
    if not (sequel or _shows_change(sentence, fiscal_title=fiscal_title)):
        return BARE_MENTION
    confidence = 0.5 + 0.14 * fiscal_title + 0.08 * bool(entry.year) + strength(sentence)
    return Verdict(None, confidence, "A recent law is named" + grounds(sentence))


def _sequel(setting: Setting, index: int) -> bool:
    """Whether the next sentence gives the taxes or spending of a law that this one sets going."""
    sentence, following = setting.sentences[index], setting.sentences[index + 1 : index + 2]
    if not following or len(sentence.titles) != 1 or not sentence.has("provides", "enacted"):
        return False
    after = following[0]
    if after.block != sentence.block or after.titles or after.has("proposal", "would"):
        return False
    return after.has("provides") and after.has("tax", "spending") and is_fiscal(after)


def strength(sentence: Sentence) -> float:
    """What a sentence adds to the confidence in its act: at most 0.25."""
    return (
        0.08 * sentence.has("tax")
        + 0.07 * bool(enactment(sentence) or sentence.has("in_force"))
        + 0.06 * sentence.has("amount", "rate")
        + 0.04 * sentence.has("changed")
        - 0.08 * sentence.has("hypothetical", "proposal")
    )


def grounds(sentence: Sentence) -> str:
    """The end of a reason: what in the sentence shows a fiscal change."""
    parts = []
    if subject := sentence.find("tax") or sentence.find("spending"):
        parts.append(
            "a change in taxes"
            if sentence.has("tax")
            else f"spending (“{sentence.quote(subject[0])}”)"
        )
    if cue := enactment(sentence) or next(iter(sentence.find("in_force")), None):
        parts.append(f"its enactment or taking effect (“{sentence.quote(cue)}”)")
    if sentence.has("amount", "rate"):
        parts.append("amounts or rates")
    if not parts:
        return ", and the text says what it provides."
    listed = ", ".join(parts[:-1]) + " and " * (len(parts) > 1) + parts[-1]
    return f", and the text gives {listed}."


def is_fiscal(sentence: Sentence) -> bool:
    """Whether the sentence by itself shows that a law taxes or spends."""
    if any(m.form is not Form.LAW for m in find_measures(sentence)):
        return True
    if sentence.topics and sentence.has("provides", "changed"):
        return True
    if sentence.has("tax"):
        return sentence.has("provides", "enacted") and not sentence.has("regulation")
    if sentence.has("regulation"):
        return False
    if sentence.has("amount"):
        return sentence.has("spending", "spends")
    return sentence.has("spending") and sentence.has("changed")


def _shows_change(sentence: Sentence, *, fiscal_title: bool) -> bool:
    if sentence.shape is not Shape.PROSE:
        return fiscal_title and bool(enactment(sentence))
    if sentence.has("tax", "spending", "amount") or enactment(sentence):
        return True
    if fiscal_title and sentence.has("provides", "change", "changed", "in_force"):
        return True
    return sentence.has("fiscal_hint") and sentence.has("provides", "changed", "change")


def _proposed(setting: Setting, index: int, entry: Entry, span: tuple[int, int]) -> str:
    """The words that make the law itself a proposal. One can propose to extend a real law."""
    sentence, source = setting.sentences[index], setting.source
    if enactment(sentence):
        return ""
    doubts = sentence.find("proposal", "not_enacted")
    for cue in doubts:
        if span[0] - cue.end() >= 0 and sentence.words_between(cue.end(), span[0]) <= 3:
            if not _cites(sentence, span):
                return sentence.quote(cue)
    if entry.is_enacted:
        return ""
    would = sentence.language.pattern("would")
    if hit := would.search(sentence.plain, span[1], span[1] + 22):
        if not _cites(sentence, span):
            return sentence.quote(hit)
    unproven = entry.year is None or entry.year >= source.year or entry.title.is_bill
    if unproven and not entry.latest_year and not _cites(sentence, span):
        if doubts:
            return sentence.quote(doubts[0])
        if entry.title.is_bill and not setting.country.announcements_count:
            return entry.title.name
    return ""


def _serves_a_proposal(sentence: Sentence, span: tuple[int, int]) -> bool:
    """As in "I recommend more funds for the X Act", which tells nothing of what the law did."""
    if enactment(sentence) or not any(cue.end() < span[0] for cue in sentence.find("proposal")):
        return False
    acts = any(0 < verb.start() - span[1] <= 18 for verb in sentence.find("changed", "provided"))
    return not acts and not any(
        0 <= span[0] - cue.end() <= 5 for cue in sentence.find("by_new_law")
    )


def _cites(sentence: Sentence, span: tuple[int, int]) -> bool:
    """ "Provided by the X Act" takes the law for granted."""
    return any(0 <= span[0] - cue.end() <= 5 for cue in sentence.find("by_law"))


def _reads_as_recent(
    setting: Setting, index: int, entry: Entry, span: tuple[int, int], vouched: bool
) -> bool:
    """For a title with no year. A standing law is cited or amended; a new one does things."""
    sentence = setting.sentences[index]
    years = [date.year for date in setting.dates(index) if date.is_when]
    if sentence.has("long_ago") or (years and all(map(setting.is_old, years))):
        return False
    if vouched or entry.is_enacted:
        return True
    if (not years and setting.is_old(setting.year_before(index))) or sentence.has("would"):
        return False
    if any(0 <= span[0] - cue.end() <= 5 for cue in sentence.find("standing_law")):
        return False
    if any(0 < verb.start() - span[1] <= 2 for verb in sentence.find("passive", "tax")):
        return False
    if any(0 < verb.start() - span[1] <= 18 for verb in sentence.find("changed", "provided")):
        return True
    is_subject = sentence.language.pattern("past").match(sentence.plain, span[1] + 1)
    if is_subject and sentence.has("tax") and sentence.has("amount", "rate"):
        return True
    if any(0 < noun.start() - span[1] <= 2 for noun in sentence.find("law_money")):
        return True
    changes = any(measure.form is not Form.MOVED for measure in find_measures(sentence))
    return any(0 <= span[0] - cue.end() <= 5 for cue in sentence.find("by_new_law")) or (
        changes and _cites(sentence, span)
    )
