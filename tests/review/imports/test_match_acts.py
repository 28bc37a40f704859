"""The index of names finds what comparing with every act would."""

from itertools import product

from extraction.grouping import name_index
from extraction.grouping.names import same_act
from review.imports.match_acts import Matcher
from review.models import Act

NAMES = [
    "Harbour Duty Act of 1964",
    "The Duty (Harbour) Act, 1964",
    "Harbor Duty Act",
    "Harbourduty Act of 1964",
    "Modern Harbour Duty Act",
    "Modem Harbour Duty Act",
    "Revenue Act",
    "Revenve Act",
    "Economic Recovery Tax Act of 1964",
    "ERTA",
    "Growth Act (ERTA)",
    "Public Law 88-272",
    "Revenue Act of 1964 (P.L. 88-272)",
    "The Act",
    "1964",
    "???",
]
YEARS = [None, 1963, 1964, 1966]


def matcher_of(titles):
    acts = [Act(name=name, year=year) for name, year in titles]
    return acts, Matcher({act.pk: act for act in acts})


def test_every_way_of_writing_a_name_is_found():
    acts, matcher = matcher_of(product(NAMES, YEARS))
    for name, year in product(NAMES, YEARS):
        alike = {act for act in acts if same_act(name, year, act.name, act.year)}
        assert matcher.named(name, year) == alike, (name, year)


def test_a_name_is_not_compared_with_every_act_of_its_year(monkeypatch):
    compared = []
    monkeypatch.setattr(name_index, "same_act", lambda *names: compared.append(names))
    words = ["".join(letters) * 3 for letters in product("bdfgk", "aeiou", "mprt")]
    _, matcher = matcher_of((f"{word} Tax Act", 1964) for word in words)
    matcher.named(f"{words[0]} Tax Act", 1964)
    assert len(compared) == 1
