"""The five criteria, applied to a sentence that describes a measure and names no law."""

from dataclasses import dataclass

from extraction.finding.builtin.criteria import Verdict, grounds, strength
from extraction.finding.builtin.dates import Dated, nearest, year_under_review
from extraction.finding.builtin.findings import Act
from extraction.finding.builtin.measures import Form, Measure, describe, find_measures
from extraction.finding.builtin.prose import Sentence, Shape
from extraction.finding.builtin.setting import Setting, enactment
from extraction.finding.interface import SetAside


@dataclass(frozen=True, slots=True)
class Description:
    act: Act
    verdict: Verdict
    measure: Measure
    is_dated: bool = False
    """The sentence itself gives the year of enactment."""


def describe_act(setting: Setting, index: int) -> Description | None:
    """The sentence's first measure that is evidence, or else the first that is set aside."""
    sentence = setting.sentences[index]
    if sentence.shape is not Shape.PROSE:
        return None
    found = [d for m in find_measures(sentence) if (d := _judge(setting, index, m))]
    return min(found, key=lambda d: (bool(d.verdict.set_aside), not d.is_dated), default=None)


def _judge(setting: Setting, index: int, measure: Measure) -> Description | None:
    sentence, source = setting.sentences[index], setting.source

    def result(year: int, verdict: Verdict, *, is_dated: bool = False) -> Description:
        proposed = verdict.set_aside is SetAside.PROPOSAL
        name = describe(measure, year, sentence.language, proposed=proposed)
        topics = () if measure.topic == "tax" else (measure.topic,)
        return Description(Act(name, year, named=False, topics=topics), verdict, measure, is_dated)

    enacted = enactment(sentence)
    if enacted and not _belongs(sentence, enacted.span(), measure):
        enacted = None
    if not enacted and (cues := sentence.find("proposal", "not_enacted")):
        if measure.form in (Form.LAW, Form.MOVED) or not measure.is_tax:
            return None
        reason = f"It is spoken of as a proposal (“{sentence.quote(cues[0])}”)."
        year = min(_proposal_year(setting, index), source.year)
        return result(year, Verdict(SetAside.PROPOSAL, 0.2, reason))
    dates = setting.dates(index)
    date = (enacted and nearest(dates, *enacted.span(), 45)) or nearest(
        dates, measure.start, measure.end, 60
    )
    label = date if date and _labels(sentence, date, measure) else None
    basis = _basis(setting, index, measure, bool(enacted), date, label)
    if not basis:
        return None
    year, is_dated = _year(setting, index, date, bool(enacted), bool(label))
    if words := setting.other_government(index, measure.end):
        reason = f"It is another government's (“{words}”)."
        return (
            result(year, Verdict(SetAside.OTHER_GOVERNMENT, 0.1, reason)) if basis > 0.3 else None
        )
    if setting.is_old(year) or sentence.has("long_ago"):
        reason = f"The change dates from {year}, too long before this {source.year} document."
        keep = date and date.stated and basis > 0.3 and setting.is_old(year)
        return result(year, Verdict(SetAside.RETROSPECTIVE, 0.1, reason)) if keep else None
    when = f" in {year}" if is_dated else f", probably of {year},"
    reason = f"A measure{when} is described but not named" + grounds(sentence)
    return result(year, Verdict(None, basis + strength(sentence), reason), is_dated=is_dated)


def _belongs(sentence: Sentence, cue: tuple[int, int], measure: Measure) -> bool:
    gap = sentence.words_between(min(cue[1], measure.end), max(cue[0], measure.start))
    return gap <= (16 if measure.is_tax and measure.form is not Form.LAW else 9)


def _labels(sentence: Sentence, date: Dated, measure: Measure) -> bool:
    """ "The 1964 tax cut", "last year's tax cut" and "the tax cut of 1964" date themselves."""
    if measure.form not in (Form.NOUN, Form.LAW) or not date.stated or date.is_fiscal:
        return False
    if date.start < measure.start:
        return (
            sentence.words_between(date.end, measure.start) <= 1
            and "," not in sentence.plain[date.end : measure.start]
        )
    return bool(
        sentence.language.pattern("title_year").fullmatch(
            sentence.plain[measure.end : date.start].strip()
        )
    )


def _basis(
    setting: Setting,
    index: int,
    measure: Measure,
    enacted: bool,
    date: Dated | None,
    label: Dated | None,
) -> float:
    """How firmly the sentence says that the measure was carried out: zero if it does not."""
    sentence, now = setting.sentences[index], setting.source.year
    if enacted:
        return (
            0.5
            if measure.is_tax
            else 0.4 * (measure.form is not Form.LAW or sentence.has("law", "amount", "authority"))
        )
    if any(cue.start() < measure.end + 40 for cue in sentence.find("hypothetical")):
        return 0
    in_force = any(_belongs(sentence, cue.span(), measure) for cue in sentence.find("in_force"))
    is_past = (
        bool(date)
        and date is not None
        and (
            date.year < now
            or (date.year == now and (date.month or 13) <= (setting.source.month or 1))
        )
    )
    if not measure.is_tax:
        return 0.32 * (measure.form in (Form.DONE, Form.NOUN) and in_force and is_past)
    if label and (is_past or label.year <= year_under_review(setting.source)):
        return 0.42
    if measure.form is Form.LAW:
        return 0
    proposing = setting.is_proposing(index)
    if in_force and date and (is_past or not proposing):
        return 0.42
    if measure.form is Form.MOVED:
        precise = date and (date.month or sentence.has("rate_change"))
        return 0.35 * bool(precise and is_past and measure.topic != "tax")
    if sentence.has("future") and not is_past:
        return 0
    if measure.form is Form.DONE:
        return 0.4 if is_past else 0.25 * (not proposing and sentence.has("past") and not date)
    if not sentence.has("past") or (proposing and not is_past):
        return 0
    definite = any(
        0 <= sentence.words_between(word.end(), measure.start) <= 2 and word.end() <= measure.start
        for word in sentence.find("definite")
    )
    if is_past and date and date.start - measure.end < 20 and date.start > measure.start:
        return 0.32
    return 0.25 * definite


def _year(
    setting: Setting, index: int, date: Dated | None, enacted: bool, labelled: bool
) -> tuple[int, bool]:
    """The year of enactment, and whether the sentence gives it."""
    source = setting.source
    latest = year_under_review(source)
    if date is None:
        years = [date.year for date in setting.dates(index) if date.is_when]
        return min(min(years, default=0) or setting.year_before(index) or latest, latest), False
    if date.year > source.year or (date.year > latest and not (enacted and date.month)):
        return latest, False
    # What takes effect as a year opens was passed the year before.
    if date.month == 1 and not enacted:
        return date.year - 1, False
    return date.year, enacted or labelled


def _proposal_year(setting: Setting, index: int) -> int:
    sentence = setting.sentences[index]
    cue = sentence.find("proposal", "not_enacted")[0]
    date = nearest(setting.dates(index), *cue.span(), 50)
    return date.year if date else setting.source.year
