"""Resolves references to an act that do not name it: "the act", "it also", "the 1977 law"."""

import re
from typing import NamedTuple

from extraction.extractors.builtin.context import Context
from extraction.extractors.builtin.coreference.antecedents import Antecedent, Antecedents
from extraction.extractors.builtin.law_index import KnownLaw, LawIndex
from extraction.extractors.builtin.law_titles import YEAR

_REACH = 8
"""For how many sentences "the legislation" can mean the last one spoken of."""


class Reference(NamedTuple):
    antecedent: Antecedent | None
    """None when no recent sentence has the law that the words refer to."""
    is_pronoun: bool = False
    is_another_law: bool = False
    """Words such as "the 1977 budget act" fit none of the titles before them."""


class References:
    def __init__(self, context: Context, law_index: LawIndex, antecedents: Antecedents) -> None:
        self.context, self.law_index, self.antecedents = context, law_index, antecedents

    def find(self, index: int) -> Reference | None:
        sentence, recent = self.context.sentences[index], self.antecedents.recent(index)
        for cue in sentence.find("dated_law"):
            if law := self._of_year(cue, index, recent):
                bar = self.context.too_old(law.year)
                self.antecedents.open(dated := Antecedent(law.act, index, bar, law))
                return Reference(dated)
            return Reference(None, is_another_law=True)
        latest = recent[0] if recent else None
        for cue in sentence.find("same_law"):
            # With a capital, "the Act" means one that has a title.
            is_title = sentence.quote(cue).split()[-1][0].isupper()
            for antecedent in recent:
                if antecedent.law and (
                    is_title or (antecedent.has_section and antecedent is latest)
                ):
                    return Reference(antecedent)
            return Reference(latest if latest and index - latest.index <= _REACH else None)
        for cue in sentence.find("same_subject") if latest and index - latest.index == 1 else ():
            if sentence.words_between(0, cue.start()) <= 2 and sentence.has("provides", "changed"):
                return Reference(latest, is_pronoun=True)
        return None

    def _of_year(self, cue: re.Match[str], index: int, recent: list[Antecedent]) -> KnownLaw | None:
        """Returns the one law of its year whose title fits words such as "the 1977 tax act"."""
        year, language = re.search(YEAR, cue[0]), self.context.language
        if not year:
            return None
        words = [word for word in cue[0].split() if word != year[0]]
        telling = [word for word in words if word not in language.names.get("kinds", ())]
        is_tax = language.pattern("tax", "tax_title").search
        laws = [
            law
            for law in self.law_index.of_year(int(year[0]), index)
            if all(w in law.title.stem or (is_tax(w) and is_tax(law.title.stem)) for w in telling)
        ]
        if not telling:
            # "The 1977 act" fits any title, so it must be the one under discussion.
            laws = [law for law in laws if any(law is antecedent.law for antecedent in recent)]
        return laws[0] if len({law.title.stem for law in laws}) == 1 else None
