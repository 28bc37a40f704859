"""Describes how each sentence is tied to one act: by its words, its place and its time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from math import fsum, log, sqrt

from extraction.set_aside import SetAside
from review.quotes.layout import FAR, Layout
from review.quotes.search import REACH_YEARS, Subject
from review.quotes.sentences import Sentence, terms_of
from review.quotes.wording import YEAR

Columns = dict[str, list[float]]
"""Features, each with a value for every sentence."""
Profile = dict[str, float]
"""The weight of each term in what is said of an act."""

NEAR, AROUND = 2, 7
"""Sentences on each side."""
PROFILE_TERMS, MOST_NAMES, MOST_RIVALS = 300, 4, 12
LIKEST = 20
"""Likeness is measured against that of this many of the likest sentences."""
_SAYS = {"": 1, SetAside.PROPOSAL: 0.7, SetAside.DOUBTFUL: 0.5}
_OTHER_CONTEXT_SAYS = 0.2
"""How much a passage says of its act, by the reason for which it is set aside."""


class Ties:
    def __init__(self, subject: Subject, sentences: Sequence[Sentence]) -> None:
        self.subject, self.sentences, self.layout = subject, sentences, Layout(sentences)
        counts = Counter(chain.from_iterable(sentence.terms for sentence in sentences))
        self._rarity = {term: log((len(sentences) + 20) / (n + 2)) for term, n in counts.items()}
        self._own = self.layout.marked(subject.marks)
        self._rival = self.layout.marked(subject.rivals)
        self.evidence = self._filed_as("")

    def _filed_as(self, reason: str) -> set[int]:
        return {at for at, marks in self._own.items() if any(m.set_aside == reason for m in marks)}

    def columns(self) -> Columns:
        return self._by_words() | self._by_place() | self._by_document() | self._by_years()

    def profile(self, said: Iterable[tuple[frozenset[str], float]]) -> Profile:
        """Returns the profile of some texts' terms, each text with its weight."""
        sums: defaultdict[str, float] = defaultdict(float)
        for terms, weight in said:
            for term in terms:
                sums[term] += weight
        weights = {t: log(1 + n) * self._rarity[t] for t, n in sums.items() if t in self._rarity}
        best = sorted(weights, key=lambda term: (-weights[term], term))[:PROFILE_TERMS]
        length = sqrt(sum(weights[term] ** 2 for term in best)) or 1
        return {term: weights[term] / length * self._rarity[term] for term in best}

    def likeness(self, name: str, profile: Profile) -> Columns:
        """Returns how like a profile each sentence is, alone and with its neighbours."""
        terms, weight = frozenset(profile), profile.__getitem__
        values = [
            fsum(map(weight, terms & one.terms)) / sqrt(len(one.terms) + 20)
            for one in self.sentences
        ]
        scale = max(sum(sorted(values)[-LIKEST:]) / LIKEST, 0.1)
        return self.spread(name, [value / scale for value in values])

    def spread(self, name: str, values: list[float]) -> Columns:
        near, around = self.layout.mean(values, NEAR), self.layout.mean(values, AROUND)
        return {name: values, f"{name} near": near, f"{name} around": around}

    def _by_words(self) -> Columns:
        names = self.subject.names[:MOST_NAMES]
        named = [(terms_of(name), 2 / (1 + at)) for at, name in enumerate(names)]
        said = [
            (terms_of(text), _SAYS.get(reason, _OTHER_CONTEXT_SAYS))
            for text, reason in self.subject.passages
        ]
        own, rivals = self.profile([*said, *named]), self._of_rivals()
        distinct = {term: w - rivals.get(term, 0) for term, w in own.items()}
        return {
            **self.likeness("like", own),
            **self.likeness("like name", self.profile(named[:1])),
            **self.likeness("like only it", {t: w for t, w in distinct.items() if w > 0}),
            **self.likeness("like rivals", {t: w for t, w in rivals.items() if t not in own}),
        }

    def _of_rivals(self) -> Profile:
        """Returns each term's highest weight in the profiles of the other acts on these pages."""
        said = defaultdict(list)
        for at, marks in self._rival.items():
            for act in dict.fromkeys(mark.act for mark in marks if at not in self._own):
                said[act].append((self.sentences[at].terms, 1.0))
        highest: Profile = {}
        for some in sorted(said.values(), key=len)[-MOST_RIVALS:]:
            highest |= {t: max(w, highest.get(t, 0)) for t, w in self.profile(some).items()}
        return highest

    def _by_place(self) -> Columns:
        proposals = self._filed_as(SetAside.PROPOSAL) - self.evidence
        columns = {"passages": [log(1 + len(self.evidence)) / 3] * len(self.sentences)}
        for name, marked in {
            "evidence": self.evidence,
            "proposal": proposals,
            "context": self._own.keys() - self.evidence - proposals,
            "rival": self._rival.keys() - self.evidence,
        }.items():
            back, ahead = self.layout.distances(marked)
            columns[f"is {name}"] = [float(not n) for n in back]
            columns[f"after {name}"] = [n and 1 / n - 1 / FAR for n in back]
            columns[f"before {name}"] = [n and 1 / n - 1 / FAR for n in ahead]
            columns[f"by {name}"] = [float(2 * n < FAR) for n in map(min, back, ahead)]
        return columns

    def _by_document(self) -> Columns:
        """Places each document by the act's year, and by the first that tells of it as law."""
        documents = [list(own) for _, own in groupby(self.sentences, lambda one: one.document)]
        counts = Counter(self.sentences[at].document for at in self.evidence)
        first = next((at for at, own in enumerate(documents) if counts[own[0].document]), -1)
        columns: Columns = defaultdict(list)
        for at, own in enumerate(documents):
            since = own[0].source.year - self.subject.year
            for name, value in {
                **{f"year {n:+}": since == n for n in range(-REACH_YEARS, REACH_YEARS + 1)},
                "first to tell": at == first,
                "last before": at + 1 == first,
                "before": at < first,
                "share of evidence": counts[own[0].document] / max(len(self.evidence), 1),
            }.items():
                columns[name] += [float(value)] * len(own)
        return columns

    def _by_years(self) -> Columns:
        year = self.subject.year
        named = [{int(n) - year for n in YEAR.findall(one.text)} for one in self.sentences]
        earlier = [float(max(some, default=0) < 0) for some in named]
        return {
            "names its year": [float(0 in some) for some in named],
            "names next year": [float(1 in some) for some in named],
            "names only later": [float(min(some, default=0) > 1) for some in named],
            "names only earlier": earlier,
            "names only earlier near": self.layout.mean(earlier, NEAR),
        }
