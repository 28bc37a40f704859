"""Names and dates the measures that a sentence describes without naming a law."""

import re
from dataclasses import dataclass

from extraction.extractors.builtin.candidates import ActName, Bar
from extraction.extractors.builtin.context import Context, enactment
from extraction.extractors.builtin.spans.clauses import Mood, mood
from extraction.extractors.builtin.spans.dates import Dated, is_past, nearest, year_under_review
from extraction.extractors.builtin.spans.measures import (
    Measure,
    MeasureForm,
    describe,
    find_measures,
    mentioned,
)
from extraction.set_aside import SetAside

_ENACTMENT_REACH = 18
"""How many words from a measure its enactment may be told."""
_PAIRED = 5
"""The most characters between two years, as in "1961 and 1962", of which neither is the year."""


@dataclass(frozen=True, slots=True)
class Description:
    act: ActName
    measure: Measure
    bar: Bar | None
    date: Dated | None
    is_enacted: bool
    """The sentence says outright that it was enacted."""

    @property
    def stands_alone(self) -> bool:
        """Whether the sentence itself tells of the enactment, or of its year."""
        return self.is_enacted or self.act.year_stated

    @property
    def is_definite(self) -> bool:
        """Whether it singles out an act: "taxes" or "spending" by itself does not."""
        measure = self.measure
        is_particular = measure.is_tax and measure.topic != "tax"
        return self.is_enacted or is_particular or measure.form is not MeasureForm.MENTIONED


def descriptions(context: Context, index: int) -> list[Description]:
    """Returns a sentence's measures, the most definite first. What it denies is no measure."""
    sentence = context.sentences[index]
    found = [
        _Reading(context, index, measure).description()
        for measure in find_measures(sentence) or mentioned(sentence)
        if mood(sentence, measure.start, measure.end) is not Mood.NEGATED
    ]
    return sorted(
        found,
        key=lambda found: (
            bool(found.bar),
            not found.act.year_stated,
            not (found.measure.is_complete and not found.measure.is_tax),
            found.measure.topic == "tax",
        ),
    )


class _Reading:
    """One measure, with the dates and the words of enactment that belong to it."""

    def __init__(self, context: Context, index: int, measure: Measure) -> None:
        self.context, self.index, self.measure = context, index, measure
        self.sentence, self.source = context.sentences[index], context.source
        cue, dates = enactment(self.sentence), context.dates(index)
        is_told = cue and mood(self.sentence, *cue.span()) is not Mood.NEGATED
        self.enacted = cue if cue and is_told and self._gap(cue) <= _ENACTMENT_REACH else None
        self.label = next(filter(self._is_label, dates), None)
        self.passed = nearest(dates, *self.enacted.span(), 45) if self.enacted else None
        self.date = self.label or self.passed or nearest(dates, measure.start, measure.end, 120)

    def description(self) -> Description:
        measure, source = self.measure, self.source
        year, stated = self._year()
        is_fact = self.enacted or (self.label and is_past(self.label, source))
        proposed = not is_fact and mood(self.sentence, measure.start, measure.end) is Mood.PROPOSED
        if proposed:
            year = min(self.date.year, source.year) if self.date else source.year
            bar: Bar | None = Bar(SetAside.PROPOSAL, "It is spoken of as a proposal.")
        elif words := self.context.other_government(self.index, measure.end):
            bar = Bar(SetAside.OTHER_GOVERNMENT, f"It is another government's (“{words}”).")
        else:
            bar = self.context.too_old(year)
        act = ActName(
            describe(measure, year, self.sentence.language, proposed=proposed),
            year,
            named=False,
            topics=() if measure.topic in ("tax", "spending") else (measure.topic,),
            year_is_given=stated or proposed,
            year_stated=stated and not proposed,
        )
        return Description(act, measure, bar, self.date, bool(self.enacted))

    def _gap(self, cue: re.Match[str]) -> int:
        measure = self.measure
        return self.sentence.words_between(
            min(cue.end(), measure.end), max(cue.start(), measure.start)
        )

    def _is_label(self, date: Dated) -> bool:
        """Whether a date labels the measure: "1964 tax cut", "last year's cut", "cut of 1964"."""
        measure, sentence = self.measure, self.sentence
        if measure.form is MeasureForm.MOVED or not date.stated or date.is_fiscal:
            return False
        if date.start < measure.start:
            between = sentence.plain[date.end : measure.start]
            # The second year of "the 2001 and 2003 tax cuts" has the first one's article.
            is_own = not sentence.plain[date.start].isdigit() or sentence.preceded_by(
                "definite", date.start, 10
            )
            return is_own and len(between.split()) <= 1 and "," not in between
        link = sentence.plain[measure.end : date.start].strip()
        return link == sentence.language.cues.get("title_year", ("",))[0]

    def _year(self) -> tuple[int | None, bool]:
        """Returns the likeliest year of enactment, if any is told, and whether it is stated."""
        context, date, latest = self.context, self.date, year_under_review(self.source)
        if date is None:
            years = context.years(self.index)
            if self.enacted and not years and self.index + 1 < len(context.sentences):
                # What was enacted is often spelt out, with its date, in the next sentence.
                following = context.sentences[self.index + 1]
                years = context.years(self.index + 1) if following.has("tax") else []
            year = min(years, default=0) or context.year_before(self.index)
            # A measure that is only referred to need not be of the year under discussion.
            if not (self.enacted or self.measure.form is MeasureForm.DONE or context.is_old(year)):
                return None, False
            return year and min(year, latest), False
        if any(
            0 < max(d.start - date.end, date.start - d.end) <= _PAIRED
            for d in context.dates(self.index)
            if d.year != date.year
        ):
            return min(date.year, latest), False
        given = date is self.label or date is self.passed
        if date.year > latest and not (given and date.month and is_past(date, self.source)):
            return latest, False
        is_done = self.measure.form is MeasureForm.DONE
        is_deed = is_done and self.sentence.preceded_by("authority", self.measure.start, 1)
        # What takes effect as a year opens was passed the year before.
        is_new_year = date.month == 1 and not (given or is_deed or self.sentence.has("proposal"))
        if is_new_year and not context.is_old(date.year - 1):
            return date.year - 1, False
        is_dated = not date.is_fiscal and (date.stated or date.month is not None)
        return date.year, given or (is_done and is_dated)
