"""Judges a measure that a sentence describes without naming a law.

The five criteria for evidence are listed in `docs/extraction.md`.
"""

import re
from dataclasses import dataclass

from extraction.extractors.builtin.candidates import ActName
from extraction.extractors.builtin.classify.confidence import Judgement, grounds, strength
from extraction.extractors.builtin.context import Context, enactment
from extraction.extractors.builtin.sentence import SentenceShape
from extraction.extractors.builtin.spans.dates import Dated, is_past, nearest, year_under_review
from extraction.extractors.builtin.spans.measures import (
    Measure,
    MeasureForm,
    describe,
    find_measures,
)
from extraction.set_aside import SetAside

ENACTED, DATED, IMPLIED, ASSUMED = 0.5, 0.42, 0.32, 0.25
"""A measure's basis: the confidence that it starts with, by how firmly it is said to be made.

An `ASSUMED` measure is offered only with other support, such as an antecedent.
"""


@dataclass(frozen=True, slots=True)
class Description:
    """A described measure, with the name made for it and its judgement."""

    act: ActName
    judgement: Judgement
    measure: Measure
    basis: float = 0
    date: Dated | None = None
    year_is_given: bool = False
    years: tuple[int, ...] = ()
    """All the years in which the sentence says that something happened."""


def describe_acts(context: Context, index: int) -> list[Description]:
    """Returns a sentence's measures, judged: evidence first, and of that the firmest."""
    sentence = context.sentences[index]
    if sentence.shape is not SentenceShape.PROSE:
        return []
    found = [
        MeasureClassifier(context, index, measure).judge() for measure in find_measures(sentence)
    ]
    return sorted(
        filter(None, found),
        key=lambda d: (
            bool(d.judgement.set_aside),
            not d.year_is_given,
            -d.basis,
            not (d.measure.is_complete and not d.measure.is_tax),
            d.measure.topic == "tax",
        ),
    )


class MeasureClassifier:
    """Judges one measure in one sentence."""

    def __init__(self, context: Context, index: int, measure: Measure) -> None:
        self.context, self.index, self.measure = context, index, measure
        self.sentence, self.source = context.sentences[index], context.source
        cue = enactment(self.sentence)
        self.enacted = cue if cue and self._belongs(cue) else None
        dates = context.dates(index)
        self.label = next(filter(self._is_label, dates), None)
        self.passed = nearest(dates, *cue.span(), 45) if cue and self.enacted else None
        self.date = self.label or self.passed or nearest(dates, measure.start, measure.end, 90)
        self.is_past = self.date is not None and is_past(self.date, self.source)

    def judge(self) -> Description | None:
        sentence = self.sentence
        if cue := self._proposal():
            if self.measure.form in (MeasureForm.LAW, MeasureForm.MOVED) or not self.measure.is_tax:
                return None
            date = nearest(self.context.dates(self.index), *cue.span(), 50)
            year = min(date.year, self.source.year) if date else self.source.year
            reason = f"It is spoken of as a proposal (“{sentence.quote(cue)}”)."
            return self._result(year, Judgement(SetAside.PROPOSAL, 0.2, reason))
        if not (basis := self._basis()):
            return None
        year, given = self._year()
        if words := self.context.other_government(self.index, self.measure.end):
            judgement = Judgement(
                SetAside.OTHER_GOVERNMENT, 0.1, f"It is another government's (“{words}”)."
            )
            return self._result(year, judgement, given=given) if basis >= DATED else None
        if self.context.is_old(year):
            reason = f"It dates from {year}, too long before this {self.source.year} document."
            judgement = Judgement(SetAside.RETROSPECTIVE, 0.1, reason)
            return self._result(year, judgement, given=True) if given else None
        if sentence.has("long_ago"):
            return None
        if basis <= IMPLIED and self._is_one_of_a_list():
            reason = "It is one of several measures listed, with no word of its enactment or size."
            return self._result(year, Judgement(SetAside.NO_CHANGE, 0.3, reason))
        when = f" of {year}" if given else f", probably of {year},"
        reason = f"A measure{when} is described but not named" + grounds(sentence)
        return self._result(year, Judgement(None, basis + strength(sentence), reason), basis, given)

    def _result(
        self, year: int, judgement: Judgement, basis: float = 0, given: bool = False
    ) -> Description:
        measure, proposed = self.measure, judgement.set_aside is SetAside.PROPOSAL
        name = describe(measure, year, self.sentence.language, proposed=proposed)
        topics = () if measure.topic in ("tax", "spending") else (measure.topic,)
        in_month = self.date is not None and self.date.month not in (None, 1) and self.is_past
        sure = given or proposed or in_month
        act = ActName(name, year, named=False, topics=topics, year_is_given=sure)
        years = tuple(self.context.years(self.index))
        return Description(act, judgement, measure, basis, self.date, given, years)

    def _gap(self, cue: re.Match[str]) -> int:
        measure = self.measure
        return self.sentence.words_between(
            min(cue.end(), measure.end), max(cue.start(), measure.start)
        )

    def _belongs(self, cue: re.Match[str]) -> bool:
        """Returns whether a cue is near enough to the measure to be about it."""
        is_change = self.measure.form is not MeasureForm.LAW
        # "Under legislation enacted in May" and "the bill was enacted" govern the whole sentence.
        if is_change and self._after("law", cue.start(), 1):
            return True
        return self._gap(cue) <= (
            18
            if is_change and self.measure.is_tax
            else 12
            if is_change
            else 16
            if self._is_dated(cue)
            else 9
        )

    def _is_dated(self, cue: re.Match[str]) -> bool:
        return (
            self.measure.is_tax
            and nearest(self.context.dates(self.index), *cue.span(), 6) is not None
        )

    def _is_label(self, date: Dated) -> bool:
        """Whether a date labels the measure: "1964 tax cut", "last year's cut", "cut of 1964"."""
        measure, text = self.measure, self.sentence.plain
        if (
            measure.form not in (MeasureForm.NOUN, MeasureForm.LAW)
            or not date.stated
            or date.is_fiscal
        ):
            return False
        if date.start < measure.start:
            between = text[date.end : measure.start]
            is_own = self._after("definite", date.start, 1) or not text[date.start].isdigit()
            # The second year of "the 2001 and 2003 tax cuts" has the first one's article.
            is_own = is_own or (
                self._after("definite", date.start, 2) and self._after("title_joins", date.start, 0)
            )
            return is_own and len(between.split()) <= 1 and "," not in between
        link = text[measure.end : date.start].strip()
        return link == self.sentence.language.cues.get("title_year", ("",))[0]

    def _after(self, cue: str, offset: int, words: int) -> bool:
        """Whether the cue stands within so many words before an offset."""
        return any(
            hit.end() <= offset and self.sentence.words_between(hit.end(), offset) <= words
            for hit in self.sentence.find(cue)
        )

    def _is_one_of_a_list(self) -> bool:
        sentence = self.sentence
        if (
            self.measure.form is MeasureForm.DONE
            or self.measure.change == "expiry"
            or sentence.has("law")
        ):
            return False
        is_plain = not self.measure.is_distinctive and not sentence.followed_by(
            "amount", self.measure.end, 30
        )
        return (
            is_plain
            and len({topic for topic, _ in sentence.topics}) > 1
            and not sentence.has("rate_change", "in_force")
        )

    def _is_scheduled(self) -> bool:
        """Whether a law has already provided for the measure, as in "the statutory increase"."""
        return self.measure.topic != "tax" and self._after("scheduled", self.measure.start, 1)

    def _proposal(self) -> re.Match[str] | None:
        cues = self.sentence.find("proposal", "not_enacted")
        if self.enacted:
            # "The proposed credit" stays a proposal, whatever else the sentence says was enacted.
            close = (cue for cue in cues if 0 <= self.measure.start - cue.end() <= 1)
            return next(
                (cue for cue in close if not self._after("authority", cue.start(), 1)), None
            )
        # One can propose to extend "the 1975 tax cut", which is none the less a fact.
        if self.label and self.is_past and all(map(self._is_apart, cues)):
            return None
        return next(iter(cues), None)

    def _is_apart(self, cue: re.Match[str]) -> bool:
        return self._gap(cue) > 3 or "," in self.sentence.plain[self.measure.end : cue.start()]

    def _basis(self) -> float:
        """Returns how firmly the sentence says that the measure was made, or 0 if it does not."""
        sentence, measure = self.sentence, self.measure
        if self.enacted:
            if (
                measure.form is MeasureForm.LAW
                and sentence.has("would", "future")
                and not self.passed
            ):
                return 0
            # "The legislated taxes" are the law as it stands, unless a date says when.
            is_adjective = " " not in self.enacted[0] and self._after(
                "definite", self.enacted.start(), 0
            )
            if measure.form is MeasureForm.LAW and is_adjective and not self.date:
                return 0
            if measure.is_tax or measure.is_complete:
                return ENACTED
            if not self.date and self.enacted.re is sentence.language.pattern("enactment"):
                return 0
            return DATED * (
                measure.form is not MeasureForm.LAW or sentence.has("law", "amount", "authority")
            )
        if (
            (measure.is_tax or measure.form is MeasureForm.NOUN)
            and self.label
            and self.label.year <= year_under_review(self.source)
        ):
            return DATED * (measure.form is MeasureForm.NOUN or not self._is_hypothetical())
        if self._is_hypothetical():
            return 0
        took_effect = self.date and any(map(self._belongs, sentence.find("took_effect")))
        if measure.form is MeasureForm.LAW:
            return IMPLIED * bool(took_effect and measure.is_tax and measure.topic != "tax")
        if self._is_scheduled():
            return IMPLIED
        in_force = any(map(self._belongs, sentence.find("in_force")))
        is_due = measure.topic != "tax" and not self.context.is_proposing(self.index)
        if took_effect or (in_force and self.date and (self.is_past or is_due)):
            return DATED if measure.is_tax else IMPLIED
        is_deed = measure.form is MeasureForm.DONE and self.is_past and sentence.has("law")
        return self._basis_without_a_cue() if measure.is_tax else IMPLIED * is_deed

    def _is_hypothetical(self) -> bool:
        return any(
            cue.start() < self.measure.end + 60 for cue in self.sentence.find("hypothetical")
        )

    def _basis_without_a_cue(self) -> float:
        sentence, measure, date = self.sentence, self.measure, self.date
        if measure.change == "expiry" and measure.form is MeasureForm.MOVED and not date:
            return ASSUMED
        if measure.form is MeasureForm.MOVED:
            precise = date and (date.month or sentence.has("rate_change", "expired"))
            return IMPLIED * bool(precise and self.is_past and measure.topic != "tax")
        # "Was extended to June 1970" is past, though its date is not.
        was_done = measure.form is MeasureForm.DONE and sentence.has("simple_past")
        if not sentence.has("past") or (date and not self.is_past and not was_done):
            return 0
        if measure.form is MeasureForm.DONE:
            # "The tax is levied on" states the law, and no change of it.
            if sentence.has("passive") and not sentence.has("simple_past"):
                return 0
            return DATED if self.is_past else IMPLIED if date else ASSUMED
        is_sized = sentence.followed_by("amount", measure.end, 20) or self._after(
            "definite", measure.start, 1
        )
        is_sized = is_sized and not self.context.is_proposing(self.index)
        if (
            date
            and 0 <= date.start - measure.end < 50
            and (measure.topic != "tax" or date.month or is_sized)
        ):
            return IMPLIED
        return ASSUMED * (self._after("definite", measure.start, 2) or measure.is_distinctive)

    def _year(self) -> tuple[int, bool]:
        """Returns the year of enactment, and whether the sentence gives it."""
        date, latest = self.date, year_under_review(self.source)
        if date is None:
            years = self.context.years(self.index)
            if self.enacted and not years and self.index + 1 < len(self.context.sentences):
                # What was enacted is often spelt out, with its date, in the next sentence.
                following = self.context.sentences[self.index + 1]
                years = self.context.years(self.index + 1) if following.has("tax") else []
            year = min(years, default=0) or self.context.year_before(self.index) or latest
            return min(year, latest), False
        given = date is self.label or date is self.passed
        if date.year > latest and not (given and date.month and self.is_past):
            return latest, False
        # What takes effect as a year opens was passed the year before.
        is_deed = self.measure.form is MeasureForm.DONE and self._after(
            "authority", self.measure.start, 0
        )
        opens = date.month == 1 and not (given or is_deed or self.sentence.has("proposal"))
        if opens and date.year > self.source.year - self.source.window:
            return date.year - 1, False
        return date.year, given or (self.measure.form is MeasureForm.DONE and date.stated)
