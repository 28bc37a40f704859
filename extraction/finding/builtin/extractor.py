"""The extractor itself: picks the way to read a document, and answers for single passages."""

from extraction.finding.builtin.passages import gather
from extraction.finding.builtin.prose import read_prose
from extraction.finding.builtin.reports import ReportReader
from extraction.finding.builtin.setting import Setting
from extraction.finding.countries import load_country, load_language
from extraction.finding.interface import Classification, Excerpt, Mention, Result, Source
from extraction.reading.view import PageText, View

CLEAR = 0.8


class BuiltinExtractor:
    def extract(self, excerpt: Excerpt) -> Result:
        return self._read(excerpt, alone=False)

    def _read(self, excerpt: Excerpt, *, alone: bool) -> Result:
        source, view = excerpt.source, View(excerpt.pages)
        country = load_country(source.country)
        language = load_language(source.language or country.languages[0])
        sentences = read_prose(excerpt, view, language)
        setting = Setting(sentences, source, country, language)
        findings = ReportReader(setting, alone=alone).findings()
        return Result(tuple(gather(findings, sentences, view)))

    def classify(self, text: str, source: Source) -> Classification:
        mentions = self._read(Excerpt(source, (PageText(1, text),)), alone=True).mentions
        if not mentions:
            return Classification(
                False, None, 0.85, "No specific tax or spending law is spoken of."
            )
        best = max(mentions, key=lambda mention: (not mention.set_aside, mention.confidence))
        if best.set_aside:
            reason = f"{best.name}: {best.reasoning}"
            return Classification(False, None, round(1 - best.confidence, 2), reason)
        return Classification(True, best.name, best.confidence, best.reasoning)


def clear_mentions(excerpt: Excerpt) -> tuple[Mention, ...]:
    """The recent fiscal acts that an excerpt plainly names, which no extractor should miss."""
    mentions = BuiltinExtractor().extract(excerpt).mentions
    return tuple(m for m in mentions if m.named and not m.set_aside and m.confidence >= CLEAR)
