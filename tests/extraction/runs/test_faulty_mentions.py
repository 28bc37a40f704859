"""Nothing faulty in what an extractor found fails its chunk."""

import csv
import io
from dataclasses import replace

import pytest
from django.core.management import call_command

from extraction.extractors.base import Located, Mention, Result
from extraction.extractors.builtin.extractor import BuiltinExtractor
from extraction.models import Chunk, ExtractedAct, Reading
from extraction.parsing.cleaned_text import ASIDE, CleanedText, Place
from tests.factories import make_document

SALT, FUEL = "Salt Tax Act of 1964", "Fuel Tax Act of 1964"
FIRST, SECOND, THIRD = "Salt was taxed less.", "Prices then fell.", "Fuel was taxed more."
NOTE, LAST = "Rock salt is exempt.", "Wages rose."
PAGES = f"{FIRST} {SECOND}\n{NOTE}", THIRD, LAST
SOUND = Mention(FUEL, 1964, (Located(Place(2, 0, 2, len(THIRD)), 0.9),), 0.9)
AT_FIRST = Located(Place(1, 0, 1, len(FIRST)), 0.9)


def exported(tmp_path):
    """The rows of `export passages --all`."""
    call_command("export", "passages", "--all", output=tmp_path / "a.csv", stderr=io.StringIO())
    rows = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    return [(row["act_name"], row["status"], row["reason"], row["text"]) for row in rows]


@pytest.fixture
def found(corpus, extract, monkeypatch, tmp_path):
    """Runs an extractor that finds one sound mention and the one given."""
    make_document(corpus, *PAGES)
    aside = [PAGES[0].index(NOTE), len(PAGES[0]), ASIDE]
    Reading.objects.filter(page__number=1).update(cuts=[aside])

    def run(mention):
        monkeypatch.setattr(BuiltinExtractor, "extract", lambda *_: Result((mention, SOUND)))
        extract()
        assert Chunk.objects.get().state == Chunk.State.DONE
        fuel, *others = exported(tmp_path)
        assert fuel == (FUEL, "proposed", "", THIRD)
        return others

    return run


@pytest.mark.parametrize(
    ("place", "cause", "words"),
    [
        (Place(3, 0, 1, 45), "from page 3 to page 1 ends on an earlier page", [NOTE, LAST]),
        (Place(1, 21, 3, 5), "from page 1 to page 3 runs over more than two", [SECOND, LAST]),
        (Place(1, 21, 1, 45), "on page 1 runs into or out of a footnote", [SECOND, NOTE]),
        (Place(1, 45, 2, 4), "runs into or out of a footnote", [NOTE, THIRD]),
        (Place(3, 0, 3, 999), "on page 3 is not on the page", [LAST]),
        (Place(3, -1, 3, 5), "on page 3 is not on the page", [LAST]),
        (Place(3, 7, 3, 2), "on page 3 holds no text", [LAST]),
        (Place(9, 0, 9, 5), "on page 9 is not on the page", []),
    ],
)
def test_a_faulty_passage_is_set_aside_with_its_cause_and_the_rest_is_stored(
    found, viewer, client_of, place, cause, words
):
    rows = found(Mention(SALT, 1964, (AT_FIRST, Located(place, 0.8)), 0.9))
    assert rows == [
        (SALT, "proposed", "", FIRST),
        *((SALT, "set_aside", "faulty passage", text) for text in words),
    ]
    screen = client_of(viewer).get("/c/default/set-aside/", {"reason": "faulty_passage"}).text
    assert all(text in screen for text in (SALT, cause, *words))
    assert ("could not be placed" in screen) == (not words)


def test_an_act_with_only_a_faulty_passage_can_be_rescued(corpus, found, reviewer, client_of):
    rows = found(Mention(SALT, 1964, (Located(Place(3, 0, 3, 999), 0.8),), 0.9))
    assert rows == [(SALT, "set_aside", "faulty passage", LAST)]
    link = corpus.acts.get(status="set_aside").evidence.get()
    client_of(reviewer).post(f"/c/default/set-aside/{link.pk}/")
    assert corpus.acts.offered().filter(name=SALT).exists()


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"year": -3}, "-3 as its year"),
        ({"year": 10**20}, f"{10**20} as its year"),
        ({"votes": -1, "samples": 70000}, "-1 as its votes and 70000 as its samples"),
        ({"confidence": float("nan")}, "nan as its confidence"),
        ({"passages": (replace(AT_FIRST, confidence=float("inf")),)}, "inf as its confidence"),
        ({"name": " \0"}, "no name"),
    ],
)
def test_a_mention_with_an_impossible_value_is_set_aside_with_its_passage(found, values, cause):
    [row] = found(replace(Mention(SALT, 1964, (AT_FIRST,), 0.9), **values))
    assert row[1:] == ("set_aside", "faulty name or number", FIRST)
    assert cause in ExtractedAct.objects.exclude(set_aside="").get().reasoning


def test_characters_that_no_database_takes_are_left_out(found):
    mention = Mention(f"{SALT}\0", 1964, (AT_FIRST,), 0.9, "\ud800", aliases=("S\0TA",))
    assert found(mention) == [(SALT, "proposed", "", FIRST)]


def test_a_report_that_ends_in_mid_sentence_after_a_table_offers_its_act(extract, tmp_path):
    prose = "Trade grew in every quarter of the year, and wages rose with it in the ports.\n"
    table = "TABLE 2.—Customs receipts in two years\nItem 1962 1963\nSalt 1.1 1.2\nFuel 4.1 4.2\n"
    ending = f"The {SALT}, enacted in May, reduced excise taxes paid by both the"
    pages = f"{prose}The growth of receipts would have amounted to\n{table}", f"more.\n{prose}"
    (tmp_path / "report_1965.txt").write_text("\f".join([*pages, prose, f"{prose}\n{ending}"]))
    call_command("import_documents", tmp_path / "report_1965.txt", stderr=io.StringIO())
    assert (
        "TABLE 2"
        in CleanedText(Reading.objects.order_by("page__number").texts()).text.split(ending)[1]
    )
    extract()
    assert exported(tmp_path) == [(SALT, "proposed", "", ending)]
